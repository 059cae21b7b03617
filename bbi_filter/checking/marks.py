"""Ranges that do not pair, and one heading that makeindex would print twice."""

from collections.abc import Iterator

from bbi_filter.checking.finding import Fault
from bbi_filter.heading_names import plain_name
from bbi_filter.index import Kind, Levels, Mark
from bbi_filter.manuscript import Manuscript


def mark_faults(manuscript: Manuscript) -> Iterator[Fault]:
    yield from _ranges(manuscript.marks)
    yield from _sort_keys(manuscript)


def _ranges(marks: list[Mark]) -> Iterator[Fault]:
    def fault(mark: Mark, problem: str) -> Fault:
        name = plain_name(mark.levels)
        return mark.place, "unpaired-range", name, f"a range of “{name}” {problem}"

    opened: dict[tuple[str, Levels], Mark] = {}
    for mark in marks:
        key = mark.index, mark.levels
        if mark.kind is Kind.OPEN:
            if key in opened:
                yield fault(opened[key], "is still open when the next starts. Close it first.")
            opened[key] = mark
        elif mark.kind is Kind.CLOSE:
            if (start := opened.pop(key, None)) is None:
                yield fault(mark, "closes here but is not open. Open it, or make this a point.")
            elif mark.principal and not start.principal:
                yield fault(mark, "is bold at its end only. Give both ends one style.")
    for mark in opened.values():
        yield fault(mark, "opens here and never closes. Close it, or make this a point.")


def _sort_keys(manuscript: Manuscript) -> Iterator[Fault]:
    first: dict[tuple[str, Levels], dict[str, Mark]] = {}
    for mark in manuscript.marks:
        for depth, heading in enumerate(mark.levels, 1):
            keys = first.setdefault((mark.index, mark.levels[:depth]), {})
            keys.setdefault(heading.sort or heading.text, mark)
    for (_, levels), keys in first.items():
        (usual, original), *others = keys.items()
        name, passage = plain_name(levels), manuscript.passages[original.place.passage]
        for key, mark in others:
            # Only makeindex tells entries apart by their sort keys.
            if original.levels[0].written and mark.levels[0].written:
                message = (
                    f"“{name}” sorts as “{key}” here and as “{usual}” at "
                    f"{passage.file}:{passage.line}, so it prints twice. Use one sort key."
                )
                yield mark.place, "split-entry", name, message
