"""When the published measures count a heading as a hit.

They share the lemmas of `heading_key`, but must ignore qualifiers for figures to be comparable.
"""

import functools
import re

from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.languages.rules import Rules, unaccented, word_set

_QUALIFIER = re.compile(r",|\s[(\[]")
_SILENT = re.compile(r"""[.!?'’‘`"“”$\\{}*]""")
_BREAK = re.compile(r"[-‐‑–—/_\s]+")
_GLUE = word_set("a an and as at by for from her his in its of on or the their to with")


def before_qualifier(text: str) -> str:
    return _QUALIFIER.split(text, maxsplit=1)[0]


def _coarse(text: str) -> str:
    plain = unaccented(before_qualifier(text).casefold())
    return _BREAK.sub(" ", _SILENT.sub("", plain)).strip()


@functools.lru_cache(maxsize=1 << 16)
def coarse_key(text: str, rules: Rules = ENGLISH) -> str:
    """What precedes the first comma or bracket, without case, accents, hyphens or plurals."""
    return " ".join(lemmas(_coarse(text), rules))


def strict_key(text: str) -> str:
    """As `coarse_key`, but the only plural is a final s: the rule of Parzonka's figures."""
    return _coarse(text).removesuffix("s")


def content_key(text: str, rules: Rules = ENGLISH) -> frozenset[str]:
    """A subheading's content words, in any order."""
    words = set(re.findall(r"\w+", text.casefold())) - _GLUE
    return frozenset(stem for word in words for stem in lemmas(word, rules))
