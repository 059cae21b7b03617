"""The draft's entries by name. One that the author names and the draft lacks is made."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from bbi_filter.composing.decisions.finder import Finder, Mention, whole_phrases
from bbi_filter.composing.decisions.nodes import Link, Node
from bbi_filter.composing.topics import Topic
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Kind, Levels

_MOST_PER_ASPECT = 3


class Tree:
    def __init__(self, finder: Finder, holders: set[Levels], apart: set[Levels]) -> None:
        """`holders` are headings that, if they have to be made, get no locators of their own.

        Those that stand `apart` get none either, and are never taken for another entry.
        """
        self.finder, self._holders, self.apart = finder, holders | apart, apart
        self.roots: dict[str, Node] = {}
        self.nodes: list[Node] = []
        self.drafted_links: list[tuple[Node, Link]] = []
        """The cross-references that no decision made."""
        self._named: dict[Levels, Node] = {}
        self._loose: dict[str, list[Node]] = defaultdict(list)
        self._by_term: dict[int, list[Node]] = defaultdict(list)
        topics = {topic.heading: topic for topic in finder.draft.chosen}
        drafted: list[tuple[Node, Entry]] = []
        for name in finder.draft.settings.index_specs:
            self.root(name)
        for name, entries in finder.draft.index.entries.items():
            root = self.root(name)
            for entry in entries:
                grown = self._grow(root, entry)
                self._give_topic(grown[0][0], topics.get(entry.heading))
                drafted += grown
        glossed = (node for node in self.mains() if node.heading.text.endswith(")"))
        targets = {(node.heading.unqualified,): node for node in glossed} | self._named
        for node, entry in drafted:
            for kind, references in ((Kind.SEE, entry.see), (Kind.SEE_ALSO, entry.see_also)):
                for each in references:
                    self.draft_link(node, Link(kind, targets.get(each.target), each))

    def draft_link(self, node: Node, link: Link) -> None:
        node.links.append(link)
        self.drafted_links.append((node, link))

    def mains(self) -> list[Node]:
        return [node for root in self.roots.values() for node in root.children]

    def exact(self, levels: Levels) -> Node | None:
        return self._named.get(levels)

    def call(self, node: Node, levels: Levels) -> None:
        """Let a node answer to another name too, unless that is taken."""
        self._named.setdefault(levels, node)
        if len(levels) == 1:
            self._loose[self.finder.key(levels[0].text)].append(node)

    def claim(self, node: Node, levels: Levels) -> None:
        """Give a node this name as if it had never had another."""
        node.name = levels
        self._named[levels] = node
        if not node.own_mark():
            node.heading = levels[-1]

    def forget(self, nodes: list[Node]) -> None:
        """Take nodes out as if the draft had never had them."""
        gone = {part for node in nodes for part in node.walk()}
        self._named = {name: node for name, node in self._named.items() if node not in gone}
        lists = (*self._loose.values(), *self._by_term.values(), self.nodes)
        for listed in (*lists, *(node.children for node in (*self.roots.values(), *self.nodes))):
            listed[:] = [node for node in listed if node not in gone]

    def find(self, levels: Levels, other_names: bool = True) -> Node | None:
        """By any variant of its name; with `other_names`, also by its acronym or a synonym."""
        if (node := self._named.get(levels)) or levels in self.apart:
            return node
        key = self.finder.key(levels[-1].text)
        if len(levels) > 1:
            parent = self.find(levels[:-1])
            below = [*parent.children, *parent.last_heir.children] if parent else []
            return next((n for n in below if self.finder.key(n.heading.text) == key), None)
        alike = self._loose.get(key, [])
        if topic := self.finder.topic(levels[0]):
            others = {self.finder.key(heading.text) for heading in topic.headings[1:]}
            meant = other_names or key not in others
            for node in self._by_term[topic.terms[0]]:
                if meant:
                    return node
            # Entries of other topics only look alike, as those of Mr. Wood and of wood do.
            alike = [node for node in alike if not node.topics or node.name != (node.heading,)]
        return alike[0] if alike else None

    def obtain(self, levels: Levels) -> Node:
        """The entry of this name, which is empty if the book has nothing for it."""
        return self.find(levels) or self.make(levels)

    def holder(self, levels: Levels) -> Node:
        """The entry under which others are to stand; the main index's root for no levels."""
        if not levels:
            return self.root(SUBJECTS)
        return self.find(levels) or self.make_empty(levels)

    def make_empty(self, levels: Levels) -> Node:
        topic = levels in self.apart and len(levels) == 1 and self.finder.topic(levels[0])
        parent = self.root(topic.index) if topic else self.holder(levels[:-1]).last_heir
        return self._grow(parent, Entry(levels[-1]), levels)[0][0]

    def make(self, levels: Levels) -> Node:
        if levels in self._holders:
            return self.make_empty(levels)
        if len(levels) > 1:
            self._fill_subentry(node := self.make_empty(levels), levels[-2])
            return node
        topic = self.finder.topic(levels[0])
        entry = self.finder.entry(levels[0]) or Entry(levels[0])
        entry = replace(entry, heading=self.respelled(entry.heading, levels[0]))
        node = self._grow(self.root(topic.index if topic else SUBJECTS), entry)[0][0]
        self.call(node, levels)
        self._give_topic(node, topic)
        if not topic:
            node.phrases.append(levels[0].unqualified.text)
        elif topic.acronym and not self._loose[self.finder.key(topic.acronym.text)]:
            self.draft_link(self.make_empty((topic.acronym,)), Link(Kind.SEE, node))
        return node

    def respelled(self, drafted: Heading, written: Heading) -> Heading:
        """The author's spelling wins, but not at the cost of an inversion, an acronym or a font."""
        variant = self.finder.key(written.text) == self.finder.key(drafted.text)
        return written if variant and written != Heading.of(drafted.text) else drafted

    def mentions(self, node: Node) -> list[Mention]:
        """Where the book has an entry's words, in order."""
        phrases = node.phrases or ([] if node.topics else [node.name[0].unqualified.text])
        found = [mention for phrase in phrases for mention in self.finder.mentions(phrase)]
        found += [mention for topic in node.topics for mention in self.finder.topic_mentions(topic)]
        return sorted({mention.place: mention for mention in found}.values())

    def _fill_subentry(self, node: Node, above: Heading) -> None:
        """ "trees > binary" is "binary trees", or else "trees" where "binary" is near."""
        finder, parent = self.finder, node.parent
        assert parent
        aspect = node.heading.text
        for phrase in whole_phrases(above, node.heading):
            if found := finder.phrase_locators(phrase):
                node.locators, node.phrases = list(found), [phrase]
                break
        else:
            drafted = [locator for locator in parent.locators if not locator.by_author]
            node.locators = [x for x in drafted if finder.is_about(x.place, node.heading)]
        if not node.locators:
            near = [m for m in self.mentions(parent) if finder.is_about(m.place, node.heading)]
            node.locators = finder.best_locators(near, _MOST_PER_ASPECT)
        if not node.locators and not self.mentions(parent):
            node.locators, node.phrases = list(finder.phrase_locators(aspect)), [aspect]
        taken = {locator.place.passage for locator in node.locators}
        parent.locators = [
            x for x in parent.locators if x.by_author or x.principal or x.place.passage not in taken
        ]

    def root(self, index: str) -> Node:
        return self.roots.setdefault(index, Node(Heading(()), ()))

    def _grow(self, parent: Node, entry: Entry, name: Levels = ()) -> list[tuple[Node, Entry]]:
        node = Node(entry.heading, name or (*parent.name, entry.heading), parent)
        node.locators += entry.locators
        parent.children.append(node)
        self.nodes.append(node)
        self.call(node, node.name)
        return [
            (node, entry),
            *(pair for sub in entry.subentries for pair in self._grow(node, sub)),
        ]

    def _give_topic(self, node: Node, topic: Topic | None) -> None:
        if topic:
            node.topics.append(topic)
            self._by_term[topic.terms[0]].append(node)
