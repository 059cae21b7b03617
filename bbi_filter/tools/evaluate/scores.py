"""Precision, recall and F for each part of an index, given as a list of marks."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.model.index import Kind, Mark
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.names import Name, folded
from bbi_filter.model.pagination import Pagination
from bbi_filter.tools.evaluate.headings import coarse_key, content_key

NEAR_WORDS = 200
"""About half a page: a mark this close to a real one sends the reader to the same passage."""
_REFERENCES = (Kind.SEE, Kind.SEE_ALSO)


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


@dataclass(frozen=True)
class Score:
    """Counts, and the percentages that follow from them."""

    hits: int
    made: int
    real: int

    @classmethod
    def of_sets(cls, made: Set[Hashable], real: Set[Hashable]) -> Score:
        return cls(len(made & real), len(made), len(real))

    @property
    def precision(self) -> float:
        return 100 * self.hits / (self.made or 1)

    @property
    def recall(self) -> float:
        return 100 * self.hits / (self.real or 1)

    @property
    def f(self) -> float:
        return harmonic_mean(self.precision, self.recall)


class Mean(NamedTuple):
    """Averages in which each book counts once."""

    precision: float
    recall: float
    f: float
    books: int

    @classmethod
    def of(cls, scores: Sequence[Score]) -> Mean:
        columns = zip(*((score.precision, score.recall, score.f) for score in scores), strict=True)
        precision, recall, f = map(fmean, columns)
        return cls(precision, recall, f, len(scores))

    @property
    def f_of_means(self) -> float:
        """The form in which published work gives F."""
        return harmonic_mean(self.precision, self.recall)


class Stretch(NamedTuple):
    """The words, counted from the start of the book, that one locator points to."""

    first: int
    last: int

    def accepts(self, word: int) -> bool:
        return self.first - NEAR_WORDS <= word <= self.last + NEAR_WORDS


class Scorer:
    """Scores the indexes of one manuscript."""

    def __init__(self, manuscript: Manuscript, rules: Rules = ENGLISH) -> None:
        self._rules = rules
        self.pagination = Pagination(manuscript)

    def key(self, text: str) -> str:
        return coarse_key(text, self._rules)

    def main_headings(
        self, marks: Iterable[Mark], key: Callable[[str], str] | None = None
    ) -> dict[str, str]:
        """For each main heading's key, its first spelling."""
        found: dict[str, str] = {}
        for mark in marks:
            found.setdefault((key or self.key)(mark.levels[0].text), mark.levels[0].text)
        found.pop("", None)
        return found

    def stretches(
        self, marks: Iterable[Mark], key: Callable[[str], str] | None = None
    ) -> dict[str, list[Stretch]]:
        """Each main heading's locators. Marks that are near each other, or a range, make one."""
        found: dict[str, list[Stretch]] = defaultdict(list)
        for mark in sorted(marks, key=lambda mark: mark.place):
            if mark.kind in _REFERENCES:
                continue
            word, known = (
                self.pagination.position(mark.place),
                found[(key or self.key)(mark.levels[0].text)],
            )
            if known and (mark.kind is Kind.CLOSE or word <= known[-1].first + NEAR_WORDS):
                known[-1] = Stretch(known[-1].first, word)
            else:
                known.append(Stretch(word, word))
        return dict(found)

    def headings(
        self, made: Iterable[Mark], real: Iterable[Mark], key: Callable[[str], str] | None = None
    ) -> Score:
        ours, theirs = self.main_headings(made, key), self.main_headings(real, key)
        return Score.of_sets(ours.keys(), theirs.keys())

    def locators(self, made: Iterable[Mark], real: Iterable[Mark]) -> Score:
        return _located(self.stretches(made), self.stretches(real))

    def person(self, heading: str) -> tuple[str, str] | None:
        """The surname and first forename or initial of an inverted name."""
        name = Name.parse(heading, self._rules.titles)
        return (folded(name.surname), folded(name.given[0])) if name and name.given else None

    def size(self, marks: Iterable[Mark]) -> int:
        """The number of main headings, in which namesakes count apart."""
        texts = {mark.levels[0].text for mark in marks}
        return len({(self.key(text), self.person(text)) for text in texts})

    def real_people(self, marks: Iterable[Mark]) -> list[tuple[str, str]]:
        return sorted(set(filter(None, map(self.person, {mark.levels[0].text for mark in marks}))))

    def people(self, made: Iterable[Mark], real: Sequence[Mark]) -> Score:
        """Locators again, of the real index's surnames alone, and the forename must agree too."""
        forenames = defaultdict(list)
        for surname, forename in self.real_people(real):
            forenames[surname].append(forename)

        @functools.cache
        def as_real(heading: str) -> str:
            """An initial agrees with any forename that it begins."""
            surname, given = self.person(heading) or ("", "")
            if not (known := forenames.get(surname)):
                return ""
            alike = (name for name in known if given == name[0] or name == given[0])
            return f"{surname} {given if given in known else next(alike, given)}"

        ours, theirs = (self.stretches(marks, as_real) for marks in (made, real))
        return _located(*({key: each[key] for key in each if key} for each in (ours, theirs)))

    def subheadings(self, made: Iterable[Mark], real: Iterable[Mark]) -> Score:
        return Score.of_sets(self._subheadings(made), self._subheadings(real))

    def cross_references(self, made: Iterable[Mark], real: Iterable[Mark]) -> Score:
        return Score.of_sets(self._joined(made), self._joined(real))

    def _subheadings(self, marks: Iterable[Mark]) -> set[tuple[str, frozenset[str]]]:
        return {
            (self.key(mark.levels[0].text), content_key(mark.levels[1].text, self._rules))
            for mark in marks
            if len(mark.levels) > 1
        }

    def _joined(self, marks: Iterable[Mark]) -> set[frozenset[str]]:
        """The pairs of main headings that a cross-reference joins, in either direction."""
        return {
            frozenset((self.key(mark.levels[0].text), self.key(target)))
            for mark in marks
            if mark.target
            for target in mark.target[0].text.split(";")
        }


def _located(ours: dict[str, list[Stretch]], theirs: dict[str, list[Stretch]]) -> Score:
    hits = sum(_paired(ours[key], theirs[key]) for key in ours.keys() & theirs.keys())
    return Score(hits, sum(map(len, ours.values())), sum(map(len, theirs.values())))


def _paired(made: list[Stretch], real: list[Stretch]) -> int:
    """How many made locators start in or near a real one, each real one serving once."""
    hits = at = 0
    for start, _ in made:
        while at < len(real) and real[at].last + NEAR_WORDS < start:
            at += 1
        if at < len(real) and real[at].accepts(start):
            hits, at = hits + 1, at + 1
    return hits
