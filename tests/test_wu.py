"""Wu's formulas and Algorithm 1, on cases worked by hand."""

import logging
import random
from collections import Counter
from itertools import pairwise
from math import log, log2, sqrt

import numpy as np
import pytest
from pytest import approx
from tagged import by_cell, by_term, names_of, words_of

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.config.methods import WuSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.patterns import extract
from bbi_filter.entities.resolving import resolve
from bbi_filter.ranking import wu
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.result import WORTH_A_LOCATOR
from bbi_filter.ranking.wu.contexts import Contexts
from bbi_filter.ranking.wu.indexability import informativeness, keyphraseness, pmi
from bbi_filter.ranking.wu.selection import select

BOOK = (
    "It sails.",
    "# Ships",
    "The hull holds water. It sails.",
    "## Masts",
    "Each mast has rope.",
    "# Stars",
    "We go.",
)


def entities_of(words):
    return extract(find_names(words), "wu", Settings())


def test_candidates_are_nouns_after_up_to_four_nouns_adjectives_or_prepositions():
    found = names_of(entities_of(words_of("The hidden mixture of experts is true.")))
    assert set(found) == {
        *("mixture", "experts", "hidden mixture"),
        *("mixture of experts", "hidden mixture of experts"),
    }
    found = names_of(entities_of(words_of("The oak deck beam nail head rust.")))
    assert "deck beam nail head rust" in found
    assert max(len(name.split()) for name in found) == 5


def test_context_weight_and_its_three_parts():
    words = words_of(*BOOK)
    contexts, entities = Contexts(words), entities_of(words)
    assert contexts.title_weights().tolist() == [0, 1, 0, 0, 1, 0, 1, 0]
    # "Ships" has five contexts up to its sibling "Stars"; "Masts" and "Stars" have two.
    assert contexts.distance_weights() == approx([0, 1, 4 / 5, 3 / 5, 1, 1 / 2, 1, 1 / 2])
    assert contexts.length_weights(entities) == approx([0, 1, 2 / 4, 0, 1, 2 / 4, 1, 0])
    expected = [0, 1, 0.3 * 0.8 + 0.1, 0.3 * 0.6, 1, 0.15 + 0.1, 1, 0.15]
    assert contexts.weights(entities, WuSettings()) == approx(expected)
    assert contexts.shortest_section() == 2
    assert len(Contexts(words, "paragraph")) == 7


def test_pmi_splits_off_the_first_word():
    words = words_of("The oak deck beam. A deck beam. The oak holds the deck.")
    entities = entities_of(words)
    found = by_term(entities, pmi(entities, 1))
    assert found["oak deck beam"] == approx(log((1 / 12) / (2 / 12 * 2 / 12)))
    assert found["deck beam"] == approx(log((2 / 12) / (3 / 12 * 2 / 12)))
    assert found["deck"] == 0
    frequent = by_term(entities, pmi(entities, 2))
    assert {name for name, value in frequent.items() if value} == {"deck beam"}


def test_keyphraseness_is_backlinks_over_hits():
    assert [keyphraseness(*pair) for pair in [(30, 120), (5, 0), (9, 3)]] == [0.25, 0, 1]


def featured(words, *snippets):
    return [Counter(phrase_key(term, words.rules) for term in text.split()) for text in snippets]


def test_informativeness_sums_cosines_discounted_by_rank():
    words = words_of("The graph has nodes and nodes.", "The graph has colour.")
    items = Cells(entities_of(words), words.sentence)
    (graph,) = items.entities.find("graph")
    found = by_cell(items, informativeness(items, {graph: featured(words, "graph node", "graph")}))
    assert found["graph", 0] == approx(3 / sqrt(5 * 2) + 1 / sqrt(5) / log2(3))
    assert found["graph", 1] == approx(1 / 2 + 1 / sqrt(2) / log2(3))
    assert found["nodes", 0] == 0


def test_the_papers_two_contexts_of_graph():
    """Section 3.2.1, in brief: the definition is the better place for the term."""
    words = words_of(
        "A graph comprises nodes (also called vertices) connected by links.",
        "We shall now go from this graph to the joint probability distribution.",
    )
    items = Cells(entities_of(words), words.sentence)
    (graph,) = items.entities.find("graph")
    snippets = featured(words, "graph vertex edge node", "graph link node", "graph function")
    found = by_cell(items, informativeness(items, {graph: snippets}))
    assert found["graph", 0] > 2 * found["graph", 1]


def chosen(contexts, scores, size, gap, length):
    return select(np.array(contexts), np.array(scores, float), size, gap, length).tolist()


def test_repair_trades_the_weakest_spare_item_for_the_best_in_a_gap():
    contexts, scores = [1, 2, 3, 5, 6, 9], [9, 7, 8, 1, 2, 6]
    assert chosen(contexts, scores, 4, 9, 10) == [0, 1, 2, 5]
    # The item in context 9 is weaker than that in 2, but the book's end is too far without it.
    assert chosen(contexts, scores, 4, 3, 11) == [0, 2, 4, 5]


def test_repair_ends_when_the_bound_cannot_be_met():
    assert chosen([10, 50, 90], [3, 1, 2], 2, 1, 100) == [0, 2]  # nothing is spare
    assert chosen([0, 0, 99], [3, 2, 1], 3, 1, 100) == [0, 1, 2]  # nothing lies in the gap


def test_repair_keeps_the_size_and_stops_only_when_no_trade_is_left():
    rng = random.Random(1)
    for _ in range(300):
        length, count, bound = rng.randint(1, 60), rng.randint(1, 40), rng.randint(1, 12)
        contexts = [rng.randrange(length) for _ in range(count)]
        scores, size = [rng.random() for _ in contexts], rng.randint(1, 20)

        def excess(items, contexts=contexts, length=length, bound=bound):
            stops = sorted([0, length - 1, *(contexts[item] for item in items)])
            return sum(max(0, b - a - bound) for a, b in pairwise(stops))

        best = sorted(range(count), key=scores.__getitem__)[::-1][:size]
        found = chosen(contexts, scores, size, bound, length)
        assert len(set(found)) == len(best)
        assert excess(found) <= excess(best)
        if not excess(best):
            assert found == sorted(best)
        stops = sorted([0, length - 1, *(contexts[item] for item in found)])
        if any(after - before <= bound for before, after in zip(stops, stops[2:], strict=False)):
            gaps = [(a, b) for a, b in pairwise(stops) if b - a > bound]
            assert not any(a < context < b for a, b in gaps for context in contexts)


def ranked(size=None, **own):
    return wu.rank(resolve(words_of(*BOOK)), Settings(method="wu", size=size, wu=WuSettings(**own)))


def test_it_picks_its_own_locators():
    ranking = ranked(size=3, widest_gap=99)
    entities = ranking.entities
    rows = np.flatnonzero(ranking.mention_scores >= WORTH_A_LOCATOR)
    assert {entities.text(row) for row in rows} == {"Ships", "Masts", "Stars", "mast"}
    assert ranking.size == 3


@pytest.mark.parametrize(
    ("own", "left"),
    [
        ({}, {"ships", "masts", "stars", "hull", "water", "rope"}),
        ({"least_weight": 0.3}, {"ships", "masts", "stars", "hull", "water"}),
        # With no PMI, a word used once has log 2 / log 3 / 2 = 0.315, and one used twice 0.5.
        ({"least_indexability": 0.32}, {"masts"}),
        ({"least_indexability": 0.26, "frequency_scale": "linear"}, {"masts"}),
    ],
)
def test_thresholds(own, left):
    ranking = ranked(**own)
    assert {n for n, s in by_term(ranking.entities, ranking.scores).items() if s > 0} == left


def test_without_a_wiki_it_says_so(caplog):
    with caplog.at_level(logging.INFO, "bbi_filter"):
        ranked()
    assert "wu runs offline" in caplog.text
