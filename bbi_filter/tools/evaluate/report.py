"""Evaluate one book or many, and print the result as a table or as JSON."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tabulate import tabulate

from bbi_filter.errors import InputError
from bbi_filter.progress import progress
from bbi_filter.tools.evaluate.books import find_books
from bbi_filter.tools.evaluate.comparison import Comparison, evaluate, means
from bbi_filter.tools.evaluate.scores import Mean, Score
from bbi_filter.tools.mark import Configure

VERSION = 1


@dataclass(frozen=True)
class Evaluation:
    comparisons: list[Comparison]

    def as_table(self, lists: bool | None = None) -> str:
        """`lists` adds the missed and extra headings, which by default only a single book gets."""
        lists = len(self.comparisons) == 1 if lists is None else lists
        blocks = []
        for comparison in self.comparisons:
            rows = [
                [measure, one.precision, one.recall, one.f, one.hits, one.made, one.real]
                for measure, one in comparison.scores.items()
            ]
            blocks.append(_table(rows, comparison.book, "both", "bbi", "real"))
            for title, headings in (("Missed", comparison.missed), ("Extra", comparison.extra)):
                if lists and headings:
                    blocks.append("\n  ".join([f"{title} ({len(headings)}):", *headings]))
        if len(self.comparisons) > 1:
            rows = [
                [measure, mean.precision, mean.recall, mean.f, mean.f_of_means, mean.books]
                for measure, mean in means(self.comparisons).items()
            ]
            blocks.append(_table(rows, "mean", "F(P, R)", "books"))
        return "\n\n".join(blocks)

    def as_json(self) -> str:
        books = [
            asdict(comparison) | {"scores": _scores(comparison)} for comparison in self.comparisons
        ]
        overall = {
            measure: _percentages(mean, "f_of_means", "books")
            for measure, mean in means(self.comparisons).items()
        }
        report = {"version": VERSION, "books": books, "mean": overall}
        return json.dumps(report, ensure_ascii=False, indent=2)


def evaluate_books(
    files: Sequence[Path],
    settings_of: Callable[[Sequence[Path]], Configure],
    against: Path | None,
    real_size: bool,
) -> Evaluation:
    """`settings_of` takes one book's files, since each book may have a `bbi.toml` of its own."""
    books = find_books(files)
    if against and len(books) > 1:
        raise InputError("bbi: --against is for one book. Give each book a headings.txt.")
    trials = (
        replace(book, listed=against or book.listed).read(settings_of(book.files))
        for book in progress(books, "Books")
    )
    return Evaluation([evaluate(trial, real_size) for trial in trials])


def _table(rows: Sequence[Sequence[object]], title: str, *more: str) -> str:
    return tabulate(rows, [title, "P", "R", "F", *more], floatfmt=".1f")


def _percentages(score: Score | Mean, *more: str) -> dict[str, float]:
    return {name: round(getattr(score, name), 2) for name in ("precision", "recall", "f", *more)}


def _scores(comparison: Comparison) -> dict[str, dict[str, float]]:
    return {name: _percentages(one, *asdict(one)) for name, one in comparison.scores.items()}
