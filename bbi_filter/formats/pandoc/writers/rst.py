"""reStructuredText: Sphinx's `index` directive before each paragraph that has marks."""

from dataclasses import replace

from bbi_filter.formats.pandoc.nodes import Node, node, raw_block, replace_nodes
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Kind
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.sphinx import index_entry

_PENDING = "bbi-rst"


def add_marks(job: Job) -> None:
    marks = (mark for mark, _ in job.all_marks() if mark.kind is not Kind.CLOSE)
    replace_marks(job, _PENDING, ((mark.place, f"{index_entry(mark)}\n") for mark in marks))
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
        elif entries := dict.fromkeys(_take_entries(block)):
            lines = "".join(f"\n   {entry}" for entry in entries)
            result.append(node("RawBlock", "rst", f".. index::{lines}\n\n"))
        result.append(block)
    blocks[:] = result


def _take_entries(block: Node) -> list[str]:
    entries: list[str] = []

    def taken(inline: Node) -> list[Node]:
        if inline["t"] != "RawInline" or inline["c"][0] != _PENDING:
            return [inline]
        entries.extend(inline["c"][1].splitlines())
        return []

    replace_nodes([block], taken)
    return entries
