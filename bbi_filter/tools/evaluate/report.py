"""Comparisons as a table or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from bbi_filter.tools.evaluate.comparison import Comparison, means
from bbi_filter.tools.evaluate.scores import Mean, Score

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


def _table(rows: Sequence[Sequence[object]], title: str, *more: str) -> str:
    head = [title, "P", "R", "F", *more]
    body = [[f"{x:.1f}" if isinstance(x, float) else str(x) for x in row] for row in rows]
    widths = [max(len(top) + 2, *map(len, rest)) for top, *rest in zip(head, *body, strict=True)]
    return "\n".join(
        "  ".join([label.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])
        for label, *numbers in (head, ["-" * width for width in widths], *body)
    )


def _percentages(score: Score | Mean, *more: str) -> dict[str, float]:
    return {name: round(getattr(score, name), 2) for name in ("precision", "recall", "f", *more)}


def _scores(comparison: Comparison) -> dict[str, dict[str, float]]:
    return {name: _percentages(one, *asdict(one)) for name, one in comparison.scores.items()}
