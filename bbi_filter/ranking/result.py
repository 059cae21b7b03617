"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.entities.table import Entities

WORTH_A_LOCATOR = 0.5


@dataclass
class Ranking:
    entities: Entities
    scores: Floats
    """For each term; higher is better, and `-inf` keeps a term out at any size."""
    mention_scores: Floats
    """For each mention, from 0 to 1. Those that reach `WORTH_A_LOCATOR` become locators, and a
    chosen term keeps its best mention in any case."""
    size: int
    """How many main headings the method would choose by itself."""
    subheading_scores: Floats | None = None
    """For each term, how likely it is as a subheading under its last words, and its first."""
    fragments: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """Terms that scored well but are unfit to print. A twin may take over their mentions."""
    reasons: Callable[[int], list[str]] = lambda term: []
    """Plain sentences on what raised or lowered a term's score."""
    least_plausible: float = -np.inf
    """A term that scores no more than this would not pass for a heading."""

    def could_be_heading(self, term: int) -> bool:
        return (
            not np.isfinite(self.least_plausible) or self.scores.item(term) > self.least_plausible
        )
