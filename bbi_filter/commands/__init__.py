"""Thin shells around the API: the filter and the commands."""

# Summaries stand here so that `bbi --help` imports no command.
COMMANDS = {
    "mark": "Insert index marks into LaTeX or Markdown sources.",
    "unmark": "Take out what `bbi mark --in-place` put in.",
    "index": "Write only the index.",
    "review": "Edit the index in a browser.",
    "explain": "Say why a term is in or out.",
    "check": "Lint the index and the marks.",
    "evaluate": "Compare bbi's index with one that a person made.",
    "import": "Add a list of terms to bbi.toml.",
    "prelude": "Print TeX that makes pandoc keep a LaTeX book's marks.",
    "quarto": "Index a Quarto book.",
    "mdbook": "Run as an mdBook preprocessor.",
}
BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130


def is_pandoc_format(name: str) -> bool:
    import pypandoc

    _, writers = pypandoc.get_pandoc_formats()
    return name in writers
