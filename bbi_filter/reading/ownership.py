"""Tell bbi's own insertions from the author's marks, though the text around them has changed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bbi_filter.lock import Lock, Record

CONTEXT_WORDS = 5
_REACH = 160
_WORD = re.compile(r"\w+")
_SPACE = re.compile(r"\s+")


class Found(NamedTuple):
    """A stretch of a file that reads like a recorded insertion."""

    start: int
    end: int
    key: str
    before: str = ""
    after: str = ""


def key_of(text: str) -> str:
    """An insertion's text, however an editor has since broken its lines."""
    return _SPACE.sub(" ", text)


def find_alike(text: str, insertions: Iterable[str]) -> list[Found]:
    """Where `text` holds any of the insertions, each with the words that stand around it."""
    spans = list(_Finder(insertions).spans(text))
    bare, offsets = without(text, [span[:2] for span in spans])
    return [Found(*span, *context(bare, at)) for span, at in zip(spans, offsets, strict=True)]


def context(text: str, at: int) -> tuple[str, str]:
    before = _WORD.findall(text, max(0, at - _REACH), at)[-CONTEXT_WORDS:]
    return " ".join(before), " ".join(_WORD.findall(text, at, at + _REACH)[:CONTEXT_WORDS])


def without(text: str, spans: Sequence[tuple[int, int]]) -> tuple[str, list[int]]:
    """The text less these ordered spans, and where each of them stood in what remains."""
    parts, offsets, at, length = [], [], 0, 0
    for start, end in spans:
        parts.append(text[at:start])
        length += start - at
        offsets.append(length)
        at = end
    return "".join([*parts, text[at:]]), offsets


class _Finder:
    """Finds thousands of strings in one pass, by the few ways in which they begin."""

    def __init__(self, insertions: Iterable[str]) -> None:
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._marks: set[str] = set()
        self._lines: list[str] = []
        for text in sorted(set(insertions), key=lambda text: (-len(text), text)):
            if text != text.strip():
                self._lines.append(text)
            elif text:
                self._marks.add(key := key_of(text))
                self._lengths[key.split()[0][:7]].add(len(key))

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        patterns = [f"({_line_pattern(line)})" for line in self._lines]
        starts = sorted(self._lengths, key=len, reverse=True)
        pattern = re.compile("|".join([*patterns, *map(re.escape, starts), "(?!)"]))
        lengths = sorted(set().union(*self._lengths.values()), reverse=True)
        at = 0
        while found := pattern.search(text, at):
            start, at = found.span()
            if found.lastindex:
                yield start, at, key_of(self._lines[found.lastindex - 1])
                continue
            ahead = key_of(text[start : start + 2 * lengths[0] + _REACH])
            if key := next((ahead[:n] for n in lengths if ahead[:n] in self._marks), ""):
                at = _end_of(key, text, start)
                yield start, at, key


def _line_pattern(line: str) -> str:
    """Whole lines must still be whole lines, with whatever line ends the file now has."""
    pattern = r"(?:\r\n?|\n)".join(map(re.escape, re.split(r"\r\n?|\n", line)))
    return pattern


def _end_of(key: str, text: str, at: int) -> int:
    for word in key.split(" "):
        at = text.index(word, at) + len(word)
    return at


def likeness(record: Record, before: str, after: str) -> int:
    """How many of the recorded words still stand around a mark."""
    return sum(
        len(set(then.split()) & set(now.split()))
        for then, now in ((record.before, before), (record.after, after))
    )


class Owners:
    def __init__(self, lock: Lock) -> None:
        self._files = lock.files
        self._records = [record for records in lock.files.values() for record in records]
        self._anywhere = {(key_of(r.text), r.before, r.after): r for r in self._records}

    def separate(
        self, name: str, saved: str
    ) -> tuple[str, tuple[tuple[int, str], ...], list[tuple[int, str]]]:
        """The author's text; then bbi's insertions and the doubtful ones, with offsets in it."""
        if not self._records:
            return saved, (), []
        found = find_alike(saved, (record.text for record in self._records))
        matched, unsure = self._match(found, self._files.get(name, []))
        spans = []
        for number, record in sorted(matched.items()):
            if not record.authors:
                spans.append(found[number][:2])
        closers = {found[n].start for n, r in matched.items() if r.wraps and not r.authors}
        openers = _openers(saved, closers)
        unsure += [n for n in matched if found[n].start in closers - openers.keys()]
        spans = [span for span in spans if span[0] not in closers or span[0] in openers]
        spans = sorted([*spans, *((at, at + 1) for at in openers.values())])
        text, offsets = without(saved, spans)
        removed = tuple((at, saved[a:b]) for at, (a, b) in zip(offsets, spans, strict=True))
        return text, removed, [(found[n].start, found[n].key) for n in sorted(unsure)]

    def _match(
        self, found: list[Found], records: list[Record]
    ) -> tuple[dict[int, Record], list[int]]:
        if [item.key for item in found] == [key_of(record.text) for record in records]:
            return dict(enumerate(records)), []
        return {}, []


def _openers(text: str, closers: set[int]) -> dict[int, int]:
    """For each of these closing brackets, the bracket that opens it."""
    pairs, open_brackets = {}, []
    for found in re.finditer(r"\\.|[\[\]]", text) if closers else ():
        if found[0] == "[":
            open_brackets.append(found.start())
        elif found[0] == "]" and open_brackets:
            pairs[found.start()] = open_brackets.pop()
    return {at: pairs[at] for at in closers if at in pairs}
