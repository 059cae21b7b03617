"""The measurements behind docs/comparison.md."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bbi_filter.analysis.words import Words
from bbi_filter.composing import compose
from bbi_filter.config.methods import THESIS_RATIO
from bbi_filter.config.settings import Settings
from bbi_filter.entities.resolving import resolve
from bbi_filter.model.index import Mark
from bbi_filter.pipeline import read_words
from bbi_filter.ranking.methods import rank
from bbi_filter.tools.evaluate.books import ReferenceBook, Trial
from bbi_filter.tools.evaluate.scores import Scorer

ENGLISH = Settings(language="en")

Measurements = Iterator[tuple[Hashable, Any]]
Results = dict[Any, list[Any]]
"""For each key of the measurements, its value in each book."""
Tables = dict[str, list[list[object]]]
"""Rows by the name of their table."""


class Study(NamedTuple):
    folders: tuple[str, ...]
    measure: Callable[[Specimen], Measurements]
    tables: Callable[[Results], Tables]


@dataclass
class Specimen:
    """A book of the corpus, read and tagged."""

    book: ReferenceBook
    folder: Path
    trial: Trial
    words: Words
    tagging_seconds: float

    @classmethod
    def of(cls, book: ReferenceBook, folder: Path) -> Specimen:
        trial = book.read(lambda _: ENGLISH)
        started = cpu_seconds()
        words = read_words(trial.manuscript, ENGLISH)
        return cls(book, folder, trial, words, cpu_seconds() - started)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.trial.manuscript)

    @cached_property
    def length(self) -> int:
        return sum(len(passage.text.split()) for passage in self.trial.manuscript.passages)

    @cached_property
    def size(self) -> int:
        """That of the real index; for a bare list of headings, the thesis's share of the words."""
        if self.trial.located:
            return len(self.scorer.main_headings(self.trial.real))
        return round(THESIS_RATIO * self.length)


def index_marks(words: Words, settings: Settings) -> list[Mark]:
    """On a copy of `words`, so that no method finds another's work done."""
    return compose(words.manuscript, rank(resolve(replace(words)), settings), settings).new_marks()


def cpu_seconds() -> float:
    """Of this process and of those that it has run."""
    return sum(os.times()[:4])
