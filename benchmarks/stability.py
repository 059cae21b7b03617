"""How far one rewritten paragraph moves the index: python -m benchmarks.stability FILES

Each trial puts the words of another paragraph of the book in place of a random one.
"""

import random
import statistics
from dataclasses import replace
from pathlib import Path

import click

from bbi_filter.index import Levels
from bbi_filter.manuscript import Manuscript, Role
from bbi_filter.pipeline import build_index
from bbi_filter.reading.book import read_book
from bbi_filter.settings import Settings

_SHORTEST_PARAGRAPH = 60


def headings(manuscript: Manuscript) -> tuple[set[Levels], set[Levels]]:
    """The main headings, and those of every level."""
    every = {levels for _, levels, _ in build_index(manuscript, Settings()).walk()}
    return {levels for levels in every if len(levels) == 1}, every


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--trials", default=20, show_default=True)
def main(files: tuple[Path, ...], trials: int) -> None:
    read = read_book(files, Settings()).manuscript
    book = Manuscript(read.sections, read.passages, [], read.title, read.authors, read.language)
    lengths = [len(passage.text.split()) for passage in book.passages]
    paragraphs = [
        number
        for number, passage in enumerate(book.passages)
        if passage.role == Role.PLAIN and lengths[number] >= _SHORTEST_PARAGRAPH
    ]
    chance, before = random.Random(0), headings(book)
    shares: tuple[list[float], ...] = ([], [])
    for _ in range(trials):
        target, source = chance.sample(paragraphs, 2)
        passages, other = list(book.passages), book.passages[source]
        passages[target] = replace(passages[target], text=other.text, runs=other.runs)
        after = headings(replace(book, passages=passages))
        for found, old, new in zip(shares, before, after, strict=True):
            found.append(max(len(old - new), len(new - old)) / len(old))
    click.echo(f"{sum(lengths):,} words, {trials} trials")
    for label, old, found in zip(("main headings", "all levels"), before, shares, strict=True):
        over = sum(share > 0.01 for share in found)
        click.echo(
            f"{label}: {len(old)}; changed: mean {statistics.mean(found):.2%}, "
            f"most {max(found):.2%}; trials over 1%: {over}"
        )


if __name__ == "__main__":
    main()
