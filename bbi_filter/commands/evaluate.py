"""`bbi evaluate`: compare bbi's index with one that a person made."""

from dataclasses import replace
from pathlib import Path

import click

from bbi_filter.api import Book
from bbi_filter.commands.options import book_options


@click.command("evaluate")
@book_options
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The person's index as a list of headings, instead of the book's own marks.",
)
@click.option("--real-size", is_flag=True, help="Make as many main headings as the person did.")
@click.option("--to", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option(
    "--lists/--no-lists",
    default=None,
    help="List the missed and extra headings in the table.  [default: for one book]",
)
def command(
    given: Book, against: Path | None, real_size: bool, to: str, lists: bool | None
) -> None:
    """Compare bbi's index with one that a person made.

    FILES is a book with its author's index marks, which bbi does not see while it works, or a
    folder of books that each have a book.json.
    """
    from bbi_filter.progress import progress
    from bbi_filter.tools.evaluate.books import find_books
    from bbi_filter.tools.evaluate.comparison import evaluate
    from bbi_filter.tools.evaluate.report import as_json, as_table

    books = find_books(given.files)
    if against and len(books) > 1:
        raise click.UsageError("--against is for one book. Give each book a headings.txt.")
    if real_size and "size" in given.flags:
        raise click.UsageError("give either --size or --real-size.")
    comparisons = []
    for book in progress(books, "Books"):
        settings_for = replace(given, files=book.files).settings
        trial = replace(book, listed=against or book.listed).read(settings_for)
        comparisons.append(evaluate(trial, real_size))
    if to == "json":
        click.echo(as_json(comparisons).encode())
    else:
        click.echo(as_table(comparisons, len(books) == 1 if lists is None else lists).encode())
