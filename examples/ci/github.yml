# Save as .github/workflows/references.yml, with the owner and a commit of the Citance repository that you use.
name: References
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/citance@COMMIT
        with:
          strict: true
          only-changes: true
          report: references.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: references
          path: references.html
