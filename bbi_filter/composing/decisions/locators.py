"""Decisions about single locators, which quote the book."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from bbi_filter.composing.decisions.finder import Finder, Mention
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.composing.decisions.quotes import Quotes, Stretch
from bbi_filter.composing.decisions.stale import Unmatched
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import parse_name
from bbi_filter.model.index import Levels, Locator, Place
from bbi_filter.model.pagination import FULLEST_PAGE, PAGE

# In characters from a quotation: after an edit, bbi may prefer the paragraph's next mention.
_QUOTATION_REACH = 600
_MOST_MENTIONS = 2000


class LocatorDecisions:
    def __init__(self, tree: Tree, quotes: Quotes, left_out: set[int]) -> None:
        self._tree, self._quotes, self._left_out = tree, quotes, left_out
        self.wanted: set[tuple[Node, Place]] = set()
        """The locators that the author asked for one by one."""
        self.quoted: dict[Decision, tuple[Node | None, list[Stretch]]] = {}
        self.steps: dict[str, Callable[[Decision], list[Node]]] = {
            "drop-locator": self._drop,
            "plain-locator": self._plain,
            "add-locator": self._add,
            "bold-locator": self._bold,
        }

    def _drop(self, decision: Decision) -> list[Node]:
        levels = parse_name(decision.key)
        if node := self._tree.find(levels) or self._tree.find(levels[:1]):
            for stretch in self._stretches(decision, node):
                for holder, at in reversed(list(self._at(node, stretch))):
                    del holder.locators[at]
        else:
            self._stretches(decision, None)
        return []

    def _plain(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key))
        for stretch in self._stretches(decision, node):
            for holder, at in self._at(node, stretch):
                holder.locators[at] = replace(holder.locators[at], principal=False)
        return []

    def _add(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key)).last_heir
        for stretch in self._stretches(decision, node):
            self._point_to(node, stretch, principal=False)
        return []

    def _bold(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key))
        for stretch in self._stretches(decision, node):
            if not (found := list(self._at(node, stretch))):
                self._point_to(node.last_heir, stretch, principal=True)
            for holder, at in found:
                holder.locators[at] = replace(holder.locators[at], principal=True)
                self.wanted.add((holder, holder.locators[at].place))
        return []

    def _stretches(self, decision: Decision, node: Node | None) -> list[Stretch]:
        found = self._quotes.find(decision.value)
        if not found and node:
            places = [mention.place for mention in self._tree.mentions(node)[:_MOST_MENTIONS]]
            places += [x.place for part in self._family(node) for x in part.locators]
            found = self._quotes.find_reworded(decision.value, places)
        if not found:
            raise Unmatched("the book no longer has these words. Quote the passage as it now reads")
        self.quoted[decision] = node, found
        return found

    def _at(self, node: Node, stretch: Stretch) -> Iterator[tuple[Node, int]]:
        """The locators at a quotation, under whichever subheading they now stand."""
        passages = self._tree.finder.draft.manuscript.passages
        for holder in self._family(node):
            for at, locator in enumerate(holder.locators):
                if not is_at(locator.place, stretch):
                    continue
                if locator.by_author:
                    passage = passages[stretch.passage]
                    spot = f" at {passage.file}:{passage.line}" if passage.file else ""
                    raise Unmatched(f"the mark{spot} is your own. Change the mark instead")
                yield holder, at

    def _family(self, node: Node) -> list[Node]:
        """What is under an entry, and what was until a decision moved it."""
        moved = self._first_under.get(node.name, [])
        return list(dict.fromkeys(part for top in (node, *moved) for part in top.last_heir.walk()))

    @cached_property
    def _first_under(self) -> dict[Levels, list[Node]]:
        under = defaultdict(list)
        for node in self._tree.nodes:
            if len(node.name) > 1:
                under[node.name[:-1]].append(node)
        return under

    def _point_to(self, node: Node, stretch: Stretch, principal: bool) -> None:
        """The mark goes after the entry's own words if the quotation has them, else at its end."""
        start, end = Place(stretch.passage, stretch.start), Place(stretch.passage, stretch.end)
        inside = [mention for mention in self._tree.mentions(node) if start < mention.place <= end]
        locator = self._tree.finder.locator(inside[len(inside) // 2] if inside else Mention(end, 0))
        if not locator or stretch.passage in self._left_out:
            raise Unmatched("no mark can stand there. Quote running text that is not left out")
        node.locators.append(replace(locator, principal=principal))
        self.wanted.add((node, locator.place))


def is_at(place: Place, stretch: Stretch) -> bool:
    passage, offset = place
    near = stretch.start - _QUOTATION_REACH <= offset <= stretch.end + _QUOTATION_REACH
    return (passage == stretch.passage and near) or place == stretch.moved


def without_repeats(node: Node, wanted: set[tuple[Node, Place]], finder: Finder) -> list[Locator]:
    """After a merge or an addition: one locator to a spot, and none inside a range."""

    def precedence(x: Locator) -> tuple[bool, ...]:
        return not x.until, not x.principal, (node, x.place) not in wanted

    kept = [locator for locator in node.locators if locator.by_author]
    for locator in sorted((x for x in node.locators if not x.by_author), key=precedence):
        asked_for = (node, locator.place) in wanted
        for at, other in enumerate(kept):
            gap = finder.pagination.gap(locator, other)
            if gap <= 0 and not other.by_author:
                ends = [x.until for x in (locator, other) if x.until]
                first = min(locator, other)
                principal = locator.principal or other.principal
                kept[at] = replace(first, until=max(ends, default=None), principal=principal)
                break
            reach = PAGE * (locator.place.passage == other.place.passage)
            # makeindex prints "3, 3" for a plain and a bold mark on one page.
            if other.principal and not (asked_for or locator.principal):
                reach = FULLEST_PAGE
            if gap <= reach:
                break
        else:
            kept.append(locator)
    return kept
