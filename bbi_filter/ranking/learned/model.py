"""The trained weights, and the scores that they give."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.arrays import Floats, Keys
from bbi_filter.ranking.learned.reader import forward, pool_rows
from bbi_filter.ranking.learned.screening import Shortlist
from bbi_filter.ranking.learned.trees import Trees

Weights = dict[str, Floats]
_AT_ONCE = 4096
_TREES = ("headings", "locators")


class Logits(NamedTuple):
    """For an index of the usual density."""

    heading: Floats
    subheading: Floats
    """Two columns: under the term's last words, and under its first."""
    locator: Floats
    """For each mention, supposing that its term is a heading."""


@dataclass
class Model:
    screen: Weights
    vocabulary: Keys
    """The words that the readers know."""
    headings: Trees
    locators: Trees
    readers: list[Weights]
    """Taught alike from different seeds; their mean is steadier than any one."""

    def judge(self, shortlist: Shortlist) -> Logits:
        reading = shortlist.reading
        sample = reading.sample(np.arange(len(reading.terms)))[0]
        terms = np.mean([forward(reader, sample, pool_rows)[0] for reader in self.readers], axis=0)
        heading = (terms[:, 0] + self.headings.predict(reading.terms)) / 2
        parts = (slice(at, at + _AT_ONCE) for at in range(0, len(reading.term), _AT_ONCE))
        locators = [self.locators.predict(shortlist.in_context(part)) for part in parts]
        return Logits(heading, terms[:, 1:], np.concatenate(locators))

    @classmethod
    def load(cls, path: Path) -> Model:
        parts: dict[str, Weights] = {}
        with np.load(path) as stored:
            vocabulary = stored["vocabulary"]
            trees = [Trees(*(stored[f"{kind}-{n}"] for n in Trees._fields)) for kind in _TREES]
            for key in stored:
                part, slash, name = key.partition("/")
                if slash:
                    parts.setdefault(part, {})[name] = stored[key]
        return cls(parts.pop("screen"), vocabulary, trees[0], trees[1], list(parts.values()))

    def save(self, path: Path) -> None:
        parts = {"screen": self.screen} | {f"reader{n}": w for n, w in enumerate(self.readers)}
        np.savez_compressed(
            path,
            allow_pickle=False,
            vocabulary=self.vocabulary,
            **{f"{kind}-{n}": a for kind in _TREES for n, a in vars(self)[kind]._asdict().items()},
            **{f"{part}/{name}": w for part, held in parts.items() for name, w in held.items()},
        )
