"""The classes of candidate that the published methods use, each as spans of words.

All but `wu` and `phrases` are from Parzonka (2010), section 3.2.1 and table 4.6.
"""

from collections.abc import Callable, Sequence

import numpy as np

from bbi_filter.analysis.arrays import Flags, changes, shifted
from bbi_filter.analysis.languages import pipeline_for
from bbi_filter.analysis.tagging import analyse
from bbi_filter.analysis.tags import MODIFIERS, NAMES, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.config.methods import CandidateClass
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import Names, find_names
from bbi_filter.entities.phrases import Spans, find_entities, printable
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Passage, Section

LONGEST_NGRAM = 4
LONGEST_WU = 5
_LONGEST_RUN = 8
_FUNCTION_WORDS = (
    *(Tag.AUXILIARY, Tag.DETERMINER, Tag.PREPOSITION, Tag.CONJUNCTION),
    *(Tag.PRONOUN, Tag.POSSESSIVE, Tag.NUMBER),
)


def extract(names: Names, name: CandidateClass, settings: Settings) -> Entities:
    """The candidates of one class. A full pipeline's own chunks and entities come first."""
    words = names.words
    if name == "phrases":
        return find_entities(names)
    if name in ("chunks", "entities") and (pipeline := pipeline_for(words.rules.code, settings)):
        from bbi_filter.entities.parsing import parsed_spans  # slow to import

        return as_entities(names, trimmed(words, parsed_spans(words, name, pipeline)))
    return as_entities(names, CLASSES[name](words))


def tag_texts(texts: Sequence[str], book: Words, settings: Settings) -> Names:
    """Analyse texts from outside a book as the book was, each as a passage."""
    manuscript = Manuscript([Section("", 0)], [Passage(text, [], 0) for text in texts])
    pipeline = pipeline_for(book.rules.code, settings)
    return find_names(analyse(manuscript, list(range(len(texts))), book.rules, pipeline))


def as_entities(names: Names, spans: Spans) -> Entities:
    """Leave out what could not be printed as a heading, such as a lone letter or a formula.

    A personal name counts as its surname, which is how composing knows a person.
    """
    words, (first, last) = names.words, spans
    others = np.append(0, np.cumsum(~names.prefix))
    surname = np.maximum(last - names.length[last] + 1, first)
    first = np.where((surname <= last) & (others[surname] == others[first]), surname, first)
    faults = np.append(0, np.cumsum(~in_prose(words)))
    lettered = words.where(lambda form: sum(map(str.isalpha, form)) > 1)
    letters = np.append(0, np.cumsum(lettered))
    wanted = (faults[last + 1] == faults[first]) & (letters[last + 1] > letters[first])
    wanted &= (last - first < _LONGEST_RUN) & ~words.tagged(Tag.POSSESSIVE)[first]
    wanted &= ~names.prefix[last]
    return Entities.of_spans(names, first[wanted], last[wanted])


def in_prose(words: Words) -> Flags:
    """Words that a heading can hold."""
    return words.is_word & printable(words) & ~words.tagged(Tag.MATH)


def stop_words(words: Words) -> Flags:
    vague = words.among(words.rules.vague) & ~words.proper
    return words.tagged(*_FUNCTION_WORDS) | vague | ~words.is_word


def singles(flags: Flags) -> Spans:
    return np.flatnonzero(flags), np.flatnonzero(flags)


def runs(words: Words, flags: Flags) -> Spans:
    """The longest stretches of flagged words within a sentence."""
    continues = flags & shifted(flags, -1) & ~words.opens_sentence
    return np.flatnonzero(flags & ~continues), np.flatnonzero(flags & ~shifted(continues, 1))


def stretches(words: Words, flags: Flags, longest: int) -> Spans:
    """Every stretch of up to `longest` flagged words within a sentence."""
    continues = shifted(flags & ~words.opens_sentence, 1)
    found = [singles(flags)]
    for _ in range(longest - 1):
        first, last = found[-1]
        found.append((first[continues[last]], last[continues[last]] + 1))
    return joined(*found)


def joined(*spans: Spans) -> Spans:
    first, last = map(np.concatenate, zip(*spans, strict=True))
    return first, last


def trimmed(words: Words, spans: Spans) -> Spans:
    """Without stop words at either end."""
    kept = np.flatnonzero(~stop_words(words))
    start, end = np.searchsorted(kept, spans[0]), np.searchsorted(kept, spans[1], "right")
    return kept[start[start < end]], kept[end[start < end] - 1]


def nouns(words: Words) -> Flags:
    return words.tagged(*NOUNS, Tag.CODE)


def nouns_and_adjectives(words: Words) -> Flags:
    return nouns(words) | words.tagged(Tag.ADJECTIVE)


def _merged(words: Words) -> Spans:
    return runs(words, nouns_and_adjectives(words))


def _merged_and_nouns(words: Words) -> Spans:
    first, last = _merged(words)
    return joined((first[first < last], last[first < last]), singles(nouns(words)))


def _chunks(words: Words) -> Spans:
    """Without a parser: a run of modifiers and nouns, up to its last noun."""
    noun = nouns(words)
    verbal = words.tagged(Tag.GERUND, Tag.PARTICIPLE)
    modifier = words.tagged(*MODIFIERS) & ~(verbal & shifted(words.tagged(Tag.AUXILIARY), -1))
    inside = noun | modifier | words.tagged(Tag.POSSESSIVE)
    first, last = runs(words, inside & ~(verbal & shifted(noun, -1)))
    last_noun = np.maximum.accumulate(np.where(noun, np.arange(len(words)), -1))[last]
    return trimmed(words, (first[last_noun >= first], last_noun[last_noun >= first]))


def _capitals(words: Words) -> Spans:
    """Runs of words in title case, but not a lone one that opens a sentence."""
    titled = words.where(lambda form: form.istitle() and form.replace("-", "").isalnum())
    first, last = runs(words, titled & ~words.having(VERBATIM))
    opens = np.zeros(len(words), dtype=bool)
    opens[np.flatnonzero(words.is_word)[changes(words.sentence[words.is_word])]] = True
    wanted = (first < last) | ~opens[first]
    return first[wanted], last[wanted]


def _entities(words: Words) -> Spans:
    """Runs of proper nouns in which the tagger sees a person, a place or an organisation."""
    first, last = runs(words, words.tagged(*NAMES))
    known = np.append(0, np.cumsum(words.tagged(Tag.PERSON, Tag.PLACE, Tag.ORG)))
    wanted = known[last + 1] > known[first]
    return first[wanted], last[wanted]


def _wu(words: Words) -> Spans:
    """`[IJN]{0,4}N`, not starting with a stop word: Wu et al. (2013), section 4.2."""
    allowed = nouns_and_adjectives(words) | words.tagged(Tag.PREPOSITION)
    first, last = stretches(words, allowed, LONGEST_WU)
    filler = words.among(words.rules.filler)[first] & (first == last)
    wanted = nouns(words)[last] & ~stop_words(words)[first] & ~filler
    return first[wanted], last[wanted]


CLASSES: dict[CandidateClass, Callable[[Words], Spans]] = {
    "ngrams": lambda words: stretches(words, words.is_word, LONGEST_NGRAM),
    "nouns": lambda words: singles(nouns(words)),
    "adjectives": lambda words: singles(words.tagged(Tag.ADJECTIVE)),
    "nouns-and-adjectives": lambda words: singles(nouns_and_adjectives(words)),
    "merged": _merged,
    "merged-and-parts": lambda words: joined(_merged(words), singles(nouns_and_adjectives(words))),
    "merged-and-nouns": _merged_and_nouns,
    "chunks": _chunks,
    "capitals": _capitals,
    "entities": _entities,
    "wu": _wu,
}
