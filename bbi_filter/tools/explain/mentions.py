"""Each mention of a term: the sentence round it, and why it is a locator or is not."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from bbi_filter.composing.decisions.finder import Finder, Mention
from bbi_filter.composing.decisions.locators import is_at
from bbi_filter.composing.decisions.quotes import Stretch, sentence
from bbi_filter.composing.locators import MOST_UNDIVIDED
from bbi_filter.model.index import Locator, Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript
from bbi_filter.model.pagination import FULLEST_PAGE, PAGE
from bbi_filter.ranking.result import WORTH_A_LOCATOR

Filed = tuple[Locator, str]
"""A locator, and the subheading that it stands under."""


@dataclass(frozen=True)
class Verdict:
    place: Place
    length: int
    why: str
    locator: Locator | None = None
    subheading: str = ""


def excerpt(manuscript: Manuscript, place: Place, length: int) -> list[str]:
    """The words before the term, the term, and the words after it."""
    text = manuscript.passages[place.passage].text
    start, end = max(place.offset - length, 0), place.offset
    low, high = sentence(text, start, end)
    before = "…" * (low > 0 and text[low - 2].isalnum()) + text[low:start]
    after = text[end:high].rstrip() + "…" * (text[high : high + 1] == " ")
    return [part.replace(OPAQUE, "[…]") for part in (before, text[start:end], after)]


def verdicts(
    mentions: Sequence[Mention],
    filed: Sequence[Filed],
    decided: Sequence[tuple[str, Stretch]],
    finder: Finder,
) -> list[Verdict]:
    """One for each locator and each other mention, in order. `decided` has decisions' kinds."""
    judge = _Judge(filed, decided, finder)
    # The mark for a mention in a title or a caption stands in the text after it.
    marked: dict[Place, Mention] = {}
    for mention in mentions:
        if (locator := finder.locator(mention)) and locator.place in judge.places:
            marked[locator.place] = max(mention, marked.get(locator.place, mention))
    found = []
    for locator, subheading in filed:
        shown = marked.get(locator.place) or Mention(locator.place, locator.length)
        why = judge.why(locator, shown, subheading)
        found.append(Verdict(shown.place, shown.length, why, locator, subheading))
    used = set(marked.values())
    found += [Verdict(m.place, m.length, judge.why_not(m)) for m in mentions if m not in used]
    return sorted(found, key=lambda verdict: verdict.place)


class _Judge:
    def __init__(
        self, filed: Sequence[Filed], decided: Sequence[tuple[str, Stretch]], finder: Finder
    ) -> None:
        self._decided, self._finder = decided, finder
        self.places = {locator.place for locator, _ in filed}
        self._spans = sorted((*finder.pagination.extent(x), x) for x, _ in filed)

    def why(self, locator: Locator, mention: Mention, subheading: str) -> str:
        kinds, score = self._kinds(locator.place), self._score(mention)
        if locator.by_author:
            why = "you marked it in the source"
        elif kinds & {"add-locator", "bold-locator"}:
            why = "you chose it"
        elif locator.place.passage in self._finder.draft.refined:
            why = "the language model chose it"
        elif score is not None and score >= WORTH_A_LOCATOR:
            why = f"it reads as a discussion of the term (score {score:.2f})"
        elif subheading:
            why = "it is where the book treats this subheading"
        elif score is None:
            why = "the words or the section that the heading stands for are here"
        else:
            why = f"it is the best that this heading has (score {score:.2f})"
        if locator.principal and not locator.by_author and "bold-locator" not in kinds:
            why += "; bold, since it defines the term or heads a section on it"
        return why + "; the discussion goes on, so it opens a range" * bool(locator.until)

    def why_not(self, mention: Mention) -> str:
        if "drop-locator" in self._kinds(mention.place):
            return "you dropped it"
        here, score = self._finder.pagination.position(mention.place), self._score(mention)
        after = bisect_right(self._spans, here, key=lambda span: span[0])
        neighbours = self._spans[max(after - 3, 0) : after + 1]
        gaps = [(max(start - here, here - end), x) for start, end, x in neighbours]
        if any(gap <= 0 and x.until for gap, x in gaps):
            return "a range already covers it"
        if any(gap <= PAGE for gap, _ in gaps):
            return "a locator close by already leads here"
        if not self._finder.locator(mention):
            return "no mark can stand here"
        if mention.place.passage in self._finder.draft.refined:
            return "the language model passed it over"
        if score is not None and score < WORTH_A_LOCATOR:
            return f"it reads as a passing mention (score {score:.2f}, under {WORTH_A_LOCATOR})"
        if any(gap <= FULLEST_PAGE and x.principal for gap, x in gaps):
            return "it could share a page with the bold locator"
        if len(self._spans) >= MOST_UNDIVIDED:
            return "the entry already has its fill of better locators"
        return "other mentions serve this heading better"

    def _kinds(self, place: Place) -> set[str]:
        return {kind for kind, stretch in self._decided if is_at(place, stretch)}

    def _score(self, mention: Mention) -> float | None:
        drafter = self._finder.draft.drafter
        if drafter is None or mention.row is None:
            return None
        return float(drafter.locators.scores[mention.row])
