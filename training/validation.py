"""Score whole indexes made by models that never saw the book's author."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from bbi_filter.analysis.arrays import Flags
from bbi_filter.composing import compose
from bbi_filter.config.settings import Settings
from bbi_filter.progress import progress
from bbi_filter.ranking.learned import as_ranking
from bbi_filter.ranking.learned.model import Logits, Ranker
from bbi_filter.ranking.learned.reasons import GROUPS
from bbi_filter.tools.evaluate.books import Trial
from bbi_filter.tools.evaluate.comparison import Comparison, compare
from bbi_filter.tools.evaluate.scores import Scorer
from training.ranker import Dataset, train_headings
from training.reader import ShortlistedBook

FOLDS = 3
_ABLATION_ROUNDS = 150
Split = tuple[list[ShortlistedBook], list[ShortlistedBook]]


def by_author(books: Sequence[ShortlistedBook]) -> Iterator[Split]:
    """The books to train on and those to measure, with no author on both sides."""
    families = sorted({book.labelled.book.family for book in books})
    for fold in range(FOLDS):
        yield _split(books, [book.labelled.book.family in families[fold::FOLDS] for book in books])


def each_of(books: Sequence[ShortlistedBook], language: str) -> Iterator[Split]:
    for held in books:
        if held.labelled.book.language == language:
            yield _split(books, [book is held for book in books])


def _split(books: Sequence[ShortlistedBook], held: list[bool]) -> Split:
    return list(compress(books, np.logical_not(held))), list(compress(books, held))


def score(book: ShortlistedBook, logits: Logits, real_size: bool) -> Comparison:
    words = book.labelled.entities.words
    real, bare = words.manuscript.marks, replace(words.manuscript, marks=[])
    scorer = Scorer(bare, words.rules)
    size = scorer.size(real) if real_size else None
    settings = Settings(size=size, language=words.rules.code)
    ranking = as_ranking(book.labelled.entities, book.shortlist, logits)
    made = compose(bare, ranking, settings).new_marks()
    return compare(Trial(book.labelled.book.name, bare, settings, real, True), made, scorer)


def cross_validate(
    train: Callable[[list[ShortlistedBook]], Ranker], folds: Iterator[Split]
) -> dict[str, list[Comparison]]:
    found: dict[str, list[Comparison]] = {"real size": [], "default size": []}
    for training, held in folds:
        model = train(training)
        for book in progress(held, "Scoring"):
            logits = model.predict(book.shortlist)
            for size, comparisons in found.items():
                comparisons.append(score(book, logits, size == "real size"))
    return found


def ablate(dataset: Dataset) -> Iterator[tuple[str, float, float]]:
    """Heading F of the trees with only one group of features, and with all but that group."""
    names = dataset.books[0].shortlist.term_features
    for group in ("", *GROUPS):
        inside = np.array([name.startswith(group) for name in names])
        only = _trees_alone(dataset, inside)
        yield group or "all", only, _trees_alone(dataset, ~inside) if group else only


def _trees_alone(dataset: Dataset, shown: Flags) -> float:
    shares = []
    for training, held in by_author(dataset.books):
        trees = train_headings(training, _ABLATION_ROUNDS, shown)
        for book in held:
            size = len(book.labelled.labels.indexed)
            best = np.argsort(-trees.predict(book.shortlist.inputs.terms))[:size]
            shares.append(book.heading[best].sum() / size)
    return 100 * float(np.mean(shares))
