"""Tables 4.9, 4.11 and 4.17 of Parzonka's thesis, on the books of `thesis`."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

from bbi_filter.arrays import Floats
from bbi_filter.evaluation.books import Trial
from bbi_filter.evaluation.headings import strict_key
from bbi_filter.evaluation.scores import Mean, Score, Scorer
from bbi_filter.method_settings import Aggregation, CandidateClass, SegmentsSettings
from bbi_filter.pipeline import read_words
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.segments import rankers
from bbi_filter.ranking.segments.aggregation import aggregate
from bbi_filter.ranking.segments.segmenters import segment
from bbi_filter.settings import Settings
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.frequencies import (
    DocumentFrequencies,
    document_frequencies,
    reference_frequencies,
)
from bbi_filter.terms.languages import rules_for
from bbi_filter.terms.patterns import CLASSES, extract
from benchmarks.comparison import Tables, best_keys, term_keys, thesis_size, trials

SETS: tuple[CandidateClass, ...] = ("nouns", "chunks", "entities")
FULL_PIPELINE = "en_core_web_sm"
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
Results = dict[Setup, list[Score]]
Ranker = Callable[[Cells], Floats]


def tables(corpus: Path) -> Tables:
    books = list(trials(corpus / "thesis"))
    own_table = DocumentFrequencies.count((book.manuscript for book in books), rules_for("en"))
    results: Results = defaultdict(list)
    for book in books:
        _measure(book, own_table, results)
    means = {setup: Mean.of(scores) for setup, scores in results.items()}
    return {
        "4.9": [
            [
                f"{setup.candidates}, {setup.ranker}",
                *map("{:.2f}".format, published),
                *means[setup][:3],
            ]
            for setup, published in TABLE_4_9.items()
        ],
        "4.11": [_row_4_11(*row, published, means) for row, published in TABLE_4_11.items()],
        "4.17": [
            [", ".join(setup[:3]), *map("{:.2f}".format, published), *_four(means[setup])]
            for setup, published in TABLE_4_17.items()
        ],
        "causes": [
            [change, *(_changed(setup, change, means) for setup in TABLE_4_17)]
            for change in ("names left whole", "df from these books", FULL_PIPELINE)
        ],
    }


def _measure(book: Trial, own_table: DocumentFrequencies, results: Results) -> None:
    words = read_words(book.manuscript, book.settings)
    real = Scorer(book.manuscript).main_headings(book.real, strict_key).keys()
    table, size = document_frequencies(words.rules, book.settings), thesis_size(book)
    parts = {name: segment(words, settings) for name, settings in SEGMENTERS.items()}

    def run(name: str, found: Candidates, tried: dict[str, Ranker], cuts: list[str]) -> None:
        keys = term_keys(found, strict_key)
        for cut, ranker in product(cuts, tried):
            cells = Cells(found, parts[cut])
            local = tried[ranker](cells)
            for aggregation in get_args(Aggregation):
                made = best_keys(keys, aggregate(cells, local, aggregation), size)
                results[Setup(name, ranker, cut, aggregation)].append(Score.of_sets(made, real))

    for name, best in zip(SETS, TABLE_4_17, strict=True):
        found = extract(words, name, book.settings)
        shares = reference_frequencies(found, rankers.UNKNOWN_SHARE)
        tried: dict[str, Ranker] = {
            "tfidf": partial(rankers.tfidf, other_books=table.of(found)),
            "likelihood": partial(rankers.likelihood, shares=shares),
            "textrank": partial(rankers.textrank, window=2, weighted=True),
        }
        run(name, found, tried, list(parts))
        run(name, found, {"position": rankers.position}, ["none"])
        whole = Candidates.of_spans(words, *CLASSES[name](words))
        changes = {
            "names left whole": (whole, table.of(whole)),
            "df from these books": (found, (own_table.of(found) - 1).clip(0)),
        }
        if name == "entities":
            recognised = extract(words, name, Settings(pipeline=FULL_PIPELINE))
            changes[FULL_PIPELINE] = (recognised, table.of(recognised))
        for change, (changed, others) in changes.items():
            tfidf: Ranker = partial(rankers.tfidf, other_books=others)
            run(f"{name}: {change}", changed, {"tfidf": tfidf}, [best.segmenter])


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


def _changed(setup: Setup, change: str, means: dict[Setup, Mean]) -> object:
    mean = means.get(setup._replace(candidates=f"{setup.candidates}: {change}"))
    return mean.f_of_means if mean else "–"
