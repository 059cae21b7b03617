"""The two parts of indexability that come from a wiki."""

from collections import Counter

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Settings
from bbi_filter.entities.patterns import extract, tag_texts
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.wu.answers import ask_about
from bbi_filter.ranking.wu.indexability import informativeness, keyphraseness, normalised
from bbi_filter.ranking.wu.mediawiki import Answer


def wiki_parts(items: Cells, shortlist: Ints, settings: Settings) -> dict[str, Floats]:
    """For each item, from 0 to 1; 0 for a term that is not on the shortlist."""
    entities = items.entities
    spellings = {term: _spelling(entities, term) for term in shortlist.tolist()}
    found = ask_about(list(spellings.values()), entities.words.rules.code, settings)
    answers = {term: found[spelling] for term, spelling in spellings.items()}
    linked = np.zeros(len(entities))
    linked[shortlist] = [keyphraseness(answer.links, answer.hits) for answer in answers.values()]
    featured = _featured_contexts(answers, entities.words, settings)
    return {
        "informativeness": normalised(informativeness(items, featured)),
        "keyphraseness": normalised(linked)[items.term],
    }


def _spelling(entities: Entities, term: int) -> str:
    """The commonest, with the capitals of names only, since page titles heed letter case."""
    words, rows = entities.words, entities.rows(term)
    telling = [row for row in rows if words.telling_case[entities.first[row]]]
    spelling = Counter(map(entities.text, telling or rows)).most_common(1)[0][0]
    named = words.proper[entities.last[rows[0]]] or words.rules.capital_nouns
    return spelling if telling or named else spelling.lower()


def _featured_contexts(
    answers: dict[int, Answer], words: Words, settings: Settings
) -> dict[int, list[Counter[int]]]:
    """Each term's snippets, as the counts of their candidates."""
    snippets = {term: answer.snippets[: settings.wu.snippets] for term, answer in answers.items()}
    texts = [text for own in snippets.values() for text in own]
    found = extract(tag_texts(texts, words, settings), "wu", settings)
    counts: list[Counter[int]] = [Counter() for _ in texts]
    owners, keys = found.words.passage[found.first].tolist(), found.keys[found.term].tolist()
    for text, key in zip(owners, keys, strict=True):
        counts[text][key] += 1
    in_turn = iter(counts)
    return {term: [next(in_turn) for _ in own] for term, own in snippets.items()}
