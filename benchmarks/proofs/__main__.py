"""Typeset books two ways from an edited copy, index them, and print a Markdown table.

BOOKS are folders that each have a book.json, and Markdown with the author's index marks.
"""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from bbi_filter import Book
from bbi_filter.api import IndexedBook
from bbi_filter.model.index import Place
from bbi_filter.model.pagination import Pagination
from bbi_filter.tools.evaluate.scores import Scorer
from benchmarks.proofs.copies import edited_copy, true_sheets, write_manuscript
from benchmarks.proofs.typesetting import by_latex, by_word, first_sheet


class Row(NamedTuple):
    book: str
    typesetting: str
    locators: int
    right: int
    unplaced: int
    f_of_manuscript: float
    f_of_pdf: float


@click.command(help=__doc__)
@click.argument("books", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the proofs in this folder.")
def main(books: Sequence[Path], keep: Path | None) -> None:
    logging.disable()
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        rows = [row for n, book in enumerate(books) for row in _rows(book, folder / book.name, n)]
    columns = list(zip(*rows, strict=True))
    rows.append(Row._make(["All", "", *map(sum, columns[2:5]), *map(fmean, columns[5:])]))
    click.echo("| Book | Set by | Locators | Right | Unplaced | F, manuscript | F, PDF alone |")
    click.echo("|---|---|--:|--:|--:|--:|--:|")
    for book, way, count, right, unplaced, before, after in rows:
        figures = f"{count:,} | {right / count:.2%} | {unplaced} | {before:.1f} | {after:.1f}"
        click.echo(f"| {book} | {way} | {figures} |")


def _rows(book: Path, folder: Path, position: int) -> Iterator[Row]:
    files = [book / name for name in json.loads((book / "book.json").read_bytes())["main"]]
    marked = Book(files).read()[0]
    scorer, real = Scorer(marked), marked.marks
    flags = {"size": len(scorer.main_headings(real))}
    folder.mkdir(parents=True, exist_ok=True)
    write_manuscript(files, manuscript := folder / "book.md")
    indexed = Book(manuscript, flags=flags).index()
    places = _places(indexed)
    copy = edited_copy(manuscript, sorted(set(places)))
    for turn, (way, typeset) in enumerate((("LaTeX", by_latex), ("Word", by_word))):
        # Of every four books, one has two columns in LaTeX and another in Word.
        columns = 2 if position % 4 == 2 * turn + 1 else 1
        typeset(copy, pdf := folder / f"{way}.pdf", columns)
        truth, first = true_sheets(pdf), first_sheet(pdf)
        page_of = Pagination(Book(manuscript, pages=pdf).read()[0]).page_of
        found = [(page_of(place), truth[place]) for place in places if place in truth]
        right = sum(
            page.label in {str(sheet - first + 1) for sheet in sheets}
            for page, sheets in found
            if page
        )
        alone = Book(pdf, flags=flags).index()
        scores = (scorer.headings(each.index.new_marks(), real).f for each in (indexed, alone))
        way += ", two columns" * (columns > 1)
        yield Row(book.name, way, len(found), right, sum(not page for page, _ in found), *scores)


def _places(indexed: IndexedBook) -> list[Place]:
    """Where each locator starts, and where each range ends."""
    locators = (locator for _, _, entry in indexed.index.walk() for locator in entry.locators)
    places = (place for locator in locators for place in (locator.place, locator.until) if place)
    return [place for place in places if not indexed.manuscript.after_display(place)]


if __name__ == "__main__":
    main()
