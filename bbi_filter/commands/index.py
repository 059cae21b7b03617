"""`bbi index`: only the index."""

import logging
import sys
from pathlib import Path
from typing import Literal

import click

from bbi_filter.commands.options import Request, book_options
from bbi_filter.errors import InputError
from bbi_filter.files import replace_file

log = logging.getLogger(__name__)

_To = Literal["text", "markdown", "html", "latex", "json", "csv", "docx"]
_SUFFIXES: dict[str, _To] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
    ".ind": "latex",
    ".json": "json",
    ".csv": "csv",
    ".docx": "docx",
}


@click.command()
@book_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of standard output.",
)
@click.option(
    "-t",
    "--to",
    type=click.Choice(list(dict.fromkeys(_SUFFIXES.values())), case_sensitive=False),
    help="The format. By default the output's suffix tells; else it is text.",
)
@click.option(
    "--idx",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Print the page numbers in this .idx file from a LaTeX build.",
)
def command(request: Request, output: Path | None, to: _To | None, idx: tuple[Path, ...]) -> None:
    """Write only the index of FILES. Locators name sections, or pages with --idx."""
    from bbi_filter.pipeline import build_index
    from bbi_filter.reading.book import read_book
    from bbi_filter.writing.pages import read_pages
    from bbi_filter.writing.render import render_index
    from bbi_filter.writing.word_file import word_file

    output = None if output == Path("-") else output
    to = output_format(output, to)
    book = read_book(request.files, request.settings())
    settings, manuscript = request.settings(book.metadata), book.manuscript
    if output:
        sources = {Path(passage.file) for passage in manuscript.passages if passage.file}
        _check_output(output, {*request.files, *idx, *sources})
    index = build_index(manuscript, settings)
    if not any(index.entries.values()):
        log.info("bbi: nothing to index in these files.")
    pages = read_pages(idx, index) if idx else None
    if to == "docx":
        content = word_file(index, manuscript, settings, pages)
    else:
        text = render_index(index, manuscript, settings, to, pages=pages, standalone=True)
        # Excel reads a file as UTF-8 only after a byte order mark.
        content = text.encode("utf-8-sig" if output and to == "csv" else "utf-8")
    if output:
        replace_file(output, content)
    else:
        sys.stdout.buffer.write(content)


def output_format(output: Path | None, to: _To | None) -> _To:
    if not output:
        if to == "docx":
            raise click.UsageError("a Word file needs a name: add -o index.docx")
        return to or "text"
    if not to and output.suffix and output.suffix.lower() not in _SUFFIXES:
        known = ", ".join(_SUFFIXES)
        raise click.UsageError(f"cannot tell a format from '{output}': use --to, or one of {known}")
    return to or _SUFFIXES.get(output.suffix.lower(), "text")


def _check_output(output: Path, sources: set[Path]) -> None:
    if not output.parent.is_dir():
        raise InputError("there is no such folder", output.parent)
    if output.exists() and any(path.exists() and output.samefile(path) for path in sources):
        raise InputError("this is one of the book's own files; give the index another name", output)
