"""Gather the terms that are built on a topic: "hardware" and "security of" under "wallets"."""

from typing import NamedTuple

import numpy as np

from bbi_filter.composing.extensions import AFTER, BEFORE, Extensions
from bbi_filter.composing.topics import Topic
from bbi_filter.index import Heading
from bbi_filter.ranking.result import Ranking

_WORTH_A_SUBHEADING = 0.1
_MOST_MEMBERS = 20
_SAMPLE = 2000


class Member(NamedTuple):
    term: int
    heading: Heading


class Families:
    def __init__(self, ranking: Ranking, extensions: Extensions, topics: list[Topic]) -> None:
        self._candidates = candidates = ranking.candidates
        self._extensions = extensions
        # A reader may look for any chosen term under its head noun too.
        self._worth = np.zeros((len(candidates), 2))
        self._worth[[topic.terms[0] for topic in topics], BEFORE] = _WORTH_A_SUBHEADING
        if ranking.subheading_scores is not None:
            self._worth = np.maximum(ranking.subheading_scores, self._worth)
        # "Cache lines" files next to "caches" as it is.
        self._worth[[topic.terms[0] for topic in topics], AFTER] = 0
        self._worth[~candidates.most(extensions.whole) | np.isneginf(ranking.scores)] = 0

    def members(self, topic: Topic) -> list[Member]:
        term = self._candidates.term
        rows = topic.rows[term[topic.rows] == topic.terms[0]]
        found: dict[int, tuple[float, int, int]] = {}
        for side in (BEFORE, AFTER):
            inner, outer = self._extensions.of(rows[:: len(rows) // _SAMPLE + 1], side)
            worth = self._worth[term[outer], side]
            for at in np.flatnonzero(worth >= _WORTH_A_SUBHEADING).tolist():
                found.setdefault(int(term[outer[at]]), (-worth[at], inner[at], outer[at]))
        best = sorted(found, key=found.__getitem__)[:_MOST_MEMBERS]
        headings = ((member, self._extensions.added(*found[member][1:])) for member in best)
        return [Member(member, heading) for member, heading in headings if heading]
