"""Carry out what the author asks on the review page, and report what became of the index."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from bbi_filter.composing.decisions import Decided
from bbi_filter.composing.decisions.freezing import FROZEN_KINDS, snapshot
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.config.loading import read_config
from bbi_filter.errors import InputError
from bbi_filter.tools.editing import Change, changed_text
from bbi_filter.tools.review.differences import Difference, differences, lines_of
from bbi_filter.tools.review.on_headings import OnHeading, plan_heading
from bbi_filter.tools.review.on_passages import OnPassages, plan_passages
from bbi_filter.tools.review.proposal import Proposal, combined
from bbi_filter.tools.review.session import Session

CAST = "cast"
"""The page lists each member of the cast as a decision of this kind."""


class Withdraw(Struct, tag="withdraw"):
    decision: Decision


class Several(Struct, tag="several"):
    actions: Annotated[list[OnHeading | OnPassages | Withdraw], Meta(min_length=1)]


class Resize(Struct, tag="size"):
    size: Annotated[int, Meta(ge=1)] | None


class Freeze(Struct, tag="freeze"):
    on: bool


class Undo(Struct, tag="undo"):
    redo: bool = False


Edit = OnHeading | OnPassages | Withdraw | Several | Resize | Freeze
Action = Edit | Undo


class Outcome(NamedTuple):
    done: str
    differences: list[Difference]
    """Every line of the index that changed."""


def perform(action: Action, session: Session) -> Outcome:
    """An action that would not do what it says is refused, and nothing is saved."""
    session.refresh()
    before = lines_of(session.decided)
    if isinstance(action, Undo):
        if not (session.undone if action.redo else session.done):
            raise InputError(f"There is nothing to {'redo' if action.redo else 'undo'}.")
        session.undo(action.redo)
        done = "Redone" if action.redo else "Undone"
        return Outcome(done, differences(before, lines_of(session.decided)))
    plan, found = _plan(action, session), list[Difference]()

    def check(decided: Decided) -> None:
        found[:] = differences(before, lines_of(decided))
        _require_printed(plan, decided)
        if plan.futile and not found:
            raise InputError(f"Nothing changed: {plan.futile}.")

    session.apply(plan.change, check)
    return Outcome(plan.done, found)


def _plan(action: Edit, session: Session) -> Proposal:
    match action:
        case Several():
            return combined([_plan(each, session) for each in action.actions])
        case Withdraw():
            return _withdrawal(action.decision, session)
        case Resize():
            was = session.decided.settings.size
            done = "Set the size" + f" to a number of headings, not {was}" * isinstance(was, str)
            return Proposal(Change(settings={"size": action.size}), done)
        case Freeze():
            recorded = list(session.decided.settings.decisions.of(*FROZEN_KINDS))
            record = snapshot(session.decided.tree) if action.on else []
            change = Change(record, recorded, {"freeze": action.on or None})
            return Proposal(change, "Frozen" if action.on else "Thawed")
        case OnHeading():
            return plan_heading(action, session)
        case OnPassages():
            return plan_passages(action, session)


def _withdrawal(decision: Decision, session: Session) -> Proposal:
    is_cast, text = decision.kind == CAST, read_config(session.config)
    change = Change(cast={decision.key: None}) if is_cast else Change(withdrawn=[decision])
    if changed_text(text, change, session.config) == text:
        raise InputError(
            f"Nothing changed: {session.config.name} does not hold {decision}. "
            "If the book's metadata does, take it out there."
        )
    return Proposal(change, f"Took back {decision}")


def _require_printed(plan: Proposal, decided: Decided) -> None:
    printed = set(decided.nodes.values()) if plan.printed else set()
    for name in plan.printed:
        node = decided.tree.find(parse_name(name))
        if node and node.last_heir in printed:
            continue
        if removed := node and next((n for n in node.last_heir.ancestry() if n.removed), None):
            raise InputError(
                f"Nothing changed: “{format_name(removed.levels)}” is rejected. "
                "Accept it in the Removed tab first."
            )
        raise InputError(f"Nothing changed: “{name}” would have no locator, nor lead to one.")
