bookdown::gitbook:
  pandoc_args: [--filter, bbi]
bookdown::pdf_book:
  latex_engine: xelatex
  pandoc_args: [--filter, bbi]
