"""Build the tables of the lexicon from WordNet and a pipeline's word vectors."""

import functools

import numpy as np
import spacy
import wordfreq

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.lexicon import Table
from training.wordnet import WordNet

VECTOR_WIDTH = 32
_VECTOR_WORDS = 70_000


def dictionary(wordnet: WordNet) -> Table:
    """Each noun by its first sense."""
    synsets = wordnet.synsets()

    @functools.cache
    def depth(offset: str) -> int:
        return 1 + depth(synsets[offset].parent) if offset else 0

    rows: dict[int, list[int]] = {}
    for cells in wordnet.lines("index.noun"):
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
