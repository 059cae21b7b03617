"""The ranker's trained weights, and the scores that they give."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, Keys, changes, in_batches
from bbi_filter.models import MODELS, as_part, load_arrays, part_of, require_features, save_arrays
from bbi_filter.models.mlp import MLP
from bbi_filter.models.trees import Trees
from bbi_filter.ranking.learned.reader import forward, pool_rows
from bbi_filter.ranking.learned.screening import Shortlist

Weights = dict[str, Floats]
_TERMS_AT_ONCE, _MENTIONS_AT_ONCE = 512, 16_384
_WEIGHT_OF_TREES = 0.4
# Logits.
_UNLIKELY_HEADING, _USUAL_PASSAGE = -3, (4, 1)


class Logits(NamedTuple):
    """For an index of the usual density."""

    heading: Floats
    sound: Floats
    """That the line could be printed as it stands."""
    subheading: Floats
    """Two columns: under the term's last words, and under its first."""
    locator: Floats
    """For each mention, supposing that its term is a heading."""
    passage: Floats
    """For each mention, two columns: that it means its term, and that it tells of it."""


@dataclass(frozen=True)
class Ranker:
    screen: MLP
    headings: Trees
    soundness: Trees
    locators: MLP
    senses: Trees
    passages: Trees
    """These two read only the mentions that could become locators."""
    vocabulary: Keys
    """The words that the readers know."""
    readers: list[Weights]
    """Trained alike from different seeds, as their mean is steadier than any one. They see the
    term features of `headings` and the mention features of `locators`."""

    def predict(self, shortlist: Shortlist) -> Logits:
        require_features(self.headings.features, shortlist.term_features)
        inputs = shortlist.inputs

        def read(part: slice) -> Floats:
            sample = inputs.sample(np.arange(part.start, part.stop))[0]
            return np.asarray(np.mean([forward(r, sample, pool_rows)[0] for r in self.readers], 0))

        def locate(part: slice) -> Floats:
            return self.locators.logits(shortlist.locator_features(part))[:, 0]

        locators = in_batches(locate, len(inputs.term), _MENTIONS_AT_ONCE)
        terms = in_batches(read, len(inputs.terms), _TERMS_AT_ONCE)
        trees = self.headings.predict(inputs.terms)
        heading = terms[:, 0] + _WEIGHT_OF_TREES * (trees - terms[:, 0])
        sound = self.soundness.predict(np.column_stack([inputs.terms, trees]))
        passage = np.full((len(locators), 2), _USUAL_PASSAGE)
        rows = contenders(heading, locators, inputs.term)
        columns = passage_features(shortlist, rows, trees, locators)
        passage[rows] = np.column_stack(
            [self.senses.logits(columns), self.passages.logits(columns)]
        )
        return Logits(heading, sound, terms[:, 1:], locators, passage)

    @classmethod
    def load(cls, path: Path) -> Ranker:
        arrays = load_arrays(path)
        return cls(
            MLP(**part_of(arrays, "screen")),
            Trees(**part_of(arrays, "headings")),
            Trees(**part_of(arrays, "soundness")),
            MLP(**part_of(arrays, "locators")),
            Trees(**part_of(arrays, "senses")),
            Trees(**part_of(arrays, "passages")),
            arrays["vocabulary"],
            [part_of(arrays, f"reader{n}") for n in range(arrays["readers"])],
        )

    def save(self, path: Path) -> None:
        arrays = {"vocabulary": self.vocabulary, "readers": len(self.readers)}
        for name in ("screen", "headings", "soundness", "locators", "senses", "passages"):
            arrays |= as_part(getattr(self, name)._asdict(), name)
        for number, reader in enumerate(self.readers):
            arrays |= as_part(reader, f"reader{number}")
        save_arrays(path, arrays)


def contenders(heading: Floats, locator: Floats, term: Ints) -> Ints:
    """The mentions of the likelier terms that are likely locators, or nearly their term's best."""
    best = np.maximum.reduceat(locator, np.flatnonzero(changes(term)))[term]
    return np.flatnonzero(
        (heading[term] > _UNLIKELY_HEADING) & (locator > np.minimum(best - 1, -1))
    )


def passage_features(shortlist: Shortlist, rows: Ints, heading: Floats, locator: Floats) -> Columns:
    """`heading` and `locator` are the logits for all of the shortlist."""
    scores = {"heading": heading[shortlist.inputs.term[rows]], "locator": locator[rows]}
    return shortlist.locator_features(rows) | scores


@functools.cache
def shipped_ranker(language: str) -> Ranker:
    """A language without a ranker of its own shares one that knows no words."""
    own = MODELS / language / "ranker.npz"
    return Ranker.load(own if own.exists() else MODELS / "ranker.npz")
