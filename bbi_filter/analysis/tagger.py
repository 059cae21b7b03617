"""bbi's own tagger: a small network, distilled from a spaCy pipeline, that runs on NumPy alone.

It tags a book in less time than spaCy takes to import.
"""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Array, Floats, Ints, Keys, in_batches, look_up, run_numbers
from bbi_filter.analysis.keys import BASE
from bbi_filter.analysis.words import Tokens
from bbi_filter.model.manuscript import VERBATIM
from bbi_filter.models import MODELS, load_arrays, require_features, save_arrays

REACH = 2
"""How many words on each side of a word are read."""
WINDOW = 2 * REACH + 1
FEATURES = ("spelling", "prefix", "suffix 2", "suffix 3", "suffix 4", "shape")

_ALIKE = {"‐": "-", "‑": "-", "’": "'", "–": "/", "♯": "#", "♭": "#", "♮": "#"}
_GAP, _VERBATIM = "\n", "\nx"
_LONGEST_WORD = 20
_WORDS_AT_ONCE = 4096


class Tagger(NamedTuple):
    abbreviations: frozenset[str]
    keys: Keys
    """The known features, sorted. `weights["embeddings"]` has a row for each, then one of zeros."""
    weights: Mapping[str, Floats]

    @classmethod
    def load(cls, path: Path) -> Tagger:
        arrays = load_arrays(path)
        require_features(arrays.pop("features"), FEATURES)
        return cls(frozenset(arrays.pop("abbreviations").tolist()), arrays.pop("keys"), arrays)

    def save(self, path: Path) -> None:
        known = {"abbreviations": sorted(self.abbreviations), "keys": self.keys}
        save_arrays(path, {"features": FEATURES, **known, **self.weights})

    def tag(self, text: TaggerInput) -> Ints:
        """The `Tag` of each word."""
        table = self.weights["embeddings"]
        rows = (table.take(look_up(self.keys, keys), 0) for keys in features_of(text.forms))
        embedded = embed(self.weights, sum(rows, np.zeros(1, np.int16)).astype(np.float32))

        def best(part: slice) -> Ints:
            window = (each.take(text.form[at:][part], 0) for at, each in enumerate(embedded))
            tags: Ints = forward(self.weights, window).argmax(1)
            return tags

        return in_batches(best, len(text.form) - 2 * REACH, _WORDS_AT_ONCE)[text.places - REACH]


class TaggerInput(NamedTuple):
    """What the tagger reads: all code and maths as one form, and gaps that keep passages apart."""

    forms: list[str]
    form: Ints
    places: Ints
    """Where in `form` each word is."""

    @classmethod
    def of(cls, words: Tokens) -> TaggerInput:
        gap, verbatim = len(words.forms), len(words.forms) + 1
        places = np.arange(len(words)) + REACH * (run_numbers(words.opens_passage) + 1)
        form = np.full(places.max(initial=REACH) + 1 + REACH, gap)
        form[places] = words.form
        form[places[words.having(VERBATIM)]] = verbatim
        return cls([*words.forms, _GAP, _VERBATIM], form, places)


def tagger_file(language: str) -> Path:
    return MODELS / language / "tagger.npz"


@functools.cache
def shipped_tagger(language: str) -> Tagger:
    return Tagger.load(tagger_file(language))


def features_of(forms: Sequence[str]) -> list[Keys]:
    """For each form, a hash of each of the `FEATURES`."""
    lowers = [form.lower().replace("’", "'") for form in forms]
    spelling = _codes(lowers, _LONGEST_WORD)
    ending = _codes([word[:-5:-1] for word in lowers], 4)
    codes = _codes(forms, _LONGEST_WORD)
    used = np.flatnonzero(np.bincount(codes.ravel()))
    shapes = np.zeros(used[-1] + 1, np.uint8)
    shapes[used] = [_shape(chr(code)) for code in used]
    shape = shapes[codes]
    # Past the third character, a run of one kind counts once.
    shape[:, 3:] *= shape[:, 3:] != shape[:, 2:-1]
    shape = np.take_along_axis(shape, np.argsort(shape == 0, axis=1, kind="stable"), axis=1)
    parts: list[Array] = [spelling, spelling[:, :3], ending[:, :2], ending[:, :3], ending]
    parts.append(shape[:, :6])
    powers = np.full(_LONGEST_WORD, BASE, np.uint64).cumprod()
    return [part @ powers[: part.shape[1]] + np.uint64(kind) for kind, part in enumerate(parts)]


def embed(weights: Mapping[str, Array], features: Array) -> Array:
    """Each form's contribution in each place of a window, from the sum of its features' rows.

    A book has few forms and many words, so most of the work is done here.
    """
    return (features @ weights["form.embeddings"] + weights["form"]).clip(min=0) @ weights[
        "window.form"
    ]


def forward(weights: Mapping[str, Array], seen: Iterable[Array]) -> Array:
    """A logit for each `Tag`, from the contributions of the forms in each word's window."""
    window: Array = sum(seen, weights["window"])
    return window.clip(min=0) @ weights["tag.window"] + weights["tag"]


def _codes(texts: Sequence[str], width: int) -> NDArray[np.uint32]:
    return np.array(texts, f"U{width}").view(np.uint32).reshape(-1, width)


def _shape(character: str) -> int:
    """`A`, `a`, `0` or a space; a sign stands for itself and its like, or is `*` if not ASCII."""
    if character.isalpha() or unicodedata.category(character).startswith("M"):
        return ord("A" if character.isupper() else "a")
    if character.isalnum() or character.isspace():
        return ord(" " if character.isspace() else "0")
    return ord(character if character.isascii() else _ALIKE.get(character, "*"))
