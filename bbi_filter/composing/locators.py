"""Choose the mentions worth pointing to, and join a sustained discussion into a range."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, shifted
from bbi_filter.config.settings import Settings
from bbi_filter.entities.phrases import MARKED
from bbi_filter.model.index import Locator, Place
from bbi_filter.model.manuscript import Role
from bbi_filter.model.pagination import FULLEST_PAGE, PAGE
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

MOST_UNDIVIDED = 7
"""More locators than this under one heading are a burden to the reader."""
# In words: a discussion has ended when the topic goes unnamed for so long.
LONGEST_SILENCE = 250
_SHORTEST_RANGE = 800
_FEWEST_MENTIONS_IN_RANGE = 6
# The least share of the book's density of locators that any chapter gets.
_LEAST_DEPTH = 0.4
_DEEPEST = 3
# Locators that are closer than this lie on neighbouring pages.
_WIDEST_JOIN = 5 * PAGE // 4


@dataclass
class Discussion:
    """A passage about a topic: the mention to point to, and the last one if it is sustained."""

    row: int
    score: float
    until: int | None = None
    principal: bool = False

    @property
    def end(self) -> int:
        return self.row if self.until is None else self.until


def _deepened(ranking: Ranking, size: int) -> Floats:
    """An index with more headings than usual also has more locators under each."""
    odds, scores = np.clip(size / max(ranking.size, 1), 1, _DEEPEST) ** 0.5, ranking.mention_scores
    return np.asarray(odds * scores / (1 - scores + odds * scores))


class Locators:
    def __init__(self, ranking: Ranking, settings: Settings, chosen: Sequence[Ints]) -> None:
        """`chosen` are the mentions of each chosen topic."""
        self._entities = entities = ranking.entities
        self._words = words = entities.words
        self._settings, self.rules = settings, words.rules
        self.position = entities.position
        manuscript = words.manuscript
        self._chapter = np.array(manuscript.chapters())[words.section[entities.last]]
        self.scores = self._evened(_deepened(ranking, len(chosen)), np.concatenate(chosen))
        self._in_note = words.having(Role.NOTE)[entities.last]
        marked, named = words.having(MARKED), words.among(words.rules.naming)
        first, last = entities.first, entities.last
        defining = marked[first] & marked[last] & ~shifted(marked, -1)[first]
        defining &= ~shifted(marked, 1)[last] & ~words.capital[last]
        defining |= shifted(named, -1)[first] | shifted(named, -2)[first]
        self._defining = defining & ~self._in_note
        self._in_title = words.having(Role.TITLE)[last]
        self._places: dict[int, Place | None] = {}

    def discussions(self, rows: Ints, avoid: list[tuple[int, int]]) -> list[Discussion]:
        """Those among a topic's mentions, in order. `avoid` holds positions already pointed to."""
        rows = rows[self.position[rows].argsort(kind="stable")]
        for start, end in avoid:
            position = self.position[rows]
            rows = rows[(position < start - PAGE) | (position > end + PAGE)]
        found: list[Discussion] = []
        taken: list[int] = []
        for row in rows[(-self.scores[rows]).argsort(kind="stable")].data:
            score, here = self.scores.item(row), self.position.item(row)
            if score < WORTH_A_LOCATOR and (found or avoid):
                break
            at = bisect_left(taken, here - PAGE)
            if (at == len(taken) or taken[at] > here + PAGE) and self.place(row):
                taken.insert(at, here)
                found.insert(at, Discussion(row, score))
        return self._ranged(found, rows) if self._settings.ranges and not avoid else found

    def embolden(self, found: list[Discussion]) -> None:
        """Where there is a choice, mark the defining passage, or else the section on it."""
        if not self._settings.bold or len(found) < 2:
            return
        for cue in (self._defining, self._in_title):
            if main := max((d for d in found if cue[d.row]), key=lambda d: d.score, default=None):
                main.principal = True
                # makeindex would print "3, 3" for a plain and a bold mark on one page.
                found[:] = [d for d in found if d is main or not self._close(d, main)]
                return

    def leads_to(self, discussion: Discussion, row: int) -> bool:
        """Whether a reader who follows a discussion's locator finds this mention."""
        start, end = self.position.item(discussion.row), self.position.item(discussion.end)
        return bool(start - PAGE // 2 <= self.position.item(row) <= end + PAGE // 2)

    def condensed(self, found: list[Discussion]) -> list[Discussion]:
        """A long list with its runs of neighbouring pages joined into ranges, the closest first."""
        found = list(found)
        gaps = [self._gap(*pair) for pair in pairwise(found) if self._settings.ranges]
        while len(gaps) >= MOST_UNDIVIDED and min(gaps) <= _WIDEST_JOIN:
            at = gaps.index(min(gaps))
            del gaps[at]
            one, other = found[at : at + 2]
            best = max(one.score, other.score)
            found[at : at + 2] = [
                Discussion(one.row, best, other.end, one.principal or other.principal)
            ]
        return found

    def _gap(self, one: Discussion, other: Discussion) -> float:
        """A range stays within a chapter, and out of the notes."""
        apart = self._chapter[one.row] != self._chapter[other.row]
        if apart or self._in_note[one.end] or self._in_note[other.row]:
            return np.inf
        return float(self.position[other.row] - self.position[one.end])

    def locator(self, discussion: Discussion) -> Locator:
        row = discussion.row
        place = self.place(row)
        assert place is not None
        words, first = self._words, self._entities.first.item(row)
        length = place.offset - words.start.item(first) if place == self._end(row) else 0
        until = None if discussion.until is None else self.place(discussion.until)
        return Locator(
            place, length, until if until and until > place else None, discussion.principal
        )

    def place(self, row: int) -> Place | None:
        """Where the mark for a mention goes."""
        if row not in self._places:
            self._places[row] = self._words.manuscript.markable_place(self._end(row))
        return self._places[row]

    def _end(self, row: int) -> Place:
        last = self._entities.last.item(row)
        return Place(self._words.passage.item(last), self._words.end.item(last))

    def _close(self, one: Discussion, other: Discussion) -> bool:
        early, late = sorted((one, other), key=lambda discussion: self.position[discussion.row])
        return bool(self.position[late.row] - self.position[early.end] < FULLEST_PAGE)

    def _ranged(self, found: list[Discussion], rows: Ints) -> list[Discussion]:
        """A run of close mentions within a chapter is one discussion, from its first locator."""
        rows = rows[~self._in_note[rows]]
        if len(rows) < _FEWEST_MENTIONS_IN_RANGE:
            return found
        position, chapter = self.position[rows], self._chapter[rows]
        breaks = (position[1:] - position[:-1] > LONGEST_SILENCE) | (chapter[1:] != chapter[:-1])
        ends, positions = [*breaks.nonzero()[0].tolist(), len(rows) - 1], position.data
        ranged: list[Discussion] = []
        covered = -1
        for discussion in found:
            here = self.position.item(discussion.row)
            if here <= covered:
                ranged[-1].score = max(ranged[-1].score, discussion.score)
                continue
            ranged.append(discussion)
            if not self._in_note[discussion.row]:
                end = ends[bisect_left(ends, start := bisect_left(positions, here))]
                if (
                    positions[end] - here >= _SHORTEST_RANGE
                    and end - start + 1 >= _FEWEST_MENTIONS_IN_RANGE
                ):
                    discussion.until, covered = rows.item(end), positions[end] + PAGE
        return ranged

    def _evened(self, scores: Floats, chosen: Ints) -> Floats:
        """Raise the best mentions of a chapter that would otherwise be thinly indexed."""
        words = self._words
        sizes = np.bincount(np.array(words.manuscript.chapters())[words.section])
        density = (scores[chosen] >= WORTH_A_LOCATOR).sum() / len(words)
        order = chosen[np.lexsort((-scores[chosen], self._chapter[chosen]))]
        chapter = self._chapter[order]
        rank = np.arange(len(order)) - np.searchsorted(chapter, chapter)
        raised = order[rank < np.floor(_LEAST_DEPTH * density * sizes[chapter])]
        scores = scores.copy()
        # The sliver of the old score keeps their order.
        scores[raised] = np.maximum(scores[raised], WORTH_A_LOCATOR + scores[raised] / 1000)
        return scores
