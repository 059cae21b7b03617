"""Replacing many stretches of one text, in linear time."""

from collections.abc import Iterable

Splice = tuple[int, int, str]
"""A stretch's start and end, and what takes its place."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """`splices` are in order and do not overlap."""
    parts, at = [], 0
    for start, end, new in splices:
        parts += [text[at:start], new]
        at = end
    return "".join(parts) + text[at:]


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return spliced(text, ((start, end, "") for start, end in spans))
