"""Gather the terms that are built on a topic: "hardware" and "security of" under "wallets"."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bbi_filter.composing.extensions import AFTER, BEFORE, Extensions
from bbi_filter.composing.topics import Topic
from bbi_filter.model.index import Heading
from bbi_filter.ranking.result import Ranking

_WORTH_A_SUBHEADING = 0.1
_MOST_MEMBERS = 20


class Member(NamedTuple):
    term: int
    heading: Heading


class Families:
    def __init__(self, ranking: Ranking, extensions: Extensions, topics: list[Topic]) -> None:
        candidates, self._extensions = ranking.candidates, extensions
        chosen = [topic.terms[0] for topic in topics]
        # A reader may look for any chosen term under its head noun too.
        worth = np.zeros((len(candidates), 2))
        worth[chosen, BEFORE] = _WORTH_A_SUBHEADING
        if ranking.subheading_scores is not None:
            worth = np.maximum(ranking.subheading_scores, worth)
        # "Cache lines" files next to "caches" as it is.
        worth[chosen, AFTER] = 0
        worth[~candidates.most(extensions.whole) | np.isneginf(ranking.scores)] = 0
        self._found: dict[int, dict[int, tuple[float, int, int]]] = defaultdict(dict)
        """By term and member: the member's worth, negated, and where the two first coincide."""
        for side in (BEFORE, AFTER):
            worthy = np.flatnonzero((worth[:, side] >= _WORTH_A_SUBHEADING)[candidates.term])
            inner, outer = extensions.within(worthy, side)
            term, member = candidates.term[inner], candidates.term[outer]
            at = np.unique(term * len(candidates) + member, return_index=True)[1]
            columns = term[at], member[at], -worth[member[at], side], inner[at], outer[at]
            for head, other, *place in zip(*(column.tolist() for column in columns), strict=True):
                self._found[head].setdefault(other, tuple(place))

    def members(self, topic: Topic) -> list[Member]:
        found = self._found.get(topic.terms[0], {})
        best = sorted(found, key=found.__getitem__)[:_MOST_MEMBERS]
        headings = ((member, self._extensions.added(*found[member][1:])) for member in best)
        return [Member(member, heading) for member, heading in headings if heading]
