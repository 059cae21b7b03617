"""`bbi review` and `bbi import`, which put decisions into `bbi.toml`."""

import gc
import logging
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from bbi_filter.api import Book, InputError, import_terms
from bbi_filter.commands.options import EXISTING_FILE, FILE, book_options, idx_option, pages_options

log = logging.getLogger(__name__)


@click.command()
@book_options
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="Write a read-only copy of the page to this .html file, and stop.",
)
@pages_options
@idx_option
@click.option("--freeze", is_flag=True, help="Freeze the headings as they are now, and stop.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def review(
    book: Book, output: Path | None, idx: Sequence[Path], freeze: bool, port: int, no_browser: bool
) -> None:
    """Edit the index in a browser. Each decision is saved to bbi.toml at once."""
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError("name an .html file", output)
    page = book.review(idx)
    if freeze or output:
        page.save(output, freeze)
        return
    with page.server(port) as server, suppress(KeyboardInterrupt):
        gc.freeze()  # Otherwise the garbage collector would scan the whole book after each change.
        click.echo(server.url)
        log.info("Decisions go to %s. Press Ctrl+C to stop.", page.session.config)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


@click.command("import")
@click.argument("terms", type=EXISTING_FILE)
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--config", type=FILE, help="Add to this file instead of the book's bbi.toml.")
@click.option(
    "--pairs/--no-pairs",
    default=None,
    help="Lines alternate between the text to find and its entry.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    help="The list's encoding, such as cp1250 or mac-roman, if it is not Unicode.",
)
@click.option("--dry-run", is_flag=True, help="Print the decisions, and write nothing.")
def import_list(
    terms: Path,
    files: Sequence[Path],
    config: Path | None,
    pairs: bool | None,
    encoding: str | None,
    dry_run: bool,
) -> None:
    """Add a list of terms, or an old index, to bbi.toml.

    TERMS is plain text with one term to a line, a spreadsheet saved as CSV, or a Word concordance
    saved as either. An old index may also be .docx, .ind, .pdf, or any file that `bbi index` wrote.
    Run it in the book's folder. With the book's FILES, it lists the headings that do not occur.
    """
    if files and dry_run:
        raise click.UsageError("give either FILES or --dry-run.")
    if files:
        config = Book(files, config).config_file()
    decisions = import_terms(terms, config, pairs, encoding, dry_run)
    if files:
        missing = Book(files, config).missing_headings()
        log.info(
            "bbi: %d headings do not occur in the book%s", len(missing), ":" if missing else "."
        )
        click.echo("".join(f"{name}\n" for name in missing), nl=False)
    if dry_run:
        click.echo("\n".join(map(str, decisions)))
