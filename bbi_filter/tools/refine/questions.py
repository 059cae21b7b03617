"""Cut the book, and then its index, into requests that fit the model's context."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Any, Literal

import msgspec

from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.refined.lines import Subject
from bbi_filter.config.refined import passage_keys, short_hash
from bbi_filter.config.section_names import left_out
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.tools.refine import prompts

_BYTES_PER_TOKEN = 3.5
_LONGEST_PART = 8_000
"""In tokens. Models skim a longer text, whatever their context."""
_TINY_PART = 2_000
"""A request about less text than this would be mostly instructions."""
_LONGEST_ANSWER = 16_000
_PROMPT = 1100
_SURPLUS, _EDITED_SURPLUS = 1.5, 1.25
"""Each pass leaves more headings than are wanted, so that there are some to choose from."""
_MAIN_HEADINGS = 30
_TOKENS_PER_HEADING = 300


def tokens(text: str) -> int:
    """An estimate on the high side, since each model has a tokenizer of its own."""
    return math.ceil(len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN)


@dataclass(frozen=True)
class Question:
    about: Literal["passages", "headings"]
    keys: list[str]
    label: str
    instructions: str
    text: str
    wanted: int
    """How many main headings it asks for."""
    passages: Sequence[int] = ()
    lines: Sequence[tuple[str, ...]] = ()
    """Passages and lines are numbered from 1 in each request."""
    drafted: Sequence[tuple[int, str]] = ()
    """The passage and the main heading of each of the draft's locators, in order."""
    further: Sequence[str] = ()
    """The next-best headings for its passages."""

    @property
    def id(self) -> str:
        """An answer names passages and lines by number, so it holds for just these."""
        return f"{self.about}-{short_hash(repr((self.keys, self.lines)), 8)}"

    @property
    def tokens(self) -> int:
        return tokens(self.instructions + self.text)

    def body(self, model: str, context: int) -> dict[str, Any]:
        reply = prompts.PartReply if self.about == "passages" else prompts.IndexReply
        schema = {"name": "index", "strict": True, "schema": _schema(reply)}
        return {
            "model": model,
            "messages": [
                {"role": "system", "content": self.instructions},
                {"role": "user", "content": self.text},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "max_completion_tokens": min(context - self.tokens, _LONGEST_ANSWER),
        }


def _schema(reply: type) -> dict[str, Any]:
    """Strict mode wants an object at the root, and a type for every value."""
    _, parts = msgspec.json.schema_components([reply])
    for part in parts.values():
        for value in part["properties"].values():
            if "enum" in value:
                value["type"] = "string" if isinstance(value["enum"][0], str) else "integer"
    return {**parts.pop(reply.__name__), "$defs": parts}


class Questions:
    def __init__(self, draft: Draft, context: int) -> None:
        self._draft, manuscript = draft, draft.manuscript
        self.keys = passage_keys(passage.text for passage in manuscript.passages)
        # The rest of the context is for the draft and the answer.
        self._limit = min((context - _PROMPT) * 2 // 5, _LONGEST_PART)
        unwanted = left_out(manuscript, draft.settings.decisions)
        sizes = {
            number: tokens(text) + 2
            for number in indexable(manuscript, draft.rules)
            if number not in unwanted and (text := manuscript.passages[number].text).strip()
        }
        self.too_long = [number for number, size in sizes.items() if size > context // 2]
        self._sizes = {number: size for number, size in sizes.items() if size <= context // 2}
        self.book_tokens = sum(self._sizes.values())
        self._size = sum(draft.sizes.values()) or self.book_tokens // _TOKENS_PER_HEADING + 1
        self._drafted: dict[int, list[tuple[str, ...]]] = defaultdict(list)
        for _, levels, entry in draft.index.walk():
            for locator in entry.locators * (levels[0] not in draft.cited):
                self._drafted[locator.place.passage].append(tuple(h.text for h in levels))
        self._further: dict[int, list[str]] = defaultdict(list)
        if drafter := draft.drafter:
            for topic in islice(draft.next_best(), 2 * self._size):
                for found in drafter.locators.discussions(topic.rows, []):
                    passage = drafter.locators.locator(found).place.passage
                    self._further[passage].append(topic.heading.text)

    def on_passages(self, settled: set[str]) -> list[Question]:
        """The cuts do not depend on what is settled, so an answer may come at any time."""
        parts = ([n for n in part if self.keys[n] not in settled] for part in self._parts())
        return [self._on_part(part) for part in parts if part]

    def on_headings(self, subjects: Mapping[str, Subject], settled: set[str]) -> list[Question]:
        slices: list[list[str]] = []
        size = self._limit
        for heading in sorted(subjects, key=str.casefold):
            if short_hash(heading) in settled:
                continue
            if size >= self._limit:
                slices.append([])
                size = 0
            slices[-1].append(heading)
            size += sum(tokens(line[-1]) + 5 for line in _lines(heading, subjects[heading]))
        return [self._on_slice(headings, subjects) for headings in slices]

    def _parts(self) -> list[list[int]]:
        """A long chapter is cut evenly, and a tiny one goes with a neighbour."""
        manuscript = self._draft.manuscript
        chapters = manuscript.chapters()
        pieces: list[list[int]] = []
        for _, group in groupby(self._sizes, lambda n: chapters[manuscript.passages[n].section]):
            numbers = list(group)
            even = self._tokens(numbers) / math.ceil(self._tokens(numbers) / self._limit)
            pieces += self._packed(([n] for n in numbers), min(1.1 * even, self._limit))
        return self._packed(pieces, self._limit, _TINY_PART)

    def _packed(
        self, pieces: Iterable[list[int]], limit: float, tiny: float = math.inf
    ) -> list[list[int]]:
        parts: list[list[int]] = []
        size = math.inf
        for piece in pieces:
            more = self._tokens(piece)
            if size + more > limit or min(size, more) >= tiny:
                parts.append([])
                size = 0
            parts[-1] += piece
            size += more
        return parts

    def _tokens(self, numbers: Iterable[int]) -> int:
        return sum(self._sizes[number] for number in numbers)

    def _on_part(self, numbers: list[int]) -> Question:
        manuscript, settings = self._draft.manuscript, self._draft.settings
        drafted: dict[tuple[str, ...], list[str]] = defaultdict(list)
        passages = []
        for shown, number in enumerate(numbers, 1):
            passage = manuscript.passages[number]
            title = "# " * (Role.TITLE in passage.role)
            passages.append(f"[{shown}] {title}{passage.text.replace(OPAQUE, '…')}")
            for line in set(self._drafted[number]):
                drafted[line].append(str(shown))
        further = sorted({text for number in numbers for text in self._further[number]})
        # A heading may recur in several parts, as the draft's do.
        share = self._size * self._tokens(numbers) / self.book_tokens
        wanted = math.ceil(_SURPLUS * max(share, len({line[0] for line in drafted})))
        draft = [f"{' > '.join(line)}: {', '.join(at)}" for line, at in sorted(drafted.items())]
        text = [
            *self._about_book(),
            *self._overview,
            "\nPassages:",
            *passages,
            "\nDraft:",
            *(_fitting(draft, self._limit // 4) or ["(none)"]),
            *_listed("\nFurther candidates", further, self._limit // 10),
            f"\nIndex these passages, from first to last, with about {wanted} main headings.",
        ]
        instructions = prompts.PART.format(
            number=prompts.PLURALS[settings.plurals], names=prompts.NAMES[settings.invert_names]
        )
        first = manuscript.passages[numbers[0]]
        label = f"the part from “{first.text[:40]}”"
        keys = [self.keys[number] for number in numbers]
        own = [(number, line[0]) for number in numbers for line in self._drafted[number]]
        asked = label, instructions, "\n".join(text), wanted
        return Question("passages", keys, *asked, passages=numbers, drafted=own, further=further)

    def _on_slice(self, headings: list[str], subjects: Mapping[str, Subject]) -> Question:
        counts = {line: n for h in headings for line, n in _lines(h, subjects[h]).items()}
        shown = []
        for number, (line, count) in enumerate(counts.items(), 1):
            stars = "" if line[1:] else " " + "*" * subjects[line[0]].rating
            shown.append(f"{number}{'    ' * len(line[1:])} {line[-1]} ({count}){stars}")
        kept = min(_EDITED_SURPLUS * self._size / len(subjects), 1)
        wanted = math.ceil(kept * len(headings))
        others = sorted(subjects.keys() - set(headings))
        text = [
            *self._about_book(),
            *_listed("\nOther headings of the index, to merge into", others, self._limit // 2),
            "\nLines:",
            *shown,
            f"\nThese are {len(headings)} headings, and about {wanted} are wanted.",
        ]
        label = f"the headings from “{headings[0]}”"
        keys = list(map(short_hash, headings))
        lines = list(counts)
        return Question("headings", keys, label, prompts.INDEX, "\n".join(text), wanted, (), lines)

    def _about_book(self) -> Iterator[str]:
        manuscript = self._draft.manuscript
        yield f"Book: {manuscript.title[:200] or '(no title)'}"
        yield f"Language: {self._draft.language}"

    @cached_property
    def _overview(self) -> list[str]:
        """What a part does not show of the book. It names no section that is left out."""
        manuscript = self._draft.manuscript
        chapters = manuscript.chapters()
        sent = dict.fromkeys(chapters[manuscript.passages[n].section] for n in self._sizes)
        titles = [title[:80] for n in sent if (title := manuscript.sections[n].title)]
        counts = Counter(line[0] for number in self._sizes for line in self._drafted[number])
        main = [heading for heading, _ in counts.most_common(_MAIN_HEADINGS)]
        return [
            *_listed("Chapters", titles, self._limit // 20),
            *_listed("Most often in the whole book's draft", main, self._limit // 20),
            f"The whole index has room for {self._size} main headings.",
        ]


def _lines(heading: str, subject: Subject) -> dict[tuple[str, ...], int]:
    """The heading and its subheadings, each with its count of locators."""
    below = Counter(line.subheading for line in subject.lines if line.subheading)
    return {(heading,): len(subject.lines)} | {(heading, s): n for s, n in sorted(below.items())}


def _listed(label: str, items: list[str], limit: int) -> list[str]:
    return [f"{label}: {'; '.join(_fitting(items, limit))}"] if items else []


def _fitting(lines: list[str], limit: int) -> list[str]:
    """An even sample of the lines, if they have too many tokens."""
    return lines[:: math.ceil(tokens("  ".join(lines)) / limit) or 1]
