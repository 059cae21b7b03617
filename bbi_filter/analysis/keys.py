"""One key for all the variants of a phrase or a heading: case, accents, number, spelling."""

import re

import numpy as np

from bbi_filter.analysis.arrays import Ints, Keys
from bbi_filter.analysis.languages.rules import Rules, unaccented
from bbi_filter.analysis.lemmas import lemma
from bbi_filter.model.index import Heading, Style

BASE = 0x9E3779B97F4A7C15
_MODULUS = 1 << 64
_SCATTER, _PRIME = 0xC2B2AE3D27D4EB4F, _MODULUS - 59
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
_LONE_DASH = re.compile(r"(?<!\w)[-–]|[-–](?!\w)")
_PAUSE = re.compile(r",|(?<=\w)\.")
_TELLING_CAPITALS = re.compile(r"\b[A-Z]{2,}(?=s?\b)|(?<=[a-z])[A-Z]")
_SEPARATOR = re.compile(r"[-‐‑–\s]+")


def text_key(text: str) -> int:
    """The text's bytes as a number, scattered over 64 bits."""
    return int.from_bytes(text.encode("utf-8", "replace")) * _SCATTER % _PRIME


def lemmas(phrase: str, rules: Rules) -> list[str]:
    plain = unaccented(phrase.casefold())
    if plain.replace(" ", "").isalpha():
        return [lemma(word, rules.code) for word in plain.split()]
    plain = _POSSESSIVE.sub("", plain.removesuffix("()"))
    return [lemma(part, rules.code) for part in _SEPARATOR.split(plain) if part]


def heading_key(text: str, rules: Rules) -> str:
    """Equal for headings that differ only in case, number, accents, hyphens, commas or stops."""
    return "".join(lemmas(_PAUSE.sub(" ", _LONE_DASH.sub("−", text)), rules)) or text


def told_apart(one: Heading, other: Heading) -> bool:
    """Whether headings with one key are two things, as `List` and `list`, or LED and led are."""
    pair = one, other
    if any(piece.style in (Style.CODE, Style.MATH) for each in pair for piece in each.pieces):
        return one != other
    first, second = ("".join(_TELLING_CAPITALS.findall(each.text)) for each in pair)
    return first != second or (one != other and min(len(one.text), len(other.text)) <= 2)


def key_and_factor(phrase: str, rules: Rules) -> tuple[int, int]:
    """Keys join as digits do: `left * right's factor + right` is the key of both together."""
    if phrase.isascii() and phrase.isalpha():  # most words, and there are many
        return text_key(lemma(phrase.lower(), rules.code)), BASE
    key, factor = 0, 1
    for part in lemmas(phrase, rules):
        key, factor = (key * BASE + text_key(part)) % _MODULUS, factor * BASE % _MODULUS
    return key, factor


def phrase_key(phrase: str, rules: Rules) -> int:
    return key_and_factor(phrase, rules)[0]


def bag_key(text: str, rules: Rules) -> int:
    """The same for wordings with the same words in any order, little words aside."""
    little = rules.glue | rules.owners
    return sum(text_key(word) for word in lemmas(text, rules) if word not in little) % _MODULUS


def span_keys(key: Keys, factor: Keys, first: Ints, last: Ints) -> Keys:
    """The keys of spans of words, given each word's key and factor."""
    joined = key[first]
    rows, at = np.arange(len(first)), first
    while len(rows := rows[longer := at < last[rows]]):
        at = at[longer] + 1
        joined[rows] = joined[rows] * factor[at] + key[at]
    return joined
