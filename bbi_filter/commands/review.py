"""`bbi review`: edit the index in a browser."""

import gc
import logging
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from bbi_filter.api import Book
from bbi_filter.commands.options import book_options
from bbi_filter.config.loading import FILE_NAME, book_folder, find_config
from bbi_filter.errors import InputError
from bbi_filter.formats.book import LATEX, input_format
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.formats.sources.outputs import require_spare
from bbi_filter.tools.review.actions import Freeze, perform
from bbi_filter.tools.review.page import read_only_copy
from bbi_filter.tools.review.paging import Paging
from bbi_filter.tools.review.server import ReviewServer
from bbi_filter.tools.review.session import Session
from bbi_filter.tools.review.view import View

log = logging.getLogger(__name__)


@click.command("review")
@book_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a read-only copy of the page to this .html file, and stop.",
)
@click.option(
    "--idx",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show the page numbers in this .idx file of a LaTeX build.",
)
@click.option("--freeze", is_flag=True, help="Freeze the headings as they are now, and stop.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def command(
    book: Book,
    output: Path | None,
    idx: Sequence[Path],
    freeze: bool,
    port: int,
    no_browser: bool,
) -> None:
    """Edit the index in a browser. Each decision is saved to bbi.toml at once."""
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError("name an .html file", output)
    session = Session(book.files, _config(book), book.flags)
    if output:
        read = [*book.files, *idx, *session.manuscript.files]
        require_spare([output], read, session.decided.settings)
    view = View(session, Paging(idx, session) if idx else None)
    if freeze:
        perform(Freeze(on=True), session)
        count = len(session.decided.settings.decisions.frozen)
        log.info("%s: %d headings and subheadings are frozen.", session.config, count)
    if output:
        replace_file(output, read_only_copy(view).encode())
    if freeze or output:
        return
    with ReviewServer(session, view, port) as server, suppress(KeyboardInterrupt):
        gc.freeze()  # or else each change pays for searching the whole book for garbage
        click.echo(server.url)
        log.info("Decisions go to %s. Press Ctrl+C to stop.", session.config)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _config(book: Book) -> Path:
    """The filter is told no file names, so a new bbi.toml goes where pandoc would be run."""
    first = book.files[0]
    config = find_config(book_folder(book.files), book.config)
    below = first.is_file() and not first.is_absolute() and ".." not in first.parts
    settled = config.exists() or config.with_suffix(".lock").exists()
    return Path(FILE_NAME) if below and not settled and input_format([first]) != LATEX else config
