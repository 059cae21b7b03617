"""Typst: labels in the text, and an index that asks Typst for their pages."""

from bbi_filter.formats.pandoc.nodes import Node, math, node, raw_inline
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import MATH_FENCE


def add_marks(job: Job) -> None:
    replace_marks(job, "typst", ((at, f"#metadata(none)<{anchor_of(at)}>") for at in job.ends()))


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        parts = job.fill("index.typ.j2", index=index).strip().split(MATH_FENCE)
        inlines = [
            math(text) if at % 2 else raw_inline("typst", text) for at, text in enumerate(parts)
        ]
        return [*slot.opening(index), node("Plain", inlines)]

    place_indexes(job, job.by_anchor(), write)
