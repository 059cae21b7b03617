"""Taking marks out of a document, where a writer would print them or index them twice."""

from collections.abc import Callable, Iterable
from typing import Any

from bbi_filter.formats.pandoc.ast import MarkNode
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.inserting import TERM_CLASS
from bbi_filter.formats.pandoc.writers.nodes import node
from bbi_filter.formats.sources.ownership import without
from bbi_filter.model.index import Mark, Place
from bbi_filter.tex.makeindex import find_commands, parse_mark

TEX = ("tex", "latex")

_MARK_CLASSES = {"index", "indexref", "indexterm"}
_MARK_KEYS = {
    "entry",
    "see",
    "see-also",
    "sort",
    "range",
    "mention",
    "font",
    "index",
    "tex",
    "term",
}


def is_tex(found: MarkNode) -> bool:
    return found.node["t"] != "Span" and found.node["c"][0] in TEX


def clear_marks(
    mark_nodes: Iterable[MarkNode], only: Callable[[Mark], bool] = lambda mark: True
) -> None:
    """Leave only what each mark wraps. The manuscript's runs then no longer fit the document."""
    chosen = {id(found.node): found for found in mark_nodes if any(map(only, found.marks))}

    def cleared(nodes: list[Node]) -> list[Node]:
        result = []
        for each in nodes:
            found = chosen.get(id(each))
            result += cleared(_rest(found, only)) if found else [each]
        return result

    for holder in {id(found.holder): found.holder for found in chosen.values()}.values():
        holder[:] = cleared(holder)


def _rest(found: MarkNode, only: Callable[[Mark], bool]) -> list[Node]:
    head, content = found.node["c"]
    if found.node["t"] == "Span":
        identifier, classes, pairs = head
        others = [name for name in classes if name not in _MARK_CLASSES]
        # The identifier of a DocBook term only names a range.
        if others or (identifier and "indexterm" not in classes):
            kept = [pair for pair in pairs if pair[0] not in _MARK_KEYS]
            return [node("Span", [identifier, others, kept], content)]
        return list(content)
    if head not in TEX:
        return []
    commands = (
        each for each in find_commands(content) if parse_mark(each.entry, Place(0, 0)).levels
    )
    spans = [each[:2] for each, mark in zip(commands, found.marks, strict=False) if only(mark)]
    rest, _ = without(content, spans)
    return [node(found.node["t"], head, rest)] if rest.strip() else []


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
