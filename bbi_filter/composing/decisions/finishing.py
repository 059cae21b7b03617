"""Turn the tree back into an index in which every cross-reference leads somewhere."""

from functools import cached_property

from bbi_filter.composing.decisions.nodes import Link, Node
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.composing.draft import filed
from bbi_filter.composing.topics import as_target
from bbi_filter.model.index import SUBJECTS, Entry, Index, Kind, Levels, Place, Reference


def finished(tree: Tree) -> tuple[Index, dict[Entry, Node]]:
    """The index, and the node of each of its entries."""
    finisher = _Finisher(tree)
    entries = {name: finisher.entries(root) for name, root in tree.roots.items()}
    entries = {name: found for name, found in entries.items() if found or name == SUBJECTS}
    draft = tree.finder.draft
    return filed(entries, draft.filer, draft.language), finisher.nodes


class _Finisher:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.nodes: dict[Entry, Node] = {}

    def entries(self, parent: Node) -> list[Entry]:
        entries = []
        for node in parent.children:
            if node.removed:
                continue
            terms = tuple(term for topic in node.topics for term in topic.terms)
            entry = Entry(node.heading, list(node.locators), self.entries(node), terms=terms)
            for link in node.links:
                self._refer(node, entry, link)
            if entry.locators or entry.subentries or entry.see or entry.see_also:
                self.nodes[entry] = node
                entries.append(entry)
        return entries

    def _refer(self, node: Node, entry: Entry, link: Link) -> None:
        if link.drafted and link.drafted.by_author:
            (entry.see if link.kind is Kind.SEE else entry.see_also).append(link.drafted)
            return
        target = _destination(link.target)
        if not target or target is node:
            return
        # An entry with locators of its own says "see also", and one without says "see".
        references = entry.see_also if entry.locators or entry.subentries else entry.see
        drafted = link.drafted if link.kind is Kind.SEE and references is entry.see else None
        place = drafted.place if drafted else self._last_place
        levels = _named(target)
        if place and all(reference.target != levels for reference in references):
            references.append(Reference(levels, place))

    @cached_property
    def _last_place(self) -> Place | None:
        """makeindex prints a see also where its page falls, so it has to follow every locator."""
        places = [x.place for node in self._tree.nodes for x in node.locators if not x.by_author]
        drafter = self._tree.finder.draft.drafter
        return max([*places, drafter.last_place] if drafter else places, default=None)


def _destination(node: Node | None) -> Node | None:
    """Where a reader sent to this entry would find locators, so that no reference is chained."""
    seen = set()
    while node and (node := node.last_heir) not in seen and not node.gone:
        if any(part.locators and not part.gone for part in node.walk()):
            return node
        seen.add(node)
        node = next((link.target for link in node.links), None)
    return None


def _named(target: Node) -> Levels:
    """An acronym that bbi added is left out; a qualifier that the author wrote is not."""
    drafted = any(topic.heading == target.heading for topic in target.topics)
    return (as_target(target.heading),) if drafted and len(target.levels) == 1 else target.levels
