"""The form that a word's inflections and spellings share, by a table of endings."""

import functools
from collections.abc import Mapping

from bbi_filter.models import MODELS, load_arrays

WORD_START = "^"
"""Opens an ending that is a whole word."""
_PLAIN_PLURAL = {"s": "", "ss": "ss"}


def replace_ending(word: str, endings: Mapping[str, str]) -> str:
    """Replace the longest ending that the table lists, so that unknown words follow known ones."""
    word = WORD_START + word
    for at in range(len(word)):
        if (ending := word[at:]) in endings:
            return (word[:at] + endings[ending])[1:] or word[1:]
    return word[1:]


@functools.lru_cache(maxsize=1 << 16)
def lemma(word: str, language: str) -> str:
    """Of a word in lower case without accents. An unknown singular may lose an ending too."""
    endings = _endings(language)
    once = replace_ending(word, endings)
    return once if once == word else replace_ending(once, endings)


@functools.cache
def _endings(language: str) -> dict[str, str]:
    if not (path := MODELS / language / "lemmas.npz").exists():
        return _PLAIN_PLURAL
    table = load_arrays(path)["endings"].tobytes().decode().split("\n")
    return dict(zip(table[::2], table[1::2], strict=True))
