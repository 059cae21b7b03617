"""`bbi index`: only the index."""

import codecs
import logging
import sys
from pathlib import Path
from typing import Literal

import click

from bbi_filter.api import Book, IndexedBook
from bbi_filter.commands.options import book_options
from bbi_filter.errors import InputError
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.formats.sources.outputs import require_spare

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
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@book_options
@click.option("-o", "--output", type=_FILE, help="Write to this file instead of standard output.")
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
@click.option("--graph", type=_FILE, help="Also draw the sections and their key terms, as SVG.")
@click.option(
    "--summary", type=_FILE, help="Also write each section's key terms and sentences, as Markdown."
)
def command(
    book: Book,
    output: Path | None,
    to: _To | None,
    idx: tuple[Path, ...],
    graph: Path | None,
    summary: Path | None,
) -> None:
    """Write only the index of FILES. Locators name sections, or pages with --idx."""
    output = None if output == Path("-") else output
    to = output_format(output, to)
    indexed = book.index()
    outputs = list(filter(None, (output, graph, summary)))
    _check_outputs(outputs)
    require_spare(outputs, [*book.files, *idx, *indexed.manuscript.files], indexed.settings)
    if not any(indexed.index.entries.values()):
        log.info("bbi: nothing to index in these files.")
    if output:
        # Excel reads a file as UTF-8 only after a byte order mark.
        replace_file(output, codecs.BOM_UTF8 * (to == "csv") + _content(indexed, to, idx))
    else:
        sys.stdout.buffer.write(_content(indexed, to, idx))
    if graph or summary:
        _write_digests(indexed, graph, summary)


def _content(indexed: IndexedBook, to: _To, idx: tuple[Path, ...]) -> bytes:
    from bbi_filter.rendering.pages import read_pages

    pages = read_pages(idx, indexed.index, indexed.manuscript) if idx else None
    if to != "docx":
        return indexed.render(to, pages).encode()
    from bbi_filter.rendering.word_file import word_file

    return word_file(indexed.index, indexed.manuscript, indexed.settings, pages)


def _write_digests(indexed: IndexedBook, graph: Path | None, summary: Path | None) -> None:
    from bbi_filter.composing.digest import digest
    from bbi_filter.pipeline import read_words
    from bbi_filter.rendering.digest import graph_picture, summary_page

    parts = digest(read_words(indexed.manuscript, indexed.settings), indexed.settings)
    for path, write in ((graph, graph_picture), (summary, summary_page)):
        if path:
            replace_file(path, write(parts).encode())


def output_format(output: Path | None, to: _To | None) -> _To:
    if not output:
        if to == "docx":
            raise click.UsageError("a Word file needs a name: add -o index.docx")
        return to or "text"
    if not to and output.suffix and output.suffix.lower() not in _SUFFIXES:
        known = ", ".join(_SUFFIXES)
        raise click.UsageError(f"cannot tell a format from '{output}': use --to, or one of {known}")
    return to or _SUFFIXES.get(output.suffix.lower(), "text")


def _check_outputs(outputs: list[Path]) -> None:
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise click.UsageError("-o, --graph and --summary each need a file of their own")
    for output in outputs:
        if not output.parent.is_dir():
            raise InputError("there is no such folder", output.parent)
