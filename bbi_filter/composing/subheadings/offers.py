"""Wordings that may become subheadings."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints
from bbi_filter.entities.table import Entities


class Pattern(IntEnum):
    """With X for the heading."""

    KIND = auto()  # binary X: "binary"
    ASPECT = auto()  # X traversal: "traversal"
    NOUN_BEFORE = auto()  # the origin of X: "origin of"
    OWNED = auto()  # X's policy: "policy of"
    OWNED_BY_PRONOUN = auto()  # X ... his death: "death of"
    PHRASE_AFTER = auto()  # X in Canada: "in Canada"
    PLACE_OF_DEED = auto()  # X studied at Basel: "at Basel"
    DEED = auto()  # X captured Vicksburg: "captures Vicksburg"
    UNDERGONE = auto()  # X was influenced by Kant: "influenced by Kant"
    EVENT = auto()  # X died: "death of"
    DONE_TO = auto()  # they measured X: "measurement of"
    SPEAKS_ON = auto()  # X says that slavery ...: "on slavery"
    SPOKEN_OF = auto()  # Kant says that X ...: "Kant on"
    RELATED = auto()  # X and Luther: "and Luther"
    DEFINED = auto()
    QUOTED = auto()
    TITLE = auto()


class Verb(NamedTuple):
    present: str
    """As in "he captures"."""
    noun: str
    """For the act, if indexes use one: "capture"."""


class Offers(NamedTuple):
    """A row for each wording: some words of the book, from `first` to `last`, between two texts."""

    row: Ints
    """The mention."""
    pattern: Ints
    before: np.ndarray
    first: Ints
    last: Ints
    """Both are -1 if the wording has no words of the book."""
    after: np.ndarray

    @classmethod
    def of(cls, pattern: Pattern, where: Flags, *columns: np.ndarray | str | int) -> Offers:
        """From `row`, `before`, `first`, `last` and `after`, each a column or one value for all."""
        kinds = (np.int64, object, np.int64, np.int64, object)
        row, *rest = (
            np.broadcast_to(np.asarray(column, kind), where.shape)[where]
            for column, kind in zip(columns, kinds, strict=True)
        )
        return cls(row, np.full(len(row), pattern), *rest)

    def longer_terms(self, entities: Entities) -> Ints:
        """The term that a wording makes up together with its heading, or -1."""
        first = np.minimum(self.first, entities.first[self.row])
        term = entities.term_at(first.clip(0), np.maximum(self.last, entities.last[self.row]))
        return np.where(self.pattern <= Pattern.ASPECT, term, -1)

    def take(self, rows: Ints | Flags) -> Offers:
        return Offers(*(column[rows] for column in self))
