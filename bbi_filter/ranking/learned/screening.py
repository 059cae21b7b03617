"""A first, quick look at every candidate, which leaves a shortlist for the slower models."""

import re
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, Keys, as_rows, look_up, spread
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.learned.cues import mention_cues, mention_measures
from bbi_filter.ranking.learned.features import term_features
from bbi_filter.ranking.learned.meaning import meaning_features
from bbi_filter.ranking.learned.nesting import Nesting
from bbi_filter.ranking.learned.reader import REACH, ReaderInput
from bbi_filter.ranking.learned.surroundings import longer_terms, surroundings

# Some six times as many as a real index has headings.
_LEAST_LISTED, _WORDS_PER_LISTED = 1500, 100
_OUTLINE = re.compile(
    r"^(?:counts\.|structure\.|usage\.term)|_count$|form\.words|rarity\.mean"
    r"|names\.(?:is_|proper_last|short|certainty|introduced|namesakes)"
)


@dataclass(frozen=True)
class BookFeatures:
    """What the screen sees of a book's candidates."""

    entities: Entities
    lexicon: Lexicon
    cues: Columns
    """A row for each mention."""
    nesting: Nesting
    terms: Columns


@dataclass(frozen=True)
class Shortlist:
    terms: Ints
    rows: Ints
    """The terms' mentions."""
    inputs: ReaderInput
    term_features: list[str]
    mention_features: list[str]
    """The names of the columns of `inputs.terms` and `inputs.mentions`."""
    screened: Floats
    """The screen's heading logit for every candidate."""

    def locator_features(self, mentions: Ints | slice) -> Columns:
        """For some of the listed mentions, their own features and an outline of their term."""
        term = self.inputs.term[mentions]
        columns = zip(self.term_features, self.inputs.terms.T, strict=True)
        return {
            **dict(zip(self.mention_features, self.inputs.mentions[mentions].T, strict=True)),
            **{f"term.{name}": column[term] for name, column in columns if _OUTLINE.search(name)},
            "term.screened": self.screened[self.terms][term],
        }


def book_features(entities: Entities, lexicon: Lexicon) -> BookFeatures:
    cues, nesting = mention_cues(entities), Nesting(entities)
    groups = (*term_features(entities, cues, lexicon), nesting.features())
    terms = {name: column for group in groups for name, column in group.items()}
    return BookFeatures(entities, lexicon, cues, nesting, terms)


def shortlist(features: BookFeatures, screened: Floats, vocabulary: Keys) -> Shortlist:
    """`screened` holds each term's logits as a heading and as a subheading."""
    entities, heading = features.entities, screened[:, 0]
    length = _LEAST_LISTED + len(entities.words) // _WORDS_PER_LISTED
    terms = np.sort(np.argsort(-np.logaddexp(*screened.T), kind="stable")[:length])
    rows = spread(entities.starts[terms], entities.counts[terms])
    listed = entities.subset(rows)
    of_all = features.terms | features.nesting.rivals(heading)
    of_terms = {name: column.take(terms) for name, column in of_all.items()}
    of_terms |= meaning_features(listed, heading[terms], features.lexicon)
    cues = {name: cue.take(rows) for name, cue in features.cues.items()}
    of_mentions = cues | mention_measures(listed, cues)
    of_mentions |= surroundings(listed, cues, longer_terms(entities, heading, rows))
    matrices = as_rows(of_terms), as_rows(of_mentions, dtype=np.uint8)
    inputs = ReaderInput(*matrices, *_neighbours(listed, vocabulary), listed.term)
    return Shortlist(terms, rows, inputs, list(of_terms), list(of_mentions), heading)


def _neighbours(listed: Entities, vocabulary: Keys) -> tuple[Ints, Ints]:
    """The words around each mention, and their classes. Word 0 is any unknown one, 1 is none."""
    words, steps = listed.words, np.arange(1, REACH + 1)
    around = np.hstack([listed.first[:, None] - steps, listed.last[:, None] + steps])
    at = around.clip(0, len(words) - 1)
    inside = (at == around) & (words.passage[at] == words.passage[listed.last][:, None])
    keys, which, _ = words.vocabulary
    known = look_up(vocabulary, keys)
    number = np.where(known < 0, 0, known + 2).astype(np.int16)[which]
    kind = (2 * words.tag + words.capital).astype(np.int8)
    return np.where(inside, number.take(at), 1), kind.take(at) * inside
