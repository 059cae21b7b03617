"""Cut English or German text into words and punctuation marks."""

import re
from collections.abc import Container
from itertools import chain

import numpy as np

from bbi_filter.analysis.arrays import Ints, first_uses, numbered, spread
from bbi_filter.analysis.masking import OPAQUE_MASK

VERBATIM_MASK = "²"
"""Stands for each character of code or maths: it is part of a word, but no letter or digit."""

_PART = r"(?:[^\W_]|[\u0300-\u036f])"
_LETTER = rf"[^\W\d_{VERBATIM_MASK}]"
_CAPITAL = "[A-ZÀ-Þ]"
_TOKEN = re.compile(
    rf"""
      \w+://\S*[\w/]                        # an address
    | (?<=.)['’][sS](?!{_PART})             # a possessive
    | (?:^[.@\\-])? {_PART}++               # .NET
      (?: (?: [-‐‑_&@]                      # well-known, R&D
            | ['’](?![sS](?!{_PART}))       # O'Brien
            | (?<!\band)(?<!\bhis)(?<!\bhe)/  # read/write, but not and/or
            | (?<={_LETTER})–(?={_CAPITAL})   # Navier–Stokes
            | (?<=\d)[,:–](?=\d)            # 1,000
            | (?<![a-z{VERBATIM_MASK}])\. | \.(?!{_CAPITAL})  # U.S and 3.14, but not stop.Go
          ) {_PART}++ )*
      (?: (?<={_LETTER}) (?:\+\+?|[\#♯♭♮]|[-‐‑](?!-)) (?!{_PART}) )?  # C++, pre-
    | \.+ | -+ | \S
    """,
    re.VERBOSE,
)
_INITIAL = re.compile(rf"(?:.*\.)?{_LETTER}\.")


def split(text: str, abbreviations: Container[str]) -> tuple[Ints, Ints, Ints]:
    """The start and end of each word, and an earlier word that is the same, or else itself.

    What stands between two spaces is worked out once.
    """
    chunks, which = numbered(text.split(" "))
    spans = [_split_chunk(chunk, abbreviations) for chunk in chunks]
    counts, lengths = (np.fromiter(map(len, each), np.int64) for each in (spans, chunks))
    rows = spread((counts.cumsum() - counts)[which], counts[which])
    bases = ((lengths + 1)[which].cumsum() - (lengths + 1)[which]).repeat(counts[which])
    start, end = np.fromiter(chain.from_iterable(chain(*spans)), np.int64).reshape(-1, 2).T
    hidden = np.array([VERBATIM_MASK in chunk or OPAQUE_MASK in chunk for chunk in chunks])
    model = np.where(hidden.repeat(counts)[rows], np.arange(len(rows)), first_uses(rows))
    return start[rows] + bases, end[rows] + bases, model


def _split_chunk(chunk: str, abbreviations: Container[str]) -> list[tuple[int, int]]:
    if chunk.isalpha():
        return [(0, len(chunk))]
    if chunk[-1:] in ",;:)" and (word := chunk[:-1]).isalpha():
        return [(0, len(word)), (len(word), len(chunk))]
    spans: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(chunk):
        start, end = token.span()
        if spans and token[0] == ".":
            with_stop = chunk[spans[-1][0] : end]
            if with_stop in abbreviations or _INITIAL.fullmatch(with_stop):
                start = spans.pop()[0]
        spans.append((start, end))
    return spans
