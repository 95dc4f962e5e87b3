- id: citance
  name: citance check
  description: Checks the references of every manuscript in the repository
  language: rust
  entry: citance check
  pass_filenames: false
  files: (?i)\.(tex|ltx|sty|cls|bbl|bib|md|markdown|qmd|rmd|ris|jsonl?|ya?ml|toml)$
