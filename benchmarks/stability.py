"""How far one rewritten paragraph moves the index: python -m benchmarks.stability FILES

A paragraph is reworded by changing a quarter of its words for others of the book, or replaced by
a copy of another paragraph, which takes one subject out and doubles another.
"""

import random
import re
import statistics
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click

from bbi_filter.config.settings import Settings
from bbi_filter.formats.book import read_book
from bbi_filter.model.index import Levels
from bbi_filter.model.manuscript import Manuscript, Passage, Role
from bbi_filter.pipeline import build_index

_SHORTEST_PARAGRAPH = 60
_REWORDED = 0.25
_WORD = re.compile(r"[^\W\d_]+")


class Rewriter:
    def __init__(self, book: Manuscript) -> None:
        self._book, self._chance = book, random.Random(0)
        self._paragraphs = [
            number
            for number, passage in enumerate(book.passages)
            if passage.role == Role.PLAIN and len(passage.text.split()) >= _SHORTEST_PARAGRAPH
        ]
        self._by_length = defaultdict(list)
        for number in self._paragraphs:
            for word in _WORD.findall(book.passages[number].text):
                self._by_length[len(word)].append(word)

    def reworded(self) -> Manuscript:
        def other(word: re.Match[str]) -> str:
            # A word of the same length leaves the markup where it was.
            changes = self._chance.random() < _REWORDED
            return self._chance.choice(self._by_length[len(word[0])]) if changes else word[0]

        old = self._book.passages[number := self._chance.choice(self._paragraphs)]
        return self._with(number, replace(old, text=_WORD.sub(other, old.text)))

    def replaced(self) -> Manuscript:
        number, source = self._chance.sample(self._paragraphs, 2)
        old, new = self._book.passages[number], self._book.passages[source]
        return self._with(number, replace(old, text=new.text, runs=new.runs))

    def _with(self, number: int, passage: Passage) -> Manuscript:
        passages = list(self._book.passages)
        passages[number] = passage
        return replace(self._book, passages=passages)


def headings(manuscript: Manuscript) -> dict[str, set[Levels]]:
    every = {levels for _, levels, _ in build_index(manuscript, Settings()).walk()}
    return {"main headings": {levels for levels in every if len(levels) == 1}, "all levels": every}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--trials", default=20, show_default=True)
def main(files: tuple[Path, ...], trials: int) -> None:
    read = read_book(files, Settings()).manuscript
    book = Manuscript(read.sections, read.passages, [], read.title, read.authors, read.language)
    rewriter, before = Rewriter(book), headings(book)
    click.echo(f"{sum(len(p.text.split()) for p in book.passages):,} words, {trials} trials each")
    for rewrite in (rewriter.reworded, rewriter.replaced):
        after = [headings(rewrite()) for _ in range(trials)]
        for label, old in before.items():
            shares = [max(len(old - new[label]), len(new[label] - old)) / len(old) for new in after]
            click.echo(
                f"{rewrite.__name__}, {len(old)} {label}: mean {statistics.mean(shares):.2%}, "
                f"most {max(shares):.2%}, trials over 1%: {sum(share > 0.01 for share in shares)}"
            )


if __name__ == "__main__":
    main()
