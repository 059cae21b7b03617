"""Tables 4.8, 4.9, 4.11 and 4.17 of Parzonka's thesis, on the books of `thesis`."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.analysis.languages import rules_for
from bbi_filter.config.methods import Aggregation, CandidateClass, SegmentsSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.patterns import CLASSES, extract
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.frequencies import (
    DocumentFrequencies,
    document_frequencies,
    reference_frequencies,
)
from bbi_filter.ranking.segments import rankers
from bbi_filter.ranking.segments.aggregation import aggregate
from bbi_filter.ranking.segments.segmenters import segment
from bbi_filter.tools.evaluate.books import find_books
from bbi_filter.tools.evaluate.headings import strict_key
from bbi_filter.tools.evaluate.scores import Mean, Score
from benchmarks.comparison import ENGLISH, Measurements, Results, Specimen, Tables

SETS: tuple[CandidateClass, ...] = ("nouns", "chunks", "entities")
FULL_PIPELINE = "en_core_web_sm"
SHORT_BOOK = 80_000
"""The two slow trials use only books of fewer words."""
AS_SUBSTRINGS = "unsegmented, counting inside longer words"
SEGMENTERS = {
    "none": SegmentsSettings(segmenter="none"),
    **{f"{n} parts": SegmentsSettings(segmenter="symmetric", parts=n) for n in (2, 4, 8, 16)},
    **{f"{n} sentences": SegmentsSettings(sentences=n) for n in (5, 10, 15, 25, 40, 100, 200)},
}


class Setup(NamedTuple):
    candidates: str
    ranker: str
    segmenter: str = "none"
    aggregation: str = "max"


TABLE_4_8 = {"nouns": (7.25, 62.86), "chunks": (3.95, 69.06), "entities": (19.84, 38.99)}  # P, R
TABLE_4_9 = {  # P, R, F
    Setup("nouns", "position"): (12.01, 11.16, 10.55),
    Setup("nouns", "tfidf"): (12.95, 12.48, 11.29),
    Setup("nouns", "likelihood"): (10.60, 10.57, 9.42),
    Setup("nouns", "textrank"): (6.71, 6.31, 5.87),
    Setup("chunks", "position"): (8.48, 9.11, 7.99),
    Setup("chunks", "tfidf"): (15.69, 14.29, 13.24),
    Setup("chunks", "likelihood"): (13.52, 12.78, 11.66),
    Setup("chunks", "textrank"): (11.25, 11.93, 10.36),
    Setup("entities", "position"): (22.50, 21.69, 20.37),
    Setup("entities", "tfidf"): (28.67, 26.96, 25.52),
    Setup("entities", "likelihood"): (26.94, 24.44, 23.61),
    Setup("entities", "textrank"): (26.66, 24.91, 23.83),
}
TABLE_4_11 = {  # F; its rows for unsegmented books repeat table 4.9
    (Setup("nouns", "tfidf", "15 sentences"), "best"): 20.498,
    (Setup("nouns", "likelihood", "10 sentences"), "best"): 17.650,
    (Setup("nouns", "textrank", "5 sentences", "top-score"), "best"): 13.357,
    (Setup("chunks", "tfidf", "25 sentences"), "best"): 20.564,
    (Setup("chunks", "likelihood", "10 sentences"), "best"): 17.562,
    (Setup("chunks", "textrank", "40 sentences"), "best"): 15.017,
    (Setup("entities", "tfidf", "2 parts"), "best"): 25.636,
    (Setup("entities", "likelihood", "10 sentences", "sum"), "best"): 23.988,
    (Setup("entities", "textrank", "15 sentences"), "best"): 24.298,
    (Setup("entities", "tfidf", "5 sentences"), "worst"): 21.863,
    (Setup("entities", "likelihood", "5 sentences"), "worst"): 21.363,
    (Setup("entities", "textrank", "5 sentences"), "worst"): 22.014,
}
TABLE_4_17 = {  # P, R, F of the means, F
    Setup("nouns", "tfidf", "15 sentences"): (23.81, 21.59, 22.65, 20.5),
    Setup("chunks", "tfidf", "25 sentences"): (23.98, 21.78, 22.83, 20.56),
    Setup("entities", "tfidf", "2 parts"): (28.91, 26.94, 27.89, 25.64),
}
Ranker = Callable[[Cells], Floats]


class Ranked:
    """A book's best terms as they are, with no composing: what the thesis measures."""

    def __init__(self, specimen: Specimen, entities: Entities) -> None:
        self.entities, self._size = entities, specimen.size
        self._keys = [strict_key(entities.text(row)) for row in entities.starts]
        self._real = specimen.scorer.main_headings(specimen.trial.real, strict_key).keys()

    def all(self) -> Score:
        return Score.of_sets(set(self._keys), self._real)

    def best(self, scores: Floats) -> Score:
        best = np.argsort(-scores, kind="stable")[: self._size]
        return Score.of_sets({self._keys[term] for term in best.tolist()}, self._real)


def measure(specimen: Specimen) -> Measurements:
    words = specimen.words
    table = document_frequencies(words.rules, ENGLISH)
    parts = {name: segment(words, settings) for name, settings in SEGMENTERS.items()}
    for name, system in zip(SETS, TABLE_4_17, strict=True):
        found = extract(find_names(words), name, ENGLISH)
        ranked = Ranked(specimen, found)
        yield name, ranked.all()
        yield Setup(name, "position"), _best(ranked, parts["none"], rankers.position)
        shares = reference_frequencies(found, rankers.UNKNOWN_SHARE)
        tried: dict[str, Ranker] = {
            "tfidf": partial(rankers.tfidf, other_books=table.of(found)),
            "likelihood": partial(rankers.likelihood, shares=shares),
            "textrank": partial(rankers.textrank, window=2, weighted=True),
        }
        for cut, ranker in product(parts, tried):
            cells = Cells(found, parts[cut])
            local = tried[ranker](cells)
            for aggregation in get_args(Aggregation):
                scores = aggregate(cells, local, aggregation)
                yield Setup(name, ranker, cut, aggregation), ranked.best(scores)
        before = _best(ranked, parts[system.segmenter], tried["tfidf"])
        for change, changed, others in _changes(specimen, name, found, table):
            tfidf = partial(rankers.tfidf, other_books=others)
            after = _best(Ranked(specimen, changed), parts[system.segmenter], tfidf)
            yield ("change", change, name), (before, after)
        if specimen.length < SHORT_BOOK:
            yield ("change", AS_SUBSTRINGS, name), _as_substrings(ranked, tried["tfidf"])


def _as_substrings(ranked: Ranked, tfidf: Ranker) -> tuple[Score, Score]:
    """Unsegmented: with a term's mentions counted, and with every match of its letters."""
    found, words = ranked.entities, ranked.entities.words
    text = " ".join(passage.text for passage in words.manuscript.passages).lower()
    matches = np.array([text.count(found.text(row).lower()) for row in found.starts])
    scores = tfidf(Cells(found, np.zeros(len(words), np.int64)))
    return ranked.best(scores), ranked.best(scores / found.counts * matches)


def _best(ranked: Ranked, parts: Ints, ranker: Ranker) -> Score:
    cells = Cells(ranked.entities, parts)
    return ranked.best(aggregate(cells, ranker(cells), "max"))


def _changes(
    specimen: Specimen, name: CandidateClass, found: Entities, table: DocumentFrequencies
) -> Iterator[tuple[str, Entities, Ints]]:
    """Departures from the thesis, undone one at a time: the candidates and their frequencies."""
    words = specimen.words
    whole = Entities.of_spans(find_names(words), *CLASSES[name](words))
    yield "names left whole", whole, table.of(whole)
    yield "df from these books", found, (_own_table(specimen.folder).of(found) - 1).clip(0)
    if name == "entities":
        capitals = extract(find_names(words), "capitals", ENGLISH)
        yield "entities by capitals", capitals, table.of(capitals)
        if specimen.length < SHORT_BOOK:
            recognised = extract(find_names(words), name, Settings(pipeline=FULL_PIPELINE))
            yield f"entities by `{FULL_PIPELINE}`", recognised, table.of(recognised)


@cache
def _own_table(folder: Path) -> DocumentFrequencies:
    books = (book.read(lambda _: ENGLISH).manuscript for book in find_books([folder]))
    return DocumentFrequencies.count(books, rules_for("en"))


def tables(results: Results) -> Tables:
    means = {key: Mean.of(scores) for key, scores in results.items() if isinstance(key, Setup)}
    changes = dict.fromkeys(key[1] for key in results if key[0] == "change")
    return {
        "4.8": [
            [name, *_as_published(row), *Mean.of(results[name])[:2]]
            for name, row in TABLE_4_8.items()
        ],
        "4.9": [
            [", ".join(setup[:2]), *_as_published(row), *means[setup][:3]]
            for setup, row in TABLE_4_9.items()
        ],
        "4.11": [_row_4_11(*row, published, means) for row, published in TABLE_4_11.items()],
        "4.17": [
            [", ".join(setup[:3]), *_as_published(row), *_four(means[setup])]
            for setup, row in TABLE_4_17.items()
        ],
        "causes": [
            [
                change,
                len(results["change", change, "entities"]),
                *(_gain(results.get(("change", change, name))) for name in SETS),
            ]
            for change in changes
        ],
    }


def _as_published(row: tuple[float, ...]) -> list[str]:
    return [f"{figure:.2f}" for figure in row]


def _row_4_11(setup: Setup, end: str, published: float, means: dict[Setup, Mean]) -> list[object]:
    base = Setup(setup.candidates, setup.ranker)
    rivals = (other for other in means if other[:2] == setup[:2])
    ours = (max if end == "best" else min)(rivals, key=lambda other: means[other].f)
    return [
        f"{setup.candidates}, {setup.ranker}: {end}",
        ", ".join(setup[2:]),
        f"{TABLE_4_9[base][2]:.2f} → {published:.2f}",
        f"{means[base].f:.1f} → {means[setup].f:.1f}",
        f"{means[ours].f:.1f}: {', '.join(ours[2:])}",
    ]


def _four(mean: Mean) -> list[float]:
    return [mean.precision, mean.recall, mean.f_of_means, mean.f]


def _gain(pairs: list[tuple[Score, Score]] | None) -> str:
    if not pairs:
        return "–"
    before, after = (Mean.of(scores).f_of_means for scores in zip(*pairs, strict=True))
    return f"{after - before:+.1f}"
