"""Split a person by passages, as a change to the cast."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Person
from bbi_filter.config.heading_names import parse_name, plain_name
from bbi_filter.model.index import Place
from bbi_filter.tools.review.session import Session


def split(
    node: Node, target: str, chosen: list[tuple[Place, int]], session: Session
) -> dict[str, Person | None]:
    """The cast for a new person, or one who was split off before; empty for any other target."""
    cast = session.decided.settings.cast
    keys = {person.glossed(key): key for key, person in cast.items()}
    key, levels = keys.get(target, target), parse_name(target)
    is_new = len(levels) == 1 and key not in cast and not session.decided.tree.exact(levels)
    # A heading with no word of the name may be a subject, which must not become a person.
    is_new = is_new and bool(_names(target) & _names(plain_name(node.name)))
    # Nor must the town that is named like a surname: it would take the paragraph's other names.
    is_new = is_new and (" " in levels[0].unqualified.text or " " not in node.name[0].text)
    person = Person() if is_new else cast.get(key)
    if not (person and (is_new or person.is_confined) and any(t.person for t in node.topics)):
        return {}
    quotes, numbers = session.decider.quotes, {place.passage for place, _ in chosen}
    uses = list(_uses(node, session))
    aliases = (*person.aliases, *(use.wording for use in uses if use.passage in numbers))
    passages = (*person.passages, *(quotes.quote(*words) for words in chosen))
    person = replace(
        person, aliases=tuple(dict.fromkeys(aliases)), passages=tuple(dict.fromkeys(passages))
    )
    # Only a namesake who is in the cast keeps the rest of the book.
    first = plain_name(node.name)
    giver = cast.get(first := keys.get(first, first), Person())
    kept = (q for q in giver.passages if numbers.isdisjoint(x.passage for x in quotes.find(q)))
    rest = replace(giver, passages=tuple(kept))
    # bbi links a bare surname only to someone whom the book still names in full.
    left = [use for use in uses if use.passage not in numbers]
    if not any(use.is_full for use in left):
        aliases = (*rest.aliases, *(use.wording for use in left))
        rest = replace(rest, aliases=tuple(dict.fromkeys(aliases)))
    return {first: rest if rest.is_confined == giver.is_confined else None, key: person}


def _names(heading: str) -> set[str]:
    return {word for word in re.findall(r"\w+", heading) if not word.islower()}


class _Use(NamedTuple):
    passage: int
    wording: str
    """With its title and forenames."""
    is_full: bool


def _uses(node: Node, session: Session) -> Iterator[_Use]:
    ranking = session.decider.draft.ranking
    assert ranking
    entities = ranking.entities
    words, prefix = entities.words, entities.names.prefix
    for row in (row for topic in node.topics for row in topic.rows.tolist()):
        first, last = entities.first.item(row), entities.last.item(row)
        while first and prefix[first - 1] and entities.names.continues[first]:
            first -= 1
        wording = " ".join(words.text(first, last).split())
        yield _Use(words.passage.item(last), wording, not entities.is_short[row])
