"""Find the entries that a reader of one should also look at."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from bbi_filter.analysis.arrays import Ints, sigmoid, spread
from bbi_filter.composing.topics import Topic
from bbi_filter.entities.pairs import SAMPLE, PairFeatures, Pairs, shipped_pair_model
from bbi_filter.entities.table import Entities, EntityKind

# Indexers differ so much that even an apt reference is seldom in the real index.
_LIKELY = 0.06
_MOST_PER_TOPIC, _FEWEST_PAIRINGS = 2, 2.5
_NEIGHBOURS, _FEWEST_MEETINGS, _LEAST_SHARE = 3, 2, 0.15


def related(entities: Entities, topics: list[Topic]) -> Iterator[tuple[Topic, Topic]]:
    """The subjects that an indexer would likeliest join, such as latitude and longitude."""
    by_term = {topic.terms[0]: topic for topic in topics}
    pairs = possible_references(entities, np.array(list(by_term)))
    features = PairFeatures(entities).of(pairs)
    likely = sigmoid(shipped_pair_model().references.logits(features))
    # Few real indexes refer at all, so the model undervalues what the book itself keeps pairing.
    pairings = features["other.joined"] * features["other.count"].clip(max=SAMPLE)
    likely += _LIKELY * (pairings >= _FEWEST_PAIRINGS)
    referred: Counter[int] = Counter()
    best = np.argsort(-likely, kind="stable")[: np.count_nonzero(likely >= _LIKELY)]
    for one, other in pairs.take(best).listed():
        if max(referred[one], referred[other]) < _MOST_PER_TOPIC:
            referred.update((one, other))
            yield by_term[one], by_term[other]


def possible_references(entities: Entities, terms: Ints) -> Pairs:
    """Subjects that the book keeps naming in one sentence. A kind goes under its head instead."""
    # "Spain and Portugal" are only neighbours in a story.
    terms = terms[entities.kinds[terms] == EntityKind.CONCEPT]
    rows = spread(entities.starts[terms], entities.counts[terms])
    rows = rows[entities.last[rows].argsort(kind="stable")]
    term, first, last = entities.term[rows], entities.first[rows], entities.last[rows]
    sentence, met, nested = entities.words.sentence[last], [], []
    for step in range(1, _NEIGHBOURS + 1):
        pairs = Pairs(term[:-step], term[step:])
        pairs = pairs.turned(pairs.one > pairs.other)
        met.append(pairs.codes[sentence[step:] == sentence[:-step]])
        nested.append(pairs.codes[first[step:] <= last[:-step]])
    codes, times = np.unique(np.concatenate(met), return_counts=True)
    pairs = Pairs.decoded(codes)
    often = np.maximum(
        _FEWEST_MEETINGS, _LEAST_SHARE * entities.counts[np.array(pairs)].min(axis=0)
    )
    apart = (pairs.one != pairs.other) & ~np.isin(codes, np.concatenate(nested))
    return pairs.take((times >= often) & apart).general_first(entities)
