"""What a book's real index says of each candidate and each mention."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Keys
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.entities.table import Entities
from bbi_filter.model.index import Heading, Mark
from bbi_filter.tools.evaluate.headings import before_qualifier
from training.real_index import RealEntry, RealIndex

# In words: a change to a reader may move a position a little.
_DRIFT = 10
_WITHIN_RANGE = 0.3


@dataclass
class Labels:
    heading: Flags
    subheading: Flags
    """Two columns: whether the term is a subheading under its last words, or under its first."""
    locator: Floats
    """For each mention, 1 if the index points to it under its term; less deep within a range."""
    indexed: Keys
    """The keys of all the real main headings, candidates or not."""


def label(entities: Entities, index: RealIndex) -> Labels:
    """A person must agree with the real entry in forename too, as in the `people` measure."""
    marks, rules = entities.words.manuscript.marks, entities.words.rules
    by_key = defaultdict(list)
    for entry in index.entries:
        by_key[phrase_key(entry.head, rules)].append(entry)
    indexed = np.array(sorted(by_key), np.uint64)
    heading, locator = np.zeros(len(entities), bool), np.zeros(len(entities.term), "f4")
    terms = np.flatnonzero(np.isin(entities.keys, indexed)).tolist()
    claimed: set[RealEntry] = set()
    # People choose first: a bare "Smith" is only the entry of a Smith whom bbi has not named.
    for term in sorted(terms, key=lambda t: (not entities.name(t), -entities.counts[t])):
        entries = by_key[int(entities.keys[term])]
        if name := entities.person(term):
            entries = index.entries_for(name)
            entries = [
                e
                for e in entries
                if e not in claimed or (e.person and e.person.given and name.given)
            ]
        elif name := entities.name(term):
            entries = index.things_named(name.direct) or index.things_named(name.surname) * (
                " " not in name.title
            )
        else:
            entries = [entry for entry in entries if entry not in claimed]
        rows = entities.mentions(term)
        for entry in entries:
            here = entities.position[rows]
            within = _WITHIN_RANGE * entry.points_to(here)
            locator[rows] = np.max([locator[rows], within, entry.starts_at(here)], axis=0)
        heading[term] = bool(entries)
        claimed.update(entries)
    pairs = {pair for mark in marks for pair in _main_and_sub(mark, rules)}
    ends = (_as_phrases({(sub, main) for main, sub in pairs}, rules), _as_phrases(pairs, rules))
    subheading = np.stack([np.isin(entities.keys, phrases) for phrases in ends], axis=1)
    return Labels(heading, subheading, locator, indexed)


def term_of(line: str, entities: Entities) -> int:
    """The term that bbi printed as this heading, or -1 if it no longer would."""
    bare = Heading.of(line).unqualified.text
    for term in sorted({*entities.find(bare), *entities.find(before_qualifier(bare))}):
        name = entities.name(term)
        if name.inverted == bare if name else ", " not in bare:
            return term
    return -1


def mention_of(line: str, entities: Entities) -> int:
    """The mention that `heading @position` names, or -1."""
    heading, _, position = line.rpartition(" @")
    if (term := term_of(heading, entities)) < 0:
        return -1
    rows = entities.mentions(term)
    off = abs(entities.position[rows] - int(position))
    return int(rows[off.argmin()]) if off.min() <= _DRIFT else -1


def _main_and_sub(mark: Mark, rules: Rules) -> list[tuple[str, str]]:
    """The two parts of "wallet: hardware", and of "induction, mathematical"."""
    main, comma, inverted = mark.levels[0].unqualified.text.partition(", ")
    below = inverted if comma else "".join(level.text for level in mark.levels[1:2])
    kept = [word for word in below.split() if word not in rules.glue]
    return [(main, " ".join(kept))] if kept else []


def _as_phrases(pairs: set[tuple[str, str]], rules: Rules) -> Keys:
    """The keys of the ways in which the two parts could stand in the text, in this order."""
    links = [
        "",
        *(f"{link} {article}" for link in rules.links for article in ("", *rules.articles)),
    ]
    keys = [phrase_key(f"{one} {link} {other}", rules) for one, other in pairs for link in links]
    return np.array(keys, np.uint64)
