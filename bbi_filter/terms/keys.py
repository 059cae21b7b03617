"""One number for all the variants of a phrase: case, accents, hyphens, number, spelling."""

import hashlib
import re

import numpy as np

from bbi_filter.arrays import Ints, Keys
from bbi_filter.terms.languages.rules import Rules, unaccented

_BASE = 0x9E3779B97F4A7C15
_MODULUS = 1 << 64
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
_SEPARATOR = re.compile(r"[-‐‑–\s]+")


def text_key(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def stems(phrase: str, rules: Rules) -> list[str]:
    plain = unaccented(phrase.casefold())
    if plain.isalpha():
        return [rules.stem(plain)]
    plain = _POSSESSIVE.sub("", plain.removesuffix("()"))
    return [rules.stem(part) for part in _SEPARATOR.split(plain) if part]


def key_and_factor(phrase: str, rules: Rules) -> tuple[int, int]:
    """Keys join as digits do: `left * right's factor + right` is the key of both together."""
    key, factor = 0, 1
    for stem in stems(phrase, rules):
        key, factor = (key * _BASE + text_key(stem)) % _MODULUS, factor * _BASE % _MODULUS
    return key, factor


def phrase_key(phrase: str, rules: Rules) -> int:
    return key_and_factor(phrase, rules)[0]


def span_keys(key: Keys, factor: Keys, first: Ints, last: Ints) -> Keys:
    """The keys of spans of words, given each word's key and factor."""
    joined = key[first]
    rows, at = np.arange(len(first)), first
    while len(rows := rows[longer := at < last[rows]]):
        at = at[longer] + 1
        joined[rows] = joined[rows] * factor[at] + key[at]
    return joined
