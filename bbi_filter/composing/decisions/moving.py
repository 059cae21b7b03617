"""Move entries from one index to another."""

from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.composing.decisions.stale import Unmatched, require_unmarked
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import parse_name
from bbi_filter.config.indexes import MAIN, internal_name


class Moves:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._moved: set[Node] = set()

    def move(self, decision: Decision) -> list[Node]:
        tree, draft = self._tree, self._tree.finder.draft
        known = dict.fromkeys([*draft.settings.index_specs, *tree.roots])
        if (name := internal_name(decision.value)) not in known:
            names = ", ".join(each or MAIN for each in known)
            raise Unmatched(f"there is no such index. Name it under [indexes], or use {names}")
        node = tree.obtain(parse_name(decision.key)).last_heir
        require_unmarked(node, draft.manuscript)
        node.move_to(tree.root(name))
        self._moved.add(node)
        return [node]

    def follow_targets(self) -> None:
        """A see entry belongs in the index in which the reader finds its target."""
        for node in self._tree.mains():
            target = next((link.target for link in node.links if link.target), None)
            if target and not (node.has_locators or node.own_mark() or node in self._moved):
                root = target.last_heir.ancestry()[0].parent
                if root and root is not node.parent:
                    node.move_to(root)
