"""One number for all the variants of a phrase: case, accents, hyphens, number, spelling."""

import re

import numpy as np

from bbi_filter.analysis.arrays import Ints, Keys
from bbi_filter.analysis.languages.rules import Rules, unaccented
from bbi_filter.model.index import Heading, Style

BASE = 0x9E3779B97F4A7C15
_MODULUS = 1 << 64
_SCATTER, _PRIME = 0xC2B2AE3D27D4EB4F, _MODULUS - 59
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
_LONE_DASH = re.compile(r"(?<!\w)[-–]|[-–](?!\w)")
_SEPARATOR = re.compile(r"[-‐‑–\s]+")


def text_key(text: str) -> int:
    """The text's bytes as a number, scattered over 64 bits."""
    return int.from_bytes(text.encode("utf-8", "replace")) * _SCATTER % _PRIME


def stems(phrase: str, rules: Rules) -> list[str]:
    plain = unaccented(phrase.casefold())
    if plain.replace(" ", "").isalpha():
        return list(map(rules.stem, plain.split()))
    plain = _POSSESSIVE.sub("", plain.removesuffix("()"))
    return [rules.stem(part) for part in _SEPARATOR.split(plain) if part]


def likeness(heading: Heading, rules: Rules) -> str:
    """Equal for headings that differ in case, number, accents, hyphens or spaces, code aside."""
    return "".join(
        f"\0{piece.text}\0"
        if piece.style in (Style.CODE, Style.MATH)
        else "".join(stems(_LONE_DASH.sub("−", piece.text), rules)) or piece.text
        for piece in heading.pieces
    )


def key_and_factor(phrase: str, rules: Rules) -> tuple[int, int]:
    """Keys join as digits do: `left * right's factor + right` is the key of both together."""
    if phrase.isascii() and phrase.isalpha():  # most words, and there are many
        return text_key(rules.stem(phrase.lower())), BASE
    key, factor = 0, 1
    for stem in stems(phrase, rules):
        key, factor = (key * BASE + text_key(stem)) % _MODULUS, factor * BASE % _MODULUS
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
