"""The author's cast: first as names to settle, then as decisions about their entries."""

from collections.abc import Iterator

from msgspec.structs import replace

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.composing.decisions.quotes import Quotes
from bbi_filter.config.decisions import Decisions, Person
from bbi_filter.config.heading_names import name_of
from bbi_filter.config.section_names import Sections
from bbi_filter.config.settings import Settings
from bbi_filter.entities.cast import CastMember
from bbi_filter.errors import InputError
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.names import Name


def cast_members(manuscript: Manuscript, settings: Settings, rules: Rules) -> list[CastMember]:
    def name(text: str) -> Name:
        return Name.parse(text, rules.titles) or Name(text.partition(" (")[0])

    return [
        CastMember(
            person.glossed(heading),
            [name(text) for text in (heading, *person.other_names)],
            person.aliases,
            set(_passages(manuscript, settings, heading)) if person.is_confined else None,
        )
        for heading, person in settings.cast.items()
    ]


def _passages(manuscript: Manuscript, settings: Settings, heading: str) -> Iterator[int]:
    """A place that is not found would hand this person's pages to a namesake, so it is an error."""
    person, sections, quotes = settings.cast[heading], Sections(manuscript), Quotes(manuscript)
    found = {title: sections.passages(set(sections.find(title))) for title in person.sections}
    found |= {quote: [each.passage for each in quotes.find(quote)] for quote in person.passages}
    for text, passages in found.items():
        if not passages:
            problem = f"the cast puts “{heading}” in “{text}”, which the book lacks. Correct it."
            raise InputError(problem, settings.decisions.file)
        yield from passages


def with_cast(decisions: Decisions, cast: dict[str, Person]) -> Decisions:
    """Each member gets an entry, and a see reference from each other name."""
    names = {name_of(person.glossed(heading)): person for heading, person in cast.items()}
    see = {name_of(other): name for name, person in names.items() for other in person.other_names}
    return replace(decisions, add=(*names, *decisions.add), see=see | decisions.see)
