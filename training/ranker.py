"""Train the `learned` method: the screen first, then the other models on its shortlists."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Keys, as_rows
from bbi_filter.progress import progress
from bbi_filter.ranking.learned.lexicon import Lexicon
from bbi_filter.ranking.learned.model import Model, Weights
from bbi_filter.ranking.learned.reader import MOST_MENTIONS
from bbi_filter.ranking.learned.screening import Evidence, Shortlist
from bbi_filter.ranking.learned.trees import Trees
from training.boosting import boost
from training.network import WORD_WIDTH, Lesson, teach
from training.perceptron import Sample, teach_perceptron
from training.study import Study

ROUNDS, READERS = 320, 2
SCREEN_EPOCHS, LOCATOR_EPOCHS = 4, 10
# Nearly all candidates are no entry; one in so many of those stands for the rest.
_THINNING = 5
_BOOKS_PER_KNOWN_WORD = 30
_ALL = slice(None)


@dataclass
class Screened:
    study: Study
    shortlist: Shortlist

    @property
    def lesson(self) -> Lesson:
        study, terms = self.study, self.shortlist.terms
        return Lesson(
            self.shortlist.reading,
            self.shortlist.names,
            study.labels.heading[terms],
            study.labels.subheading[terms],
            study.labels.locator[self.shortlist.rows],
            study.offset,
            study.weight,
        )


@dataclass
class Course:
    """What every model of one language starts from."""

    screen: Weights
    vocabulary: Keys
    word_vectors: Floats
    books: list[Screened]

    def train(
        self, books: Sequence[Screened], readers: int = READERS, rounds: int = ROUNDS
    ) -> Model:
        lessons = [book.lesson for book in books]
        taught = [teach(lessons, self.word_vectors, seed) for seed in range(readers)]
        return Model(
            self.screen, self.vocabulary, grow(lessons, rounds), teach_locators(books), taught
        )


def prepare(studies: Sequence[Study], lexicon_for: Callable[[Study], Lexicon]) -> Course:
    """Evidence is large, so it is gathered once for the screen and again for the shortlists."""
    samples = []
    for study in progress(studies, "Sampling"):
        features = as_rows(Evidence(study.candidates, lexicon_for(study)).features)
        labels = np.stack([study.labels.heading, study.labels.subheading.any(axis=1)], axis=1)
        samples.append(_thinned(features, labels, study.offset, study.weight))
    weights = teach_perceptron(samples, SCREEN_EPOCHS)
    vocabulary, vectors = _vocabulary(studies, lexicon_for(studies[0]))
    books = []
    for study in progress(studies, "Screening"):
        evidence = Evidence(study.candidates, lexicon_for(study))
        books.append(Screened(study, evidence.shortlist(evidence.screened(weights), vocabulary)))
    return Course(weights, vocabulary, vectors, books)


def _thinned(features: Floats, labels: Flags, offset: float, weight: float) -> Sample:
    """From all of one book's candidates."""
    entry = labels.any(axis=1)
    kept = entry | (np.arange(len(labels)) % _THINNING == 0)
    offsets = np.tile(np.array([offset, 0], np.float32), (kept.sum(), 1))
    weights = np.where(entry, weight, weight * _THINNING)[kept, None]
    return Sample(features[kept].astype(np.float16), labels[kept], offsets, weights)


def grow(lessons: Sequence[Lesson], rounds: int = ROUNDS, columns: Flags | slice = _ALL) -> Trees:
    """They never see the kind of book: an edit that crossed a split would move every score."""
    sizes = [len(lesson.heading) for lesson in lessons]
    shown = np.array([not name.startswith("book.") for name in lessons[0].names])
    return boost(
        np.concatenate([(lesson.reading.terms * shown)[:, columns] for lesson in lessons]),
        np.concatenate([lesson.heading for lesson in lessons]).astype(np.float32),
        np.repeat([lesson.weight for lesson in lessons], sizes),
        np.repeat([lesson.offset for lesson in lessons], sizes),
        rounds,
        learning=18,
    )


def teach_locators(books: Sequence[Screened]) -> Weights:
    """From the mentions of real headings; those of the commonest are sampled."""
    samples = []
    for book in books:
        reading, lesson = book.shortlist.reading, book.lesson
        mentions = reading.sample(np.flatnonzero(lesson.heading))[1]
        counts = np.bincount(reading.term)[reading.term[mentions], None]
        weights = lesson.weight * np.sqrt(np.maximum(counts / MOST_MENTIONS, 1))
        features, labels = book.shortlist.in_context(mentions), lesson.locator[mentions, None]
        samples.append(Sample(features, labels, np.zeros(labels.shape, np.float32), weights))
    return teach_perceptron(samples, LOCATOR_EPOCHS)


def _vocabulary(studies: Sequence[Study], lexicon: Lexicon) -> tuple[Keys, Floats]:
    """The words of many books, with their first vectors. None, if the lexicon has no vectors."""
    used = (np.unique(study.candidates.words.key).tolist() for study in studies)
    books = Counter(key for keys in used for key in keys)
    keys = np.array(sorted(k for k, n in books.items() if n >= _BOOKS_PER_KNOWN_WORD), np.uint64)
    keys = keys[lexicon.vectors.get(keys).any(axis=1)]
    vectors = np.zeros((2 + len(keys), WORD_WIDTH), np.float32)
    vectors[2:] = lexicon.vectors.get(keys)[:, :WORD_WIDTH] / 32
    return keys, vectors
