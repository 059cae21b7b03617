"""`bbi explain`, `bbi check` and `bbi evaluate`, which print a report and change no file."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from bbi_filter.api import Book
from bbi_filter.commands.options import (
    EXISTING_FILE,
    FILE,
    book_options,
    idx_option,
    output_format,
    pages_options,
)

log = logging.getLogger(__name__)

FOUND_SOMETHING = 1


@click.command(short_help="Say why a term is in or out.")
@click.argument("term")
@book_options
@pages_options
def explain(book: Book, term: str) -> None:
    """Say why TERM is in the index or out of it, and why each mention is or is not a locator.

    Write a subheading as "heading > subheading".
    """
    click.echo(book.explain(term))


@click.command()
@book_options
@click.option(
    "--format",
    "to",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
)
@click.option("--index", "indexes", multiple=True, type=FILE, help="A committed index to compare.")
@pages_options
@idx_option
@click.option(
    "--ignore",
    multiple=True,
    metavar="RULE[:SUBJECT]",
    help="Pass over a rule, or only what it finds for one heading or chapter.",
)
@click.option(
    "--own-marks/--whole-index",
    default=None,
    help="Check only the marks that you made, or bbi's entries too. The default is the whole "
    "index, except for marked LaTeX with neither bbi.toml nor bbi.lock.",
)
def check(
    book: Book,
    to: str,
    indexes: Sequence[Path],
    idx: Sequence[Path],
    ignore: Sequence[str],
    own_marks: bool | None,
) -> None:
    """Lint the index and the marks. The exit status is 1 if there is anything to mend."""
    committed = {path: form for path in indexes if (form := output_format(path)) != "docx"}
    if committed.keys() != set(indexes):
        raise click.BadParameter("commit the index in a text format", param_hint="--index")
    report = book.check(committed, idx, ignore, own_marks)
    click.echo(report.render(to).encode(errors="replace"), nl=False)
    errors = sum(finding.severity == "error" for finding in report.findings)
    log.info("bbi: errors: %d, warnings: %d.", errors, len(report.findings) - errors)
    if report.findings:
        sys.exit(FOUND_SOMETHING)


@click.command()
@book_options
@click.option(
    "--against",
    type=EXISTING_FILE,
    help="The person's index as a list of headings, instead of the book's own marks.",
)
@click.option("--real-size", is_flag=True, help="Make as many main headings as the person did.")
@click.option("--to", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option(
    "--lists/--no-lists",
    default=None,
    help="List the missed and extra headings in the table.  [default: for one book]",
)
def evaluate(
    book: Book, against: Path | None, real_size: bool, to: str, lists: bool | None
) -> None:
    """Compare bbi's index with one that a person made.

    FILES is a book with its author's index marks, which bbi does not see while it works, or a
    folder of books that each have a book.json.
    """
    if real_size and "size" in book.flags:
        raise click.UsageError("give either --size or --real-size.")
    report = book.evaluate(against, real_size)
    click.echo((report.as_json() if to == "json" else report.as_table(lists)).encode())
