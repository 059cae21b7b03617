"""Decisions about headings: which there are, what they are called, and where they stand."""

from collections.abc import Callable
from dataclasses import replace

from bbi_filter.analysis.keys import told_apart
from bbi_filter.composing.decisions.nodes import Link, Node
from bbi_filter.composing.decisions.stale import Unmatched, require_unmarked
from bbi_filter.composing.decisions.tree import Tree
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import parse_name
from bbi_filter.config.section_names import Sections
from bbi_filter.model.index import Heading, Kind, Levels, Piece
from bbi_filter.tex.makeindex import MOST_LEVELS


class HeadingDecisions:
    """Each step applies one decision, and returns the entries that must not end up empty."""

    def __init__(self, tree: Tree, sections: Sections, quoted: set[Levels]) -> None:
        """`quoted` are the entries to which later decisions will add locators."""
        self._tree, self._sections, self._quoted = tree, sections, quoted
        self._manuscript = tree.finder.draft.manuscript
        self._renamed: set[Node] = set()
        self._added: dict[Node, Heading] = {}
        # Renaming is first, so that the rest may use either name. Removing precedes merging, so
        # that it takes only what it names.
        self.steps: dict[str, Callable[[Decision], list[Node]]] = {
            "leave-out": self._leave_out,
            "rename": self._rename,
            "add": self._add,
            "phrases": self._phrases,
            "sections": self._section,
            "under": self._under,
            "sort": self._sort,
            "remove": self._remove,
            "merge": self._merge,
            "see": self._see,
            "see-also": self._see_also,
            "drop-see-also": self._drop_see_also,
        }

    def _leave_out(self, decision: Decision) -> list[Node]:
        self._find_sections(decision.key)
        return []

    def _rename(self, decision: Decision) -> list[Node]:
        node, levels = self._changeable(decision.key), parse_name(decision.value)
        if len(levels) > 1:
            self._move(node, self._tree.holder(levels[:-1]))
        node.heading = levels[-1]
        self._renamed.add(node)
        self._tree.call(node, node.levels)
        return [node]

    def _add(self, decision: Decision) -> list[Node]:
        levels = parse_name(decision.key)
        given = levels[-1]
        node = self._tree.find(levels, other_names=False)
        # "bank (river)" and "bank (finance)" find one term, but are two entries.
        if not node or self._differ(self._added.get(node, given), given):
            node = self._tree.make(levels)
        self._added[node] = given
        # Plain words leave the book's font, and an acronym after them, as they are.
        plain = (Heading.of(node.heading.text), Heading.of(node.heading.unqualified.text))
        if node not in self._renamed and not node.own_mark() and given not in plain:
            node.heading = given
            self._tree.call(node, node.levels)
        return [node]

    def _differ(self, one: Heading, other: Heading) -> bool:
        key = self._tree.finder.key
        return key(one.text) != key(other.text) or told_apart(one, other)

    def _phrases(self, decision: Decision) -> list[Node]:
        node, finder = self._obtain(decision.key), self._tree.finder
        if not (found := finder.phrase_locators(decision.value)):
            raise Unmatched("the book does not have this phrase. Correct it, or take it out")
        if not node.has_locators or finder.key(decision.value) != finder.key(node.name[-1].text):
            node.locators += found
        node.phrases.append(decision.value)
        return []

    def _section(self, decision: Decision) -> list[Node]:
        node = self._obtain(decision.key)
        node.locators += filter(
            None, map(self._sections.locator, self._find_sections(decision.value))
        )
        return [node]

    def _under(self, decision: Decision) -> list[Node]:
        node, parent = self._changeable(decision.key), self._tree.holder(parse_name(decision.value))
        self._move(node, parent)
        if node not in self._renamed:
            node.heading = self._without(node.heading, parent.heading)
        self._tree.call(node, node.levels)
        return [node]

    def _sort(self, decision: Decision) -> list[Node]:
        node = self._changeable(decision.key)
        key = self._tree.finder.draft.filer.filing_text(Heading.of(decision.value))
        node.heading = replace(node.heading, sort=key)
        return [node]

    def _remove(self, decision: Decision) -> list[Node]:
        levels = parse_name(decision.key)
        node = self._tree.find(levels, other_names=False)
        if not node and not self._tree.find(levels[:1]) and not self._tree.finder.entry(levels[0]):
            raise Unmatched("the book no longer has this term. Take the line out")
        # It is made even if bbi did not choose it, so that no other decision brings it in.
        node = node or (self._tree.make if len(levels) == 1 else self._tree.make_empty)(levels)
        for part in node.walk() if node.own_mark() else ():
            part.locators = [locator for locator in part.locators if locator.by_author]
        require_unmarked(node, self._manuscript)
        node.removed = True
        return []

    def _merge(self, decision: Decision) -> list[Node]:
        # After an edit bbi may take the two for one term by itself, as the author wished.
        joined = self._tree.find(parse_name(decision.key), other_names=False)
        if joined and joined is self._obtain(decision.value).last_heir:
            return [joined]
        node, target = self._pair(decision)
        if not node.gone:
            awaited = any(part.name in self._quoted for part in node.walk())
            empty = not (node.has_locators or node.links or awaited)
            node.bequeath(target)
            node.detach()
            if empty:
                raise Unmatched(f"the book no longer has “{decision.key}”. Take the line out")
        return []

    def _see(self, decision: Decision) -> list[Node]:
        node, target = self._pair(decision)
        if not node.gone:
            node.bequeath(target)
            node.links.append(Link(Kind.SEE, target))
        return [target]

    def _see_also(self, decision: Decision) -> list[Node]:
        node, target = (self._obtain(name).last_heir for name in (decision.key, decision.value))
        if node is target:
            raise Unmatched("both are one entry. Take the line out")
        node.links.append(Link(Kind.SEE_ALSO, target))
        return [target]

    def _drop_see_also(self, decision: Decision) -> list[Node]:
        node, target = (self._tree.find(parse_name(n)) for n in (decision.key, decision.value))
        if node and target:
            node.last_heir.links = [
                link
                for link in node.last_heir.links
                if link.by_author or not (link.target and link.target.last_heir is target.last_heir)
            ]
        return []

    def _obtain(self, name: str) -> Node:
        return self._tree.obtain(parse_name(name))

    def _changeable(self, name: str) -> Node:
        node = self._obtain(name)
        require_unmarked(node, self._manuscript)
        return node

    def _pair(self, decision: Decision) -> tuple[Node, Node]:
        """An entry, and the one that is to have its locators."""
        levels = parse_name(decision.key)
        node = self._tree.find(levels, other_names=False)
        target = self._obtain(decision.value).last_heir
        # "colour, see color" names one term twice.
        if node is target and node.name != levels and decision.kind == "see":
            node = self._tree.make_empty(levels)
        node = node or self._tree.make(levels)
        require_unmarked(node, self._manuscript)
        if node in target.ancestry():
            raise Unmatched("it leads back to itself. Name another heading")
        if node.heir:
            raise Unmatched("another line has already merged it. Keep one of them")
        return node, target

    def _move(self, node: Node, parent: Node) -> None:
        if node in parent.ancestry():
            raise Unmatched("it would stand under itself. Name another heading")
        height = max(len(part.ancestry()) for part in node.walk()) - len(node.ancestry()) + 1
        if len(parent.ancestry()) + height > MOST_LEVELS:
            raise Unmatched(f"an index has {MOST_LEVELS} levels at most. Name a main heading")
        node.move_to(parent)

    def _without(self, heading: Heading, parent: Heading) -> Heading:
        """Under "trees", "binary trees" is "binary"."""
        *rest, last = heading.pieces
        words, count = last.text.split(" "), len(parent.text.split(" "))
        key = self._tree.finder.key
        if len(words) <= count or key(" ".join(words[-count:])) != key(parent.text):
            return heading
        pieces = (*rest, Piece(" ".join(words[:-count]), last.style))
        return Heading(tuple(piece for piece in pieces if piece.text))

    def _find_sections(self, name: str) -> list[int]:
        if not (found := self._sections.find(name)):
            raise Unmatched("no section has this title. Write its present title or #identifier")
        return found


def join_twins(node: Node) -> None:
    """Entries that now have one heading under one parent become one; the author's stays."""
    first: dict[Heading, Node] = {}
    alike = len({child.heading.pieces for child in node.children}) < len(node.children)
    for child in sorted(node.children, key=lambda child: not child.own_mark()) if alike else ():
        if not child.removed and (twin := first.setdefault(child.heading, child)) is not child:
            twin.links += [link for link in child.links if link.kind is Kind.SEE]
            twin.twins.append(child)
            child.bequeath(twin)
            child.detach()
    for child in node.children:
        if child.children:
            join_twins(child)
