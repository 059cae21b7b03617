"""reStructuredText: Sphinx's `index` directive before each paragraph that has marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.clearing import clear_marks
from bbi_filter.formats.pandoc.writers.inserting import add_raw
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.nodes import node, raw_block
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Kind
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.sphinx import index_entry

_PENDING = "bbi-rst"


def add_marks(job: Job) -> None:
    marks = (mark for mark, _ in job.all_marks() if mark.kind is not Kind.CLOSE)
    add_raw(job, _PENDING, ((mark.place, f"{index_entry(mark)}\n") for mark in marks))
    clear_marks(job.manuscript.mark_nodes)
    _lift(job.document["blocks"])


def add_indexes(job: Job) -> None:
    """Sphinx writes the index as a page of its own, so only the author's request gets a link."""

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        # The link stands inside the headnote's container, which may not be empty.
        headnote = [*slot.headnote, raw_block("rst", ":ref:`genindex`")]
        return replace(slot, headnote=headnote, div=True).opening(index) if slot.asked else []

    place_indexes(job, job.by_anchor()[:1], write)


def _lift(blocks: list[Node]) -> None:
    """Move the marks from within each block to a directive before it."""
    result = []
    for block in blocks:
        if block["t"] == "Div":
            _lift(block["c"][1])
        elif entries := dict.fromkeys(_taken(block)):
            lines = "".join(f"\n   {entry}" for entry in entries)
            result.append(node("RawBlock", "rst", f".. index::{lines}\n\n"))
        result.append(block)
    blocks[:] = result


def _taken(content: Any) -> Iterator[str]:
    if isinstance(content, dict):
        yield from _taken(content.get("c"))
    elif isinstance(content, list):
        for each in content:
            yield from each["c"][1].splitlines() if _is_pending(each) else _taken(each)
        content[:] = [each for each in content if not _is_pending(each)]


def _is_pending(item: Any) -> bool:
    return isinstance(item, dict) and item.get("t") == "RawInline" and item["c"][0] == _PENDING
