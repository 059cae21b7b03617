"""Passages end to end as arrays with a row for each character, so that no loop visits each word."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Flags, Ints, Keys, distinct, one_of
from bbi_filter.analysis.keys import BASE
from bbi_filter.model.manuscript import VERBATIM, Manuscript

Shapes = NDArray[np.uint8]

_INVERSE = pow(BASE, -1, 1 << 64)
_ALIKE = {"‐": "-", "‑": "-", "’": "'", "–": "/", "♯": "#", "♭": "#", "♮": "#"}


class Tokens(NamedTuple):
    """Columns with a row for each word or punctuation mark. Offsets count within the passage."""

    passage: Ints
    start: Ints
    end: Ints
    role: Ints
    spelling: Keys
    """Equal for equal text."""


class Characters:
    def __init__(self, manuscript: Manuscript, numbers: Sequence[int]) -> None:
        self._numbers = np.array(numbers, np.int64)
        passages = [manuscript.passages[number] for number in numbers]
        self.text = "\n".join([*(passage.text for passage in passages), ""])
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        lengths = [len(passage.text) + 1 for passage in passages]
        self.bases: Ints = np.cumsum([0, *lengths])
        """Where each passage starts."""
        self.roles = np.array([int(passage.role) for passage in passages], np.int32).repeat(lengths)
        for base, passage in zip(self.bases.tolist(), passages, strict=False):
            for run in passage.runs:
                if run.role:
                    self.roles[base + run.start : base + run.end] |= int(run.role)

    @cached_property
    def shapes(self) -> Shapes:
        """As `shapes_of` gives them, with `x` all through code and maths."""
        shapes = shapes_of(self.codes)
        shapes[(self.roles & int(VERBATIM)) != 0] = ord("x")
        return shapes

    def tokens(self, start: Ints, end: Ints) -> Tokens:
        """These rising spans of the text as tokens."""
        counts = np.diff(start.searchsorted(self.bases))
        base, passage = self.bases[:-1].repeat(counts), self._numbers.repeat(counts)
        role, spelling = self.roles[end - 1], self._keys(start, end)
        return Tokens(passage, start - base, end - base, role, spelling)

    def _keys(self, start: Ints, end: Ints) -> Keys:
        """Each span's characters as the digits of a number, and its length."""
        sums = np.zeros(len(self.codes) + 1, np.uint64)
        np.cumsum(self.codes * powers(BASE, len(self.codes)), out=sums[1:])
        # Dividing brings every span to the same powers, wherever it stands.
        keys = (sums[end] - sums[start]) * powers(_INVERSE, len(self.codes))[start]
        return keys + (end - start).astype(np.uint64)


def powers(base: int, count: int) -> Keys:
    return np.broadcast_to(np.uint64(base), count).cumprod()


def shapes_of(codes: NDArray[np.uint32]) -> Shapes:
    """`A`, `a`, `0` or a space; a sign stands for itself and its like, or is `*` if not ASCII."""
    shapes = np.frombuffer(bytearray(codes.astype(np.uint8)).translate(_ASCII_SHAPES), np.uint8)
    beyond = np.flatnonzero(codes > 127)
    rare, which = distinct(codes.ravel()[beyond])
    shapes[beyond] = np.array([_shape(chr(code)) for code in rare.tolist()], np.uint8)[which]
    return shapes.reshape(codes.shape)


def shaped(shapes: Shapes, wanted: str) -> Flags:
    return one_of(shapes, wanted.encode())


def _shape(character: str) -> int:
    if character.isalpha() or unicodedata.category(character).startswith("M"):
        return ord("A" if character.isupper() else "a")
    if character.isalnum() or character.isspace():
        return ord(" " if character.isspace() else "0")
    return ord(character if character.isascii() else _ALIKE.get(character, "*"))


_ASCII_SHAPES = bytes(_shape(chr(code)) for code in range(256))
