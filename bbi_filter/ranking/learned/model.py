"""The trained weights, and the scores that they give."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.arrays import Floats, Keys
from bbi_filter.ranking.learned.reader import Reading, forward, pool_rows
from bbi_filter.ranking.learned.trees import Trees

Weights = dict[str, Floats]
USUAL_DENSITY = 1.25
"""The logarithm of 3.5 main headings per thousand words."""


class Logits(NamedTuple):
    """For an index of the usual density."""

    heading: Floats
    subheading: Floats
    locator: Floats
    """For each mention, supposing that its term is a heading."""


@dataclass
class Model:
    screen: Weights
    vocabulary: Keys
    """The words that the readers know."""
    trees: Trees
    readers: list[Weights]
    """Taught alike from different seeds; their mean is steadier than any one."""
    density: Floats
    """From `book_features` and a one to the logarithm of the headings per thousand words."""

    def judge(self, reading: Reading) -> Logits:
        answers = [forward(weights, reading, pool_rows) for weights in self.readers]
        terms, locators = (np.mean(part, axis=0) for part in zip(*answers, strict=True))
        return Logits((terms[:, 0] + self.trees.predict(reading.terms)) / 2, terms[:, 1], locators)

    @classmethod
    def load(cls, path: Path) -> Model:
        parts: dict[str, Weights] = {}
        with np.load(path) as stored:
            vocabulary, density = stored["vocabulary"], stored["density"]
            trees = Trees(*(stored[f"trees-{name}"] for name in Trees._fields))
            for key in stored:
                part, slash, name = key.partition("/")
                if slash:
                    parts.setdefault(part, {})[name] = stored[key]
        return cls(parts.pop("screen"), vocabulary, trees, list(parts.values()), density)

    def save(self, path: Path) -> None:
        parts = {"screen": self.screen} | {f"reader{n}": w for n, w in enumerate(self.readers)}
        np.savez_compressed(
            path,
            allow_pickle=False,
            vocabulary=self.vocabulary,
            density=self.density,
            **{f"trees-{name}": array for name, array in self.trees._asdict().items()},
            **{f"{part}/{name}": w for part, held in parts.items() for name, w in held.items()},
        )
