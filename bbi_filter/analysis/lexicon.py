"""What is known of words and phrases before the book is opened."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Floats, Keys, look_up
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.models import MODELS, load_arrays, save_arrays

PEOPLE, PLACES = 18, (15, 17)
"""WordNet's classes of the nouns for people and for places."""
_COMMONEST_WORDS = 150_000


def short(keys: Keys) -> Keys:
    """Half a key is enough to tell a table's rows apart, and halves the file."""
    return keys >> np.uint64(32)


@dataclass
class Table:
    """A row of small numbers for each known phrase."""

    keys: Keys
    rows: NDArray[np.integer]

    @classmethod
    def of(cls, rows: Mapping[int, Sequence[int]], width: int) -> Table:
        """From rows by `phrase_key`."""
        keys, first = np.unique(short(np.fromiter(rows, np.uint64)), return_index=True)
        return cls(keys, np.array(list(rows.values()), np.int8).reshape(-1, width)[first])

    def get(self, keys: Keys) -> Floats:
        """The row for each key; zeros for an unknown one."""
        at = look_up(self.keys, short(keys))
        rows = np.zeros((len(at), self.rows.shape[1]), np.float32)
        known = np.flatnonzero(at >= 0)
        rows[known] = self.rows.take(at[known], 0)
        return rows


@dataclass
class Lexicon:
    frequency: Table
    """Ten times a word's Zipf frequency."""
    dictionary: Table = field(default_factory=lambda: Table.of({}, 4))
    """WordNet on a noun: its class, its number of senses, its depth, whether it is a name."""
    usage: Table = field(default_factory=lambda: Table.of({}, 6))
    """How many of the training authors use a phrase, and how many index it."""
    vectors: Table = field(default_factory=lambda: Table.of({}, 1))

    @classmethod
    def load(cls, path: Path) -> Lexicon:
        stored, names = load_arrays(path), (table.name for table in fields(cls))
        return cls(*(Table(stored[n + ".keys"].astype(np.uint64), stored[n]) for n in names))

    def save(self, path: Path) -> None:
        tables: dict[str, Table] = vars(self)
        keys = {name + ".keys": table.keys.astype(np.uint32) for name, table in tables.items()}
        save_arrays(path, keys | {name: table.rows for name, table in tables.items()})


@functools.cache
def shipped_lexicon(rules: Rules) -> Lexicon:
    """A language without one of its own knows only how common its words are."""
    path = MODELS / rules.code / "lexicon.npz"
    return Lexicon.load(path) if path.exists() else Lexicon(frequencies(rules))


def frequencies(rules: Rules) -> Table:
    """From wordfreq, with a word's inflections added up. Empty for a language that it lacks."""
    import wordfreq

    total: Counter[int] = Counter()
    if rules.code in wordfreq.available_languages():
        listed = list(wordfreq.get_frequency_dict(rules.code).items())
        for word, frequency in listed[:_COMMONEST_WORDS]:
            total[phrase_key(word, rules)] += round(frequency * 1e9)
    return Table.of({key: [round(10 * np.log10(count))] for key, count in total.items()}, 1)
