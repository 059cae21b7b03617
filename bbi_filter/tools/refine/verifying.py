"""Check a model's reply against the book. Only what passes is kept."""

import re
import unicodedata
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from bbi_filter.analysis.keys import heading_key, lemmas
from bbi_filter.composing.decisions.quotes import Quotes
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.refined.lines import unglossed
from bbi_filter.config.decisions import LEVEL_SEPARATOR
from bbi_filter.config.refined import Claim, Move, Row, See
from bbi_filter.model.manuscript import OPAQUE
from bbi_filter.tools.refine.prompts import KINDS, IndexReply, PartReply, Signpost, Spot, Topic
from bbi_filter.tools.refine.questions import Question

T = TypeVar("T")
_LONGEST_HEADING = 120
_LEAST_VERIFIED = 0.7
_LEAST_NAMED = 0.5
_LEAST_OF_WANTED = 0.2
"""Low, since a part on one subject has most of its terms as subheadings."""
_LEAST_KEPT = 0.6
_LEAST_SHARED = 0.15
_MOST_COPIED = 1 / 3
_FEWEST_TO_COMPARE = 10
_FEW = 3
"""A part for which fewer headings are wanted may well have none."""
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", re.DOTALL)
"""Some servers leave a model's reasoning, or a code fence, in its answer."""


class Failure(Exception):
    """Why a reply is of no use."""

    def __init__(self, reason: str, inept: bool = True) -> None:
        super().__init__(reason)
        self.inept = inept


class Verifier:
    def __init__(self, draft: Draft, keys: list[str]) -> None:
        self._passages, self._rules = draft.manuscript.passages, draft.rules
        self._quotes, self._keys = Quotes(draft.manuscript), keys
        self.discarded = 0
        """How many locators of accepted replies did not quote the book."""

    def rows(self, question: Question, content: str) -> list[Row]:
        if question.about == "passages":
            part = _decoded(content, PartReply)
            return [*self._claims(question, part), *_references(part.see)]
        index = _decoded(content, IndexReply)
        return [*_moves(question, index), *_references(index.see)]

    def _claims(self, question: Question, reply: PartReply) -> list[Claim]:
        spots = [(topic, spot) for topic in reply.entries for spot in topic.at]
        found = [
            (number, self._claim(question, heading, topic, spot, number))
            for topic, spot in spots
            if (heading := _plain(topic.h))
            and (number := self._passage(question, spot)) is not None
        ]
        if len(found) < _LEAST_VERIFIED * len(spots):
            raise Failure(f"only {len(found)} of its {len(spots)} locators quote the book")
        claims = {claim: number for number, claim in found}
        if question.wanted >= _FEW:
            self._require_competence(question, claims)
        self.discarded += len(spots) - len(found)
        return sorted(claims, key=lambda claim: (claim.heading.casefold(), claims[claim]))

    def _require_competence(self, question: Question, claims: dict[Claim, int]) -> None:
        """True quotations do not yet make an index that is as good as the draft."""
        headings = {self._first_words(claim.heading) for claim in claims}
        if len(headings) < _LEAST_OF_WANTED * question.wanted:
            raise Failure(f"it gave {len(headings)} of about {question.wanted} headings")
        if sum(self._is_named(*pair) for pair in claims.items()) < _LEAST_NAMED * len(claims):
            raise Failure("most of its headings have no word in common with their passages")
        drafted = {self._first_words(heading) for _, heading in question.drafted}
        # Where the draft has only passing mentions, a good answer takes from the next-best.
        offered = drafted | set(map(self._first_words, question.further))
        copied = {self._first_words(x.heading) for x in claims if self._is_copied(x, claims[x])}
        if len(copied - offered) > max(_MOST_COPIED * len(headings), _FEW):
            raise Failure("many of its headings are just the first words of sentences")
        if len(drafted) < _FEWEST_TO_COMPARE:
            return
        if len(headings & offered) < _LEAST_SHARED * min(len(headings), len(drafted)):
            raise Failure("it kept next to nothing of the draft")
        middle = question.drafted[len(question.drafted) // 2][0]
        if not min(claims.values()) <= middle <= max(claims.values()):
            raise Failure("it passed over half of the text; the server's context may be too short")

    def _first_words(self, heading: str) -> str:
        return heading_key(unglossed(heading), self._rules)

    def _passage(self, question: Question, spot: Spot) -> int | None:
        """The passage named, or if the number is wrong, the only one that has the quotation."""
        named = question.passages[spot.p - 1 : spot.p] if spot.p > 0 else ()
        for numbers in (named, question.passages):
            if len(found := [n for n in numbers if self._quotes.find_in(n, spot.q)]) == 1:
                return found[0]
        return None

    def _claim(
        self, question: Question, heading: str, topic: Topic, spot: Spot, number: int
    ) -> Claim:
        last = question.passages[spot.e - 1] if 0 < spot.e <= len(question.passages) else number
        quoted = self._quotes.find_in(number, spot.q)
        assert quoted
        # A model may copy the draft's way to write a subheading.
        heading, _, below = heading.partition(LEVEL_SEPARATOR)
        return Claim(
            heading=heading,
            subheading=_plain(spot.s) or below,
            quote=self._passages[number].text[quoted.start : quoted.end],
            passage=self._keys[number],
            until=self._keys[last] if last > number else "",
            weight=spot.w,
            kind=KINDS[topic.k],
            rating=topic.r,
        )

    def _is_copied(self, claim: Claim, number: int) -> bool:
        """A name may open a sentence too, but it has few words, or capitals throughout."""
        words, opening = claim.heading.split(), rf"(?:^|[.!?] ){re.escape(claim.heading)}"
        is_prose = len(words) >= _FEW and any(map(str.islower, words))
        return is_prose and bool(re.search(opening, self._passages[number].text))

    def _is_named(self, claim: Claim, number: int) -> bool:
        """By the starts of words, which hold in inflected languages and in those without spaces."""
        text = "".join(lemmas(self._passages[number].text, self._rules))
        words = lemmas(" ".join(re.findall(r"\w+", claim.heading)), self._rules)
        telling = [word for word in words if word not in self._rules.glue] or words
        return any(word[:5] in text for word in telling)


def _moves(question: Question, reply: IndexReply) -> list[Move]:
    lines = dict(enumerate(question.lines, 1))
    numbers = [*reply.drop, *(edit.n for edit in reply.edits)]
    if sum(number in lines for number in numbers) < _LEAST_VERIFIED * len(numbers):
        raise Failure("it names lines that the index lacks")
    moves: dict[tuple[str, ...], tuple[str, ...]] = {
        lines[edit.n]: tuple(filter(None, (heading, _plain(edit.s))))
        for edit in reply.edits
        if edit.n in lines and (heading := _plain(edit.h))
    }
    moves = {lines[number]: () for number in reply.drop if number in lines} | moves
    left = {moves.get(line, line)[:1] for line in question.lines if len(line) == 1} - {()}
    if question.wanted >= _FEW and len(left) < _LEAST_KEPT * question.wanted:
        raise Failure(f"it left {len(left)} of about {question.wanted} headings")
    return [Move(line, to) for line, to in sorted(moves.items()) if line != to]


def _references(signposts: list[Signpost]) -> Iterator[See]:
    for heading, target in dict.fromkeys((_plain(one.h), _plain(one.to)) for one in signposts):
        if heading and target:
            yield See(heading, target)


def _decoded(content: str, form: type[T]) -> T:
    try:
        return msgspec.json.decode(_WRAPPING.sub("", content), type=form)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Failure("its answer is not the JSON that was asked for") from None


def _plain(text: str) -> str:
    """One line of printing characters; nothing if that could be no heading."""
    spaced = " ".join(unicodedata.normalize("NFC", text).replace(OPAQUE, " ").split())
    # Persian and the scripts of India need the two joiners.
    text = "".join(c for c in spaced if c.isprintable() or c in "\u200c\u200d").strip()
    return text if len(text) <= _LONGEST_HEADING else ""
