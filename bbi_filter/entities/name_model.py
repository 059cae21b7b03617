"""What real indexes have taught bbi about names, in any language."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Keys
from bbi_filter.analysis.keys import text_key
from bbi_filter.analysis.lexicon import Table
from bbi_filter.model.names import Name, folded
from bbi_filter.models import MODELS, as_part, load_arrays, part_of, save_arrays
from bbi_filter.models.trees import Trees

USES = ("forename", "surname", "heading", "person", "opening", "closing")
"""The columns of `NameKnowledge.uses`. `heading` and the last two are of uninverted names."""


class Sex(IntEnum):
    FEMALE = -1
    UNKNOWN = 0
    MALE = 1


def name_keys(names: Iterable[str]) -> Keys:
    return np.array([text_key(folded(name)) for name in names], np.uint64)


def with_initial(name: Name) -> str:
    """The form in which the use `person` is counted."""
    return f"{name.family}, {name.given[0][0]}" if name.given else ""


@dataclass(frozen=True)
class NameKnowledge:
    forenames: dict[str, Sex]
    uses: Table
    """For a word or a whole name, how many authors' indexes have it in each of the `USES`."""

    def is_forename(self, word: str) -> bool:
        return folded(word).partition(" ")[0] in self.forenames

    def uses_of(self, names: Iterable[str]) -> Floats:
        return self.uses.get(name_keys(names))

    def fame(self, names: Sequence[Name]) -> Columns:
        """How many indexes have each of these people, and how many have only a namesake."""
        own = self.uses_of(map(with_initial, names))[:, USES.index("person")]
        family = self.uses_of(name.surname for name in names)[:, USES.index("surname")]
        return {
            "fame": own,
            "others_fame": family - own,
            "share_of_fame": (own + 0.5) / (family + 1),
        }


@dataclass(frozen=True)
class NameModel:
    known: NameKnowledge
    filing: Trees
    """Whether a run of capitalised words is a person's name, with its parts just so."""
    linking: Trees
    """Whether a short form, such as a bare surname, means a certain bearer of that name."""

    @classmethod
    def load(cls, path: Path) -> NameModel:
        arrays = load_arrays(path)
        names = arrays["forenames"].tobytes().decode().split()
        forenames = dict(zip(names, map(Sex, arrays["sexes"].tolist()), strict=True))
        known = NameKnowledge(forenames, Table(arrays["keys"].astype(np.uint64), arrays["uses"]))
        return cls(known, Trees(**part_of(arrays, "filing")), Trees(**part_of(arrays, "linking")))

    def save(self, path: Path) -> None:
        forenames, uses = self.known.forenames, self.known.uses
        known = {
            "forenames": np.frombuffer(" ".join(forenames).encode(), np.uint8),
            "sexes": np.array(list(forenames.values()), np.int8),
            "keys": uses.keys.astype(np.uint32),
            "uses": uses.rows,
        }
        filing, linking = self.filing._asdict(), self.linking._asdict()
        save_arrays(path, known | as_part(filing, "filing") | as_part(linking, "linking"))


@functools.cache
def shipped_name_model() -> NameModel:
    return NameModel.load(MODELS / "names.npz")
