"""Train the models of subheadings: on the real ones, and on offers that were judged by reading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, Keys, as_rows
from bbi_filter.analysis.keys import bag_key, phrase_key, text_key
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.composing.draft import make_draft
from bbi_filter.composing.subheadings.choosing import Wordings
from bbi_filter.composing.subheadings.offers import Offers, Verb
from bbi_filter.composing.subheadings.scoring import SubheadingModel, WordingKeys, linked_key
from bbi_filter.composing.topics import Topic
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Mark
from bbi_filter.models.trees import Trees
from bbi_filter.ranking.result import Ranking
from bbi_filter.tools.evaluate.comparison import FEWEST_TO_AVERAGE
from bbi_filter.tools.evaluate.headings import coarse_key
from training.boosting import train_trees
from training.corpus import CorpusBook
from training.mlp import Examples
from training.usage import AuthorCounts
from training.verdicts import read_verdicts

REAL_ROUNDS, SOUND_ROUNDS = 150, 160
_FEWEST_AUTHORS = 2
# Nearly all offers are not in the real index; one in so many of those stands for the rest.
_THINNING = 3


@dataclass(frozen=True)
class OfferedBook:
    source: CorpusBook
    real: set[tuple[str, str]]
    """Each real subheading, with its main heading."""
    wordings: Wordings
    topics: list[Topic]
    offers: Offers
    topic: Ints
    keys: WordingKeys

    @classmethod
    def of(
        cls, source: CorpusBook, marks: list[Mark], ranking: Ranking, verbs: dict[str, Verb]
    ) -> OfferedBook:
        """`ranking` is of the book without `marks`."""
        draft = make_draft(ranking.entities.words.manuscript, ranking, Settings(subheadings=False))
        assert draft.offered
        topics = [topic for topic in draft.chosen if len(topic.rows) > 1]
        wordings = Wordings(ranking, draft.offered.speller, draft.chosen, verbs)
        return cls(
            source, set(real_subheadings(marks)), wordings, topics, *wordings.offered(topics)
        )

    @property
    def is_real(self) -> Flags:
        real = {(coarse_key(main), bag_key(below, ENGLISH)) for main, below in self.real}
        mains = [coarse_key(topic.heading.text) for topic in self.topics]
        pairs = zip(self.topic.tolist(), self.keys.bag.tolist(), strict=True)
        return np.array([(mains[topic], bag) in real for topic, bag in pairs], bool)

    def line(self, at: int) -> str:
        """An offer as it would print, with its place. A verdict names it so."""
        heading = self.wordings.heading(self.offers, at).text
        return f"{self.topics[self.topic[at]].heading.text} > {heading} @{self.word(at)}"

    def word(self, at: int) -> int:
        """How many words into the book its mention stands, in thousands."""
        return int(self.wordings.ranking.entities.position[self.offers.row[at]]) // 1000

    def uses(self) -> list[Keys]:
        """The keys for each column of `SubheadingModel.uses`."""
        texts = [text.casefold() for _, text in self.real]
        words = [re.findall(r"[\w'’-]+", text) for text in texts]
        # "Letter to" and "captures at" have it after the word; "in old England" has it before.
        pairs = [
            (phrase_key(word, ENGLISH), text_key(link))
            for each in words
            for word, link in (*pairwise(each), *zip(each[-1:], each[:1], strict=True))
            if link in ENGLISH.prepositions
        ]
        word, link = np.array(pairs, np.uint64).reshape(-1, 2).T
        offered = self.keys.bag[: len(self.topic) * (len(self.real) >= FEWEST_TO_AVERAGE)]
        return [
            np.array([bag_key(text, ENGLISH) for text in texts], np.uint64),
            np.array([phrase_key(word, ENGLISH) for each in words for word in each], np.uint64),
            linked_key(word, link),
            offered,
            offered[self.is_real[: len(offered)]],
        ]


def real_subheadings(marks: Sequence[Mark]) -> Iterator[tuple[str, str]]:
    return ((m.levels[0].text, m.levels[1].text) for m in marks if len(m.levels) > 1)


def train_subheadings(books: Sequence[OfferedBook], verbs: dict[str, Verb]) -> SubheadingModel:
    uses = AuthorCounts(
        ((book.source.family, book.uses()) for book in books),
        lambda counts: np.asarray(counts.max(axis=1) >= _FEWEST_AUTHORS),
    )
    books = [book for book in books if len(book.topic)]
    rows, names = [], []
    for book in books:
        columns = book.wordings.features(
            book.offers, book.topic, book.keys, uses.table(book.source.family)
        )
        rows.append(as_rows(columns))
        names = list(columns)
    pairs = list(zip(books, rows, strict=True))
    examples = [_real_examples(*pair) for pair in pairs if len(pair[0].real) >= FEWEST_TO_AVERAGE]
    real = train_trees(
        names, examples, REAL_ROUNDS, learning_rate=0.1, feature_fraction=0.4, min_data_in_leaf=60
    )
    verdicts = read_verdicts("subheadings")
    examples = [_sound_examples(book, own, real, verdicts[book.source.name]) for book, own in pairs]
    sound = train_trees(
        [*names, "real"],
        examples,
        SOUND_ROUNDS,
        learning_rate=0.07,
        max_depth=5,
        feature_fraction=0.3,
        lambda_l2=10,
    )
    return SubheadingModel(verbs, uses.table(), real, sound)


def _real_examples(book: OfferedBook, rows: np.ndarray) -> Examples:
    """A wording counts once, however often it is offered, and a book by the root of its length."""
    labels = book.is_real
    _, group, counts = np.unique(
        book.keys.bag + book.topic.astype(np.uint64), return_inverse=True, return_counts=True
    )
    kept = np.flatnonzero(labels | (np.arange(len(labels)) % _THINNING == 0))
    weights = np.where(labels, 1, _THINNING) / counts[group] * len(labels) ** -0.5
    return Examples(rows[kept], labels[kept], np.zeros(len(kept)), weights[kept])


def _sound_examples(
    book: OfferedBook, rows: np.ndarray, real: Trees, verdicts: dict[str, str]
) -> Examples:
    mains = {line.partition(" > ")[0] for line in verdicts}
    places = {int(line.rpartition("@")[2]) for line in verdicts}
    position = book.wordings.ranking.entities.position[book.offers.row] // 1000
    judged = np.array([topic.heading.text in mains for topic in book.topics])[book.topic]
    lines = {
        book.line(at): at for at in np.flatnonzero(judged & np.isin(position, list(places)))[::-1]
    }
    found = {lines[line]: verdict == "sound" for line, verdict in verdicts.items() if line in lines}
    at = np.array(list(found), np.int64)
    own = np.column_stack([rows[at], real.predict(rows[at])])
    return Examples(own, np.array(list(found.values()), bool), np.zeros(len(at)), np.ones(len(at)))
