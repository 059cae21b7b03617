"""Train the `learned` method: the screen first, then the other models on its shortlists."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Floats, Keys, as_rows
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.models.mlp import MLP
from bbi_filter.models.trees import Trees
from bbi_filter.progress import progress
from bbi_filter.ranking.learned.mentions import MentionModels, line_features, passage_features
from bbi_filter.ranking.learned.model import Ranker
from bbi_filter.ranking.learned.reader import MOST_MENTIONS
from bbi_filter.ranking.learned.screening import Shortlist, book_features, shortlist
from training.boosting import train_trees
from training.dataset import LabelledBook
from training.labels import mention_of, term_of
from training.mlp import Examples, train_mlp
from training.reader import WORD_WIDTH, ShortlistedBook, train_reader
from training.verdicts import read_verdicts

ROUNDS, SOUNDNESS_ROUNDS, PASSAGE_ROUNDS, READERS = 360, 240, 80, 2
SCREEN_EPOCHS, LOCATOR_EPOCHS = 3, 8
# Nearly all candidates are no entry; one in so many of those stands for the rest.
_THINNING = 10
_SHARE_OF_BOOKS_WITH_KNOWN_WORD = 0.3
# A wrong line does more harm than a trivial one.
_WEIGHT_OF_WRONG = 2.5


@dataclass(frozen=True)
class Dataset:
    """The screen, and each book's shortlist by it."""

    screen: MLP
    vocabulary: Keys
    word_vectors: Floats
    books: list[ShortlistedBook]

    def train(
        self, books: Sequence[ShortlistedBook], readers: int = READERS, rounds: int = ROUNDS
    ) -> Ranker:
        headings, locators = train_headings(books, rounds), train_locators(books)
        mentions = MentionModels(locators, *train_passages(books, headings, locators))
        return Ranker(
            self.screen,
            headings,
            train_soundness(books, headings, mentions),
            mentions,
            self.vocabulary,
            [train_reader(books, self.word_vectors, seed) for seed in range(readers)],
        )


def prepare(
    books: Sequence[LabelledBook], lexicon_of: Callable[[LabelledBook], Lexicon]
) -> Dataset:
    """All candidates' features are large, so they are made for the screen and again after it."""
    examples = []
    for book in progress(books, "Sampling"):
        columns = book_features(book.entities, lexicon_of(book)).terms
        examples.append(_thinned(columns, book))
    screen = train_mlp(list(columns), examples, SCREEN_EPOCHS)
    vocabulary, vectors = _vocabulary(books, lexicon_of(books[0]))

    def listed(book: LabelledBook) -> Shortlist:
        features = book_features(book.entities, lexicon_of(book))
        return shortlist(features, screen.logits(features.terms), vocabulary)

    shortlisted = [ShortlistedBook(book, listed(book)) for book in progress(books, "Screening")]
    return Dataset(screen, vocabulary, vectors, shortlisted)


def _thinned(columns: Columns, book: LabelledBook) -> Examples:
    labels = np.column_stack([book.labels.heading, book.labels.subheading.any(axis=1)])
    entry = labels.any(axis=1)
    kept = np.flatnonzero(entry | (np.arange(len(labels)) % _THINNING == 0))
    offsets = np.tile(np.array([book.offset, 0], np.float32), (len(kept), 1))
    weights = book.weight * np.where(entry, 1, _THINNING)[kept, None]
    return Examples(as_rows(columns, kept).astype(np.float16), labels[kept], offsets, weights)


def train_headings(
    books: Sequence[ShortlistedBook], rounds: int = ROUNDS, shown: Flags | bool = True
) -> Trees:
    names = books[0].shortlist.term_features
    shown = _shown(names) & shown
    examples = [
        Examples(
            book.shortlist.inputs.terms * shown,
            book.heading,
            *np.full((len(book.heading), 2), (book.labelled.offset, book.labelled.weight)).T,
        )
        for book in books
    ]
    return train_trees(names, examples, rounds, learning_rate=18 / rounds, min_data_in_leaf=150)


def train_soundness(
    books: Sequence[ShortlistedBook], headings: Trees, mentions: MentionModels
) -> Trees:
    """From lines that were judged by reading. It also sees what the other models make of each."""
    verdicts, examples = read_verdicts("headings"), []
    for book in books:
        entities, listed = book.labelled.entities, book.shortlist
        judged = verdicts[book.labelled.book.name]
        found = {term_of(line, entities): verdict for line, verdict in judged.items()}
        at = np.flatnonzero(np.isin(listed.terms, list(found)))
        heading = headings.predict(listed.inputs.terms)
        line = line_features(listed.inputs.term, heading, *mentions.predict(listed, heading))
        rows = np.column_stack([listed.inputs.terms * _shown(listed.term_features), *line.values()])
        said = np.array([found[term] for term in listed.terms[at]], str)
        weights = np.where(said == "wrong", _WEIGHT_OF_WRONG, 1.0)
        examples.append(Examples(rows[at], said == "sound", np.zeros(len(at)), weights))
    names = [*books[0].shortlist.term_features, *line]
    return train_trees(
        names, examples, SOUNDNESS_ROUNDS, learning_rate=0.055, max_depth=4, feature_fraction=0.15
    )


def _shown(names: list[str]) -> Flags:
    """Trees never see the kind of book: an edit that crossed a split would move every score."""
    return np.array([not name.startswith("book.") for name in names])


def train_locators(books: Sequence[ShortlistedBook]) -> MLP:
    """From the mentions of real headings; those of the commonest are sampled."""
    examples = []
    for book in books:
        inputs = book.shortlist.inputs
        mentions = inputs.sample(np.flatnonzero(book.heading))[1]
        counts = np.bincount(inputs.term)[inputs.term[mentions], None]
        weights = book.labelled.weight * np.sqrt(np.maximum(counts / MOST_MENTIONS, 1))
        columns, labels = book.shortlist.locator_features(mentions), book.locator[mentions, None]
        share = ((labels * weights).sum() + 0.1) / (weights.sum() + 0.2)
        offsets = np.full(labels.shape, np.log(share / (1 - share)), "f4")
        examples.append(Examples(as_rows(columns), labels, offsets, weights))
    # The age of a book foretells how many locators its indexer gives, but the rest is habit.
    for old in (True, False):
        pairs = zip(books, examples, strict=True)
        alike = [own.offsets for book, own in pairs if book.labelled.book.is_public_domain == old]
        usual = sum(offsets[:1].sum() for offsets in alike) / max(len(alike), 1)
        for offsets in alike:
            offsets -= usual
    return train_mlp(list(columns), examples, LOCATOR_EPOCHS)


def train_passages(
    books: Sequence[ShortlistedBook], headings: Trees, locators: MLP
) -> tuple[Trees, Trees]:
    """From locators that were judged by reading: which mean their heading, and which tell of it."""
    verdicts, rows, judged = read_verdicts("locators"), [], []
    for book in books:
        entities, listed = book.labelled.entities, book.shortlist
        lines = verdicts[book.labelled.book.name].items()
        found = {mention_of(line, entities): verdict for line, verdict in lines}
        at = np.flatnonzero(np.isin(listed.rows, list(found)))
        locator = np.zeros(len(listed.rows))
        locator[at] = locators.logits(listed.locator_features(at))[:, 0]
        columns = passage_features(listed, at, headings.predict(listed.inputs.terms), locator)
        rows.append(as_rows(columns))
        judged += [found[row] for row in listed.rows[at].tolist()]

    def trees(labels: Flags) -> Trees:
        examples = Examples(np.concatenate(rows), labels, 0.0 * labels, np.ones(len(labels)))
        return train_trees(
            list(columns), [examples], PASSAGE_ROUNDS, learning_rate=0.09, max_depth=4, lambda_l2=20
        )

    return trees(np.array(judged) != "wrong"), trees(np.array(judged) == "sound")


def _vocabulary(books: Sequence[LabelledBook], lexicon: Lexicon) -> tuple[Keys, Floats]:
    """The words of many books, with their first vectors. None, if the lexicon has no vectors."""
    used = Counter(key for book in books for key in book.entities.words.vocabulary[0].tolist())
    least = _SHARE_OF_BOOKS_WITH_KNOWN_WORD * len(books)
    keys = np.array(sorted(key for key, count in used.items() if count >= least), np.uint64)
    keys = keys[lexicon.vectors.get(keys).any(axis=1)]
    vectors = np.zeros((2 + len(keys), WORD_WIDTH), np.float32)
    vectors[2:] = lexicon.vectors.get(keys)[:, :WORD_WIDTH] / 32
    return keys, vectors
