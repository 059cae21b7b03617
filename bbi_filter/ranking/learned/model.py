"""The trained weights, and the scores that they give."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Array, Floats, Keys
from bbi_filter.analysis.threads import in_parts
from bbi_filter.ranking.learned.perceptron import perceive
from bbi_filter.ranking.learned.reader import forward, pool_rows
from bbi_filter.ranking.learned.screening import Shortlist
from bbi_filter.ranking.learned.trees import Trees

Weights = dict[str, Floats]
_TERMS_AT_ONCE, _MENTIONS_AT_ONCE = 256, 2048
_SAY_OF_TREES = 0.4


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
    locators: Weights
    readers: list[Weights]
    """Taught alike from different seeds; their mean is steadier than any one."""

    def judge(self, shortlist: Shortlist) -> Logits:
        reading = shortlist.reading

        def judged(part: slice) -> Floats:
            sample = reading.sample(np.arange(part.start, part.stop))[0]
            logits: Floats = np.mean(
                [forward(one, sample, pool_rows)[0] for one in self.readers], 0
            )
            logits[:, 0] += _SAY_OF_TREES * (self.headings.predict(sample.terms) - logits[:, 0])
            return logits

        def located(part: slice) -> Floats:
            return np.asarray(perceive(self.locators, shortlist.in_context(part))[:, 0])

        terms = in_parts(judged, len(reading.terms), _TERMS_AT_ONCE)
        locators = in_parts(located, len(reading.term), _MENTIONS_AT_ONCE)
        return Logits(terms[:, 0], terms[:, 1:], locators)

    @classmethod
    def load(cls, path: Path) -> Model:
        parts: dict[str, dict[str, Array]] = {}
        with np.load(path) as stored:
            vocabulary = stored["vocabulary"]
            for key in stored:
                part, slash, name = key.partition("/")
                if slash:
                    parts.setdefault(part, {})[name] = stored[key]
        screen, headings, locators = map(parts.pop, ("screen", "headings", "locators"))
        return cls(screen, vocabulary, Trees(**headings), locators, list(parts.values()))

    def save(self, path: Path) -> None:
        parts = {"screen": self.screen, "headings": self.headings._asdict()}
        parts |= {"locators": self.locators} | {f"reader{n}": w for n, w in enumerate(self.readers)}
        arrays = {f"{part}/{name}": w for part, held in parts.items() for name, w in held.items()}
        np.savez(path, allow_pickle=False, vocabulary=self.vocabulary, **arrays)
