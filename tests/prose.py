"""Small books from Markdown, and indexes of them from terms that the test chooses."""

import json
import random

import numpy as np
import pypandoc

from bbi_filter.composing import compose
from bbi_filter.config.heading_names import plain_name
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.phrases import find_entities
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.pipeline import read_words
from bbi_filter.ranking.result import Ranking

PAGES = "\n\n```\n" + "listing " * 900 + "\n```\n\n"
"""Sets paragraphs pages apart, without a word to index."""
_ODD_WORDS = [
    *("the", "of", "and", "or", "Mr.", "Charles", "Darwin", "van", "V.", "trees", "binary"),
    *("also called", "(", ")", "HMM", ",", ".", "'s", "-", "*tree*", "`x`", "$n$", "“", "”"),
    *("\n\n", "\n\n# ", "1066", "Éire", "Mount", "语"),
]


def odd_texts(count):
    """Always the same. Hypothesis's examples vary with its version and with what is imported."""
    chance = random.Random(1)
    return [chance.choices(_ODD_WORDS, k=chance.randint(1, 30)) for _ in range(count)]


def manuscript_of(markdown):
    return read_ast(json.loads(pypandoc.convert_text(markdown, "json", "markdown")))


def entities_of(markdown, language="en"):
    return find_entities(
        find_names(read_words(manuscript_of(markdown), Settings(language=language)))
    )


def spellings(entities):
    """Each term, as the set of ways in which the text has it."""
    return [set(map(entities.text, entities.rows(term))) for term in range(len(entities))]


def index_of(markdown, terms, **settings):
    """The index if just these terms were worth an entry, and each of their mentions a locator."""
    found = entities_of(markdown, settings.setdefault("language", "en"))
    scores = np.full(len(found), -np.inf)
    for rank, phrase in enumerate(terms):
        assert found.find(phrase), f"{phrase} is no candidate"
        scores[found.find(phrase)] = -rank
    ranking = Ranking(found, scores, np.full(len(found.term), 0.9), 100)
    return compose(found.words.manuscript, ranking, Settings(**settings))


def outline(index):
    """Each entry's number of locators, or where it sends the reader instead."""
    return {
        plain_name(levels): plain_name(entry.see[0].target) if entry.see else len(entry.locators)
        for _, levels, entry in index.walk()
    }
