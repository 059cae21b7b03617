"""Decisions about single locators, which quote the book."""

from collections import defaultdict
from collections.abc import Callable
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
from bbi_filter.model.pagination import PAGE

# In characters from a quotation: after an edit, bbi may prefer the paragraph's next mention.
_QUOTATION_REACH = 600
_MOST_MENTIONS = 2000


class LocatorDecisions:
    def __init__(self, tree: Tree, quotes: Quotes, left_out: set[int]) -> None:
        self._tree, self._quotes, self._left_out = tree, quotes, left_out
        self.touched: dict[Decision, list[tuple[Node, Place]]] = defaultdict(list)
        self.added: set[Decision] = set()
        """Those without which there would be no locator at their quotation."""
        self.quoted: dict[Decision, tuple[Node | None, list[Stretch]]] = {}
        self.dropped: dict[tuple[str, Stretch], tuple[tuple[str, Node], Locator]] = {}
        """By its quotation, each dropped locator, after the name and the entry that lost it."""
        self._unjoined: dict[Node, list[Locator]] = {}
        self._placed: set[tuple[Node, Place]] = set()
        self.steps: dict[str, Callable[[Decision], list[Node]]] = {
            "drop-locator": self._drop,
            "plain-locator": self._plain,
            "add-locator": self._add,
            "bold-locator": self._bold,
        }

    def drafted_in(self, node: Node, place: Place) -> list[Locator]:
        """What the locator here would be without quotations: itself, nothing, or all it took in."""
        now = {x.place: x for x in node.locators}
        return [
            x
            for x in self._unjoined.get(node, node.locators)
            if x.place == place
            or (x.place not in now and _repeats(x, now[place], self._tree.finder))
        ]

    def _drop(self, decision: Decision) -> list[Node]:
        levels = parse_name(decision.key)
        # bbi may file a locator under another subheading next time, but not one of the author's.
        above = levels if levels in self._tree.apart else levels[:1]
        if node := self._tree.find(levels) or self._tree.find(above):
            for stretch in self._stretches(decision, node):
                for holder, at in self._at(decision, node, stretch):
                    giver = decision.key, holder
                    self.dropped[decision.value, stretch] = giver, holder.locators.pop(at)
        else:
            self._stretches(decision, None)
        return []

    def _plain(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key))
        for stretch in self._stretches(decision, node):
            for holder, at in self._at(decision, node, stretch):
                holder.locators[at] = replace(holder.locators[at], principal=False)
        return []

    def _add(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key)).last_heir
        for stretch in self._stretches(decision, node):
            self._point_to(decision, node, stretch)
        return []

    def _bold(self, decision: Decision) -> list[Node]:
        node = self._tree.obtain(parse_name(decision.key))
        for stretch in self._stretches(decision, node):
            given = self._given(decision, node.last_heir, stretch)
            found = [] if given else self._at(decision, node, stretch)
            if not found:
                self._point_to(decision, node.last_heir, stretch)
            for holder, at in found:
                holder.locators[at] = replace(holder.locators[at], principal=True)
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

    def _at(self, decision: Decision, node: Node, stretch: Stretch) -> list[tuple[Node, int]]:
        """The one locator that a quotation means, under whichever subheading it now stands."""
        near = [
            (holder, at)
            for holder in self._family(node)
            for at, locator in enumerate(holder.locators)
            if is_at(locator.place, stretch)
        ]

        def distance(found: tuple[Node, int]) -> tuple[int, bool]:
            passage, offset = found[0].locators[found[1]].place
            outside = max(stretch.start - offset, offset - stretch.end, 0)
            return outside * (passage == stretch.passage), found[0] is not node.last_heir

        # Bold needs no locator to be there, so it takes none that is there for another reason.
        if decision.kind == "bold-locator":
            near = [one for one in near if not distance(one)[0] or self._is_drafted_for(node, *one)]
        if not near:
            return []
        holder, at = min(near, key=distance)
        if holder.locators[at].by_author:
            passage = self._tree.finder.draft.manuscript.passages[stretch.passage]
            spot = f" at {passage.file}:{passage.line}" if passage.file else ""
            raise Unmatched(f"the mark{spot} is your own. Change the mark instead")
        self.touched[decision].append((holder, holder.locators[at].place))
        return [(holder, at)]

    def _is_drafted_for(self, node: Node, holder: Node, at: int) -> bool:
        """Whether a locator came neither from a quotation nor with another entry's subheading."""
        own = (part.last_heir for part in (node, *self._first_under.get(node.name, [])))
        return holder in own and (holder, holder.locators[at].place) not in self._placed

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

    def _given(self, decision: Decision, node: Node, stretch: Stretch) -> Locator | None:
        """What another entry dropped with the same quotation moves whole, with its range."""
        giver, locator = self.dropped.get((decision.value, stretch), (None, None))
        return None if giver == (decision.key, node) else locator

    def _point_to(self, decision: Decision, node: Node, stretch: Stretch) -> None:
        """The mark goes after the entry's own words if the quotation has them, else at its end."""
        start, end = Place(stretch.passage, stretch.start), Place(stretch.passage, stretch.end)
        inside = [mention for mention in self._tree.mentions(node) if start < mention.place <= end]
        locator = self._tree.finder.locator(inside[len(inside) // 2] if inside else Mention(end, 0))
        if not locator or stretch.passage in self._left_out:
            raise Unmatched("no mark can stand there. Quote running text that is not left out")
        locator, finder = self._given(decision, node, stretch) or locator, self._tree.finder
        locator = replace(locator, principal=decision.kind == "bold-locator")
        same = [x for x in node.locators if _repeats(locator, x, finder)]
        if locator.principal or locator.until or not same:
            self._unjoined.setdefault(node, node.locators)
            others = [x for x in node.locators if x not in same]
            node.locators = [*others, *without_repeats([*same, locator], finder)]
        joined = next((x for x in node.locators if _repeats(locator, x, finder)), locator)
        if all((x.place, x.until) != (joined.place, joined.until) for x in same):
            self.added.add(decision)
            self._placed.add((node, joined.place))
        # The decisions about what it has swallowed are now about it.
        if swallowed := {(node, x.place) for x in same if x.place != joined.place}:
            for spots in self.touched.values():
                spots[:] = [(node, joined.place) if spot in swallowed else spot for spot in spots]
        self.touched[decision].append((node, joined.place))


def is_at(place: Place, stretch: Stretch) -> bool:
    passage, offset = place
    near = stretch.start - _QUOTATION_REACH <= offset <= stretch.end + _QUOTATION_REACH
    return (passage == stretch.passage and near) or place == stretch.moved


def without_repeats(locators: list[Locator], finder: Finder) -> list[Locator]:
    """Locators that lead to one passage become one. A range and bold both win."""
    kept = [locator for locator in locators if locator.by_author]
    # Ranges go first and in order, so that one which has grown overlaps no other.
    ranges = sorted(x for x in locators if x.until)
    for locator in (*ranges, *(x for x in locators if not x.until)):
        if locator.by_author:
            continue
        at = next((at for at, x in enumerate(kept) if _repeats(locator, x, finder)), None)
        if at is None:
            kept.append(locator)
        elif not (other := kept[at]).by_author:
            ends = [x.until for x in (locator, other) if x.until]
            kept[at] = replace(
                min(locator, other) if ends else other,
                until=max(*ends, locator.place) if ends else None,
                principal=locator.principal or other.principal,
            )
    return kept


def _repeats(one: Locator, other: Locator, finder: Finder) -> bool:
    """Whether they overlap, or share a paragraph and so far as is known a page."""
    pagination = finder.pagination
    together = one.place.passage == other.place.passage
    together &= pagination.page_of(one.place) == pagination.page_of(other.place)
    return pagination.gap(one, other) <= PAGE * together
