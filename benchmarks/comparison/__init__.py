"""The measurements behind docs/comparison.md."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from bbi_filter.arrays import Floats
from bbi_filter.evaluation.books import Trial, find_books
from bbi_filter.method_settings import THESIS_RATIO
from bbi_filter.settings import Settings
from bbi_filter.terms.candidates import Candidates

Tables = dict[str, list[list[object]]]
"""Rows by the name of their table."""


def trials(folder: Path) -> Iterator[Trial]:
    for book in tqdm(find_books([folder]), folder.name, disable=None):
        yield book.read(lambda _: Settings(language="en"))


def length(trial: Trial) -> int:
    return sum(len(passage.text.split()) for passage in trial.manuscript.passages)


def thesis_size(trial: Trial) -> int:
    return round(THESIS_RATIO * length(trial))


def term_keys(candidates: Candidates, key: Callable[[str], str]) -> list[str]:
    return [key(candidates.text(row)) for row in candidates.starts]


def best_keys(keys: list[str], scores: Floats, size: int) -> set[str]:
    """The best terms as they are, with no composing: what the papers measure."""
    best = np.argsort(-scores, kind="stable")[:size]
    return {keys[term] for term in best[np.isfinite(scores[best])].tolist()}
