"""bbi's own tagger: a small network, taught by a spaCy pipeline, that runs on NumPy alone.

It tags a book in less time than spaCy takes to import.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Array, Floats, Ints, Keys, look_up, run_numbers
from bbi_filter.analysis.characters import powers, shapes_of
from bbi_filter.analysis.keys import BASE
from bbi_filter.analysis.threads import in_parts
from bbi_filter.analysis.words import Words
from bbi_filter.model.manuscript import VERBATIM
from bbi_filter.models import MODELS

REACH = 2
"""How many words on each side of a word are read."""
WINDOW = 2 * REACH + 1

_GAP, _VERBATIM = "\n", "\nx"
_LONGEST_WORD = 20
_WORDS_AT_ONCE = 4096


class Tagger(NamedTuple):
    abbreviations: frozenset[str]
    traits: Keys
    """Those that it knows, sorted. `weights["traits"]` has a row for each, and a last of zeros."""
    weights: Mapping[str, Floats]

    @classmethod
    def load(cls, path: Path) -> Tagger:
        with np.load(path) as stored:
            arrays = dict(stored)
        return cls(frozenset(arrays.pop("abbreviations").tolist()), arrays.pop("keys"), arrays)

    def save(self, path: Path) -> None:
        known = {"abbreviations": np.array(sorted(self.abbreviations)), "keys": self.traits}
        np.savez(path, allow_pickle=False, **known, **self.weights)

    def tag(self, line: Line) -> Ints:
        """The `Tag` of each of the line's words."""
        traits = traits_of(line.forms)
        rows = (self.weights["traits"].take(look_up(self.traits, keys), 0) for keys in traits)
        says = embed(self.weights, sum(rows, np.zeros(1, np.int16)).astype(np.float32))

        def best(part: slice) -> Ints:
            seen = (table.take(line.form[at:][part], 0) for at, table in enumerate(says))
            tags: Ints = forward(self.weights, seen).argmax(1)
            return tags

        return in_parts(best, len(line.form) - 2 * REACH, _WORDS_AT_ONCE)[line.places - REACH]


class Line(NamedTuple):
    """What the tagger reads: all code and maths as one form, and gaps that keep passages apart."""

    forms: list[str]
    form: Ints
    places: Ints
    """Where in `form` each word is."""

    @classmethod
    def of(cls, words: Words) -> Line:
        gap, verbatim = len(words.forms), len(words.forms) + 1
        places = np.arange(len(words)) + REACH * (run_numbers(words.opens_passage) + 1)
        form = np.full(places.max(initial=REACH) + 1 + REACH, gap)
        form[places] = words.form
        form[places[words.having(VERBATIM)]] = verbatim
        return cls([*words.forms, _GAP, _VERBATIM], form, places)


@functools.cache
def shipped_tagger(language: str) -> Tagger:
    return Tagger.load(MODELS / language / "tagger.npz")


def traits_of(forms: Sequence[str]) -> list[Keys]:
    """For each form, numbers for its spelling, its beginning, its endings and its shape."""
    lowers = [form.lower().replace("’", "'") for form in forms]
    spelling = _codes(lowers, _LONGEST_WORD)
    ending = _codes([word[:-5:-1] for word in lowers], 4)
    shape = shapes_of(_codes(forms, _LONGEST_WORD))
    # Past the third character, a run of one kind counts once.
    shape[:, 3:] *= shape[:, 3:] != shape[:, 2:-1]
    shape = np.take_along_axis(shape, np.argsort(shape == 0, axis=1, kind="stable"), axis=1)
    parts: list[Array] = [spelling, spelling[:, :3], ending[:, :2], ending[:, :3], ending]
    parts.append(shape[:, :6])
    return [part @ powers(BASE, part.shape[1]) + np.uint64(kind) for kind, part in enumerate(parts)]


def embed(weights: Mapping[str, Array], traits: Array) -> Array:
    """From the sum of the rows of each form's traits, what it says in each place of a window.

    A book has few forms and many words, so most of the work is done here.
    """
    return (traits @ weights["form.traits"] + weights["form"]).clip(min=0) @ weights["window.form"]


def forward(weights: Mapping[str, Array], seen: Iterable[Array]) -> Array:
    """A logit for each `Tag`, from what the forms in each word's window say."""
    window: Array = sum(seen, weights["window"])
    return window.clip(min=0) @ weights["tag.window"] + weights["tag"]


def _codes(texts: Sequence[str], width: int) -> NDArray[np.uint32]:
    return np.array(texts, f"U{width}").view(np.uint32).reshape(-1, width)
