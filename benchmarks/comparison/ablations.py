"""What the parts of Wu's context weight add, and the choices behind each method's defaults."""

from itertools import product

import msgspec
import numpy as np
from msgspec.structs import replace

from bbi_filter.config.methods import WuSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.patterns import extract
from bbi_filter.model.index import Heading, Mark, Place
from bbi_filter.ranking import wu
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking
from bbi_filter.ranking.wu.contexts import Contexts
from bbi_filter.tools.evaluate.scores import Mean
from benchmarks.comparison import ENGLISH, Measurements, Results, Specimen, Tables, index_marks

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
CHOICES: list[tuple[str, dict[str, object]]] = [
    ("wu", {}),
    ("wu", {"pmi-count": 1}),
    ("wu", {"pmi-count": 1, "frequency-scale": "linear"}),
    ("segments", {}),
    ("segments", {"candidates": "chunks", "sentences": 25}),
    ("segments", {"candidates": "entities", "segmenter": "symmetric"}),
    ("skeeft", {}),
    ("skeeft", {"merge": "sum"}),
    ("skeeft", {"variant": "paper"}),
    ("skeeft", {"variant": "paper", "merge": "sum"}),
]


def context_weight(specimen: Specimen) -> Measurements:
    """The paper's measure: recall of real locators, with several times as many items."""
    words, scorer, real = specimen.words, specimen.scorer, specimen.trial.real
    ratio = sum(map(len, scorer.stretches(real).values())) / int(words.is_word.sum())
    contexts = Contexts(words)
    items = Cells(extract(find_names(words), "wu", ENGLISH), contexts.of_word)
    for (name, own), multiple in product(WEIGHTS.items(), MULTIPLES):
        weight = contexts.weights(items.entities, own)[items.part]
        weight = np.ones_like(weight) if name == UNWEIGHTED else weight
        settings = replace(ENGLISH, wu=replace(own, ratio=multiple * ratio))
        made = _chosen(wu.rank_items(items, contexts, weight, settings))
        yield (name, multiple), scorer.locators(made, real)


def context_weight_table(results: Results) -> Tables:
    return {
        "wu": [[name, *(Mean.of(results[name, n]).recall for n in MULTIPLES)] for name in WEIGHTS]
    }


def _chosen(ranking: Ranking) -> list[Mark]:
    entities, words = ranking.entities, ranking.entities.words
    rows = np.flatnonzero(ranking.mention_scores >= WORTH_A_LOCATOR)
    return [
        Mark((Heading.of(entities.text(row)),), Place(words.passage[last], words.end[last]))
        for row, last in zip(rows.tolist(), entities.last[rows], strict=True)
    ]


def defaults(specimen: Specimen) -> Measurements:
    scorer, real = specimen.scorer, specimen.trial.real
    for method, own in CHOICES:
        given = {"language": "en", "size": specimen.size, "method": method, method: own}
        made = index_marks(specimen.words, msgspec.convert(given, Settings))
        changes = ", ".join(f"`{key}={value}`" for key, value in own.items()) or "defaults"
        yield f"`{method}`: {changes}", (scorer.headings(made, real), scorer.locators(made, real))


def defaults_table(results: Results) -> Tables:
    return {
        "defaults": [
            [name, *(Mean.of(scores).f for scores in zip(*pairs, strict=True))]
            for name, pairs in results.items()
        ]
    }
