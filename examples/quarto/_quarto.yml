project:
  type: book

book:
  title: The Tides
  author: The bbi authors
  chapters:
    - index.qmd
    - causes.qmd
    - coasts/shores.qmd
    - book-index.qmd

lang: en
filters: [bbi]
bbi:
  size: 20

format:
  html:
    html-math-method: mathml
  epub: default
  pdf: default
