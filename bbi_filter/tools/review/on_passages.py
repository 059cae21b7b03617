"""What each action on an entry's passages means in `bbi.toml`."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name, plain_name
from bbi_filter.config.section_names import nearest_place
from bbi_filter.errors import InputError
from bbi_filter.model.index import Place
from bbi_filter.tools.editing import Change
from bbi_filter.tools.review.namesakes import split
from bbi_filter.tools.review.on_headings import Name, printed_as
from bbi_filter.tools.review.proposal import Proposal, together
from bbi_filter.tools.review.session import Session


class Words(NamedTuple):
    place: Place
    """Their end."""
    length: int
    subheading: str = ""
    """Where their locator stands within the entry."""


class OnPassages(Struct, tag="passages"):
    verb: Literal[
        "add-locator",
        "drop-locator",
        "bold-locator",
        "plain-locator",
        "leave-out",
        "give",
        "index",
    ]
    name: Name
    """An entry's first name; for `index`, a heading as typed."""
    reading: int
    passages: Annotated[list[Words], Meta(min_length=1)]
    value: str = ""
    """The heading to which they are given."""


_COVERED = "a locator or a range of {name} leads there already"
_WORDS = {
    "add-locator": ("Indexed {passages} under {name}", _COVERED),
    "drop-locator": ("Dropped {passages} from {name}", "{name} has no locator there"),
    "bold-locator": ("Made {passages} of {name} bold", "it is bold already"),
    "plain-locator": ("Made {passages} of {name} plain", "it is plain already"),
}
# A new decision about a locator takes the place of these at the same spot.
_OVERRULED = {
    "add-locator": ("drop-locator",),
    "drop-locator": ("add-locator", "bold-locator", "plain-locator"),
    "bold-locator": ("drop-locator", "plain-locator"),
    "plain-locator": ("bold-locator",),
}
# A drop-locator and a decision with the very same quotation are read as one move of the locator to
# another entry. So a new decision must not repeat a quotation of the kinds listed for it.
_PAIRED = {
    "add-locator": ("drop-locator",),
    "drop-locator": ("add-locator", "bold-locator", "drop-locator"),
    "bold-locator": ("drop-locator",),
    "plain-locator": (),
}


def plan_passages(action: OnPassages, session: Session) -> Proposal:
    passages = session.manuscript.passages
    inside = all(0 <= words.place.passage < len(passages) for words in action.passages)
    if action.reading != session.reading or not inside:
        raise InputError("The book has changed meanwhile. Choose the passage again.")
    if action.verb == "leave-out":
        sections = {passages[words.place.passage].section for words in action.passages}
        if 0 in sections:
            raise InputError("This passage stands before the first title, in no section.")
        names = [session.decider.sections.name(section) for section in sorted(sections)]
        made = [Decision("leave-out", name) for name in names]
        return Proposal(Change(made), f"Left out “{'”, “'.join(names)}”")
    if action.verb == "give":
        return _give(action, session)
    if action.verb == "index":
        name = _first_name(action.name, session)
        plan = _locators("add-locator", name, action.passages, session)
        return replace(plan, change=together([_apart(name, session), plan.change]))
    return _locators(action.verb, action.name, action.passages, session)


def _locators(verb: str, name: str, chosen: list[Words], session: Session) -> Proposal:
    node = session.decided.tree.exact(parse_name(name))
    changes = [_locator(verb, name, node, words, session) for words in chosen]
    title = f"“{format_name(node.last_heir.levels) if node else name}”"
    count = "a passage" if len(chosen) == 1 else f"{len(chosen)} passages"
    done, futile = (text.format(name=title, passages=count) for text in _WORDS[verb])
    return Proposal(together(changes), done, futile, [name] * (verb != "drop-locator"))


def _locator(verb: str, name: str, node: Node | None, words: Words, session: Session) -> Change:
    holder = _holder(node.last_heir, words) if node else None
    owner = holder or (node.last_heir if node else None)
    overruled = _overruled(verb, owner, words, session)
    name = _lasting_name(holder, words.place, session) if holder else name
    if verb in ("add-locator", "bold-locator"):
        quote = _unpaired(verb, _quotation(words, holder, owner, session), overruled, session)
        return Change([Decision(verb, name, quote)], overruled)
    if not holder:
        return Change()
    # A locator may be several that overlap: some of bbi's, and some that decisions added.
    locators, made = session.decided.locators, []
    for part in locators.drafted_in(holder, words.place):
        quote = _quotation(Words(part.place, part.length), holder, holder, session)
        made.append(Decision(verb, name, _unpaired(verb, quote, overruled, session)))
    added = [decision for decision in overruled if decision in locators.added]
    if verb == "plain-locator":
        made += [one._replace(kind="add-locator") for one in added]
    elif added and not made:
        made = _keeping(holder, overruled, session)
    return Change(made, overruled)


def _unpaired(verb: str, quote: str, withdrawn: list[Decision], session: Session) -> str:
    """The very same quotation would hand a dropped locator to another entry."""
    decisions = session.decided.settings.decisions.of(*_PAIRED[verb])
    used = {one.value for one in decisions if one not in withdrawn}
    while quote in used:
        quote += "…"
    return quote


def _overruled(verb: str, owner: Node | None, words: Words, session: Session) -> list[Decision]:
    return [
        decision
        for decision, spots in session.decided.locators.touched.items()
        if decision.kind in _OVERRULED[verb] and (owner, words.place) in spots
    ]


def _quotation(words: Words, holder: Node | None, owner: Node | None, session: Session) -> str:
    tree, quotes = session.decided.tree, session.decider.quotes
    is_own = holder or (owner and words.place in (m.place for m in tree.mentions(owner)))
    quote = (quotes.quote if is_own else quotes.quote_up_to)(words.place, words.length)
    # A title's few words may recur, so the text in which its mark stands is quoted instead.
    if len(quotes.find(quote)) > 1 and (place := nearest_place(session.manuscript, words.place)):
        return quotes.quote(place, 0) if holder else quotes.quote_up_to(place, 0)
    return quote


def _keeping(node: Node | None, withdrawn: list[Decision], session: Session) -> list[Decision]:
    """An entry that only the withdrawn decisions brought in must keep its other locators."""
    if not node or any(levels == node.name for _, levels, _ in session.decider.draft.index.walk()):
        return []
    others = sum(len(part.locators) for part in node.walk()) > 1
    alone = set(session.decided.decisions_on(node)) <= set(withdrawn)
    return [Decision("add", format_name(node.name))] * (others and alone)


def _holder(node: Node, words: Words) -> Node | None:
    """The entry or subentry with a locator at these words."""
    depth = len(node.ancestry())
    found = [
        part
        for part in node.walk()
        if not part.gone and any(x.place == words.place for x in part.locators)
    ]
    named = [part for part in found if plain_name(part.levels[depth:]) == words.subheading]
    return next(iter(named or found), None)


def _lasting_name(holder: Node, place: Place, session: Session) -> str:
    """bbi may choose other subheadings next time, so name the main heading where that is clear."""
    main = holder.ancestry()[0]
    there = [x for part in main.walk() for x in part.locators if x.place.passage == place.passage]
    clear = len(there) == 1 and not session.decided.decisions_on(holder)
    return format_name(main.name if clear else holder.name)


def _first_name(typed: str, session: Session) -> str:
    return format_name(node.name) if (node := printed_as(typed, session)) else typed


def _apart(name: str, session: Session) -> Change:
    """A new sense or subheading gets the chosen passages, and none that bbi would find for it."""
    levels, tree = parse_name(name), session.decided.tree
    is_sense = levels[-1].unqualified != levels[-1] and not tree.exact(levels)
    return Change([Decision("split", name)] * (not tree.find(levels) if levels[1:] else is_sense))


def _taking(
    verb: str, name: str, taker: Node | None, drop: Change, words: Words, session: Session
) -> Change:
    """Each part of the dropped locator goes over by the quotation that it has."""
    overruled = _overruled(verb, taker, words, session)
    parts = [one for one in drop.made if one.kind == "drop-locator"]
    parts += [one for one in drop.withdrawn if one in session.decided.locators.added]
    quotes = [one.value for one in parts] or [
        _unpaired(verb, _quotation(words, None, taker, session), overruled, session)
    ]
    returned = [Decision("drop-locator", name, quote) for quote in quotes]
    overruled += [one for one in returned if one in session.decided.locators.touched]
    return Change([Decision(verb, name, quote) for quote in quotes], overruled)


def _give(action: OnPassages, session: Session) -> Proposal:
    """A namesake joins the cast. Any other heading just takes over the locators."""
    if not parse_name(value := " ".join(action.value.split())):
        raise InputError("Nothing changed: you named no heading.")
    tree, target = session.decided.tree, _first_name(value, session)
    if not (node := tree.exact(parse_name(action.name))):
        raise InputError(f"Nothing changed: the index does not have “{action.name}”.")
    cast = split(node, target, [words[:2] for words in action.passages], session)
    changes = [Change(cast=cast) if cast else _apart(target, session)]
    if not (cast or changes[0].made) and tree.find(parse_name(target)) is node:
        problem = f"bbi takes “{value}” for this very entry. Add a gloss in brackets"
        raise InputError(f"Nothing changed: {problem}.")
    taker = tree.exact(parse_name(target))
    for words in action.passages:
        holder = _holder(node.last_heir, words)
        # The cast moves mentions, but bbi might not choose the same ones as locators again.
        if holder or not cast:
            bold = holder and any(x.principal for x in holder.locators if x.place == words.place)
            verb = "bold-locator" if bold else "add-locator"
            drop = _locator("drop-locator", action.name, node, words, session)
            changes += [drop, _taking(verb, target, taker, drop, words, session)]
    done = f"Gave {len(action.passages)} of its passages to “{value}”"
    # Whom a mention means is worth saving even if it is no locator.
    futile = "" if cast else _COVERED.format(name=f"“{value}”")
    return Proposal(together(changes), done, futile, [target])
