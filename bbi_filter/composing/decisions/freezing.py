"""Keep the headings as they were on one day, while their locators follow the text."""

from bbi_filter.composing.decisions.nodes import Link, Node
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.composing.locators import MOST_UNDIVIDED
from bbi_filter.config.decisions import Decision, Decisions
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.model.index import Kind, Levels

FROZEN_KINDS = ("frozen", "frozen-see", "frozen-see-also")


def snapshot(tree: Tree) -> list[Decision]:
    """The entries under their first names, so that every other decision still finds them."""

    def stands(node: Node) -> bool:
        heir = node.last_heir
        return not (node.gone or heir.gone) and bool(heir.has_locators or heir.links)

    nodes = sorted(filter(stands, tree.nodes), key=lambda n: [h.text.casefold() for h in n.name])
    return [Decision("frozen", format_name(node.name)) for node in nodes] + [
        Decision(f"frozen-{link.kind}", format_name(node.name), format_name(link.target.name))
        for node, link in tree.drafted_links
        if link.target and stands(node) and stands(link.target) and not link.by_author
    ]


def conform(tree: Tree, decisions: Decisions) -> dict[Decision, list[Node]]:
    """Make the tree's headings the frozen ones, and return the node of each."""
    names = {parse_name(decision.key): decision for decision in decisions.of("frozen")}
    claimed = {node: levels for levels in names if (node := tree.exact(levels))}
    nodes: dict[Levels, Node] = {}
    for depth in range(1, max(map(len, names), default=0) + 2):
        wanted = [levels for levels in names if len(levels) == depth]
        for levels in wanted:
            node = tree.find(levels, other_names=False)
            if node and claimed.setdefault(node, levels) == levels:
                nodes[levels] = node
        # Locators of subheadings that have no place are offered to those that are missing.
        _drop_others(tree, depth, claimed)
        for levels in wanted:
            node = nodes[levels] = nodes.get(levels) or tree.make(levels)
            claimed[node] = levels
            tree.claim(node, levels)
        _drop_others(tree, depth, claimed)
    for node in tree.nodes:
        node.links = [link for link in node.links if link.by_author]
    tree.drafted_links.clear()
    for decision in decisions.of(*FROZEN_KINDS[1:]):
        source, target = (nodes.get(parse_name(name)) for name in decision[1:])
        if source and target:
            kind = Kind(decision.kind.removeprefix("frozen-"))
            tree.draft_link(source, Link(kind, target))
            if kind is Kind.SEE:
                source.locators = [locator for locator in source.locators if locator.by_author]
    return {decision: [nodes[levels]] for levels, decision in names.items()}


def _drop_others(tree: Tree, depth: int, claimed: dict[Node, Levels]) -> None:
    others = [node for node in tree.nodes if len(node.name) == depth and node not in claimed]
    # Cited authors follow the bibliography, and may have namesakes in another index.
    draft = tree.finder.draft
    citing = [
        tree.root(spec.name)
        for spec in draft.settings.index_specs.values()
        if "authors" in spec.kinds
    ]
    others = [
        x for x in others if not (x.own_mark() or (x.parent in citing and x.heading in draft.cited))
    ]
    for node in others:
        if depth > 1 and node.parent:
            room = max(MOST_UNDIVIDED - len(node.parent.locators), 0)
            node.parent.locators += node.locators[:room]
    tree.forget(others)
