"""The entries as bbi would have them, before the author's decisions."""

from collections.abc import Iterator
from itertools import islice, tee

from bbi_filter.analysis.languages import language_code, rules_for
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.entries import Drafter
from bbi_filter.composing.sorting import Filer
from bbi_filter.composing.topics import Topic, Topics, choose_topics
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Entry, Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.ranking.result import Ranking


class Draft:
    def __init__(self, manuscript: Manuscript, ranking: Ranking | None, settings: Settings) -> None:
        self.manuscript, self.ranking, self.settings = manuscript, ranking, settings
        self.language = settings.language or manuscript.language or "en"
        if ranking and ranking.candidates.words.rules.code != language_code(self.language):
            self.language = ranking.candidates.words.rules.code
        self.rules = rules_for(self.language)
        authors = AuthorsIndex(manuscript.marks, self.rules)
        self.size = settings.size or (ranking.size if ranking else 0)
        self.offered = Topics(ranking, settings) if ranking else None
        self.chosen = choose_topics(self.best_first(), authors, self.size * settings.choose)
        taken = {term for topic in self.chosen for term in topic.terms}
        self._waiting: Iterator[Topic] = (t for t in self.best_first() if t.terms[0] not in taken)
        self.drafter = None
        # Even where bbi chooses nothing, it drafts the entries that the author asks for.
        if ranking and self.offered and (topics := self.chosen or [*islice(self.best_first(), 1)]):
            self.drafter = Drafter(ranking, self.offered.speller, topics, settings)
            if self.chosen:
                self.drafter.add_to(authors)
        self.filer = Filer(self.language, self.rules, settings.sort == "letter")
        self.index = self.filed(authors.entries)

    def filed(self, entries: dict[str, list[Entry]]) -> Index:
        """Sorts in place. Headings keep their sort keys, so sorting them again is quick."""
        for mains in entries.values():
            self.filer.sort(mains)
        return Index(entries, self.language)

    def best_first(self) -> Iterator[Topic]:
        return self.offered.best_first() if self.offered else iter(())

    def next_best(self) -> Iterator[Topic]:
        """The topics that did not make it, best first. Each is worked out once."""
        self._waiting, replayed = tee(self._waiting)
        return replayed
