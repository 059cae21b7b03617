"""Each stage of Parzonka's system, on cases worked by hand."""

import random
from collections import Counter
from math import log, sqrt

import numpy as np
import pytest
from pytest import approx
from tagged import best_first, by_cell, by_term, manuscript_of, names_of, words_of
from tools import PIPELINE, needs_pipeline

from bbi_filter.config.methods import SegmentsSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.patterns import extract
from bbi_filter.entities.resolving import resolve
from bbi_filter.errors import InputError
from bbi_filter.ranking import segments
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.frequencies import (
    DocumentFrequencies,
    document_frequencies,
    reference_frequencies,
)
from bbi_filter.ranking.segments import rankers
from bbi_filter.ranking.segments.aggregation import aggregate
from bbi_filter.ranking.segments.segmenters import cohesion, segment, valleys

SENTENCE = "Ships go on Sunday with the magnetic compass needle to Botany Bay. It is red."
NOUNS = {"ships", "sunday", "compass", "needle", "botany", "bay"}
RUNS = {"ships", "sunday", "magnetic compass needle", "botany bay"}


def cells_of(*paragraphs):
    words = words_of(*paragraphs)
    return Cells(extract(find_names(words), "nouns", Settings()), words.passage)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nouns", NOUNS),
        ("adjectives", {"magnetic", "red"}),
        ("nouns-and-adjectives", NOUNS | {"magnetic", "red"}),
        ("merged", RUNS | {"red"}),
        ("merged-and-parts", RUNS | NOUNS | {"magnetic", "red"}),
        ("merged-and-nouns", RUNS | NOUNS),
        ("chunks", RUNS),
        ("capitals", {"sunday", "botany bay"}),
        ("entities", {"botany bay"}),
    ],
)
def test_candidate_classes(name, expected):
    assert set(names_of(extract(find_names(words_of(SENTENCE)), name, Settings()))) == expected


def test_ngrams_have_up_to_four_words_and_cross_no_punctuation():
    found = names_of(extract(find_names(words_of("We go to the sea, now.")), "ngrams", Settings()))
    assert Counter(len(name.split()) for name in found) == {1: 6, 2: 4, 3: 3, 4: 2}


def test_a_personal_name_counts_as_its_surname():
    found = extract(
        find_names(words_of("We go with James Cook, and Cook sails.")), "entities", Settings()
    )
    assert by_term(found, found.counts) == {"cook": 2}


@needs_pipeline
def test_a_full_pipeline_gives_its_own_chunks_and_entities():
    words = words_of("It is red.", "In 1990 the very old captain flew from New York to Paris.")
    settings = Settings(pipeline=PIPELINE)
    assert set(names_of(extract(find_names(words), "entities", settings))) == {"new york", "paris"}
    assert set(names_of(extract(find_names(words), "chunks", settings))) == {
        "old captain",
        "new york",
        "paris",
    }


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(InputError, match="cannot find chunks"):
        extract(find_names(words_of(SENTENCE)), "chunks", Settings(pipeline=str(tmp_path)))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"segmenter": "none"}, [0, 0, 0, 0, 0, 0, 0]),
        ({"segmenter": "sentences", "sentences": 3}, [0, 0, 0, 1, 1, 1, 2]),
        ({"segmenter": "paragraphs"}, [0, 1, 1, 2, 3, 4, 5]),
        ({"segmenter": "symmetric", "parts": 2}, [0, 0, 0, 0, 1, 1, 1]),
        ({"segmenter": "sections"}, [0, 0, 0, 1, 1, 2, 2]),
        ({"segmenter": "sections", "level": 1}, [0, 0, 0, 0, 0, 1, 1]),
    ],
)
def test_segmenters(own, expected):
    words = words_of("# Sea", "We go. It sails.", "## Wind", "We go.", "# Land", "We go.")
    assert segment(words, SegmentsSettings(**own))[words.opens_sentence].tolist() == expected


def test_texttiling_cuts_where_the_subject_changes():
    subjects = ("The hull holds the mast. ", "The clock has a spring. ", "A star meets the moon. ")
    words = words_of("".join(sentence * 12 for sentence in subjects).strip())
    own = SegmentsSettings(segmenter="texttiling", tiling_step=5, tiling_window=20)
    assert segment(words, own)[words.opens_sentence].tolist() == [0] * 12 + [1] * 12 + [2] * 12


def test_cohesion_is_the_cosine_of_the_two_blocks():
    rng = random.Random(2)
    for window in (1, 2, 7):
        lemmas = [rng.randint(-1, 4) for _ in range(40)]
        gaps = range(window, len(lemmas) - window + 1)
        for gap, found in zip(
            gaps, cohesion(np.array(lemmas), np.array(gaps), window), strict=True
        ):
            left, right = (
                np.array([block.count(stem) for stem in range(5)])
                for block in (lemmas[gap - window : gap], lemmas[gap : gap + window])
            )
            assert found == approx(left @ right / (sqrt((left @ left) * (right @ right)) or 1))


def test_only_deep_valleys_are_boundaries():
    # Their depths are 16, 2 and 14: the mean is 10.7 and the deviation 6.2.
    assert valleys(np.array([9.0, 1, 9, 8, 9, 5, 2, 9])).tolist() == [1, 6]


def test_tfidf_divides_by_the_log_of_one_more_than_df():
    cells = cells_of("The hull and the hull and the mast.")
    others = np.array([{"hull": 6, "mast": 0}[name] for name in names_of(cells.entities)])
    found = by_cell(cells, rankers.tfidf(cells, others))
    assert found == approx({("hull", 0): 2 / log(8), ("mast", 0): 1 / log(2)})


def test_log_likelihood():
    # A = 100, B = 900, a = 10 and b = 30, so E1 = 4 and E2 = 36.
    found = rankers.log_likelihood(np.array([10]), np.array([100]), np.array([30.0]), 900)
    assert found == approx([2 * (10 * log(10 / 4) + 30 * log(30 / 36))])


def test_likelihood_prefers_the_word_that_is_rare_in_the_language():
    cells = cells_of("The time and the astrolabe.")
    shares = reference_frequencies(cells.entities, rankers.UNKNOWN_SHARE)
    assert best_first(cells.entities, rankers.likelihood(cells, shares)) == ["astrolabe", "time"]


def test_position_prefers_the_earlier_term():
    cells = cells_of("The mast and hull and mast and keel.")
    assert best_first(cells.entities, rankers.position(cells)) == ["mast", "hull", "keel"]


def test_textrank_on_a_path_with_and_without_weights_and_on_a_triangle():
    def scores(*settings):
        cells = cells_of("mast, hull, mast, hull, keel.", "rope.")
        return by_term(cells.entities, rankers.textrank(cells, *settings))

    # hull = 0.15 + 0.85 (mast + keel), and those two share 0.3 + 0.85 hull.
    hull = (0.15 + 0.85 * 0.3) / (1 - 0.85**2)
    even = {"hull": hull, "mast": 0.15 + 0.85 * hull / 2, "keel": 0.15 + 0.85 * hull / 2}
    uneven = {"hull": hull, "mast": 0.15 + 0.85 * hull * 3 / 4, "keel": 0.15 + 0.85 * hull / 4}
    assert scores(2, False) == approx(even | {"rope": 0.15}, abs=1e-3)
    assert scores(2, True) == approx(uneven | {"rope": 0.15}, abs=1e-3)
    assert scores(3, False) == approx({"hull": 1, "mast": 1, "keel": 1, "rope": 0.15})


@pytest.mark.parametrize(
    ("method", "order"), [("top-score", "cd ca cc cb"), ("top-position", "ca cd cb cc")]
)
def test_top_n_on_the_thesis_table_3_3(method, order):
    cells = cells_of("ca, cb.", "cc, cd.")
    given = {"ca": 10.0, "cb": 9.0, "cc": 99.0, "cd": 100.0}
    scores = np.array([given[name] for name in names_of(cells.entities)])[cells.term]
    assert best_first(cells.entities, aggregate(cells, scores, method)) == order.split()


def test_max_and_sum_on_the_thesis_table_4_12():
    counts = {"ca": (2, 2, 2), "cb": (4, 0, 1), "cc": (1, 0, 3), "cd": (2, 3, 0)}
    cells = cells_of(
        *("".join(f"{c}, " * n[s] for c, n in counts.items()) + "go." for s in range(3))
    )

    def scores(method):
        return by_term(cells.entities, aggregate(cells, cells.count.astype(float), method))

    assert scores("max") == {"ca": 2, "cb": 4, "cc": 3, "cd": 3}
    assert scores("sum") == {"ca": 6, "cb": 5, "cc": 4, "cd": 5}


def test_the_averaged_threshold_is_a_share_of_the_words():
    assert segments.rank(resolve(words_of("The hull holds water. " * 2500)), Settings()).size == 37


def test_document_frequencies_count_books_and_survive_saving(tmp_path):
    words = words_of("The sea charts and the keel and the mast and the hull.")
    books = [manuscript_of("A Sea-chart. A sea chart. Keel"), manuscript_of("sea, chart keels")]
    DocumentFrequencies.count(books, words.rules).save(tmp_path / "table.npz")
    table, found = (
        DocumentFrequencies.load(tmp_path / "table.npz"),
        extract(find_names(words), "chunks", Settings()),
    )
    assert by_term(found, table.of(found)) == {"sea charts": 1, "keel": 2, "mast": 0, "hull": 0}


def test_the_shipped_table_still_fits_the_keys_of_terms():
    words = words_of("The years, properties, colours, classes, point of view, qwzx.")
    found = extract(find_names(words), "wu", Settings())
    counts = by_term(found, document_frequencies(words.rules, Settings()).of(found))
    assert counts.pop("qwzx") == 0
    assert min(counts.values()) > 30


def test_a_users_collection_replaces_the_shipped_table(tmp_path):
    (tmp_path / "shelf").mkdir()
    settings = Settings(project=str(tmp_path), segments=SegmentsSettings(collection="shelf"))
    words = words_of("The astrolabe and the time.")
    with pytest.raises(InputError, match="folder that holds books"):
        segments.rank(resolve(words), settings)
    (tmp_path / "shelf/one.md").write_text("An *astrolabe*.")
    (tmp_path / "shelf/two.tex").write_text(r"Two \emph{astrolabes}.")
    ranking = segments.rank(resolve(words), settings)
    expected = {"astrolabe": 1 / log(4), "time": 1 / log(2)}
    assert by_term(ranking.entities, ranking.scores) == approx(expected)
