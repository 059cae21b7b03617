"""Scored terms in, an `Index` out."""

from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.entries import Drafter
from bbi_filter.composing.sorting import Filer
from bbi_filter.composing.topics import Topics, choose_topics
from bbi_filter.index import Index
from bbi_filter.manuscript import Manuscript
from bbi_filter.ranking.result import Ranking
from bbi_filter.settings import Settings
from bbi_filter.terms.languages import language_code, rules_for


def compose(manuscript: Manuscript, ranking: Ranking | None, settings: Settings) -> Index:
    language = settings.language or manuscript.language or "en"
    if ranking and ranking.candidates.words.rules.code != language_code(language):
        language = ranking.candidates.words.rules.code
    rules = rules_for(language)
    authors = AuthorsIndex(manuscript.marks, rules)
    if ranking:
        offered = Topics(ranking, settings)
        if topics := choose_topics(offered.best_first(), authors, settings.size or ranking.size):
            Drafter(ranking, offered.speller, topics, settings).add_to(authors)
    index = Index(authors.entries, language)
    filer = Filer(language, rules, by_letter=settings.sort == "letter")
    for entries in index.entries.values():
        filer.sort(entries)
    return index
