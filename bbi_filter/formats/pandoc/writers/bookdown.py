"""bookdown points each link at the page that holds its target, but does not look in the notes."""

from collections.abc import Iterator
from typing import Any

from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.inserting import TERM_CLASS
from bbi_filter.formats.pandoc.writers.nodes import attributes, node
from bbi_filter.formats.pandoc.writers.placing import blocks_of


def lift_anchors_from_notes(blocks: list[Node]) -> None:
    """In a book that bookdown has joined, move each note's anchors to just before its number."""
    raw = (block["c"][1] for block in blocks_of("RawBlock", blocks))
    if any(source.startswith("<!--chapter:end:") for source in raw):
        for holder in _lists(blocks):
            if any(_is("Note", item) for item in holder):
                holder[:] = [each for item in holder for each in (*_anchors(item), item)]


def _anchors(item: Node) -> Iterator[Node]:
    for holder in _lists(item["c"]) if _is("Note", item) else ():
        for head in (each["c"][0] for each in holder if _is("Span", each)):
            if head[0] and TERM_CLASS in head[1]:
                yield node("Span", attributes(head[0], [TERM_CLASS]), [])
                head[:] = attributes()


def _lists(value: list[Any]) -> Iterator[list[Any]]:
    yield value
    for item in value:
        content = item.get("c") if isinstance(item, dict) else item
        if isinstance(content, list):
            yield from _lists(content)


def _is(kind: str, item: Any) -> bool:
    return isinstance(item, dict) and item.get("t") == kind
