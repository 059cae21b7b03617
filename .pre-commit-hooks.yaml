# An index belongs to the whole book, so the book's files go in `args`, not the changed ones.
- id: bbi-check
  name: check the book's index
  description: Lint the index and the marks. Name the book's files in `args`.
  entry: bbi check
  language: python
  pass_filenames: false
  files: (?i)\.(md|markdown|qmd|rmd|tex|docx)$|(^|/)bbi\.(toml|lock)$
