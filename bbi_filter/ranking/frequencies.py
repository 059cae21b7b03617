"""How common a phrase is outside the book: in other books, and in the language at large."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, Keys, distinct, look_up, numbered, spread
from bbi_filter.analysis.keys import key_and_factor
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.lexicon import short
from bbi_filter.config.settings import Settings
from bbi_filter.entities.table import Entities
from bbi_filter.errors import InputError
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.models import MODELS, load_arrays, save_arrays
from bbi_filter.progress import progress

log = logging.getLogger(__name__)

_LONGEST_PHRASE = 4
_TOKEN = re.compile(r"\w+(?:['’]\w*)?|[^\w\s‐‑-]")


@dataclass(frozen=True)
class DocumentFrequencies:
    """In how many books of a collection each phrase of up to four words occurs."""

    keys: Keys
    """The upper halves of the phrases' keys, sorted: half the size, and few false matches."""
    counts: Ints

    @classmethod
    def count(cls, books: Iterable[Manuscript], rules: Rules) -> DocumentFrequencies:
        found = [np.zeros(0, np.uint32), *(_phrases(book, rules) for book in books)]
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        return cls(keys.astype(np.uint64), counts)

    @classmethod
    def load(cls, path: Path) -> DocumentFrequencies:
        table = load_arrays(path)
        return cls(table["keys"].astype(np.uint64), table["counts"].astype(np.int64))

    def save(self, path: Path) -> None:
        counts = self.counts.astype(np.min_scalar_type(self.counts.max(initial=0)))
        save_arrays(path, {"keys": self.keys.astype(np.uint32), "counts": counts})

    def at_least(self, books: int) -> DocumentFrequencies:
        return DocumentFrequencies(
            self.keys[self.counts >= books], self.counts[self.counts >= books]
        )

    def of(self, entities: Entities) -> Ints:
        """For each term, the number of books that have it."""
        counts: Ints = np.append(self.counts, 0)[look_up(self.keys, short(entities.keys))]
        return counts


def shipped_table(language: str) -> Path:
    return MODELS / language / "frequencies.npz"


def document_frequencies(rules: Rules, settings: Settings) -> DocumentFrequencies:
    """Those of the user's collection, or else the shipped ones."""
    if settings.segments.collection:
        folder = Path(settings.project, settings.segments.collection)
        return DocumentFrequencies.count(_read_collection(folder, settings), rules)
    if shipped_table(rules.code).exists():
        return DocumentFrequencies.load(shipped_table(rules.code))
    log.warning(
        "bbi: no document frequencies are shipped for `%s`, so tf-idf only counts. "
        "Set `segments.collection` to a folder of books.",
        rules.code,
    )
    return DocumentFrequencies.count([], rules)


def reference_frequencies(entities: Entities, unknown: float) -> Floats:
    """Each term's share of all words in its language, by `wordfreq`.

    That has no phrases, and estimates one from its words: 1/f = 1/f1 + 1/f2 + ...
    """
    from wordfreq import word_frequency

    words, starts = entities.words, entities.starts
    lengths = entities.last[starts] - entities.first[starts] + 1
    used, which = distinct(words.lower[spread(entities.first[starts], lengths)])
    spellings = list(words.lowers)
    try:
        shares = [word_frequency(spellings[word], words.rules.code) or unknown for word in used]
    except (LookupError, ImportError) as error:
        problem = f"wordfreq has no reference frequencies for `{words.rules.code}`: {error}"
        raise InputError(f"{problem}. Choose a ranker or weight that needs none.") from error
    owner = np.repeat(np.arange(len(starts)), lengths)
    return 1 / np.bincount(owner, 1 / np.array(shares)[which], len(starts))


def _read_collection(folder: Path, settings: Settings) -> Iterable[Manuscript]:
    from bbi_filter.formats.book import read_book

    books = sorted(path for path in folder.glob("*") if not path.name.startswith("."))
    if not books:
        raise InputError("`segments.collection` must be a folder that holds books.", folder)
    return (read_book([book], settings).manuscript for book in progress(books, "Collection"))


def _phrases(book: Manuscript, rules: Rules) -> np.ndarray[tuple[int], np.dtype[np.uint32]]:
    """The keys of a book's distinct phrases. No phrase crosses punctuation or a passage's end."""
    forms, form = numbered(_TOKEN.findall(" . ".join(passage.text for passage in book.passages)))
    pairs = np.array([key_and_factor(token, rules) for token in forms], np.uint64)
    key, factor = pairs.reshape(-1, 2)[form].T
    is_word = np.array([token[0].isalnum() for token in forms], bool)[form]
    phrase, whole, found = key, is_word, [key[is_word]]
    for more in range(1, _LONGEST_PHRASE):
        phrase, whole = phrase[:-1] * factor[more:] + key[more:], whole[:-1] & is_word[more:]
        found.append(phrase[whole])
    return np.unique(short(np.concatenate(found)).astype(np.uint32))
