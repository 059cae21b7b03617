"""German headings stand in the nominative: "des freien Satzes" files as "freier Satz"."""

import re

import numpy as np

from bbi_filter.analysis.arrays import shifted
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.model.index import Heading

_ADJECTIVE_ENDING = re.compile(r"(?<=...)e[mnrs]?$")
_LONE_ADJECTIVE = re.compile(r"([a-zäöü]\w+(?:al|ant|[aä]r|ell|ent|ig|isch|iv|lich|[oö]s))e[mnrs]?")
_GENITIVE_ENDING = re.compile(r"(?:(?<=[tzdgkfmß])es|(?<=[^sui])s)$")
# "Der" may be any gender, and "die" and "den" may be plural, so some articles count for less.
_VOTES = {
    "er": {"einen": 3, "den": 0.5, "dem": 0.6, "einem": 0.6, "des": 0.6, "eines": 0.6, "ein": 0.6},
    "es": {"das": 3, "dem": 0.5, "einem": 0.5, "des": 0.5, "eines": 0.5, "ein": 0.5},
    "e": {"eine": 3, "einer": 3, "zur": 3, "die": 0.4},
}


def uninflected(heading: Heading) -> Heading:
    """An adjective that is a heading by itself has no noun to agree with."""
    if len(heading.pieces) == 1 and (found := _LONE_ADJECTIVE.fullmatch(heading.text)):
        return Heading.of(found[1], heading.pieces[0].style)
    return heading


class Nominative:
    """Takes each noun's gender from the articles that the book gives it."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._adjective, self._noun = words.tagged(*MODIFIERS), words.tagged(*NOUNS)
        # An article stands before the noun, or before its adjective.
        article = np.maximum(np.arange(len(words)) - 1 - shifted(self._adjective, -1), 0)
        self._genitive = words.among({"des", "eines"})[article] & self._noun
        self._linked = words.among(words.rules.glue)
        noun = words.vocabulary[1]
        votes = [
            np.sum([n * np.bincount(noun, words.among({w})[article]) for w, n in each.items()], 0)
            for each in _VOTES.values()
        ]
        self._gender = np.where(np.any(votes, axis=0), np.argmax(votes, axis=0), -1)[noun]

    def form(self, word: str, at: int, first: int) -> str:
        """`word` stands at `at`, in a heading that starts at `first`."""
        if self._linked[first:at].any():
            return word
        if self._genitive[at]:
            return _GENITIVE_ENDING.sub("", word)
        if not self._adjective[at]:
            return word
        nouns = np.flatnonzero(~self._adjective[at : at + 4]) + at
        if not len(nouns) or not self._noun[noun := nouns[0]]:
            return word
        if self._words.tag[noun] == Tag.PLURAL:
            return _ADJECTIVE_ENDING.sub("e", word)
        gender = self._gender[noun]
        return _ADJECTIVE_ENDING.sub(list(_VOTES)[gender], word) if gender >= 0 else word
