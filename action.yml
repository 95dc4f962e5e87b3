name: Citance
description: Checks the references of a LaTeX or Markdown paper, and shows the findings on its lines
branding:
  icon: book-open
  color: blue

inputs:
  path:
    description: A file of the manuscript, or a folder of manuscripts
    default: .
  strict:
    description: Whether warnings fail too
    default: "false"
  report:
    description: Where to write the HTML report. Without it, none is written
    default: ""
  only-changes:
    description: In a pull request, whether to report only the findings that its base does not have
    default: "false"
  verdicts:
    description: Whether to fetch the model that reads the cited papers (378 MB, kept between runs)
    default: "true"

runs:
  using: composite
  steps:
    - id: sources
      name: Identify this version of Citance
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.toml Cargo.lock src models -type f -exec git hash-object {} + | sort | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
        echo "weights=$(git hash-object src/inference/manifest.rs)" >>"$GITHUB_OUTPUT"
    - id: restored
      name: Restore the program and ONNX Runtime
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/citance
        key: citance-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - name: Build the program and fetch ONNX Runtime
      if: steps.restored.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        CITANCE_HOME: ${{ runner.temp }}/citance
        SOURCES: ${{ github.action_path }}
      run: |
        cargo install --locked --path "$SOURCES" --root "$CITANCE_HOME"
        # The check says what it leaves out if this fails.
        "$CITANCE_HOME/bin/citance" doctor || true
    # This comes before the check, since `actions/cache` saves nothing when a finding fails the job.
    - name: Keep them for later runs
      if: steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/citance
        key: ${{ steps.restored.outputs.cache-primary-key }}
    - id: weights
      name: Restore the pretrained weights
      if: inputs.verdicts == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/citance-weights
        key: citance-weights-${{ steps.sources.outputs.weights }}
    - id: fetched
      name: Fetch them
      if: inputs.verdicts == 'true' && steps.weights.outputs.cache-hit != 'true'
      # The check goes on without verdicts if the hub is down.
      continue-on-error: true
      shell: bash
      env:
        CITANCE_HOME: ${{ runner.temp }}/citance
        CITANCE_WEIGHTS: ${{ runner.temp }}/citance-weights
      run: '"$CITANCE_HOME/bin/citance" models fetch'
    - name: Keep the weights for later runs
      if: steps.fetched.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/citance-weights
        key: ${{ steps.weights.outputs.cache-primary-key }}
    - id: evidence
      name: Restore the verdicts of earlier runs
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/citance/cache/evidence
        key: citance-evidence-${{ steps.sources.outputs.hash }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: citance-evidence-${{ steps.sources.outputs.hash }}-
    - id: check
      name: Check the references
      shell: bash
      env:
        CITANCE_HOME: ${{ runner.temp }}/citance
        CITANCE_WEIGHTS: ${{ runner.temp }}/citance-weights
        MANUSCRIPT: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        REPORT: ${{ inputs.report }}
        BASE: ${{ inputs.only-changes == 'true' && github.event.pull_request.base.sha || '' }}
        SOURCE_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.sha }}
      run: |
        check() { "$CITANCE_HOME/bin/citance" check --source-url "$SOURCE_URL" "$@" -- "$MANUSCRIPT"; }
        options=()
        [[ $STRICT != true ]] || options+=(--strict)
        if [[ -n $BASE ]]; then
          base=$(mktemp -d)
          git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin "$BASE"
          git worktree add --quiet --detach "$base/tree" "$BASE"
          (cd "$base/tree" && check --format json >"$base/findings.json") || true
          git worktree remove --force "$base/tree"
          # A base that has no manuscript yet gives nothing, and then every finding is new.
          [[ ! -s $base/findings.json ]] || options+=(--baseline "$base/findings.json")
        fi
        # The last run gives the status.
        [[ -z $REPORT ]] || check --format html >"$REPORT" 2>/dev/null || true
        check --format markdown "${options[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        check --format github "${options[@]}"
    - name: Keep the verdicts for later runs
      if: always() && steps.check.outcome != 'skipped'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/citance/cache/evidence
        key: ${{ steps.evidence.outputs.cache-primary-key }}
