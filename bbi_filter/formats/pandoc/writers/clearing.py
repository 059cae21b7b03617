"""Taking marks out of a document, where a writer would print them or index them twice."""

from collections import deque
from collections.abc import Collection, Container, Iterable

from bbi_filter.formats.pandoc.ast import AstManuscript, MarkNode
from bbi_filter.formats.pandoc.nodes import Holder, Node, node, replace_nodes
from bbi_filter.formats.sources.splicing import without
from bbi_filter.model.index import Place
from bbi_filter.tex.makeindex import find_commands, parse_mark

TERM_CLASS = "bbi-term"
TEX = ("tex", "latex")

_MARK_CLASSES = {"index", "indexref", "indexterm"}
_MARK_KEYS = {*"entry see see-also sort range mention font index tex term".split()}  # noqa: SIM905


def is_tex(found: MarkNode) -> bool:
    return found.node["t"] != "Span" and found.node["c"][0] in TEX


def clear_marks(mark_nodes: Iterable[MarkNode]) -> None:
    """Leave only what each mark wraps. The manuscript's runs then no longer fit the document."""
    _clear((found, ()) for found in mark_nodes)


def clear_some_marks(manuscript: AstManuscript, numbers: Collection[int]) -> None:
    """The same for those of `manuscript.marks` that have these numbers."""
    nodes = manuscript.mark_nodes
    ordered = sorted(
        (mark.place, at, rank)
        for at, found in enumerate(nodes)
        for rank, mark in enumerate(found.marks)
    )
    kept: dict[int, set[int]] = {}
    for _, at, rank in map(ordered.__getitem__, numbers):
        kept.setdefault(at, set(range(len(nodes[at].marks)))).remove(rank)
    _clear((nodes[at], kept[at]) for at in sorted(kept))


def _clear(rows: Iterable[tuple[MarkNode, Container[int]]]) -> None:
    """Each node, in the order of reading, comes with the ranks of its marks that stay."""
    by_holder: dict[Holder, deque[tuple[MarkNode, Container[int]]]] = {}
    for row in rows:
        # Moved to the end, so that a Span's content is cleared before it takes the Span's place.
        by_holder[row[0].holder] = by_holder.pop(row[0].holder, deque())
        by_holder[row[0].holder].append(row)
    for holder, waiting in by_holder.items():
        nodes = []
        for each in holder.nodes:
            nodes += _rest(*waiting.popleft()) if waiting and each is waiting[0][0].node else [each]
        holder.nodes[:] = nodes


def _rest(found: MarkNode, kept: Container[int]) -> list[Node]:
    head, content = found.node["c"]
    if found.node["t"] == "Span":
        identifier, classes, pairs = head
        others = [name for name in classes if name not in _MARK_CLASSES]
        # The identifier of a DocBook term only names a range.
        if others or (identifier and "indexterm" not in classes):
            pairs = [pair for pair in pairs if pair[0] not in _MARK_KEYS]
            return [node("Span", [identifier, others, pairs], content)]
        return list(content)
    if head not in TEX:
        return []
    commands = (
        each for each in find_commands(content) if parse_mark(each.entry, Place(0, 0)).levels
    )
    rest = without(content, [each[:2] for at, each in enumerate(commands) if at not in kept])
    return [node(found.node["t"], head, rest)] if rest.strip() else []


def clear_anchors(blocks: list[Node]) -> None:
    """Unwrap the terms that an earlier run of the filter wrapped."""
    replace_nodes(blocks, lambda each: each["c"][1] if is_anchor(each) else [each])


def is_anchor(inline: Node) -> bool:
    return inline["t"] == "Span" and TERM_CLASS in inline["c"][0][1]
