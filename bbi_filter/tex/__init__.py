"""TeX's and makeindex's notation, which LaTeX, Markdown and the printed index all use."""
