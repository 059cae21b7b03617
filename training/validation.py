"""Score whole indexes made by models that never saw the book's author."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from bbi_filter.composing import compose
from bbi_filter.config.settings import Settings
from bbi_filter.progress import progress
from bbi_filter.ranking.learned import as_ranking
from bbi_filter.ranking.learned.model import Logits, Model
from bbi_filter.ranking.learned.reasons import GROUPS
from bbi_filter.tools.evaluate.books import Trial
from bbi_filter.tools.evaluate.comparison import Comparison, compare
from bbi_filter.tools.evaluate.scores import Scorer
from training.ranker import Course, Screened, grow

FOLDS = 3
_ABLATION_ROUNDS = 150
Split = tuple[list[Screened], list[Screened]]


def splits(books: Sequence[Screened], folds: int = FOLDS) -> Iterator[Split]:
    """The books to learn from and those to measure, with no author on both sides."""
    families = sorted({book.study.book.family for book in books})
    for fold in range(folds):
        held = [book.study.book.family in families[fold::folds] for book in books]
        yield (
            [book for book, out in zip(books, held, strict=True) if not out],
            [book for book, out in zip(books, held, strict=True) if out],
        )


def score(book: Screened, logits: Logits, real_size: bool) -> Comparison:
    words = book.study.candidates.words
    real, bare = words.manuscript.marks, replace(words.manuscript, marks=[])
    scorer = Scorer(bare, words.rules)
    size = len(scorer.main_headings(real)) if real_size else None
    settings = Settings(size=size, language=words.rules.code)
    ranking = as_ranking(book.study.candidates, book.shortlist, logits)
    made = compose(bare, ranking, settings).new_marks()
    return compare(Trial(book.study.book.name, bare, settings, real, True), made, scorer)


def cross_validate(
    train: Callable[[list[Screened]], Model], folds: Iterator[Split]
) -> dict[str, list[Comparison]]:
    found: dict[str, list[Comparison]] = {"real size": [], "default size": []}
    for taught, held in folds:
        model = train(taught)
        for book in progress(held, "Scoring"):
            logits = model.judge(book.shortlist)
            for size, comparisons in found.items():
                comparisons.append(score(book, logits, size == "real size"))
    return found


def ablate(course: Course) -> Iterator[tuple[str, float, float]]:
    """Heading F of the trees with only one group of features, and with all but that group."""
    names = course.books[0].shortlist.names
    for group in ("", *GROUPS):
        inside = np.array([name.startswith(group) for name in names])
        only = _trees_alone(course, inside)
        yield group or "all", only, _trees_alone(course, ~inside) if group else only


def _trees_alone(course: Course, columns: np.ndarray) -> float:
    shares = []
    for taught, held in splits(course.books):
        trees = grow([book.lesson for book in taught], _ABLATION_ROUNDS, columns)
        for book in held:
            size = len(book.study.labels.indexed)
            best = np.argsort(-trees.predict(book.shortlist.reading.terms[:, columns]))[:size]
            shares.append(book.lesson.heading[best].sum() / size)
    return 100 * float(np.mean(shares))
