"""LaTeX sources, and makeindex's syntax."""
