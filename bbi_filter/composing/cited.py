"""The index of cited authors: each author of a work, wherever the book cites that work."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.config.section_names import left_out, nearest_place
from bbi_filter.config.settings import Settings
from bbi_filter.errors import located
from bbi_filter.model.index import Entry, Heading, Locator, Place
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.names import Name

log = logging.getLogger(__name__)

_NEAR = 80
"""In characters: how far before a citation its mark may stand."""


def cited_authors(
    manuscript: Manuscript, settings: Settings, rules: Rules
) -> dict[Name, set[Place]]:
    """Where each is cited, the most cited first."""
    wanted = set(indexable(manuscript, rules)) - left_out(manuscript, settings.decisions)
    citations = [each for each in manuscript.citations if each.place.passage in wanted]
    if not citations:
        log.warning("bbi: the index of authors needs citation commands or fields; found none.")
        return {}
    works = manuscript.bibliography(
        [Path(settings.project, name) for name in settings.bibliography]
    )
    keys = {each.key.casefold(): each for each in reversed(citations)}
    for key, each in keys.items():
        if key not in works:
            passage = manuscript.passages[each.place.passage]
            problem = (
                f"the bibliography lacks `{each.key.strip()[:60]}`, so its authors are not indexed."
            )
            log.warning("%s", located(problem, passage.file, passage.line))
    fullest = _fullest(name for key in keys for name in works.get(key, ()))
    places: dict[Name, set[Place]] = defaultdict(set)
    for each in citations:
        if place := _beside(manuscript, each.place):
            for name in works.get(each.key.casefold(), ()):
                places[fullest[name]].add(place)
    return dict(sorted(places.items(), key=lambda row: -len(row[1])))


def with_cited(
    entries: list[Entry], cited: Mapping[Name, set[Place]], authors: AuthorsIndex
) -> list[Entry]:
    """One index's entries, and the cited. Whoever has an entry there already gains locators."""
    result = {entry: entry for entry in entries}
    by_heading = {entry.heading: entry for entry in entries}
    for name, places in cited.items():
        heading = Heading.of(name.inverted)
        known = by_heading.get(authors.spelling(heading, name) or heading) or Entry(heading)
        entry = result.get(known, known)
        new = places - {locator.place for locator in entry.locators}
        result[known] = replace(entry, locators=[*entry.locators, *map(Locator, new)])
    return list(result.values())


def _fullest(names: Iterable[Name]) -> dict[Name, Name]:
    """ "Tarn, J." is "Tarn, John", unless the book also cites a Joan Tarn."""
    families = defaultdict(list)
    for name in dict.fromkeys(names):
        families[name.family].append(name)
    fullest = {}
    for family in families.values():
        for name in family:
            alike = [other for other in family if name.differs_by_initials(other)] or [name]
            best = max(alike, key=lambda other: (len("".join(other.given)), other))
            fullest[name] = best if all(map(best.differs_by_initials, alike)) else name
    return fullest


def _beside(manuscript: Manuscript, place: Place) -> Place | None:
    """The word before a citation, since the word after it may start another paragraph."""
    passage = manuscript.passages[place.passage]
    before = replace(passage, runs=passage.runs_between(place.offset - _NEAR, place.offset))
    end = next((end for end in before.word_ends() if end <= place.offset), None)
    found = None if end is None else manuscript.markable_place(Place(place.passage, end))
    return found or nearest_place(manuscript, place)
