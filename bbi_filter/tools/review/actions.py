"""What each key of the review page means in `bbi.toml`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bbi_filter.composing.decisions.freezing import FROZEN_KINDS, snapshot
from bbi_filter.composing.decisions.locators import is_at
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.errors import InputError
from bbi_filter.model.index import Place
from bbi_filter.tools.editing import Change
from bbi_filter.tools.review.session import Session

Name = Annotated[str, Meta(pattern=r"\S", max_length=2000)]


class OnHeading(Struct, tag="heading"):
    verb: Literal[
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


class OnPassage(Struct, tag="passage"):
    verb: Literal["add-locator", "drop-locator", "bold-locator", "plain-locator", "leave-out"]
    name: Name
    reading: int
    place: Place
    length: int


class Withdraw(Struct, tag="withdraw"):
    decision: Decision


class Resize(Struct, tag="size"):
    size: Annotated[int, Meta(ge=1)] | None


class Freeze(Struct, tag="freeze"):
    on: bool


class Undo(Struct, tag="undo"):
    redo: bool = False


Action = OnHeading | OnPassage | Withdraw | Resize | Freeze | Undo

# A new decision about a locator takes the place of these at the same spot.
_OVERRULED = {
    "add-locator": ("drop-locator",),
    "drop-locator": ("add-locator", "bold-locator", "plain-locator"),
    "bold-locator": ("drop-locator", "plain-locator"),
    "plain-locator": ("bold-locator",),
}


def perform(action: Action, session: Session) -> None:
    session.refresh()
    match action:
        case Undo():
            session.undo(action.redo)
        case Withdraw():
            session.apply(Change(withdrawn=[action.decision]))
        case Resize():
            session.apply(Change(settings={"size": action.size}))
        case Freeze():
            recorded = list(session.decided.settings.decisions.of(*FROZEN_KINDS))
            record = snapshot(session.decided.tree) if action.on else []
            session.apply(Change(record, recorded, {"freeze": action.on or None}))
        case OnHeading():
            session.apply(_on_heading(action, session))
        case OnPassage():
            session.apply(_on_passage(action, session))


def _on_heading(action: OnHeading, session: Session) -> Change:
    decided, verb, value = session.decided, action.verb, " ".join(action.value.split())
    node = decided.tree.exact(parse_name(action.name))
    # A decision on an entry must also name the entries that were merged into it in print.
    names = [action.name, *(format_name(twin.name) for twin in (node.twins if node else ()))]
    printed = {other.levels: other for other in decided.nodes.values()} if value else {}

    def existing(*kinds: str) -> list[Decision]:
        found = decided.settings.decisions.of(*kinds)
        return [one for one in found if one.key in names or _means(session, one.key, node)]

    def made(kind: str, value: str = "") -> list[Decision]:
        return [Decision(kind, name, value) for name in names]

    if verb == "accept":
        return Change([Decision("add", action.name)], existing("remove"))
    if verb == "reject":
        return Change(made("remove"), existing("add"))
    if not value:
        return Change(withdrawn=existing(verb) if verb in ("rename", "under", "sort") else [])
    if verb == "rename" and node:
        levels = parse_name(value)
        twin = printed.get(levels if len(levels) > 1 else (*node.levels[:-1], *levels))
        if twin and twin is not node:
            return Change(made("merge", format_name(twin.name)))
    if verb in ("rename", "sort", "phrases", "sections"):
        return Change(made(verb, value))
    # The target is recorded by its original name, which still holds if it is renamed later.
    target = format_name(other.name) if (other := printed.get(parse_name(value))) else value
    if verb == "see-from":
        return Change([Decision("see", target, action.name)])
    if verb in ("see-also", "drop-see-also"):
        opposite = existing("see-also" if verb == "drop-see-also" else "drop-see-also")
        opposite = [one for one in opposite if _means(session, one.value, other)]
        undoes = opposite and verb == "drop-see-also"
        return Change([] if undoes else [Decision(verb, action.name, target)], opposite)
    return Change(made(verb, target), [] if verb == "under" else existing("merge", "see"))


def _means(session: Session, name: str, node: Node | None) -> bool:
    return bool(node) and session.decided.tree.find(parse_name(name), other_names=False) is node


def _on_passage(action: OnPassage, session: Session) -> Change:
    decided, passages = session.decided, session.manuscript.passages
    if action.reading != session.reading or not 0 <= action.place.passage < len(passages):
        raise InputError("The book has changed meanwhile. Choose the passage again.")
    if action.verb == "leave-out":
        if not (section := passages[action.place.passage].section):
            raise InputError("This passage stands before the first title, in no section.")
        return Change([Decision("leave-out", session.decider.sections.name(section))])
    name, node = action.name, decided.tree.exact(parse_name(action.name))
    overruled = _overruled(action, node.last_heir, session) if node else []
    # bbi may choose other subheadings next time, so the decision names the main heading.
    if node and action.verb != "add-locator" and not decided.decisions_on(node):
        name = format_name(node.name[:1])
    quote = session.decider.quotes.quote(action.place, action.length)
    made = [Decision(action.verb, name, quote)]
    if action.verb == "plain-locator" and overruled:
        made.append(Decision("add-locator", action.name, quote))
    return Change(made, overruled)


def _overruled(action: OnPassage, node: Node, session: Session) -> list[Decision]:
    return [
        decision
        for decision, stretch in session.decided.quoted_for(node)
        if decision.kind in _OVERRULED[action.verb] and is_at(action.place, stretch)
    ]
