"""An explanation for the terminal."""

import textwrap
from collections.abc import Iterator

from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.heading_names import parse_name
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, located
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import rank_terms
from bbi_filter.tools.explain import Explainer, Explanation
from bbi_filter.tools.explain.mentions import Verdict, excerpt

_WIDTH = 100


def explain_term(term: str, manuscript: Manuscript, settings: Settings) -> str:
    if not (levels := parse_name(term)):
        raise InputError("bbi: the TERM to explain is empty.")
    decider = Decider(make_draft(manuscript, rank_terms(manuscript, settings), settings))
    return as_text(Explainer(decider, decider.decide(settings)).explain(levels), manuscript)


def as_text(explanation: Explanation, manuscript: Manuscript) -> str:
    return "\n".join(_lines(explanation, manuscript))


def _lines(explanation: Explanation, manuscript: Manuscript) -> Iterator[str]:
    state = "in" if explanation.included else "not in"
    yield f"“{explanation.heading}” is {state} the index. {explanation.summary}"
    if explanation.rank:
        yield f"\nRank: {explanation.rank}."
    yield from (f"  {reason}" for reason in explanation.reasons)
    if explanation.variants:
        spellings = ", ".join(f"{text} ({count})" for text, count in explanation.variants)
        yield "\n" + textwrap.fill(f"Variants: {spellings}", _WIDTH, subsequent_indent="  ")
    if explanation.decisions:
        yield "\nYour decisions:"
        yield from (f"  {decision}" for decision in explanation.decisions)
    if explanation.verdicts:
        count = sum(bool(verdict.locator) for verdict in explanation.verdicts)
        tense = "" if explanation.included else ", if it were in"
        yield f"\nMentions: {len(explanation.verdicts)}. Locators (+){tense}: {count}."
    for verdict in explanation.verdicts:
        yield from _mention(verdict, manuscript)


def _mention(verdict: Verdict, manuscript: Manuscript) -> Iterator[str]:
    passage = manuscript.passages[verdict.place.passage]
    section = manuscript.sections[passage.section].title or "before the first title"
    before, term, after = excerpt(manuscript, verdict.place, verdict.length)
    under = f" under “{verdict.subheading}”" if verdict.subheading else ""
    said = f"A locator{under}" if verdict.locator else "No locator"
    yield f"\n{'+' if verdict.locator else '-'} {located(section, passage.file, passage.line)}"
    for text in (f"{before}{f'«{term}»' if term else ''}{after}", f"{said}: {verdict.why}."):
        yield textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
