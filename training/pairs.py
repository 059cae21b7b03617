"""Train the models of pairs of headings: twins from verdicts, references from real indexes."""

from collections.abc import Iterable

import numpy as np

from bbi_filter.analysis.arrays import Flags, as_rows
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.composing.references import possible_references
from bbi_filter.entities.pairs import PairFeatures, PairModel, Pairs
from bbi_filter.entities.table import Entities
from bbi_filter.model.index import Mark
from bbi_filter.ranking.result import Ranking
from bbi_filter.tools.evaluate.headings import before_qualifier
from training.boosting import train_trees
from training.corpus import CorpusBook
from training.labels import term_of
from training.mlp import Examples
from training.verdicts import read_verdicts

TWIN_ROUNDS, REFERENCE_ROUNDS = 160, 80
# An index with fewer says nothing of the references that it lacks.
_FEWEST_REFERENCES = 5


def train_pairs(books: Iterable[tuple[CorpusBook, list[Mark], Ranking]]) -> PairModel:
    verdicts, names = read_verdicts("twins"), []
    twins: list[Examples] = []
    references: list[Examples] = []
    for source, marks, ranking in books:
        entities = ranking.entities
        features = PairFeatures(entities)
        labelled = [(twins, *_judged_twins(entities, verdicts[source.name]))]
        if sum(bool(mark.target) for mark in marks) >= _FEWEST_REFERENCES:
            labelled.append((references, *_real_references(ranking, marks)))
        for examples, pairs, labels in labelled:
            names = list(columns := features.of(pairs))
            examples.append(Examples(as_rows(columns), labels, 0.0 * labels, np.ones(len(labels))))
    return PairModel(
        train_trees(names, twins, TWIN_ROUNDS, learning_rate=0.1, max_depth=5, lambda_l2=10),
        train_trees(
            names, references, REFERENCE_ROUNDS, learning_rate=0.07, max_depth=3, lambda_l2=10
        ),
    )


def _judged_twins(entities: Entities, verdicts: dict[str, str]) -> tuple[Pairs, Flags]:
    terms = [[term_of(heading, entities) for heading in pair.split(" | ")] for pair in verdicts]
    pairs = Pairs(*np.array(terms, np.int64).reshape(-1, 2).T)
    found = (np.min(pairs, axis=0) >= 0) & (pairs.one != pairs.other)
    labels = np.array([verdict == "twins" for verdict in verdicts.values()], bool)
    return pairs.take(found).general_first(entities), labels[found]


def _real_references(ranking: Ranking, marks: list[Mark]) -> tuple[Pairs, Flags]:
    entities = ranking.entities
    ends = ((mark.levels[0], mark.target[0]) for mark in marks if mark.target)
    real = {
        frozenset(phrase_key(before_qualifier(end.text), entities.words.rules) for end in both)
        for both in ends
    }
    pairs = possible_references(entities, np.argsort(-ranking.scores)[: 2 * ranking.size])
    keys = entities.keys[np.array(pairs)].T.tolist()
    return pairs, np.array([frozenset(both) in real for both in keys], bool)
