"""A first, quick look at every candidate, which leaves a shortlist for the slower models."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.arrays import Columns, Floats, Ints, Keys, as_rows, look_up, spread
from bbi_filter.ranking.learned.cues import mention_cues, mention_measures
from bbi_filter.ranking.learned.features import term_features
from bbi_filter.ranking.learned.lexicon import Lexicon
from bbi_filter.ranking.learned.meaning import meaning_features
from bbi_filter.ranking.learned.nesting import Nesting
from bbi_filter.ranking.learned.reader import REACH, Array, Reading
from bbi_filter.terms.candidates import Candidates

# Some eight times as many as a real index has headings.
_LEAST_LISTED, _WORDS_PER_LISTED = 1500, 60
_OUTLINE = re.compile(r"^(?:counts|structure)\.|_count$|proper_last|surname|form\.words")


def screen(weights: Mapping[str, Array], rows: Array) -> Array:
    """Logits for each term as heading and as subheading."""
    hidden = (rows @ weights["hidden.features"] + weights["hidden"]).clip(min=0)
    return hidden @ weights["as_heading.hidden"] + weights["as_heading"]


@dataclass
class Shortlist:
    terms: Ints
    rows: Ints
    """The terms' mentions."""
    reading: Reading
    names: list[str]
    """What the columns of `reading.terms` are."""
    screened: Floats
    """The screen's heading logit for every candidate."""

    def in_context(self, mentions: Ints | slice) -> Floats:
        """For some of `reading`'s mentions, their own cues and an outline of their term."""
        reading = self.reading
        return np.hstack([reading.mentions[mentions], self._outlines[reading.term[mentions]]])

    @cached_property
    def _outlines(self) -> Floats:
        outline = [at for at, name in enumerate(self.names) if _OUTLINE.search(name)]
        return np.column_stack([self.reading.terms[:, outline], self.screened[self.terms]])


class Evidence:
    """All that is known of a book's candidates."""

    def __init__(self, candidates: Candidates, lexicon: Lexicon) -> None:
        self.candidates, self._lexicon = candidates, lexicon
        self._cues, self._nesting = mention_cues(candidates), Nesting(candidates)
        features = term_features(candidates, self._cues, lexicon) | self._nesting.features()
        self.names, self.features = list(features), as_rows(features)

    def shortlist(self, screened: Floats, vocabulary: Keys) -> Shortlist:
        candidates, heading = self.candidates, screened[:, 0]
        length = _LEAST_LISTED + len(candidates.words) // _WORDS_PER_LISTED
        terms = np.sort(np.argsort(-np.logaddexp(*screened.T), kind="stable")[:length])
        rows = spread(candidates.starts[terms], candidates.counts[terms])
        listed = candidates.subset(rows)
        further: Columns = {
            name: column[terms] for name, column in self._nesting.rivals(heading).items()
        }
        further |= meaning_features(listed, heading[terms], self._lexicon)
        cues = {name: cue[rows] for name, cue in self._cues.items()}
        cues |= mention_measures(listed, cues)
        names = [*self.names, *further]
        reading = Reading(
            np.hstack([self.features[terms], as_rows(further)]),
            as_rows(cues, np.uint8),
            *_neighbours(listed, vocabulary),
            listed.term,
        )
        return Shortlist(terms, rows, reading, names, heading)


def _neighbours(listed: Candidates, vocabulary: Keys) -> tuple[Array, Array]:
    """The words around each mention, and their classes. Word 0 is any unknown one, 1 is none."""
    words, steps = listed.words, np.arange(1, REACH + 1)
    around = np.hstack([listed.first[:, None] - steps, listed.last[:, None] + steps])
    at = around.clip(0, len(words) - 1)
    inside = (at == around) & (words.passage[at] == words.passage[listed.last][:, None])
    known = look_up(vocabulary, words.key)
    number = np.where(known < 0, 0, known + 2).astype(np.int16)
    return np.where(inside, number[at], 1), (2 * words.tag + words.capital).astype(np.int8)[
        at
    ] * inside
