"""An entry while decisions move it about. It keeps the name that it first had."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bbi_filter.composing.topics import Topic
from bbi_filter.model.index import Heading, Kind, Levels, Locator, Reference


class Link(NamedTuple):
    kind: Kind
    target: Node | None
    """None for one of the author's own that names no entry exactly."""
    drafted: Reference | None = None

    @property
    def by_author(self) -> bool:
        return bool(self.drafted and self.drafted.by_author)


@dataclass(eq=False, slots=True)
class Node:
    heading: Heading
    name: Levels
    """Empty for the root of an index."""
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    locators: list[Locator] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    heir: Node | None = None
    """The entry that took over its locators."""
    twins: list[Node] = field(default_factory=list)
    """Entries that came to have the same heading, and so joined it."""
    removed: bool = False

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestry(self) -> list[Node]:
        """This node and those above it, outermost first, without the root."""
        return [*self.parent.ancestry(), self] if self.parent else []

    @property
    def levels(self) -> Levels:
        return tuple(node.heading for node in self.ancestry())

    @property
    def last_heir(self) -> Node:
        node = self
        while node.heir:
            node = node.heir
        return node

    @property
    def gone(self) -> bool:
        return any(node.removed for node in self.ancestry())

    @property
    def has_locators(self) -> bool:
        return any(node.locators for node in self.walk())

    def own_mark(self) -> Locator | Reference | None:
        """A mark of the author's in it or below it. bbi never changes those."""
        for node in self.walk():
            for spot in (*node.locators, *(link.drafted for link in node.links)):
                if spot and spot.by_author:
                    return spot
        return None

    def move_to(self, parent: Node) -> None:
        self.detach()
        self.parent = parent
        parent.children.append(self)

    def detach(self) -> None:
        """It still knows its parent, and so its full heading."""
        if self.parent and self in self.parent.children:
            self.parent.children.remove(self)

    def bequeath(self, heir: Node) -> None:
        heir.locators += self.locators
        heir.links += [link for link in self.links if link.kind is Kind.SEE_ALSO]
        heir.topics += self.topics
        heir.phrases += self.phrases
        for child in list(self.children):
            child.move_to(heir)
        self.heir, self.locators, self.links = heir, [], []
