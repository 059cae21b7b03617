"""Taking marks out of a document, where a writer would print them or index them twice."""

from collections.abc import Iterable
from typing import Any

from bbi_filter.makeindex import find_commands
from bbi_filter.reading.ast import MarkNode
from bbi_filter.reading.nodes import Node
from bbi_filter.writing.document.inserting import TERM_CLASS
from bbi_filter.writing.document.nodes import node

TEX = ("tex", "latex")

_MARK_CLASSES = {"index", "indexref", "indexterm"}


def is_tex(found: MarkNode) -> bool:
    return found.node["t"] != "Span" and found.node["c"][0] in TEX


def clear_marks(mark_nodes: Iterable[MarkNode]) -> None:
    """Leave only what each of the author's marks wraps. Call this after inserting, not before."""
    found = list(mark_nodes)
    marks = {id(each.node) for each in found}
    for holder in {id(each.holder): each.holder for each in found}.values():
        holder[:] = _cleared(holder, marks)


def _cleared(nodes: list[Node], marks: set[int]) -> list[Node]:
    return [
        kept
        for each in nodes
        for kept in (_cleared(_rest(each), marks) if id(each) in marks else [each])
    ]


def _rest(mark: Node) -> list[Node]:
    head, content = mark["c"]
    if mark["t"] == "Span":
        identifier, classes, _ = head
        others = [name for name in classes if name not in _MARK_CLASSES]
        # The identifier of a DocBook term only names a range.
        if others or (identifier and "indexterm" not in classes):
            kept = [pair for pair in head[2] if pair[0] in ("lang", "style", "custom-style")]
            return [node("Span", [identifier, others, kept], content)]
        return list(content)
    if head not in TEX:
        return []
    commands = list(find_commands(content))
    starts = [0, *(command.end for command in commands)]
    ends = [*(command.start for command in commands), len(content)]
    rest = "".join(content[start:end] for start, end in zip(starts, ends, strict=True))
    return [node(mark["t"], head, rest)] if rest.strip() else []


def clear_anchors(content: Any) -> None:
    """Unwrap the terms that an earlier run of the filter wrapped."""
    if isinstance(content, dict):
        clear_anchors(content.get("c"))
    elif isinstance(content, list):
        for each in content:
            clear_anchors(each)
        content[:] = [kept for each in content for kept in _without_anchor(each)]


def _without_anchor(item: Any) -> list[Any]:
    anchor = isinstance(item, dict) and item.get("t") == "Span" and TERM_CLASS in item["c"][0][1]
    return item["c"][1] if anchor else [item]
