"""Tell bbi's own insertions from the author's marks, though the text around them has changed."""

from __future__ import annotations

import functools
import os
import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from bbi_filter.config.lock import Lock, Record, read_lock
from bbi_filter.formats.sources.brackets import openers
from bbi_filter.formats.sources.locks import left_below
from bbi_filter.formats.sources.splicing import without
from bbi_filter.model.index import Mark, Place
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.tex.makeindex import find_commands, parse_mark

CONTEXT_WORDS = 6
_SIGNATURE = "added by bbi"

# A mark is bbi's if this many letters of its recorded context, less the term, are still around it.
_SURE_IN_FILE, _SURE_ELSEWHERE = 11, 20
_MOST_RIVALS = 200
_REACH = 120
_BREAK = "¶"
_WORD = re.compile(r"\w+")
_PROSE_WORD = re.compile(
    rf"\\(?:begin|end|documentclass|usepackage)\{{\w+|\\[a-zA-Z]+|(\w+|{_BREAK})"
)
_BLANK_LINES = re.compile(r"(?:(?:\r\n?+|\n)[ \t]*+){2,}")
_SPACE = re.compile(r"\s+")
_LINE_END = r"(?:\r\n?+|\n)"
_CONTROL_WORD = re.compile(r"(?<!\\)\\[a-zA-Z]+\Z")
_LINE_BEFORE = re.compile(rf"\S[ \t]*{_LINE_END}[ \t]*\Z")
_LINE_AFTER = re.compile(rf"[ \t]*{_LINE_END}[ \t]*\S")
_BARE_COMMENT = re.compile(r"(?<!\\)%[^\w\r\n]*\Z")


class Found(NamedTuple):
    """A stretch of a file that reads like a recorded insertion."""

    start: int
    end: int
    key: str
    before: str
    after: str


class Separated(NamedTuple):
    text: str
    """The author's own."""
    removed: tuple[tuple[int, str], ...] = ()
    """bbi's insertions, each with its offset in `text`."""
    doubtful: tuple[tuple[int, str], ...] = ()
    """Marks that read like bbi's but may be the author's, each with its line."""
    records: tuple[Record, ...] = ()
    """Those that were found."""


def is_line(text: str) -> bool:
    """Whether an insertion is a line of its own, such as a set-up line, and not a mark."""
    return text != text.strip()


def lead_of(text: str) -> str:
    """The line ends that part an inserted line from the text before it."""
    return text[: len(text) - len(text.lstrip("\r\n"))]


def key_of(text: str) -> str:
    """An insertion's text, however an editor has since broken its lines."""
    return _SPACE.sub(" ", text.lstrip("\r\n"))


def _taken_out(text: str, spans: Sequence[tuple[int, int]]) -> tuple[str, list[int]]:
    """The text less these ordered spans, and where each of them stood in what remains."""
    removed = accumulate(end - start for start, end in spans)
    return without(text, spans), [end - gone for (_, end), gone in zip(spans, removed, strict=True)]


def _context(text: str, at: int) -> tuple[str, str]:
    return _words_beside(text[max(0, at - 2 * _REACH) : at], text[at : at + 2 * _REACH])


@functools.lru_cache(maxsize=1 << 14)  # Marking finds each mark as saved, as planned and as undone.
def _words_beside(left: str, right: str) -> tuple[str, str]:
    # The reach must take in the same words whatever the line ends are.
    left, right = left.replace("\r\n", "\n"), right.replace("\r\n", "\n")
    before, after = (
        list(filter(None, _PROSE_WORD.findall(_BLANK_LINES.sub(_BREAK, side))))
        for side in (left[-_REACH:], right[:_REACH])
    )
    return " ".join(before[-CONTEXT_WORDS:]), " ".join(after[:CONTEXT_WORDS])


class InsertionSearch:
    """Finds any of thousands of insertions in one pass, by the few ways in which they begin."""

    def __init__(self, insertions: Iterable[str]) -> None:
        texts = sorted(
            {text.lstrip("\r\n") for text in insertions}, key=lambda text: (-len(text), text)
        )
        self._lines = [text for text in texts if is_line(text)]
        self._marks = sorted({key_of(text) for text in texts if text and not is_line(text)})
        self._reach = max(map(len, self._marks), default=0) + _REACH
        starts = sorted({mark.split()[0][:4] for mark in self._marks})
        # The file's line ends may have been converted since.
        lines = (_LINE_END.join(map(re.escape, re.split(_LINE_END, t))) for t in self._lines)
        # An empty group tells which line matched. `re` skips through a text quickly only if
        # every alternative starts with a plain character.
        choices = [*(f"{line}()" for line in lines), *map(re.escape, starts)]
        self._pattern = re.compile("|".join(choices) or "(?!)")

    def find(self, text: str) -> list[Found]:
        spans = list(self._spans(text))
        bare, offsets = _taken_out(text, [span[:2] for span in spans])
        return [Found(*span, *_context(bare, at)) for span, at in zip(spans, offsets, strict=True)]

    def _spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        at = 0
        while found := self._pattern.search(text, at):
            start, at = found.span()
            if found.lastindex:
                # With text before it, as when it is commented out, the line is the author's.
                margin = re.split("[\r\n]", text[max(0, start - _REACH) : start])[-1]
                if not margin.strip():
                    yield start, at, key_of(self._lines[found.lastindex - 1])
                continue
            if key := self._opening(" ".join(text[start : start + self._reach].split())):
                at = start
                for word in key.split(" "):
                    at = text.index(word, at) + len(word)
                yield start, at, key

    def _opening(self, text: str) -> str:
        """The longest of the marks that the text starts with, or nothing."""
        while before := bisect_right(self._marks, text):
            if text.startswith(mark := self._marks[before - 1]):
                return mark
            text = os.path.commonprefix([text, mark])  # noqa: RUF071 - these are no paths
        return ""


class Owners:
    def __init__(self, lock: Lock) -> None:
        self._by_key: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        self._files: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        files = [*lock.files.items(), *lock.previous.items()]
        for name, records in files:
            for record in records:
                self._by_key[key_of(record.text)][name].append(record)
                self._files[key_of(record.text), record.before, record.after][name] = None
        self._search = InsertionSearch(record.text for _, records in files for record in records)

    def separate(self, name: str, saved: str) -> Separated:
        if not self._by_key:
            return Separated(saved)
        found = self._search.find(saved)
        matched = self._match(name, found)
        own = {item: record for item, record in matched.items() if not record.authors}
        cuts = {item: cut for item, record in own.items() if (cut := _cut(saved, item, record))}
        while True:
            spans = sorted({span for cut in cuts.values() for span in cut})
            text, offsets = _taken_out(saved, spans)
            seams = {end: at for (_, end), at in zip(spans, offsets, strict=True)}
            needed = [i for i in cuts if not is_line(i.key) and _alters_text(text, seams[i.end])]
            if not needed:
                break
            for item in needed:
                del cuts[item]
        removed = tuple((at, saved[a:b]) for at, (a, b) in zip(offsets, spans, strict=True))
        unsure = [
            item
            for item in found
            if item not in cuts and not (item in matched and matched[item].authors)
        ]
        doubtful = tuple(
            (saved.count("\n", 0, item.start) + 1, item.key) for item in unsure[:_MOST_RIVALS]
        )
        return Separated(text, removed, doubtful, tuple(matched[i] for i in found if i in matched))

    def _match(self, name: str, found: list[Found]) -> dict[Found, Record]:
        by_key: dict[str, list[Found]] = defaultdict(list)
        for item in found:
            by_key[item.key].append(item)
        matched: dict[Found, Record] = {}
        original = self._original_name(name, found)
        for key, items in by_key.items():
            files = self._by_key[key]
            # A set-up line needs no context: a file holds it once.
            matched |= _pair(items, files[original], 0 if is_line(key) else _SURE_IN_FILE)
            if rest := [item for item in items if item not in matched]:
                others = [record for file in files if file != original for record in files[file]]
                least = _SURE_IN_FILE if files[name] and name != original else _SURE_ELSEWHERE
                matched |= _pair(rest, others, 0 if _SIGNATURE in key else least)
        return matched

    def _original_name(self, name: str, found: list[Found]) -> str:
        """What the file was called when it was marked, going by its untouched marks."""
        votes = Counter({name: 0})
        votes.update(file for i in found for file in self._files.get(i[2:], ()))
        return max(votes, key=votes.__getitem__)


def _cut(text: str, item: Found, record: Record) -> list[tuple[int, int]]:
    """The stretches that are shown to be bbi's, of an insertion that is; none if in doubt."""
    if record.wraps:
        brackets = openers(text, item.start, record)
        return [] if brackets is None else [*((at, at + 1) for at in brackets), item[:2]]
    start = item.start
    if is_line(item.key):
        above = text[max(0, start - _REACH) : start]
        count = len(re.findall(_LINE_END, lead_of(record.text)))
        lead = re.search(rf"{_LINE_END}{{{count}}}\Z", above)
        # Anywhere else, taking out the line ends before the line would join two of the author's.
        unmoved = lead and count and _nearest(item) == _nearest(record)
        if lead and unmoved and not _BARE_COMMENT.search(above[: lead.start()]):
            start -= len(lead[0])
        else:
            start -= len(above) - len(above.rstrip(" \t"))
    return [(start, item.end)]


def _nearest(mark: Record | Found) -> tuple[list[str], list[str]]:
    return _WORD.findall(mark.before)[-1:], _WORD.findall(mark.after)[:1]


def _alters_text(text: str, seam: int) -> bool:
    """Whether, with a mark gone from here, a macro runs into a word or a paragraph breaks."""
    before, next_one = text[max(0, seam - _REACH) : seam], text[seam : seam + 1]
    if next_one.isascii() and next_one.isalpha():
        return bool(_CONTROL_WORD.search(before))
    at_margin = before.rstrip(" \t").endswith(("\r", "\n"))
    return bool(at_margin and _LINE_BEFORE.search(before) and _LINE_AFTER.match(text, seam))


def _pair(items: list[Found], records: list[Record], least: int) -> dict[Found, Record]:
    """Pair marks that read the same with records: by their exact context, then by similarity."""
    waiting: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for number, record in enumerate(records):
        waiting[record.before, record.after].append(number)
    pairs = {
        item: queue.popleft() for item in items if (queue := waiting.get((item.before, item.after)))
    }
    taken = set(pairs.values())
    rivals = list(islice((n for n in range(len(records)) if n not in taken), _MOST_RIVALS))
    rest = islice((item for item in items if item not in pairs), _MOST_RIVALS)
    # Between equals the author's record wins, since keeping a mark does no harm.
    ranked = [(_similarity(records[n], i), records[n].authors, i, n) for i in rest for n in rivals]
    for score, _, item, number in sorted(ranked, reverse=True):
        if score >= least and item not in pairs and number not in taken:
            pairs[item] = number
            taken.add(number)
    return {item: records[number] for item, number in pairs.items()}


def _similarity(record: Record, item: Found) -> int:
    """Letters of context in common. Only the mark's paragraph counts towards them."""
    term, then, now = item.key.lower(), _neighbours(record), _neighbours(item)
    # Single words recur by chance wherever the same subject is discussed; pairs seldom do.
    pairs = ({*pairwise(old)} & {*pairwise(new)} for old, new in zip(then, now, strict=True))
    shared = {word for side in pairs for pair in side for word in pair}
    telling = shared - {f"{word}{ending}" for word in _WORD.findall(term) for ending in ("", "s")}
    # A paragraph too short to tell by may have grown, on the side where its neighbours changed.
    grown = now[0][len(now[0]) - len(then[0]) :] == then[0] and now[1][: len(then[1])] == then[1]
    settled = then == now or (
        grown and (record.before == item.before or record.after == item.after)
    )
    return sum(map(len, telling)) + _SURE_IN_FILE * settled


def _neighbours(mark: Record | Found) -> list[list[str]]:
    sides = mark.before.rpartition(_BREAK)[2], mark.after.partition(_BREAK)[0]
    return [side.lower().split() for side in sides]


def own_marks(manuscript: Manuscript, project: Path | str) -> set[int]:
    """Which of a document's marks `bbi mark` wrote, for the filter, which sees no source."""
    recorded: dict[Hashable, list[Record]] = defaultdict(list)
    lock = read_lock(Path(project))
    for records in (lock if lock.files else left_below(Path(project))).records().values():
        for record in records:
            for command in find_commands(record.entry or record.text):
                mark = parse_mark(command.entry, Place(0, 0), command.index)
                recorded[_meaning(mark)].append(record)
    found: dict[Hashable, list[Found]] = defaultdict(list)
    for number, mark in enumerate(manuscript.marks if recorded else ()):
        if _meaning(mark) in recorded:
            text = manuscript.passages[mark.place.passage].text
            term = " ".join(level.text for level in mark.levels)
            found[_meaning(mark)].append(
                Found(number, number, term, *_context(text, mark.place.offset))
            )
    own: set[int] = set()
    for meaning, items in found.items():
        least = 0 if lock.files and len(items) == len(recorded[meaning]) else _SURE_IN_FILE // 2
        pairs = _pair(items, recorded[meaning], least)
        own.update(item.start for item, record in pairs.items() if not record.authors)
    return own


def _meaning(mark: Mark) -> Hashable:
    def letters(levels: Iterable[str]) -> str:
        return " ".join(_WORD.findall(" ".join(levels)))

    headings, target = (letters(h.text for h in levels) for levels in (mark.levels, mark.target))
    return mark.index, mark.kind, headings, target
