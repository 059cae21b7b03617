"""Comparisons as a table or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from tabulate import tabulate

from bbi_filter.tools.evaluate.comparison import Comparison, means
from bbi_filter.tools.evaluate.scores import Mean, Score

VERSION = 1


def as_table(comparisons: Sequence[Comparison], lists: bool) -> str:
    """With `lists`, each book's missed and extra headings follow its table."""
    blocks = []
    for comparison in comparisons:
        rows = [
            [measure, score.precision, score.recall, score.f, score.hits, score.made, score.real]
            for measure, score in comparison.scores.items()
        ]
        blocks.append(_table(rows, comparison.book, "both", "bbi", "real"))
        for title, headings in (("Missed", comparison.missed), ("Extra", comparison.extra)):
            if lists and headings:
                blocks.append("\n  ".join([f"{title} ({len(headings)}):", *headings]))
    if len(comparisons) > 1:
        rows = [
            [measure, mean.precision, mean.recall, mean.f, mean.f_of_means, mean.books]
            for measure, mean in means(comparisons).items()
        ]
        blocks.append(_table(rows, "mean", "F(P, R)", "books"))
    return "\n\n".join(blocks)


def as_json(comparisons: Sequence[Comparison]) -> str:
    books = [
        {
            "book": comparison.book,
            "scores": {
                measure: _percentages(score) | asdict(score)
                for measure, score in comparison.scores.items()
            },
            "missed": comparison.missed,
            "extra": comparison.extra,
        }
        for comparison in comparisons
    ]
    overall = {
        measure: _percentages(mean) | {"f_of_means": round(mean.f_of_means, 2), "books": mean.books}
        for measure, mean in means(comparisons).items()
    }
    report = {"version": VERSION, "books": books, "mean": overall}
    return json.dumps(report, ensure_ascii=False, indent=2)


def _table(rows: Sequence[Sequence[object]], title: str, *more: str) -> str:
    return tabulate(rows, [title, "P", "R", "F", *more], floatfmt=".1f")


def _percentages(score: Score | Mean) -> dict[str, float]:
    return {name: round(getattr(score, name), 2) for name in ("precision", "recall", "f")}
