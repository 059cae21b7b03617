"""What a book's real index says of each candidate and each mention."""

from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Flags, Keys
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.entities.candidates import Candidates
from bbi_filter.model.index import Mark
from bbi_filter.tools.evaluate.headings import before_qualifier
from bbi_filter.tools.evaluate.scores import NEAR_WORDS, Scorer


@dataclass
class Labels:
    heading: Flags
    subheading: Flags
    """Two columns: whether the term is a subheading under its last words, or under its first."""
    locator: Flags
    """For each mention, whether the index points to it under its term."""
    indexed: Keys
    """The keys of all the real main headings, candidates or not."""


def label(candidates: Candidates) -> Labels:
    words = candidates.words
    marks, rules = words.manuscript.marks, words.rules
    scorer = Scorer(words.manuscript, rules)
    keys = {name: _main_key(text, rules) for name, text in scorer.main_headings(marks).items()}
    indexed = np.array(sorted(set(keys.values())), np.uint64)
    pairs = {pair for mark in marks for pair in _main_and_sub(mark, rules)}
    heading = _commonest_of_each_key(candidates, np.isin(candidates.keys, indexed))
    stretches = {keys.get(name): found for name, found in scorer.stretches(marks).items()}
    locator = np.zeros(len(candidates.term), dtype=bool)
    for term in np.flatnonzero(heading).tolist():
        rows = np.array(candidates.rows(term))
        at = candidates.position[rows]
        for first, end in stretches.get(int(candidates.keys[term]), []):
            locator[rows] |= (first - NEAR_WORDS <= at) & (at <= end + NEAR_WORDS)
    ends = (_as_phrases({(sub, main) for main, sub in pairs}, rules), _as_phrases(pairs, rules))
    subheading = np.stack([np.isin(candidates.keys, phrases) for phrases in ends], axis=1)
    return Labels(heading, subheading, locator, indexed)


def _main_key(heading: str, rules: Rules) -> int:
    return phrase_key(before_qualifier(heading).strip("\"'‘’“” ."), rules)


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


def _commonest_of_each_key(candidates: Candidates, matched: Flags) -> Flags:
    """Mr. Wood and wood share a key; a surname that the book uses is the likelier heading."""
    terms = np.flatnonzero(matched)
    person = candidates.names.surname_length[candidates.last[candidates.starts[terms]]] > 0
    terms = terms[np.argsort(-candidates.counts[terms] * (1 + 4 * person), kind="stable")]
    kept = terms[np.unique(candidates.keys[terms], return_index=True)[1]]
    return np.isin(np.arange(len(candidates)), kept)
