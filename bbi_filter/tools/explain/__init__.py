"""Say in plain words why a term is in the index or out of it."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.composing.decisions import Decided, Decider
from bbi_filter.composing.decisions.finder import Mention, whole_phrases
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.composing.topics import Topic
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import plain_name
from bbi_filter.config.validation import suggestion
from bbi_filter.model.index import Heading, Kind, Levels
from bbi_filter.tools.explain.mentions import Filed, Verdict, verdicts

_FURTHEST = 3000
_NO_SUBHEADING = "bbi did not choose this subheading. List it under add to index it."


@dataclass
class Explanation:
    heading: str
    included: bool
    summary: str
    rank: str
    reasons: list[str]
    variants: list[tuple[str, int]]
    """Each spelling with its count."""
    decisions: list[Decision]
    verdicts: list[Verdict]
    """For a term that is out, those with a locator say where it would point."""


class Explainer:
    def __init__(self, decider: Decider, decided: Decided) -> None:
        self._decided, self._tree = decided, decided.tree
        self._finder, self._draft = decider.finder, decider.draft
        self._printed = set(decided.nodes.values())

    def explain(self, levels: Levels) -> Explanation:
        if node := self._tree.find(levels):
            return self._explain_node(node)
        topic = self._finder.topic(levels[0]) if len(levels) == 1 else None
        text = " ".join(heading.text for heading in reversed(levels))
        mentions = self._finder.topic_mentions(topic) if topic else self._finder.mentions(text)
        entry = self._finder.entry(levels[0]) if len(levels) == 1 else None
        parts = entry.walk() if entry else ()
        filed = [(x, plain_name(below[1:])) for below, part in parts for x in part.locators]
        unchosen = len(levels) > 1 and mentions
        return Explanation(
            topic.heading.text if topic else plain_name(levels),
            False,
            _NO_SUBHEADING if unchosen else self._why_out(text, topic, mentions),
            *self._standing(topic),
            self._variants(mentions),
            [],
            verdicts(sorted(mentions), filed, [], self._finder),
        )

    def _explain_node(self, node: Node) -> Explanation:
        topic = node.topics[0] if node.topics else None
        leads_to = not node.has_locators and next((x.target for x in node.links), None)
        holder = node.last_heir if node.heir or not leads_to else leads_to.last_heir
        depth = len(holder.ancestry())
        filed: list[Filed] = [
            (locator, plain_name(part.levels[depth:]))
            for part in holder.walk()
            if part in self._printed or node.gone
            for locator in part.locators
        ]
        mentions = self._tree.mentions(holder)
        pointed = {locator.place.passage for locator, _ in filed}
        if len(holder.name) > 1 and (whole := self._whole_term(holder.name, pointed)):
            topic, mentions = whole, self._finder.topic_mentions(whole)
        elif len(holder.name) > 1 and not holder.phrases:
            about, aspect = self._finder.is_about, holder.name[-1]
            mentions = [m for m in mentions if m.place.passage in pointed or about(m.place, aspect)]
        quoted = [(one.kind, stretch) for one, stretch in self._decided.quoted_for(holder)]
        return Explanation(
            plain_name(node.levels),
            node in self._printed,
            self._why(node),
            *self._standing(topic),
            self._variants(mentions),
            self._decided.decisions_on(node),
            verdicts(sorted(mentions), filed, quoted, self._finder),
        )

    def _whole_term(self, levels: Levels, pointed: set[int]) -> Topic | None:
        """The term that a subheading spells with its heading, if the locators all point to it."""
        for phrase in whole_phrases(*levels[-2:]):
            topic = self._finder.topic(Heading.of(phrase))
            mentions = self._finder.topic_mentions(topic) if topic else []
            if pointed and pointed <= {mention.place.passage for mention in mentions}:
                return topic
        return None

    def _why(self, node: Node) -> str:
        if node.gone:
            return "You removed it." if node.removed else "You removed the heading above it."
        if node.heir:
            verb = "sent its readers to" if node in self._printed else "merged it into"
            return f"You {verb} “{plain_name(node.last_heir.levels)}”."
        if node not in self._printed:
            return "It has no locators, and leads to no entry that has some."
        if node.own_mark():
            return "You marked it in the source."
        if target := next((x.target for x in node.links if x.kind is Kind.SEE), None):
            return f"The book gives it as another name for “{plain_name(target.last_heir.levels)}”."
        if plain_name(node.name) in self._finder.cast_headings:
            return "It is one of your cast."
        if self._decided.settings.freeze:
            return "The headings are frozen, and it is one of them or you added it."
        places = (x.place.passage for part in node.walk() for x in part.locators)
        if not self._decided.decisions_on(node) and not self._draft.refined.isdisjoint(places):
            return "The language model of `bbi refine` chose it."
        if node.topics and any(node.topics[0] is chosen for chosen in self._draft.chosen):
            return f"It is among the best terms that fit a size of {self._draft.size}."
        if self._decided.decisions_on(node):
            return "You asked for it."
        if len(node.name) > 1:
            return f"It names an aspect or a kind of “{node.name[0].text}”."
        return "It is another name for an entry, or holds entries that you put under it."

    def _why_out(self, text: str, topic: Topic | None, mentions: list[Mention]) -> str:
        draft, settings, occurs = self._draft, self._decided.settings, bool(mentions)
        if not draft.ranking:
            return "No mark of yours names it, and bbi chooses no terms for this book."
        members = (member for m in mentions if not topic for member in self._finder.members_at(m))
        if names := sorted({member.heading.text for member in members}):
            return f"In the book these words name “{'” or “'.join(names)}”."
        if occurs and draft.refined and not settings.freeze:
            return "The language model of `bbi refine` left it out, or the size has no room for it."
        if not topic and occurs:
            return "bbi does not take these words for a term. List them under add to index them."
        if not topic:
            if any(text.casefold() in p.text.casefold() for p in draft.manuscript.passages):
                return "It occurs only inside longer words, or in parts that are not indexed."
            headings = (node.heading.text for node in self._tree.mains())
            return "The book does not have it." + suggestion(text, headings, 0.75)
        if settings.freeze or not settings.choose:
            return "The headings are frozen." if settings.freeze else "`choose` is off."
        if phrase_key(text, draft.rules) == phrase_key(draft.manuscript.title, draft.rules):
            return "It is the subject of the whole book."
        if not np.isfinite(draft.ranking.scores[topic.terms[0]]):
            return f"The {settings.method} method rules it out at any size."
        if twin := next((each for each in draft.chosen if topic.terms[0] in each.terms[1:]), None):
            return f"It is too like “{twin.heading.text}” to be a heading beside it."
        waiting = (other.terms[0] for other in islice(draft.next_best(), _FURTHEST))
        behind = next((n for n, term in enumerate(waiting, 1) if term == topic.terms[0]), 0)
        place = f"It is number {behind} of the next best." if behind else "It is far behind."
        return f"Better terms and their see entries fill the size of {draft.size}. {place}"

    def _standing(self, topic: Topic | None) -> tuple[str, list[str]]:
        if not (topic and (ranking := self._draft.ranking)):
            return "", []
        best = max(topic.terms, key=lambda term: ranking.scores[term])
        rank = int((ranking.scores > ranking.scores[best]).sum()) + 1
        return f"{rank:,} of {len(ranking.scores):,} candidate terms", ranking.reasons(best)

    def _variants(self, mentions: list[Mention]) -> list[tuple[str, int]]:
        passages = self._draft.manuscript.passages
        return Counter(
            passages[m.place.passage].text[m.place.offset - m.length : m.place.offset]
            for m in mentions
        ).most_common()
