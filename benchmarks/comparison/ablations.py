"""What the parts of Wu's context weight add, and which form of Skeeft is better."""

from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bbi_filter.evaluation.scores import Mean, Score, Scorer
from bbi_filter.index import Heading, Mark, Place
from bbi_filter.method_settings import SkeeftSettings, WuSettings
from bbi_filter.pipeline import read_words
from bbi_filter.ranking import skeeft, wu
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking
from bbi_filter.ranking.wu.contexts import Contexts
from bbi_filter.terms.patterns import extract
from benchmarks.comparison import Tables, best_keys, term_keys, trials

UNWEIGHTED = "without context weight"
# As in section 4.4 of the paper, the two parts that remain weigh the same.
WEIGHTS = {
    "all three parts": WuSettings(),
    "without title": WuSettings(title_weight=0, distance_weight=0.5, length_weight=0.5),
    "without distance": WuSettings(title_weight=0.5, distance_weight=0, length_weight=0.5),
    "without length": WuSettings(title_weight=0.5, distance_weight=0.5, length_weight=0),
    UNWEIGHTED: WuSettings(),
    "without coverage repair": WuSettings(widest_gap=1_000_000),
}
MULTIPLES = (1, 3, 5)


def context_weight(corpus: Path) -> Tables:
    """The paper's measure: recall of real locators, with several times as many items."""
    results: dict[tuple[str, int], list[Score]] = defaultdict(list)
    for trial in trials(corpus / "dev"):
        words, scorer = read_words(trial.manuscript, trial.settings), Scorer(trial.manuscript)
        ratio = sum(map(len, scorer.stretches(trial.real).values())) / int(words.is_word.sum())
        contexts = Contexts(words)
        items = Cells(extract(words, "wu", trial.settings), contexts.of_word)
        for (name, own), multiple in product(WEIGHTS.items(), MULTIPLES):
            weight = contexts.weights(items.candidates, own)[items.part]
            weight = np.ones_like(weight) if name == UNWEIGHTED else weight
            settings = replace(trial.settings, wu=replace(own, ratio=multiple * ratio))
            made = _chosen(wu.rank_items(items, contexts, weight, settings))
            results[name, multiple].append(scorer.locators(made, trial.real))
    return {
        "wu": [[name, *(Mean.of(results[name, n]).recall for n in MULTIPLES)] for name in WEIGHTS]
    }


def _chosen(ranking: Ranking) -> list[Mark]:
    candidates, words = ranking.candidates, ranking.candidates.words
    rows = np.flatnonzero(ranking.mention_scores >= WORTH_A_LOCATOR)
    return [
        Mark((Heading.of(candidates.text(row)),), Place(words.passage[last], words.end[last]))
        for row, last in zip(rows, candidates.last[rows], strict=True)
    ]


def skeeft_variants(corpus: Path) -> Tables:
    merges = ("mean", "max", "sum")
    variants = (SkeeftSettings(variant="paper"), SkeeftSettings(variant="program"))
    results: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for trial in trials(corpus / "train"):
        words, scorer = read_words(trial.manuscript, trial.settings), Scorer(trial.manuscript)
        real = scorer.main_headings(trial.real).keys()
        for own in variants:
            selection = skeeft.select_terms(words, replace(trial.settings, skeeft=own))
            keys = term_keys(selection.features.cells.candidates, scorer.key)
            for merge in merges:
                made = best_keys(keys, skeeft.merged(selection, merge), len(real))
                results[own.variant, merge].append(Score.of_sets(made, real))
    return {
        "skeeft": [
            [f"`{own.variant}`", *(Mean.of(results[own.variant, merge]).f for merge in merges)]
            for own in variants
        ]
    }
