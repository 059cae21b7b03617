"""Find any text in the book, whatever its case, number, accents, hyphens and kind of quotes."""

import functools
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.composing.decisions.quotes import IDEOGRAPHS, Stretch

_QUOTES = "\"'‘’‚“”„«»‹›"
_LETTER = rf"[^\W_{IDEOGRAPHS}]"
_TOKEN = re.compile(
    rf"""
    \\[a-zA-Z]+                                    # a TeX macro
    | \d+(?:[.,]\d+)+
    | (?:(?<![\w.])\.)? {_LETTER}+ (?:\u00ad{_LETTER}+)*  # .NET, C++ and C# are words
      (?:['’]s\b | (?:\+\+|\#)(?!\w))?
    | \.\.\. | ---
    | (?!(?:(?<=\w)|(?<=\w-))[-‐‑–]+\w)            # a hyphen counts as a space
      (?![,.][{_QUOTES}])                          # a stop that was moved inside the quotes
      \S
    """,
    re.VERBOSE,
)
_SIGNS = {"...": "…", "---": "—", **dict.fromkeys(_QUOTES, '"'), **dict.fromkeys("‐‑–−", "-")}
# A soft hyphen, and the letters that are no plain letter with an accent.
_AS_TYPED = str.maketrans({"\u00ad": "", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})


class Search:
    def __init__(self, texts: Mapping[int, str], rules: Rules) -> None:
        """`texts` are those of the passages to search, by their numbers."""

        @functools.cache
        def form(token: str) -> str:
            if token.startswith("\\") or not any(map(str.isalnum, token)):
                return _SIGNS.get(token, token)
            return "".join(lemmas(token.lower().translate(_AS_TYPED), rules)) or token

        self._form, self._texts, self._numbers = form, texts, list(texts)
        lines = [self._line(text) + "\n" for text in texts.values()]
        self._book, self._starts = "".join(lines), [0, *accumulate(map(len, lines))]

    def find(self, phrase: str) -> Iterator[Stretch]:
        needle = self._line(unicodedata.normalize("NFC", phrase))
        count, line, at = needle.count(" ") - 1, -1, -1
        while needle.strip() and (at := self._book.find(needle, at + 1)) >= 0:
            if at >= self._starts[line + 1]:
                line = bisect_right(self._starts, at) - 1
                number, counted, first = self._numbers[line], self._starts[line], 0
                spans = [token.span() for token in _TOKEN.finditer(self._texts[number])]
            first, counted = first + self._book.count(" ", counted, at), at
            yield Stretch(number, spans[first][0], spans[first + count - 1][1])

    def _line(self, text: str) -> str:
        return f" {' '.join(map(self._form, _TOKEN.findall(text)))} "
