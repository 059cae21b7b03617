"""Thin shells around the API: the filter and the commands."""

# Listed apart from group.TABLE so that the filter starts without importing click.
COMMANDS = {"mark", "unmark", "index", "review", "explain", "check", "evaluate", "import"}
COMMANDS |= {"refine", "prelude", "quarto", "mdbook"}
BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130


def is_pandoc_format(name: str) -> bool:
    import pypandoc

    _, writers = pypandoc.get_pandoc_formats()
    return name in writers
