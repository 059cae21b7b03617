"""The ranker's trained weights, and the scores that they give."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Floats, Keys, in_batches
from bbi_filter.models import MODELS, as_part, load_arrays, part_of, require_features, save_arrays
from bbi_filter.models.mlp import MLP
from bbi_filter.models.trees import Trees
from bbi_filter.ranking.learned.mentions import MentionModels, line_features
from bbi_filter.ranking.learned.reader import forward, pool_rows
from bbi_filter.ranking.learned.screening import Shortlist

Weights = dict[str, Floats]
_TERMS_AT_ONCE = 512
_WEIGHT_OF_TREES = 0.4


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
    mentions: MentionModels
    vocabulary: Keys
    """The words that the readers know."""
    readers: list[Weights]
    """Trained alike from different seeds, as their mean is steadier than any one. They see the
    term features of `headings` and the features of `mentions`."""

    def predict(self, shortlist: Shortlist) -> Logits:
        require_features(self.headings.features, shortlist.term_features)
        inputs = shortlist.inputs

        def read(part: slice) -> Floats:
            sample = inputs.sample(np.arange(part.start, part.stop))[0]
            return np.asarray(np.mean([forward(r, sample, pool_rows)[0] for r in self.readers], 0))

        terms = in_batches(read, len(inputs.terms), _TERMS_AT_ONCE)
        trees = self.headings.predict(inputs.terms)
        heading = terms[:, 0] + _WEIGHT_OF_TREES * (trees - terms[:, 0])
        locator, passage = self.mentions.predict(shortlist, trees)
        line = line_features(inputs.term, trees, locator, passage)
        require_features(self.soundness.features, [*shortlist.term_features, *line])
        sound = self.soundness.predict(np.column_stack([inputs.terms, *line.values()]))
        return Logits(heading, sound, terms[:, 1:], locator, passage)

    @classmethod
    def load(cls, path: Path) -> Ranker:
        arrays = load_arrays(path)
        return cls(
            MLP(**part_of(arrays, "screen")),
            Trees(**part_of(arrays, "headings")),
            Trees(**part_of(arrays, "soundness")),
            MentionModels(
                MLP(**part_of(arrays, "locators")),
                Trees(**part_of(arrays, "senses")),
                Trees(**part_of(arrays, "passages")),
            ),
            arrays["vocabulary"],
            [part_of(arrays, f"reader{n}") for n in range(arrays["readers"])],
        )

    def save(self, path: Path) -> None:
        arrays = {"vocabulary": self.vocabulary, "readers": len(self.readers)}
        of_terms: dict[str, MLP | Trees] = {
            "screen": self.screen,
            "headings": self.headings,
            "soundness": self.soundness,
        }
        for name, model in (self.mentions._asdict() | of_terms).items():
            arrays |= as_part(model._asdict(), name)
        for number, reader in enumerate(self.readers):
            arrays |= as_part(reader, f"reader{number}")
        save_arrays(path, arrays)


@functools.cache
def shipped_ranker(language: str) -> Ranker:
    """A language without a ranker of its own shares one that knows no words."""
    own = MODELS / language / "ranker.npz"
    return Ranker.load(own if own.exists() else MODELS / "ranker.npz")
