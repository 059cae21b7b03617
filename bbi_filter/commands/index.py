"""`bbi index`: only the index."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from bbi_filter.api import Book, FileFormat
from bbi_filter.commands.options import FILE, book_options, idx_option, output_format, pages_options

log = logging.getLogger(__name__)


@click.command(short_help="Write only the index.")
@book_options
@click.option("-o", "--output", type=FILE, help="Write to this file instead of standard output.")
@click.option(
    "-t",
    "--to",
    type=click.Choice(get_args(FileFormat), case_sensitive=False),
    help="The format. By default the output's suffix tells; else it is text.",
)
@pages_options
@idx_option
@click.option("--graph", type=FILE, help="Also draw the sections and their key terms, as SVG.")
@click.option(
    "--summary", type=FILE, help="Also write each section's key terms and sentences, as Markdown."
)
def index(
    book: Book,
    output: Path | None,
    to: FileFormat | None,
    idx: Sequence[Path],
    graph: Path | None,
    summary: Path | None,
) -> None:
    """Write only the index of FILES. Locators name sections, or pages with --pages or --idx."""
    output = None if output == Path("-") else output
    to = to or output_format(output)
    if to == "docx" and not output:
        raise click.UsageError("a Word file needs a name: add -o index.docx")
    files = [path.resolve() for path in (output, graph, summary) if path]
    if len(set(files)) < len(files):
        raise click.UsageError("-o, --graph and --summary each need a file of their own")
    indexed = book.index()
    printed = "" if output or to == "docx" else indexed.render(to, idx)
    indexed.save(output, to, idx, graph, summary)
    if not any(indexed.index.entries.values()):
        log.info("bbi: nothing to index in these files.")
    sys.stdout.buffer.write(printed.encode())
