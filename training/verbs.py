"""The forms of verbs with which real indexes word their subheadings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import wordfreq

from bbi_filter.composing.subheadings.offers import Verb
from training.wordnet import WordNet

_FEWEST_AUTHORS = 2
_LEAST_VERB_FREQUENCY = 1e-7
_LIGHT_VERBS = {"be", "do", "have"}


def verb_table(wordnet: WordNet, indexes: dict[str, list[str]]) -> dict[str, Verb]:
    """Each verb's forms. Its noun is the derived one that most authors' subheadings have alone.

    `indexes` holds the real subheadings of each author.
    """
    used = Counter(noun for texts in indexes.values() for noun in set(_nouns_alone(texts)))
    derived, irregular = wordnet.derived_nouns(), defaultdict(list)
    for form, base in wordnet.exceptions("verb").items():
        irregular[base].append(form)
    frequency, verbs = wordfreq.get_frequency_dict("en"), {}
    bases = [base for base in wordnet.words("verb") if base.isalpha() and base not in _LIGHT_VERBS]
    # "Found" is more often of "find" than a verb of its own.
    for base in sorted(bases, key=lambda base: (frequency.get(base, 0), base)):
        stem = re.sub("(?<=[^aeiou])y$", "ie", base)
        present = stem + ("es" if re.search("(?:[sxzo]|[cs]h)$", stem) else "s")
        nouns = [noun for noun in derived[base] if used[noun] >= _FEWEST_AUTHORS]
        noun = max(sorted(nouns), key=used.__getitem__, default="")
        past, gerund = stem.removesuffix("e") + "ed", base.removesuffix("e") + "ing"
        for form in (base, present, past, gerund, *irregular[base]):
            if frequency.get(form, 0) >= _LEAST_VERB_FREQUENCY and form.isalpha():
                verbs[form] = Verb(present, noun)
    return dict(sorted((verbs | {"born": Verb("bears", "birth")}).items()))


def _nouns_alone(subheadings: list[str]) -> Iterator[str]:
    """ "Death" from "death of" and from "his death"."""
    pattern = re.compile(r"([a-z]+) of(?: the)?|h(?:is|er) ([a-z]+)")
    return (
        found[1] or found[2] for text in subheadings if (found := pattern.fullmatch(text.lower()))
    )
