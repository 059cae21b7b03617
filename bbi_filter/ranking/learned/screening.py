"""A first, quick look at every candidate, which leaves a shortlist for the slower models."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bbi_filter.analysis.arrays import Array, Columns, Floats, Ints, Keys, as_rows, look_up, spread
from bbi_filter.analysis.threads import in_parts, together
from bbi_filter.entities.candidates import Candidates
from bbi_filter.ranking.learned.cues import mention_cues, mention_measures
from bbi_filter.ranking.learned.features import cue_features, term_features
from bbi_filter.ranking.learned.lexicon import Lexicon
from bbi_filter.ranking.learned.meaning import meaning_features
from bbi_filter.ranking.learned.nesting import Nesting
from bbi_filter.ranking.learned.perceptron import perceive
from bbi_filter.ranking.learned.reader import REACH, Reading

# Some six times as many as a real index has headings.
_LEAST_LISTED, _WORDS_PER_LISTED = 1500, 100
_TERMS_AT_ONCE = 4096
_OUTLINE = re.compile(r"^(?:counts|structure)\.|_count$|proper_last|surname|form\.words")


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
        outlines = self._outlines.take(reading.term[mentions], 1)
        return np.vstack([reading.mentions[mentions].T, outlines]).T

    @cached_property
    def _outlines(self) -> Floats:
        """A column for each term."""
        outline = [at for at, name in enumerate(self.names) if _OUTLINE.search(name)]
        return np.vstack([self.reading.terms.T[outline], self.screened[self.terms]])


class Evidence:
    """All that is known of a book's candidates."""

    def __init__(self, candidates: Candidates, lexicon: Lexicon) -> None:
        self.candidates, self._lexicon = candidates, lexicon
        jobs = (
            lambda: cue_features(candidates, self._cues),
            *term_features(candidates, lexicon),
            lambda: self._nesting.features(),
        )
        groups = together(*(partial(_compact, job) for job in jobs))
        self.features = {name: column for group in groups for name, column in group.items()}

    def screened(self, weights: Mapping[str, Array]) -> Floats:
        """Logits for each term as heading and as subheading."""

        def logits(part: slice) -> Floats:
            return np.asarray(perceive(weights, as_rows(self.features, part)))

        return in_parts(logits, len(self.candidates), _TERMS_AT_ONCE)

    @cached_property
    def _cues(self) -> Columns:
        return mention_cues(self.candidates)

    @cached_property
    def _nesting(self) -> Nesting:
        return Nesting(self.candidates)

    def shortlist(self, screened: Floats, vocabulary: Keys) -> Shortlist:
        candidates, heading = self.candidates, screened[:, 0]
        length = _LEAST_LISTED + len(candidates.words) // _WORDS_PER_LISTED
        terms = np.sort(np.argsort(-np.logaddexp(*screened.T), kind="stable")[:length])
        rows = spread(candidates.starts[terms], candidates.counts[terms])
        listed = candidates.subset(rows)

        def of_terms() -> Columns:
            own = {name: column.take(terms) for name, column in self.features.items()}
            rivals = {name: column[terms] for name, column in self._nesting.rivals(heading).items()}
            return own | rivals | meaning_features(listed, heading[terms], self._lexicon)

        def of_mentions() -> Columns:
            cues = {name: cue.take(rows) for name, cue in self._cues.items()}
            return cues | mention_measures(listed, cues)

        cues, features, around = together(
            of_mentions, of_terms, partial(_neighbours, listed, vocabulary)
        )
        mentions = as_rows(cues, dtype=np.uint8)
        reading = Reading(as_rows(features), mentions, around["words"], around["tags"], listed.term)
        return Shortlist(terms, rows, reading, list(features), heading)


def _compact(job: Callable[[], Columns]) -> Columns:
    return {name: c.astype(np.float32) if c.itemsize > 4 else c for name, c in job().items()}


def _neighbours(listed: Candidates, vocabulary: Keys) -> Columns:
    """The words around each mention, and their classes. Word 0 is any unknown one, 1 is none."""
    words, steps = listed.words, np.arange(1, REACH + 1)
    around = np.hstack([listed.first[:, None] - steps, listed.last[:, None] + steps])
    at = around.clip(0, len(words) - 1)
    inside = (at == around) & (words.passage[at] == words.passage[listed.last][:, None])
    keys, which, _ = words.vocabulary
    known = look_up(vocabulary, keys)
    number = np.where(known < 0, 0, known + 2).astype(np.int16)[which]
    kind = (2 * words.tag + words.capital).astype(np.int8)
    return {"words": np.where(inside, number.take(at), 1), "tags": kind.take(at) * inside}
