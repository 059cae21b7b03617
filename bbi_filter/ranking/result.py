"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass

from bbi_filter.analysis.arrays import Floats
from bbi_filter.entities.candidates import Candidates

WORTH_A_LOCATOR = 0.5


@dataclass
class Ranking:
    candidates: Candidates
    scores: Floats
    """For each term; higher is better, and `-inf` keeps a term out at any size."""
    mention_scores: Floats
    """For each mention, from 0 to 1. Those that reach `WORTH_A_LOCATOR` become locators, and a
    chosen term keeps its best mention in any case."""
    size: int
    """How many main headings the method would choose by itself."""
    subheading_scores: Floats | None = None
    """For each term, the chances that it is a subheading under its last words, and its first."""
    reasons: Callable[[int], list[str]] = lambda term: []
    """Plain sentences on what raised or lowered a term's score."""
