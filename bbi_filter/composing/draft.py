"""The entries as bbi would have them, before the author's decisions."""

from collections.abc import Callable, Iterator, Set
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, tee

from bbi_filter.analysis.languages import language_code, rules_for
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.cited import cited_authors, with_cited
from bbi_filter.composing.entries import Drafter
from bbi_filter.composing.sorting import Filer
from bbi_filter.composing.topics import Topic, Topics, choose_topics
from bbi_filter.config.indexes import index_for
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.ranking.result import Ranking


@dataclass(frozen=True)
class Draft:
    manuscript: Manuscript
    ranking: Ranking | None
    settings: Settings
    sizes: dict[str, int]
    """In main headings, by index. One that is not listed shares the main one's."""
    offered: Topics | None
    chosen: list[Topic]
    drafter: Drafter | None
    """Makes the entry for any further topic that the author asks for."""
    filer: Filer
    index: Index
    cited: set[Heading]
    """The headings that come from the bibliography."""
    refined: Set[int] = frozenset()
    """The passages whose entries are a language model's."""

    @property
    def size(self) -> int:
        return self.sizes[SUBJECTS]

    @property
    def language(self) -> str:
        return self.index.language

    @property
    def rules(self) -> Rules:
        return rules_for(self.language)

    def next_best(self) -> Iterator[Topic]:
        """The topics that did not make it, best first. Each is worked out only once."""
        return copy(self._waiting)

    @cached_property
    def _waiting(self) -> Iterator[Topic]:
        """Never advanced itself, so that each copy starts at the first."""
        taken = {term for topic in self.chosen for term in topic.terms}
        return tee(t for t in _best_first(self.offered) if t.terms[0] not in taken)[0]


def make_draft(manuscript: Manuscript, ranking: Ranking | None, settings: Settings) -> Draft:
    draft_of = drafts(manuscript, ranking, settings)
    if settings.lengths:
        from bbi_filter.composing.length import Fitter  # It measures drafts, and so imports this.

        return Fitter(draft_of).fitted(settings).draft
    return draft_of({})


def drafts(
    manuscript: Manuscript, ranking: Ranking | None, settings: Settings
) -> Callable[[dict[str, int]], Draft]:
    """What makes a draft, given a number of headings for each index whose size is a length."""
    language, specs = _language(manuscript, ranking, settings), settings.index_specs
    rules = rules_for(language)
    offered = Topics(ranking, settings) if ranking else None
    filer = Filer(language, rules, settings.sort == "letter")
    citing = index_for("authors", specs)
    cited = {} if citing is None else cited_authors(manuscript, settings, rules)
    given = {name: spec.size for name, spec in specs.items() if isinstance(spec.size, int)}
    refine = _refiner(manuscript, settings, rules)

    def draft_of(found: dict[str, int]) -> Draft:
        wanted = {SUBJECTS: ranking.size if ranking else 0} | given | found
        sizes = {
            name: size
            for name, size in wanted.items()
            if name == SUBJECTS or set(specs[name].kinds) - {"authors"}
        }
        authors = AuthorsIndex(manuscript.marks, rules)
        rooms = {name: size * settings.choose for name, size in sizes.items()}
        chosen = choose_topics(_best_first(offered), authors, rooms)
        # Even where bbi chooses nothing, it drafts the entries that the author asks for.
        topics = chosen or [*islice(_best_first(offered), 1)]
        drafter = Drafter(offered, topics, settings) if offered and topics else None
        index = Index(drafter.entries(authors) if drafter and chosen else authors.entries, language)
        names = {Heading.of(name.inverted) for name in cited}
        draft = refine(
            Draft(
                manuscript, ranking, settings, sizes, offered, chosen, drafter, filer, index, names
            )
        )
        entries = draft.index.entries
        if citing is not None and cited:
            others = entries.get(citing, [])
            room = max(wanted[citing] - len(others), 0) if specs[citing].size else None
            entries[citing] = with_cited(others, dict(islice(cited.items(), room)), authors)
        entries = {name: entries[name] for name in {**specs, **entries} if name in entries}
        return replace(draft, index=filed(entries, filer, language))

    return draft_of


def _refiner(manuscript: Manuscript, settings: Settings, rules: Rules) -> Callable[[Draft], Draft]:
    """What puts in the entries that `bbi refine` has stored, if there are any."""
    if not (settings.refined and settings.refined_file.is_file()):
        return lambda draft: draft
    from bbi_filter.composing.refined import refiner

    return refiner(settings.refined_file, manuscript, rules)


def filed(entries: dict[str, list[Entry]], filer: Filer, language: str) -> Index:
    for mains in entries.values():
        filer.sort(mains)
    return Index(entries, language)


def _language(manuscript: Manuscript, ranking: Ranking | None, settings: Settings) -> str:
    """The tag that the book declares, unless its words were read as another language."""
    declared = settings.language or manuscript.language or "en"
    read_as = ranking.entities.words.rules.code if ranking else language_code(declared)
    return declared if read_as == language_code(declared) else read_as


def _best_first(offered: Topics | None) -> Iterator[Topic]:
    return offered.best_first() if offered else iter(())
