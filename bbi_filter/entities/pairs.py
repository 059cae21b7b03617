"""How two terms stand to each other: in their words, and in where the book uses them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Floats, Ints, shifted, spread
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.analysis.tags import MODIFIERS, Tag
from bbi_filter.entities.lookalikes import likeness
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import Role
from bbi_filter.model.pagination import FULLEST_PAGE
from bbi_filter.models import MODELS, as_part, load_arrays, part_of, save_arrays
from bbi_filter.models.trees import Trees

SAMPLE = 10
_REACHES = {"beside": 4, "sentence": 20, "paragraph": 100, "page": FULLEST_PAGE}


class Pairs(NamedTuple):
    one: Ints
    other: Ints

    @classmethod
    def within_groups(cls, terms: Ints, group: Ints) -> Pairs:
        """Every two terms of one group, the earlier first."""
        order = group.argsort(kind="stable")
        at = np.arange(len(order))
        later = group[order].searchsorted(group[order], "right") - at - 1
        return cls(terms[order].repeat(later), terms[order][spread(at + 1, later)])

    @classmethod
    def decoded(cls, codes: Ints) -> Pairs:
        return cls(*np.divmod(codes, 1 << 32))

    @property
    def codes(self) -> Ints:
        """One number for each pair."""
        return self.one.astype(np.int64) << 32 | self.other

    def take(self, rows: Ints | Flags) -> Pairs:
        return Pairs(self.one[rows], self.other[rows])

    def turned(self, where: Flags | bool = True) -> Pairs:
        return Pairs(np.where(where, self.other, self.one), np.where(where, self.one, self.other))

    def general_first(self, entities: Entities) -> Pairs:
        """In each pair the term of fewer words, or else the commoner."""
        rows = entities.exemplar[np.array(self)]
        length, counts = entities.last[rows] - entities.first[rows], entities.counts[np.array(self)]
        return self.turned(np.where(length[0] == length[1], np.less(*counts), np.greater(*length)))

    def listed(self) -> list[tuple[int, int]]:
        return list(zip(self.one.tolist(), self.other.tolist(), strict=True))


class PairModel(NamedTuple):
    twins: Trees
    """Whether an editor would make two headings one entry."""
    references: Trees
    """Whether a real index refers from one to the other."""

    @classmethod
    def load(cls, path: Path) -> PairModel:
        arrays = load_arrays(path)
        return cls(*(Trees(**part_of(arrays, name)) for name in cls._fields))

    def save(self, path: Path) -> None:
        twins, references = self.twins._asdict(), self.references._asdict()
        save_arrays(path, as_part(twins, "twins") | as_part(references, "references"))


@cache
def shipped_pair_model() -> PairModel:
    return PairModel.load(MODELS / "pairs.npz")


@dataclass(frozen=True)
class Closeness:
    """For a sample of the mentions of each pair's first term, how far off the other term is."""

    pair: Ints
    row: Ints
    nearest: Ints
    gap: Ints
    """In words between the two; below zero where they overlap."""

    @classmethod
    def of(cls, entities: Entities, pairs: Pairs) -> Closeness:
        counts = entities.counts[pairs.one]
        sizes = counts.clip(max=SAMPLE)
        pair = np.arange(len(sizes)).repeat(sizes)
        row = (
            entities.starts[pairs.one][pair]
            + spread(0 * sizes, sizes) * counts[pair] // sizes[pair]
        )
        other, first, last = pairs.other[pair], entities.first, entities.last
        after = entities.line.searchsorted(other * len(entities.words) + first[row])
        start = entities.starts[other]
        around = np.clip([after - 1, after], start, start + entities.counts[other] - 1)
        gaps = np.maximum(first[around] - last[row], first[row] - last[around]) - 1
        return cls(pair, row, np.where(gaps[0] < gaps[1], *around), gaps.min(axis=0))

    def share(self, flags: Flags) -> Floats:
        return np.asarray(np.bincount(self.pair, flags) / np.bincount(self.pair))


@dataclass(frozen=True)
class PairFeatures:
    entities: Entities

    def of(self, pairs: Pairs) -> Columns:
        sides = {"one": pairs, "other": pairs.turned()}
        columns = self._in_common(pairs) | likeness(self.entities, *pairs)
        return columns | {
            f"{side}.{name}": column
            for side, turned in sides.items()
            for name, column in (self._term(turned.one) | self._use(turned)).items()
        }

    def _ends(self, terms: Ints) -> tuple[Ints, Ints]:
        rows = self.entities.exemplar[terms]
        return self.entities.first[rows], self.entities.last[rows]

    def _in_common(self, pairs: Pairs) -> Columns:
        entities, words = self.entities, self.entities.words
        lexicon = shipped_lexicon(words.rules)
        (first, last), (other_first, other_last) = map(self._ends, pairs)
        columns: Columns = {
            "more_words": (other_last - other_first) - (last - first),
            "rarer": np.log(entities.counts[pairs.other] / entities.counts[pairs.one]),
        }
        aligned = np.minimum(other_first + last - first, other_last)
        facing = {"first": (first, other_first), "last": (last, other_last)}
        for name, ends in (facing | {"aligned": (last, aligned)}).items():
            keys = words.key[ends[0]], words.key[ends[1]]
            one, other = map(lexicon.vectors.get, keys)
            norms = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
            letters, others = (self._letters[words.lower[end]] for end in ends)
            columns |= {
                f"{name}.same": keys[0] == keys[1],
                f"{name}.alike": (one * other).sum(axis=1) / (norms + 1e-6),
                f"{name}.letters": ((letters == others) & (letters > 0)).cumprod(axis=1).sum(axis=1)
                / (letters > 0).sum(axis=1),
            }
        return columns

    def _term(self, terms: Ints) -> Columns:
        entities, words = self.entities, self.entities.words
        lexicon, (first, last) = shipped_lexicon(words.rules), self._ends(terms)
        noun, usage = lexicon.dictionary.get(words.key[last]), lexicon.usage.get(words.key[last])
        return {
            "count": entities.counts[terms],
            "words": last - first + 1,
            "kind": entities.kinds[terms],
            "noun_class": noun[:, 0],
            "depth": noun[:, 2],
            "frequency": lexicon.frequency.get(words.key[last])[:, 0],
            "last_indexed": (usage[:, 1] + 0.2) / (usage[:, 0] + 2),
            "in_dictionary": lexicon.dictionary.get(entities.keys[terms])[:, 0] > 0,
            "share_of_last": entities.counts[terms]
            / words.vocabulary[2][words.vocabulary[1][last]],
            **{name: shares[terms] for name, shares in self._habits.items()},
        }

    def _use(self, pairs: Pairs) -> Columns:
        entities, words = self.entities, self.entities.words
        close = Closeness.of(entities, pairs)
        apart, marked = (
            close.gap >= 0,
            words.having(MARKED)[entities.last[[close.row, close.nearest]]],
        )
        earlier = np.minimum(*entities.last[[close.row, close.nearest]])
        joint = words.among({words.rules.conjunction, *words.rules.contrasts})
        return {
            "inside": close.share(~apart),
            **{name: close.share(close.gap <= reach) for name, reach in _REACHES.items()},
            "apart_on_page": close.share(apart & (close.gap <= FULLEST_PAGE)),
            "joined": close.share(apart & shifted(joint, 1)[earlier] & (close.gap <= 2)),
            "both_marked": close.share(apart & marked.all(axis=0) & (close.gap <= 100)),
        }

    @cached_property
    def _habits(self) -> Columns:
        entities, words = self.entities, self.entities.words
        flags = {
            "modifier": words.tagged(*MODIFIERS, Tag.VERB),
            "gerund": words.tagged(Tag.GERUND),
            "plural": words.tagged(Tag.PLURAL),
            "marked": words.having(MARKED),
            "titled": words.having(Role.TITLE),
            "before_noun": shifted(words.tagged(Tag.NOUN, Tag.PLURAL), 1),
        }
        return {n: entities.total(f[entities.last]) / entities.counts for n, f in flags.items()}

    @cached_property
    def _letters(self) -> Ints:
        """The first code points of each of `words.lowers`."""
        return np.array(list(self.entities.words.lowers), "U12").view(np.int32).reshape(-1, 12)
