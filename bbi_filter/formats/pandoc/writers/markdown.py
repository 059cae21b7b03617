"""Markdown: terms wrapped in anchors, and the index from the Markdown template."""

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import add_anchors
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.rendering.printed import PrintedIndex


def add_marks(job: Job) -> None:
    add_anchors(job)


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        text = job.fill("index.md.j2", index=index, title="", level=slot.level, format="markdown")
        return [*slot.opening(index), slot.body([raw_block("markdown", text)])]

    place_indexes(job, job.by_section(), write)
