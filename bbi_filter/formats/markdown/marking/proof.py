"""Compare what pandoc reads in a marked file with what it read before."""

import itertools
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

import msgspec

from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.tex.makeindex import find_commands

ANCHOR_START, ANCHOR_END = '<a id="bbi-', "</a>"

_WRAPPERS = frozenset({"Emph", "Strong", "SmallCaps"})
_TAGGED_WRAPPERS = frozenset({"Quoted", "Span", "Link"})


class Proof:
    """`wanted` counts the new marks by the `id` of the original's inline list that each is for.

    The manuscript shares these lists with the document, in which they have no name or number.
    """

    def __init__(self, original: Node, marked: Node, wanted: Counter[int]) -> None:
        self._wanted = wanted
        self._sound: list[int] = []
        self.same = self._compare(original["blocks"], marked["blocks"])
        """Whether the documents are equal apart from the wanted marks."""
        self.same &= original["meta"] == marked["meta"]
        self.sound = set(self._sound)
        """The inline lists whose paragraph gained just its own marks and is otherwise as it was."""

    def _compare(self, old: Any, new: Any) -> bool:
        if old == new:
            return True
        if isinstance(old, list) and isinstance(new, list):
            return self._lists(old, new)
        if not (isinstance(old, dict) and isinstance(new, dict) and "c" in old):
            return False
        if old["t"] != new.get("t"):
            return False
        if old["t"] in ("Para", "Plain"):
            return self._paragraph(old["c"], new["c"])
        if old["t"] == "LineBlock" and len(old["c"]) == len(new["c"]):
            return _every(map(self._paragraph, old["c"], new["c"]))
        count = len(self._sound)
        same = self._compare(old["c"], new["c"])
        if not same and old["t"] == "Table":
            del self._sound[count:]
        return same

    def _lists(self, old: list[Any], new: list[Any]) -> bool:
        if len(old) == len(new):
            return _every(map(self._compare, old, new))
        # The lists differ, but marks in the paragraphs that still match are safe.
        matcher = SequenceMatcher(None, list(map(_outline, old)), list(map(_outline, new)))
        for at, to, size in matcher.get_matching_blocks():
            self._lists(old[at : at + size], new[to : to + size])
        return False

    def _paragraph(self, old: list[Node], new: list[Node]) -> bool:
        before, after = _Bare(old), _Bare(new)
        if before.inlines != after.inlines:
            return False
        complete = after.marks - before.marks == sum(self._wanted[key] for key in before.lists)
        if complete:
            self._sound += before.lists
        return self._lists(before.notes, after.notes) and complete


class _Bare:
    """A paragraph without its marks and with its notes set aside."""

    def __init__(self, inlines: list[Node]) -> None:
        self.marks = 0
        self.lists: list[int] = []
        self.notes: list[list[Node]] = []
        self.inlines = self._strip(inlines)

    def _strip(self, inlines: list[Node]) -> list[Any]:
        self.lists.append(id(inlines))
        bare: list[Any] = []
        for previous, node in itertools.pairwise([{"t": ""}, *inlines]):
            kind = node["t"]
            if kind in ("Str", "Space", "SoftBreak"):
                bare.append(node.get("c", " " if kind == "Space" else "\n"))
            elif kind == "Span" and "index" in node["c"][0][1]:
                self.marks += 1
                bare += self._strip(node["c"][1])
            elif _is_raw_mark(_raw(node)):
                self.marks += 1
            elif kind in _WRAPPERS:
                bare.append((kind, self._strip(node["c"])))
            elif kind in _TAGGED_WRAPPERS:
                tag, inside, *target = node["c"]
                bare.append((kind, tag, self._strip(inside), target))
            elif kind == "Note":
                self.notes.append(node["c"])
                bare.append((kind,))
            elif not (_raw(node) == ANCHOR_END and _raw(previous).startswith(ANCHOR_START)):
                bare.append(node)
        return _joined(bare)


def _every(results: Iterable[bool]) -> bool:
    """Unlike `all`, this goes on past a failure, so that every paragraph is judged."""
    return False not in list(results)


def _raw(node: Node) -> str:
    return node["c"][1] if node["t"] == "RawInline" else ""


def _joined(pieces: list[Any]) -> list[Any]:
    """Join words again that a mark has parted."""
    groups = itertools.groupby(pieces, type)
    return [each for kind, group in groups for each in (["".join(group)] if kind is str else group)]


def _is_raw_mark(raw: str) -> bool:
    whole = raw.startswith("\\index") and [c[:2] for c in find_commands(raw)] == [(0, len(raw))]
    return whole or raw.startswith(ANCHOR_START)


def _outline(item: Any) -> bytes:
    """Enough of a block to pair it with its marked self."""
    match item:
        case {"t": "Para" | "Plain", "c": inlines}:
            return msgspec.json.encode(_Bare(inlines).inlines)
        case {"t": "Header" | "CodeBlock"}:
            return msgspec.json.encode(item)
        case {"t": str(kind)}:
            return kind.encode()
    return b""
