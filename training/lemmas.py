"""Make the tables of endings, from WordNet for English and from simplemma's lemmas for German."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import wordfreq
from simplemma.strategies import DictionaryLookupStrategy

from bbi_filter.analysis.languages.rules import unaccented
from bbi_filter.analysis.lemmas import WORD_START, replace_ending
from bbi_filter.models import save_arrays
from training.wordnet import WordNet

_WORDS = 150_000
_BONUS_OF_PLAIN_PLURAL = 30
_PLURALS = {"s$": "", "(?<=[sxzho])es$": "", "ies$": "y", "ae$": "a", "men$": "man"}
_SPELLINGS = [
    (re.compile(british), american)
    for british, american in (("our", "or"), ("(?<=[iy])s(?=[aei])", "z"), ("re$", "er"))
]
# Where WordNet allows two readings, the one that an index needs.
_SETTLED = {
    "leaves": "leaf",
    "analyses": "analysis",
    "axes": "axis",
    "bases": "base",
    "ellipses": "ellipse",
} | {word: word for word in ("news", "means", "data", "media", "opera", "species", "its")}


def english_endings(wordnet: WordNet) -> dict[str, str]:
    """Nouns go into the singular, and any word into its American spelling."""
    known = {word for words in wordnet.synonyms() for word in words if word.islower()}
    irregular, american = wordnet.exceptions("noun"), dict(_american(wordnet))
    frequency = wordfreq.get_frequency_dict("en")
    lemmas = {}
    for word in filter(str.isalpha, {*wordfreq.top_n_list("en", _WORDS), *irregular, *american}):
        regular = [re.sub(end, new, word) for end, new in _PLURALS.items() if re.search(end, word)]
        bases = [base for base in regular if len(base) > 2 and not word.endswith("ss")]
        bases = [base for base in (irregular.get(word, ""), *bases) if base in known]
        # "Uses" is of "use" whatever else it could be, but "lenses" is not of the rare "lense".
        bonus = {word[:-1]: _BONUS_OF_PLAIN_PLURAL}
        base = max(bases, key=lambda one: frequency.get(one, 0) * bonus.get(one, 1), default=word)
        if (base := _SETTLED.get(word, base)) in known and base.isalpha():
            lemmas[word] = american.get(base, base)
    # "Gas" and "radii" are listed whole, so that unknown words such as "APIs" do not follow them.
    whole = {word: lemmas.pop(word) for word in list(lemmas) if _is_odd(word, lemmas[word])}
    return as_endings(lemmas) | {WORD_START + word: WORD_START + whole[word] for word in whole}


def _is_odd(word: str, base: str) -> bool:
    return bool(re.search("(?<!s)s$" if word == base else "(?:[ai]|is|im)$", word))


def _american(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    """Pairs of synonyms that differ as British and American spellings do."""
    for synonyms in wordnet.synonyms():
        for word in synonyms:
            for british, american in _SPELLINGS:
                if (other := british.sub(american, word)) != word and other in synonyms:
                    yield word, other
                    if word.endswith("se"):
                        yield from ((word[:-1] + end, other[:-1] + end) for end in ("ing", "ed"))


def german_endings() -> dict[str, str]:
    """Adjectives and nouns lose their endings for case and number.

    A noun loses a final vowel too: of an unknown word, nothing tells whether that is an ending.
    """
    dictionary = DictionaryLookupStrategy()
    lemmas: dict[str, str] = {}
    for word in filter(str.isalpha, wordfreq.top_n_list("de", _WORDS)):
        stem = re.sub("e[mnrs]?$", "", word)
        noun = dictionary.get_lemma(word.title(), "de") or ""
        if all(dictionary.get_lemma(stem + ending, "de") == stem for ending in ("em", "es")):
            lemmas.setdefault(unaccented(word), unaccented(stem))
        elif noun.istitle():
            lemmas.setdefault(
                unaccented(word), re.sub("(?<=...)[ae]$", "", unaccented(noun.casefold()))
            )
    return as_endings(lemmas)


def as_endings(lemmas: Mapping[str, str]) -> dict[str, str]:
    """The shortest endings by which `replace_ending` gives every one of these lemmas.

    An ending gets the change that most words with that ending need; longer ones are exceptions.
    """
    changes = {}
    for word, base in lemmas.items():
        kept = max(n for n in range(len(base) + 1) if word.startswith(base[:n]))
        changes[WORD_START + word] = len(word) - kept, base[kept:]
    endings: dict[str, str] = {}
    for length in range(1, max(map(len, changes)) + 1):
        votes: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for word, change in changes.items():
            if len(word) >= length:
                votes[word[-length:]][change] += 1
        for ending, counted in votes.items():
            cut, added = max(sorted(counted), key=counted.__getitem__)
            replaced = ending[: length - cut] + added
            # Asked about this ending with any letter before it, the table should say the same.
            stand_in = ending[1:] if ending[0] == WORD_START else "?" + ending
            wanted = replaced[1:] if ending[0] == WORD_START else "?" + replaced
            if cut <= length and replace_ending(stand_in, endings) != wanted:
                endings[ending] = replaced
    return endings


def save_endings(endings: Mapping[str, str], path: Path) -> None:
    text = "\n".join(part for pair in sorted(endings.items()) for part in pair)
    save_arrays(path, {"endings": np.frombuffer(text.encode(), np.uint8)})
