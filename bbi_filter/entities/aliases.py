"""Pairs of terms that the text itself declares to be one thing."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Ints, shifted
from bbi_filter.analysis.remembering import remembered
from bbi_filter.analysis.words import Words
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import VERBATIM, Role
from bbi_filter.model.names import is_acronym

_LONGEST_TERM, _LONGEST_SYNONYM = 7, 4
_LONGEST_LINK = 8
_GENERAL = 12


@dataclass
class Aliases:
    acronyms: dict[int, int]
    """From an acronym's term to its long form's."""
    synonyms: list[tuple[int, int]]


@remembered  # ranking and composing both ask
def find_aliases(entities: Entities) -> Aliases:
    spans = _Spans(entities)
    return Aliases(_acronyms(entities.words, spans), _synonyms(entities, spans))


def undeclared_acronyms(entities: Entities, terms: Ints) -> dict[int, int]:
    """Among these terms, initials of three letters or more that share a passage with a phrase."""
    words, glue = entities.words, entities.words.rules.glue
    texts = dict(zip(terms.tolist(), entities.texts(entities.starts[terms]), strict=True))
    short = {
        text.removesuffix("s").lower(): term for term, text in texts.items() if is_acronym(text)
    }

    def passages(term: int) -> set[int]:
        return set(words.passage[entities.last[entities.rows(term)]].tolist())

    found: dict[int, int] = {}
    for term, text in texts.items():
        parts = () if text.isalpha() else re.findall(r"\w+", text.lower())
        initials = "".join([part[0] for part in parts if part not in glue])
        acronym = short.get(initials) if len(initials) > 2 else None
        if acronym is not None and passages(acronym) & passages(term):
            found.setdefault(acronym, term)
    return found


class _Spans:
    """Finds the term that stands at given words."""

    def __init__(self, entities: Entities) -> None:
        count, length = len(entities.words), entities.last - entities.first
        self._terms = np.full((length.max(initial=0) + 1, count), -1, np.int32)
        self._terms[length, entities.last] = entities.term

    def term(self, first: int, last: int) -> int | None:
        lengths, count = self._terms.shape
        if 0 <= first <= last < count and last - first < lengths:
            term: int = self._terms.item(last - first, last)
            return term if term >= 0 else None
        return None

    def longest(self, at: int, direction: int) -> int | None:
        """The longest term that ends (-1) or starts (1) at a word."""
        for more in reversed(range(_LONGEST_SYNONYM)):
            term = self.term(at, at + more) if direction > 0 else self.term(at - more, at)
            if term is not None:
                return term
        return None


def _acronyms(words: Words, spans: _Spans) -> dict[int, int]:
    """ "Hidden Markov model (HMM)", and "HMM (hidden Markov model)"."""
    opening, closing = words.among({"("}), words.among({")", ",", ";"})
    bracketed = shifted(opening, -1) | shifted(opening, 1)
    short = words.where(is_acronym, bracketed & ~words.having(VERBATIM))
    found: list[tuple[int, int, int]] = []
    for at in np.flatnonzero(short & shifted(opening, -1) & shifted(closing, 1)).tolist():
        found += [(at, first, at - 2) for first in range(at - 2, at - 2 - _LONGEST_TERM, -1)]
    for at in np.flatnonzero(short & shifted(opening, 1)).tolist():
        for length in np.flatnonzero(closing[at + 3 : at + 3 + _LONGEST_TERM])[:1].tolist():
            found.append((at, at + 2, at + 2 + length))
    votes: Counter[tuple[int, int]] = Counter()
    for at, first, last in found:
        acronym, long_form = spans.term(at, at), spans.term(first, last)
        if acronym is None or long_form is None or acronym == long_form:
            continue
        # "International Olympiad in Informatics (IOI)" does not make IOI short for the last word.
        cut_name = first == last and words.proper[max(first - 2, 0) : first + 1].sum() > 1
        if not cut_name and (fit := _fit(words.text(at, at), words.text(first, last))):
            votes[acronym, long_form] += fit
    return {acronym: long_form for (acronym, long_form), _ in reversed(votes.most_common())}


def _fit(acronym: str, phrase: str) -> int:
    """2 if the acronym is the phrase's initials, 1 if it takes further letters too, else 0."""
    letters = re.sub(r"\W", "", acronym.removesuffix("s")).lower()
    parts = re.findall(r"\w+", phrase.lower())
    if letters in ("".join(part[0] for part in parts if len(part) > least) for least in (0, 2, 3)):
        return 2
    remaining = iter(phrase.lower())
    in_order = phrase.lower().startswith(letters[:1]) and all(c in remaining for c in letters)
    covered = all(part[0] in letters or len(part) < 4 for part in parts)
    return int(in_order and covered and len(phrase) > 2 * len(letters))


def _synonyms(entities: Entities, spans: _Spans) -> list[tuple[int, int]]:
    """ "X, also called Y", and "X (or Y)" or "X or Y" where both are set in emphasis."""
    words = entities.words
    link = re.compile(words.rules.synonym_link)
    marked = words.having(MARKED)
    titled = entities.most(words.having(MARKED | Role.TITLE)[entities.last])
    article = words.among(words.rules.articles)
    opening = words.opens_sentence | (shifted(words.opens_sentence & article, -1))

    def is_named(term: int, last: int) -> bool:
        """As opposed to the last words of a description, or the kind of thing described."""
        row = entities.starts[term]
        first = last - (entities.last[row] - entities.first[row])
        specific = first < last or entities.counts[term] < _GENERAL
        return bool(
            marked[last] or words.proper[last] or (specific and (titled[term] or opening[first]))
        )

    pairs = []
    cue = words.among(words.rules.synonym_cues)
    # Nearly every "or" and "also" stands far from both emphasis and a word such as "called".
    hints = np.cumsum(marked | words.among(words.rules.synonym_verbs))
    starts = np.flatnonzero(cue & ~shifted(cue, -1) & ~words.opens_sentence)
    reach = np.minimum(starts + _LONGEST_LINK, len(words) - 1)
    for start in starts[hints[reach] > hints[starts - 1]].tolist():
        for left in range(start - 1, max(start - 5, -1), -1):
            if (one := spans.longest(left, -1)) is not None:
                break
        else:
            continue
        if not is_named(one, left):
            continue
        for right in range(start + 1, min(start + _LONGEST_LINK, len(words))):
            if words.sentence[right] != words.sentence[left]:
                break
            text = words.manuscript.passages[words.passage[left]].text
            between = re.sub(r'["“”‘’]', "", text[words.end[left] : words.start[right]]).strip()
            plain_or = between in words.rules.alternatives and marked[left] and marked[right]
            if (plain_or or link.fullmatch(between)) and (
                other := spans.longest(right, 1)
            ) is not None:
                pairs.append((one, other))
                break
    return [(one, other) for one, other in dict.fromkeys(pairs) if one != other]
