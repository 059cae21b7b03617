"""Terms that are one subject in two wordings, and so should be one entry."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import Stemmer

from bbi_filter.analysis.arrays import Flags, Ints, shifted
from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.manuscript import VERBATIM
from bbi_filter.model.pagination import FULLEST_PAGE

_SHORTEST_VARIANT = 6
_FEWEST_CLASSIFIED = 4
# The table of lemmas knows "data" and "strata", but not "suprema".
_LATIN_SINGULAR = re.compile("(?<=m)um$")
_LIGATURE = re.compile("[ao]e|[æœ]")
# Shares of the rarer term's mentions.
_AT_TIMES, _OFTEN, _MOSTLY, _NEARLY_ALL = 0.12, 0.4, 0.7, 0.8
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


def twins(entities: Entities, terms: Ints) -> Twins:
    """The pairs of these terms that the book uses side by side for one subject."""
    rules, wordings = entities.words.rules, _wordings(entities, terms, _NO_PERSON_OR_PLACE)
    found = Twins([], [])
    if not rules.stemmer:
        return found
    by_stems = defaultdict(list)
    for term, words in wordings.items():
        # "Theory of sets" is "set theory".
        link = next((at for at, word in enumerate(words) if word in rules.links), len(words))
        ordered = [word for word in (*words[link + 1 :], *words[:link]) if word not in rules.glue]
        by_stems[roots(ordered, rules)].append(term)
    # Two nouns of one stem are often two things, as an organ and an organism are.
    derived = _is_mostly(entities, *MODIFIERS, Tag.VERB)
    longer = defaultdict(list)
    for stems, group in by_stems.items():
        concepts = [term for term in group if entities.kinds[term] == EntityKind.CONCEPT]
        for one, other in combinations(concepts, 2):
            reworded = len(wordings[one]) != len(wordings[other])
            verbal = any(wordings[term][-1].endswith("ing") for term in (one, other))
            related = reworded or verbal or derived[one] or derived[other]
            if related and _share_near(entities, [one], [other]) >= _OFTEN:
                found.reworded.append((one, other))
        for short in by_stems.get(stems[:-1], []):
            longer[short].append([t for t in group if len(wordings[t]) == len(wordings[short]) + 1])
    # Only the usual one, or "Eulerian" would join the Eulerian path to the Eulerian circuit.
    for short, groups in longer.items():
        usual = max(groups, key=lambda group: entities.counts[group].sum())
        # One noun alone is often a wider subject; an adjective alone is none.
        specific = len(wordings[short]) > 1 or derived[short]
        if usual and _is_short_for(entities, short, usual, specific):
            found.shortened.append((short, usual[0]))
    return found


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


def _is_mostly(entities: Entities, *tags: Tag) -> Flags:
    """Whether most of a term's mentions end with a word of these classes."""
    mostly: Flags = (
        2 * entities.total(entities.words.tagged(*tags)[entities.last]) > entities.counts
    )
    return mostly


def _wordings(entities: Entities, terms: Ints, kinds: Sequence[EntityKind]) -> dict[int, list[str]]:
    """The lemmas of those terms that are of these kinds, and no code."""
    words, rows = entities.words, entities.exemplar[terms]
    prose = ~words.having(VERBATIM)[entities.last[rows]]
    prose &= np.isin(entities.kinds[terms], kinds)
    texts = zip(terms[prose].tolist(), entities.texts(rows[prose]), strict=True)
    return {term: found for term, text in texts if (found := lemmas(text, words.rules))}


def _is_short_for(entities: Entities, short: int, longer: list[int], specific: bool) -> bool:
    """ "Round robin" is, if it mostly opens "round robin scheduling" or stands beside that."""
    opened = np.concatenate([entities.first[entities.mentions(term)] for term in longer])
    inside = np.isin(entities.first[entities.mentions(short)], opened).mean()
    if inside >= _NEARLY_ALL:
        return True
    if len(opened) < 2 or inside < (_AT_TIMES if specific else 2 * _AT_TIMES):
        return False
    near = _share_near(entities, [short], longer, rarer=False)
    return bool(near >= 1 - (1 - inside) * (1 - _MOSTLY))


def _share_near(entities: Entities, one: list[int], other: list[int], rarer: bool = True) -> float:
    """How many of the first terms' mentions, or the rarer's, may share a page with the others'."""
    places = [
        np.sort(np.concatenate([entities.position[entities.mentions(t)] for t in terms]))
        for terms in (one, other)
    ]
    few, many = sorted(places, key=len) if rarer else places
    return float(
        np.mean(many.searchsorted(few + FULLEST_PAGE) > many.searchsorted(few - FULLEST_PAGE))
    )
