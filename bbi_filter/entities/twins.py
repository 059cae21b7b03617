"""Terms that are one subject in two wordings, and so should be one entry."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import Stemmer

from bbi_filter.analysis.arrays import Ints, numbered, shifted, sigmoid
from bbi_filter.analysis.keys import bag_key, lemmas
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.entities.lookalikes import neighbours
from bbi_filter.entities.pairs import Closeness, PairFeatures, Pairs, shipped_pair_model
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.manuscript import VERBATIM
from bbi_filter.model.pagination import FULLEST_PAGE

_SHORTEST_VARIANT, _OPENING = 6, 4
_FEWEST_CLASSIFIED = 4
# The table of lemmas knows "data" and "strata", but not "suprema".
_LATIN_SINGULAR = re.compile("(?<=m)um$")
_LIGATURE = re.compile("[ao]e|[æœ]")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
# The share of the rarer term's mentions that must be near the other's.
_OFTEN = 0.4
_LIKELY_TWINS, _SURE_TWINS = 0.6, 0.72
# How likely a twin must be to be left out, if it is the best of the headings and if the last.
_RIVALS = (0.65, 0.22)
# Terms up to this many times the size may yet be printed.
_PRINTABLE = 1.5
_NO_PERSON_OR_PLACE = (EntityKind.CONCEPT, EntityKind.OTHER_NAME, EntityKind.ORG)


def spelling_variants(entities: Entities, terms: Ints) -> list[tuple[int, int]]:
    """Pairs of these terms such as "hash table" and "hashtable", "oestrogen" and "estrogen"."""
    spellings: dict[str, int] = {}
    pairs = []
    for term, words in _wordings(entities, terms, [EntityKind.CONCEPT]).items():
        letters = _LATIN_SINGULAR.sub("a", _LIGATURE.sub("e", "".join(words)))
        if len(letters) >= _SHORTEST_VARIANT and spellings.setdefault(letters, term) != term:
            pairs.append((spellings[letters], term))
    return pairs


class Twins(NamedTuple):
    reworded: list[tuple[int, int]]
    """Such as "alias" and "aliasing"."""
    shortened: list[tuple[int, int]]
    """Such as "rondo" and "rondo form", the shorter first."""
    rivals: list[tuple[int, int]]
    """Too alike to both be headings, but not so surely one subject as to share locators."""


def twins(entities: Entities, terms: Ints, size: int) -> Twins:
    """The pairs of these terms, best first, that are one subject. About `size` will be printed."""
    if not entities.words.rules.stemmer:
        return Twins([], [], [])
    printed = Pairs(*neighbours(entities, terms[: round(_PRINTABLE * size)]))
    both = (printed, _used_together(entities, terms))
    pairs = Pairs.decoded(np.union1d(*(each.turned(each.one > each.other).codes for each in both)))
    pairs = _numbered_alike(entities, pairs.general_first(entities))
    features = PairFeatures(entities).of(pairs)
    likely = sigmoid(shipped_pair_model().twins.logits(features))
    # "Theory of sets" is "set theory", whatever the model thinks.
    for at in np.flatnonzero((features["more_words"] > 0) & ~features["first.same"]).tolist():
        texts = entities.texts(entities.exemplar[[pairs.one[at], pairs.other[at]]])
        likely[at] += len({bag_key(text, entities.words.rules) for text in texts}) == 1
    # Two people or places never pool their locators.
    things = np.isin(entities.kinds[np.array(pairs)], _NO_PERSON_OR_PLACE).all(axis=0)
    nested = things & (features["one.inside"] > 0) & (likely >= _LIKELY_TWINS)
    reworded = things & ~nested & (likely >= _SURE_TWINS)
    rank = np.zeros(len(entities))
    rank[terms] = np.arange(len(terms)) / max(size, 1)
    # The less the weaker of two would be missed, the less doubt it takes to leave it out.
    least = np.interp(rank[np.array(pairs)].max(axis=0), (0, 1), _RIVALS)
    rivals = ~nested & ~reworded & (likely >= least)
    return Twins(*(pairs.take(kind).listed() for kind in (reworded, nested, rivals)))


def _used_together(entities: Entities, terms: Ints) -> Pairs:
    """Terms that open alike or have the same roots, and share pages."""
    rules, wordings = entities.words.rules, _wordings(entities, terms, _NO_PERSON_OR_PLACE)
    kept = np.array(list(wordings), np.int64)
    openings = {term: [word[:_OPENING] for word in words] for term, words in wordings.items()}
    bags = {
        term: frozenset(roots([word for word in words if word not in rules.glue], rules))
        for term, words in wordings.items()
    }

    def may_be_one(one: int, other: int) -> bool:
        start = min(len(openings[one]), len(openings[other])) - 1
        return openings[one][:start] == openings[other][:start] or bags[one] == bags[other]

    groups = numbered([own[0] for own in openings.values()]), numbered(list(bags.values()))
    pairs = Pairs.decoded(
        np.union1d(*(Pairs.within_groups(kept, group).codes for _, group in groups))
    )
    pairs = pairs.turned(entities.counts[pairs.one] > entities.counts[pairs.other])
    close = Closeness.of(entities, pairs)
    pairs = pairs.take(close.share(close.gap <= FULLEST_PAGE) >= _OFTEN)
    return pairs.take(np.array([may_be_one(*pair) for pair in pairs.listed()], bool))


def _numbered_alike(entities: Entities, pairs: Pairs) -> Pairs:
    """ "Type 1" and "type 2" are two, and so are Henry VI and Henry VII."""
    terms, which = np.unique(pairs, return_inverse=True)
    texts = entities.texts(entities.exemplar[terms])
    numbers = numbered([tuple(_NUMBER.findall(text.lower())) for text in texts])[1]
    return pairs.take(np.equal(*numbers[which.reshape(2, -1)]))


def classified_code(entities: Entities, terms: Ints) -> list[tuple[int, int]]:
    """Pairs such as "`read_csv`" and "`read_csv` function": the noun follows much other code."""
    words, rows = entities.words, entities.exemplar[terms]
    first, last, code = entities.first[rows], entities.last[rows], words.tagged(Tag.CODE)
    classifies = words.tagged(*NOUNS) & shifted(code, -1) & ~words.opens_sentence
    at = np.flatnonzero(classifies)
    nouns, _ = np.unique([words.key[at], words.key[at - 1]], axis=1)
    noun, names = np.unique(nouns, return_counts=True)
    longer = (last == first + 1) & classifies[last]
    longer &= np.isin(words.key[last], noun[names >= _FEWEST_CLASSIFIED])
    bare = entities.term_at(first[longer], first[longer]).tolist()
    return [pair for pair in zip(bare, terms[longer].tolist(), strict=True) if pair[0] >= 0]


def roots(words: list[str], rules: Rules) -> tuple[str, ...]:
    """Stemmed twice, since the stem of "aliasing" is "alias", and that of "alias" is "alia"."""
    stemmer = _stemmer(rules.stemmer)
    return tuple(stemmer.stemWords(stemmer.stemWords(words)))


_stemmer = functools.cache(Stemmer.Stemmer)


def _wordings(entities: Entities, terms: Ints, kinds: Sequence[EntityKind]) -> dict[int, list[str]]:
    """The lemmas of those terms that are of these kinds, and no code."""
    words, rows = entities.words, entities.exemplar[terms]
    prose = ~words.having(VERBATIM)[entities.last[rows]]
    prose &= np.isin(entities.kinds[terms], kinds)
    texts = zip(terms[prose].tolist(), entities.texts(rows[prose]), strict=True)
    return {term: found for term, text in texts if (found := lemmas(text, words.rules))}
