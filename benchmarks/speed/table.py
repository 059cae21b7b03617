"""The default method beside its peers, against the project's targets."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click
import pypandoc
import pypdfium2

from bbi_filter import Book
from benchmarks.speed import peers
from benchmarks.speed.samples import Sample, Shelf, edit_chapter, prose
from benchmarks.speed.timing import BBI, Case, Cost, bbi, side_by_side

HEADER = ("Case", "Words", "Seconds", "Peak MB", "Measured, and the most allowed", "Met")
ARTICLE = 5_000
LONGER = 10
MOST_MEGABYTES = 500


class Target(NamedTuple):
    most: float
    unit: str
    measure: Callable[[Cost, dict[Case, Cost]], float]
    """Gives the figure from the row's own cost and all the others."""


class Row(NamedTuple):
    name: str
    length: int
    case: Case
    targets: Sequence[Target] = ()


def table(shelf: Shelf, roots: Sequence[Path], length: int, runs: int) -> list[Sequence[str]]:
    """`roots` are LaTeX books, which are timed as they are."""
    book = shelf.sample("book", length)
    rows = [*_filter_rows(shelf, book), *_source_rows(book), *_proof_rows(book), *_other_rows(book)]
    for number, root in enumerate(roots):
        rows += _latex_rows(root, shelf.folder / f"latex-{number}.txt")
    costs = side_by_side([row.case for row in rows], runs)
    return [HEADER, *(_cells(row, costs) for row in rows)]


def _filter_rows(shelf: Shelf, book: Sample) -> Iterator[Row]:
    yake, cold = _peer("yake", book.text), bbi("html", stdin=book.json)
    yield Row("YAKE, `n=2`", book.length, yake)
    yield Row("Filter, empty cache", book.length, cold, _limits(0.5, yake))
    warm = bbi("html", folder=cold.left_in(book.folder / "warm"), stdin=book.edited_json)
    yield Row("Filter, one paragraph changed", book.length, warm, _limits(0.2, yake))
    article = shelf.sample("article", ARTICLE)
    case = bbi("html", stdin=article.json)
    yield Row("Filter, an article", article.length, case, [_seconds(1.6)])
    long = shelf.sample("long", LONGER * book.length)
    if long.length < 0.99 * LONGER * book.length:
        click.echo(f"No row for a long book: these have only {long.length:,} words.", err=True)
        return
    targets = [_times(LONGER + 1, cold, "the filter"), _megabytes(2000)]
    yield Row("Filter, a long book", long.length, bbi("html", stdin=long.json), targets)


def _source_rows(book: Sample) -> Iterator[Row]:
    yake = _peer("yake", book.text)
    forms = ("Markdown", book.markdown, book.markdown_files), ("LaTeX", book.latex, ["main.tex"])
    for name, folder, files in forms:
        yield from _mark_and_index(f"{name}, empty cache", book.length, folder, files, yake)
        marked = bbi("mark", "--in-place", *files, folder=folder).left_in(book.folder / name)
        edit_chapter(sorted(marked.glob("[0-9]*")))
        for command, *options in (["mark", "--in-place"], ["index"], ["check"]):
            # `bbi check` exits with 1 if the edit has put a mark out of date.
            case = replace(bbi(command, *files, *options, folder=marked), statuses=(0, 1))
            title = f"`bbi {command}`, {name}, one chapter of {len(book.chapters)} changed"
            yield Row(title, book.length, case, _limits(0.25, yake))


def _proof_rows(book: Sample) -> Iterator[Row]:
    if not shutil.which("pdflatex"):
        click.echo("No rows for proofs: pdflatex is not installed.", err=True)
        return
    folder = book.proofs
    with pypdfium2.PdfDocument(folder / "proofs.pdf") as pdf:
        pages = f"{len(pdf)} pages"
    targets = _limits(1, _peer("yake", book.text))
    aligned = bbi("index", *book.markdown_files, "--pages", "proofs.pdf", folder=folder)
    yield Row(f"`bbi index --pages`, Markdown and {pages}", book.length, aligned, targets)
    alone = bbi("index", "proofs.pdf", folder=folder)
    yield Row(f"`bbi index`, a PDF of {pages}", book.length, alone, targets)


def _other_rows(book: Sample) -> Iterator[Row]:
    yield Row("`bbi --help`", 0, bbi("--help"), [_seconds(0.15)])
    pandoc = (pypandoc.get_pandoc_path(), *book.markdown_files, "--to=html")
    yield Row("pandoc alone, Markdown to HTML", book.length, Case(pandoc, book.markdown))
    filtered = Case((*pandoc, "--filter", BBI), book.markdown)
    yield Row("pandoc with the filter", book.length, filtered)
    if find_spec(peers.PIPELINE):
        yield Row(f"PyTextRank, `{peers.PIPELINE}`", book.length, _peer("pytextrank", book.text))
    else:
        click.echo(f"No row for PyTextRank: {peers.PIPELINE} is not installed.", err=True)


def _latex_rows(root: Path, text_file: Path) -> Iterator[Row]:
    text = prose(Book(root).read()[0])
    text_file.write_text(text, "utf-8")
    name, length, yake = root.resolve().parent.name, len(text.split()), _peer("yake", text_file)
    yield Row(f"YAKE, {name}", length, yake)
    yield from _mark_and_index(name, length, root.parent, [root.name], yake)


def _mark_and_index(
    name: str, length: int, folder: Path, files: Sequence[str], yake: Case
) -> Iterator[Row]:
    for command, *options in (["mark", "--in-place"], ["index"]):
        case = bbi(command, *files, *options, folder=folder)
        yield Row(f"`bbi {command}`, {name}", length, case, _limits(1, yake))


def _peer(name: str, text: Path) -> Case:
    return Case((sys.executable, "-P", peers.__file__, name), stdin=text)


def _limits(share: float, yake: Case) -> list[Target]:
    return [_times(share, yake), _megabytes(MOST_MEGABYTES)]


def _times(most: float, other: Case, name: str = "YAKE") -> Target:
    return Target(most, f"× {name}", lambda cost, costs: cost.seconds / costs[other].seconds)


def _seconds(most: float) -> Target:
    return Target(most, "s", lambda cost, _: cost.seconds)


def _megabytes(most: float) -> Target:
    return Target(most, "MB", lambda cost, _: cost.megabytes)


def _cells(row: Row, costs: dict[Case, Cost]) -> Sequence[str]:
    cost = costs[row.case]
    figures = [(target, target.measure(cost, costs)) for target in row.targets]
    return (
        row.name,
        f"{row.length:,}" if row.length else "",
        f"{cost.seconds:.2f}",
        f"{cost.megabytes:.0f}",
        "; ".join(f"{figure:.{_digits(figure)}g} of {t.most:g} {t.unit}" for t, figure in figures),
        ", ".join("yes" if figure <= target.most else "**no**" for target, figure in figures),
    )


def _digits(figure: float) -> int:
    return 3 if figure < 1000 else 4
