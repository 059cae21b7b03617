"""A book as the ranker learns from it: its candidates, and what its real index says of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from bbi_filter.entities.name_model import shipped_name_model
from bbi_filter.entities.names import find_names
from bbi_filter.entities.phrases import find_entities
from bbi_filter.entities.table import Entities
from training.corpus import CorpusBook
from training.labels import Labels, label
from training.names import name_uses
from training.real_index import IndexedText

TECHNICAL = {"computing", "linguistics", "mathematics", "statistics"}
_REPEATED = 3
_USUAL_DENSITY = 3.5 / 1000
# Five in six books are a century old, and bbi's users write today.
_WEIGHT_OF_MODERN = 2


@dataclass(frozen=True)
class LabelledBook:
    book: CorpusBook
    entities: Entities
    labels: Labels
    emphasis: float

    @property
    def offset(self) -> float:
        """How much denser this index is than most, as a logarithm. No text foretells that."""
        density = len(self.labels.indexed) / self.entities.words.is_word.sum()
        return float(np.log(density / _USUAL_DENSITY))

    @property
    def weight(self) -> float:
        """Each book counts once in a score, so a long index must not drown a short one."""
        return float(self.emphasis * len(self.labels.indexed) ** -0.5)

    def usage(self) -> list[np.ndarray]:
        """The keys for each column of `Lexicon.usage`."""
        keys, indexed = self.entities.keys, self.labels.indexed
        used, repeated = np.union1d(keys, indexed), keys[self.entities.counts >= _REPEATED]
        technical = slice(None if self.book.genre in TECHNICAL else 0)
        both = np.intersect1d(repeated, indexed)
        return [used, indexed, repeated, both, used[technical], indexed[technical]]


def label_books(sources: Iterable[CorpusBook]) -> Iterator[LabelledBook]:
    """Each book's names are resolved without what its own author's indexes say of them."""
    books, model = list(map(IndexedText.of, sources)), shipped_name_model()
    uses = name_uses(books)
    for book in books:
        known = replace(model.known, uses=uses.table(book.source.family))
        entities = find_entities(find_names(book.words, model=replace(model, known=known)))
        old = book.source.is_public_domain
        labels = label(entities, book.index)
        yield LabelledBook(book.source, entities, labels, 1 if old else _WEIGHT_OF_MODERN)
