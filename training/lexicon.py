"""Build the tables of the lexicon from WordNet, a pipeline's word vectors and real indexes."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
import wordfreq

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.languages.german import GERMAN
from bbi_filter.analysis.languages.rules import unaccented, word_set
from bbi_filter.entities.name_parts import PARTICLES
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.ranking.learned.lexicon import Table

VECTOR_WIDTH = 32
_VECTOR_WORDS = 70_000
_PEOPLE = 18


class _Synset(NamedTuple):
    file: int
    lemmas: list[str]
    parent: str
    is_name: bool


def _lines(path: Path) -> list[list[str]]:
    """WordNet's licence stands in the lines that start with a space."""
    lines = path.read_text("utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _synsets(wordnet: Path) -> dict[str, _Synset]:
    synsets = {}
    for cells in _lines(wordnet / "data.noun"):
        lemmas = [lemma.replace("_", " ") for lemma in cells[4 : 4 + 2 * int(cells[3], 16) : 2]]
        parent = next((cells[at + 1] for at, cell in enumerate(cells) if cell in ("@", "@i")), "")
        synsets[cells[0]] = _Synset(int(cells[1]), lemmas, parent, "@i" in cells)
    return synsets


def dictionary(wordnet: Path) -> Table:
    """Each noun by its first sense."""
    synsets = _synsets(wordnet)

    @functools.cache
    def depth(offset: str) -> int:
        return 1 + depth(synsets[offset].parent) if offset else 0

    rows: dict[int, list[int]] = {}
    for cells in _lines(wordnet / "index.noun"):
        senses = int(cells[2])
        first = synsets[cells[-senses]]
        row = [first.file, senses, depth(cells[-senses]), int(first.is_name)]
        key = phrase_key(cells[0].replace("_", " "), ENGLISH)
        rows[key] = max(row, rows.get(key, row), key=lambda row: row[1])
    return Table.of(rows, 4)


def vectors(teacher: str) -> Table:
    """The main components of the teacher's word vectors, in eight bits."""
    vocab = spacy.load(teacher, exclude=["parser", "ner", "tagger", "tok2vec"]).vocab
    found: dict[int, str] = {}
    for word in [*'.,;:()—"', *wordfreq.top_n_list("en", _VECTOR_WORDS)]:
        if spelling := next(filter(vocab.has_vector, (word, word.title())), None):
            found.setdefault(phrase_key(word, ENGLISH), spelling)
    matrix = np.array([vocab.get_vector(word) for word in found.values()])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9
    matrix -= matrix.mean(axis=0)
    reduced = matrix @ np.linalg.eigh(matrix.T @ matrix)[1][:, ::-1][:, :VECTOR_WIDTH]
    rows = np.clip(np.round(32 * reduced / reduced.std(axis=0)), -127, 127)
    return Table.of(dict(zip(found, rows.tolist(), strict=True)), VECTOR_WIDTH)


def forenames(wordnet: Path, books: Iterable[Manuscript]) -> list[str]:
    """Words that come first in people's names more often than last."""
    first: Counter[str] = Counter()
    last: Counter[str] = Counter()
    synsets = _synsets(wordnet).values()
    common = {lemma for synset in synsets if not synset.is_name for lemma in synset.lemmas}
    common |= {cells[0] for cells in _lines(wordnet / "index.adj")}
    for synset in synsets:
        if synset.file == _PEOPLE and synset.is_name:
            for lemma in synset.lemmas[1:2]:
                *given, surname = lemma.split()
                if surname == synset.lemmas[0]:
                    first.update(given[:1])
                    last[surname] += 1
    for book in books:
        for heading in {mark.levels[0].text for mark in book.marks}:
            found = re.fullmatch(r"([A-Z]\w+), ([A-Z]\w+)(?: [A-Z][\w.]+)*", heading)
            if found and not {found[2], found[2].lower()} & common:
                last[found[1]] += 1
                first[found[2]] += 1
    titles = ENGLISH.honorifics | ENGLISH.regal | GERMAN.honorifics | GERMAN.regal
    names = {unaccented(name.lower()) for name in first if 2 * first[name] > last[name]}
    # WordNet and old indexes name few people of today.
    names |= word_set(Path(__file__).with_name("forenames.txt").read_text("utf-8"))
    names -= titles | PARTICLES | ENGLISH.generic_names | ENGLISH.articles
    return sorted(name for name in names if name.isalpha() and len(name) > 2)
