"""Divide a long list of locators by what each passage is about."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bbi_filter.composing.aspects import Aspects
from bbi_filter.composing.locators import Discussion
from bbi_filter.composing.topics import Topic
from bbi_filter.model.index import Heading

MOST_UNDIVIDED = 7
_MOST_ASPECTS = 15
_MOST_DISCUSSIONS = 150
# A subheading must tell this much, summed over its passages; a lone "and X" does not.
_LEAST_TELLING = 0.5


@dataclass
class Division:
    heading: Heading
    discussions: list[Discussion] = field(default_factory=list)


def divide(
    topic: Topic, found: list[Discussion], aspects: Aspects, taken: Iterable[Heading]
) -> tuple[list[Discussion], list[Division]]:
    """The discussions that stay under the heading, and the rest by subheading.

    The subheading that tells most about most passages is taken first. Of the passages that none
    describes, the weakest are dropped. `taken` are subheadings that the topic has already.
    """
    left = sorted(found, key=lambda one: (not one.principal, -one.score))[:_MOST_DISCUSSIONS]
    used = {aspects.name(heading) for heading in taken}
    own = aspects.name(topic.heading.unqualified)
    headings: dict[frozenset[str], Heading] = {}
    told: dict[frozenset[str], dict[int, float]] = {}
    for discussion in left[left[0].principal :]:
        for heading, telling in aspects.of(topic, discussion.row):
            if (name := aspects.name(heading)) - own and name not in used:
                headings.setdefault(name, heading)
                told.setdefault(name, {}).setdefault(discussion.row, telling)
    divisions: list[Division] = []
    while told and len(divisions) < _MOST_ASPECTS and len(left) > MOST_UNDIVIDED // 2:
        best = max(told, key=lambda name: sum(list(told[name].values())[:MOST_UNDIVIDED]))
        if sum((rows := told.pop(best)).values()) < _LEAST_TELLING:
            break
        divisions.append(Division(headings[best], [d for d in left if d.row in rows]))
        del divisions[-1].discussions[MOST_UNDIVIDED:]
        for discussion in divisions[-1].discussions:
            left.remove(discussion)
            for other in told.values():
                other.pop(discussion.row, None)
    return left[:MOST_UNDIVIDED], divisions
