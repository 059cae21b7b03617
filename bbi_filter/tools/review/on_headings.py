"""What each action on an entry means in `bbi.toml`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.errors import InputError
from bbi_filter.tools.editing import Change
from bbi_filter.tools.review.proposal import Proposal
from bbi_filter.tools.review.session import Session

Name = Annotated[str, Meta(pattern=r"\S", max_length=2000)]


class OnHeading(Struct, tag="heading"):
    verb: Literal[
        "add",
        "accept",
        "reject",
        "rename",
        "merge",
        "under",
        "see",
        "see-from",
        "see-also",
        "drop-see-also",
        "sort",
        "phrases",
        "sections",
    ]
    name: Name
    value: str = ""


# What is said of each verb that takes a value: when it is done, and when it has no effect.
_WORDS = {
    "rename": ("Renamed {name}", "{name} has that name already"),
    "merge": ("Merged {name} into {value}", "they are one entry already"),
    "under": ("Moved {name} under {value}", "{name} stands there already"),
    "see": ("{name} now leads to {value}", "{name} leads there already"),
    "see-from": ("{value} now leads to {name}", "{value} leads there already, or is rejected"),
    "see-also": ("{name} also leads to {value}", "the reference is there, or {value} is rejected"),
    "drop-see-also": ("Dropped the reference to {value}", "{name} has no such reference of bbi's"),
    "sort": ("Filed {name} as {value}", "{name} files there already"),
    "phrases": ("Added {value} to {name}", "{name} already leads to the discussions of {value}"),
    "sections": ("Added {value} to {name}", "{name} already covers that section"),
}


def plan_heading(action: OnHeading, session: Session) -> Proposal:
    entry, verb, value = _Entry(action.name, session), action.verb, " ".join(action.value.split())
    if verb == "add":
        return entry.add()
    if verb == "accept":
        change = Change([Decision("add", action.name)], entry.existing("remove"))
        return Proposal(change, f"Accepted {entry.title}", printed=[action.name])
    if verb == "reject":
        return entry.reject()
    if not value:
        withdrawn = entry.existing(verb) if verb in ("rename", "under", "sort") else []
        futile = f"you gave no text, and {entry.title} is as bbi had it"
        return Proposal(Change(withdrawn=withdrawn), f"Reset {entry.title}", futile)
    # A card's excerpt may start or end with dots that the book lacks.
    change = entry.change(verb, value.strip("… ") or value if verb == "phrases" else value)
    done, futile = (text.format(name=entry.title, value=f"“{value}”") for text in _WORDS[verb])
    return Proposal(change, done, futile, [action.name] * (verb != "drop-see-also"))


def printed_as(name: str, session: Session) -> Node | None:
    """The entry that has just this heading now."""
    levels = parse_name(name)
    nodes = session.decided.nodes.values()
    return next((n for n in nodes if n.heading == levels[-1] and n.levels == levels), None)


class _Entry:
    def __init__(self, name: str, session: Session) -> None:
        self._name, self._session, self._decided = name, session, session.decided
        self._node = node = session.decided.tree.exact(parse_name(name))
        self.title = f"“{format_name(node.levels) if node else name}”"
        # A decision on an entry must also name the entries that were merged into it in print.
        self._names = [name, *(format_name(twin.name) for twin in (node.twins if node else ()))]

    def existing(self, *kinds: str) -> list[Decision]:
        found = self._decided.settings.decisions.of(*kinds)
        return [one for one in found if one.key in self._names or self._means(one.key, self._node)]

    def add(self) -> Proposal:
        """A typed name that bbi takes for an entry which it has would only respell that entry."""
        levels = parse_name(self._name)
        self._node = node = self._decided.tree.find(levels, other_names=False)
        if node and not node.last_heir.gone and node.last_heir in self._decided.nodes.values():
            now = node.last_heir.levels
            if now == levels:
                raise InputError(f"Nothing changed: the index has “{self._name}” already.")
            raise InputError(
                f"Nothing changed: bbi takes “{self._name}” for “{format_name(now)}”. "
                "Rename that entry, or give a namesake some of its passages."
            )
        change = Change([Decision("add", self._name)], self.existing("remove"))
        futile = f"{self.title} stands under a heading that is rejected"
        return Proposal(change, f"Added “{self._name}”", futile, [self._name])

    def reject(self) -> Proposal:
        done, withdrawn = f"Rejected {self.title}", self.existing("add", "see")
        # The locators that it gave away with a see reference stay where they went.
        if (sent := self.existing("see")) and self._node and self._node.heir:
            found = self._session.decider.finder.entry(self._node.name[-1])
            gave = found or self.existing("add-locator", "bold-locator", "phrases", "sections")
            merges = [one._replace(kind="merge") for one in sent if gave or ">" in one.key]
            return Proposal(Change(merges, withdrawn), done, "a decision outside bbi.toml made it")
        return Proposal(Change(self._made("remove"), withdrawn), done)

    def change(self, verb: str, value: str) -> Change:
        if verb == "rename" and self._node:
            levels = parse_name(value)
            full = levels if len(levels) > 1 else (*self._node.levels[:-1], *levels)
            twin = printed_as(format_name(full), self._session)
            if twin and twin is not self._node:
                return Change(self._made("merge", format_name(twin.name)))
        if verb in ("rename", "sort", "phrases", "sections"):
            return Change(self._made(verb, value))
        # The target is recorded by its original name, which still holds if it is renamed later.
        other = printed_as(value, self._session)
        target = format_name(other.name) if other else value
        if verb == "see-from":
            return Change([Decision("see", target, self._name)])
        if verb in ("see-also", "drop-see-also"):
            opposite = self.existing("see-also" if verb == "drop-see-also" else "drop-see-also")
            opposite = [one for one in opposite if self._means(one.value, other)]
            undoes = opposite and verb == "drop-see-also"
            return Change([] if undoes else [Decision(verb, self._name, target)], opposite)
        replaced = [] if verb == "under" else self.existing("merge", "see")
        return Change(self._made(verb, target), replaced)

    def _made(self, kind: str, value: str = "") -> list[Decision]:
        return [Decision(kind, name, value) for name in self._names]

    def _means(self, name: str, node: Node | None) -> bool:
        return bool(node) and self._decided.tree.find(parse_name(name), other_names=False) is node
