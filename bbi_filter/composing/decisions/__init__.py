"""Carry out the author's decisions on a draft.

They apply on top of bbi's choice: removing a term brings no other in, and adding pushes none out.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from bbi_filter.composing.decisions.cast import with_cast
from bbi_filter.composing.decisions.finder import Finder
from bbi_filter.composing.decisions.finishing import finished
from bbi_filter.composing.decisions.freezing import FROZEN_KINDS, conform
from bbi_filter.composing.decisions.headings import HeadingDecisions, join_twins
from bbi_filter.composing.decisions.locators import LocatorDecisions, without_repeats
from bbi_filter.composing.decisions.moving import Moves
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.composing.decisions.quotes import Quotes, Stretch
from bbi_filter.composing.decisions.stale import Stale, Unmatched, located_stale
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.composing.draft import Draft
from bbi_filter.config.decisions import Decision, Decisions
from bbi_filter.config.heading_names import parse_name, plain_name
from bbi_filter.config.section_names import Sections, left_out
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.model.index import Entry, Index, Levels


@dataclass
class Decided:
    settings: Settings
    index: Index
    stale: list[Stale]
    tree: Tree
    nodes: dict[Entry, Node]
    locators: LocatorDecisions
    """What each decision about a locator was found to mean."""

    def decisions_on(self, node: Node) -> list[Decision]:
        """Those that name it, as their subject or as their target."""
        return [one for part in (node, *node.twins) for one in self.decided_on.get(part, [])]

    def quoted_for(self, node: Node) -> list[tuple[Decision, Stretch]]:
        """The decisions about locators of this entry, and of those above and below it."""
        related = {*node.ancestry(), *node.walk()}
        return [
            (decision, stretch)
            for decision, (owner, stretches) in self.locators.quoted.items()
            if owner and owner.last_heir in related
            for stretch in stretches
        ]

    @cached_property
    def decided_on(self) -> dict[Node | None, list[Decision]]:
        found = defaultdict(list)
        for decision in self.settings.decisions.all():
            if decision.kind not in ("leave-out", *FROZEN_KINDS):
                names = decision[1:] if decision.kind in Decisions.TARGETED else [decision.key]
                nodes = (self.tree.find(parse_name(name), other_names=False) for name in names)
                for node in dict.fromkeys(nodes):
                    found[node].append(decision)
        return dict(found)


class Decider:
    """One draft serves for many sets of decisions."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.finder = draft, Finder(draft)
        self.quotes, self.sections = Quotes(draft.manuscript), Sections(draft.manuscript)

    def decide(self, settings: Settings) -> Decided:
        decisions, draft = with_cast(settings.decisions, settings.cast), self.draft
        if settings.freeze and not decisions.frozen:
            problem = "`freeze` is on, but no headings are recorded. Run `bbi review --freeze`."
            raise InputError(problem, decisions.file)
        tree = Tree(self.finder, _holders(decisions), set(map(parse_name, decisions.split)))
        needed = conform(tree, decisions) if settings.freeze else {}
        drafted = {node: list(node.locators) for node in tree.nodes if not settings.freeze}
        problems: dict[Decision, str] = {}

        def take(steps: Mapping[str, Callable[[Decision], list[Node]]]) -> None:
            for decision in decisions.of(*steps):
                try:
                    needed[decision] = steps[decision.kind](decision)
                except Unmatched as problem:
                    problems[decision] = str(problem)

        quoted = {parse_name(one.key) for one in decisions.of("add-locator", "bold-locator")}
        take(HeadingDecisions(tree, self.sections, quoted).steps)
        moves = Moves(tree)
        take({"move": moves.move})
        moves.follow_targets()
        # An entry that only a quotation makes must be there to join a twin or lose a locator.
        for decision in decisions.of("plain-locator", "add-locator", "bold-locator"):
            tree.obtain(parse_name(decision.key))
        for root in tree.roots.values():
            join_twins(root)
        filled = {node for node in tree.nodes if node.has_locators}
        locators = LocatorDecisions(tree, self.quotes, left_out(draft.manuscript, decisions))
        for node in tree.nodes:
            if node.locators != drafted.get(node):
                node.locators = without_repeats(node.locators, self.finder)
        take(locators.steps)

        index, nodes = finished(tree)
        printed = set(nodes.values())
        for decision, wanted in needed.items():
            for node in (node.last_heir for node in wanted):
                if node not in printed and node not in filled and not node.gone:
                    problems[decision] = _nothing_for(node, tree)
        stale = located_stale(problems, decisions.file)
        return Decided(settings, index, stale, tree, nodes, locators)


def _holders(decisions: Decisions) -> set[Levels]:
    """Headings that are only there for what the author puts under them."""
    groups = {parse_name(name) for name in (*decisions.under.values(), *decisions.frozen_see)}
    defined = map(parse_name, (*decisions.phrases, *decisions.sections))
    groups |= {levels for levels in defined if len(levels) > 1}
    return groups - set(map(parse_name, decisions.add))


def _nothing_for(node: Node, tree: Tree) -> str:
    mentions = tree.mentions(node)
    if mentions and not any(map(tree.finder.locator, mentions)):
        return (
            f"the book has “{plain_name(node.name)}” only where no mark can stand. "
            "Quote running text on its page with `add-locator`"
        )
    return (
        f"the book has nothing for “{plain_name(node.name)}”. Correct it, "
        "or give the phrases or sections that it stands for"
    )
