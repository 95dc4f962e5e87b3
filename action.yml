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
    - name: Keep the program and ONNX Runtime between runs
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/citance
        key: citance-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - name: Check the references
      shell: bash
      env:
        CITANCE_HOME: ${{ runner.temp }}/citance
        SOURCES: ${{ github.action_path }}
        MANUSCRIPT: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        REPORT: ${{ inputs.report }}
      run: |
        citance=$CITANCE_HOME/bin/citance
        [[ -x $citance ]] || cargo install --locked --path "$SOURCES" --root "$CITANCE_HOME"
        if [[ -n $REPORT ]]; then
          "$citance" check --format html -- "$MANUSCRIPT" >"$REPORT" || [[ $? == 1 ]]
        fi
        options=(--format github)
        [[ $STRICT != true ]] || options+=(--strict)
        "$citance" check "${options[@]}" -- "$MANUSCRIPT"
