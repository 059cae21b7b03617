"""A paragraph's text as it prints, and the way back from a point in it to the XML."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from bbi_filter.formats.docx.elements import Element
from bbi_filter.formats.docx.styles import ParagraphStyle
from bbi_filter.model.manuscript import OPAQUE, Role, Run

_TOKEN = re.compile(r"[\w\xad\u0300-\u036f]+|[^\S\xa0]+|.")
_ATTACHED = re.compile(r"(?:['’]s\b)?[^\w\s]*")
_WHITE = re.compile(r"[^\S\xa0]+")


class Gap(NamedTuple):
    """A point in a `w:t`, at which a mark can go."""

    offset: int
    """In the paragraph's text."""
    at: int
    """In the part's bytes."""
    run: Element
    holder: Element


@dataclass(eq=False)
class Paragraph:
    part: str
    style: ParagraphStyle
    role: Role
    text: str = ""
    """Set by `finish`."""
    length: int = 0
    runs: list[Run] = field(default_factory=list)
    unread_words: int = 0
    _pieces: list[str] = field(default_factory=list)
    _stretches: list[tuple[Gap, str]] = field(default_factory=list)
    """The end of each, and its text if that prints just as it is written."""

    def add(self, text: str, role: Role = Role.PLAIN, markable: bool = False) -> str:
        """Returns what is left of the text once spaces and placeholders stand singly."""
        last = self._pieces[-1][-1] if self._pieces else " "
        if text.startswith(last) and last in (" ", OPAQUE):
            text = text[1:]
        if text:
            start, self.length = self.length, self.length + len(text)
            self._pieces.append(text)
            # Word cuts runs wherever it has checked spelling or saved an edit, even inside words.
            if self.runs and (self.runs[-1].role, self.runs[-1].markable) == (role, markable):
                start = self.runs.pop().start
            self.runs.append(Run(start, self.length, role, markable))
        return text

    def add_text(self, run: Element, holder: Element, role: Role, markable: bool) -> None:
        ends = [*(start for start, _ in holder.chunks[1:]), holder.closing]
        for (at, chunk), end in zip(holder.chunks, ends, strict=False):
            plain = _printed(chunk) == chunk
            tokens = [chunk] if plain else _TOKEN.findall(chunk)
            for number, token in enumerate(tokens, 1):
                at = end if number == len(tokens) else at + len(token.encode())
                printed = self.add(token if plain else _printed(token), role, markable)
                if printed and markable:
                    self._stretches.append((Gap(self.length, at, run, holder), printed * plain))

    def ends_in_word(self) -> bool:
        """In one too long for a unit or a variable."""
        ending = "".join(piece[-3:] for piece in self._pieces[-3:])[-3:]
        return len(ending) == 3 and ending.isalpha()

    def finish(self) -> None:
        self.text = "".join(self._pieces).rstrip(" ")
        self.length = len(self.text)
        if self.runs and (last := self.runs.pop()).start < self.length:
            self.runs.append(Run(last.start, self.length, last.role, last.markable))

    def gap(self, offset: int) -> Gap | None:
        """The gap for a markable offset. It follows no space, which Word might then drop."""
        offset -= self.text.endswith(" ", 0, offset)
        # Between a word and its punctuation a field would undo the kerning, and so move lines.
        run = self.runs[bisect_left(self.runs, offset, key=lambda run: run.end)]
        if run.markable and (attached := _ATTACHED.match(self.text, offset, run.end)):
            offset = attached.end()
        number = bisect_left(self._stretches, offset, key=lambda stretch: stretch[0].offset)
        if number == len(self._stretches):
            return None
        end, text = self._stretches[number]
        if not 0 < (rest := end.offset - offset) < len(text):
            return None if self.text[end.offset - 1 : end.offset] in " " else end
        return end._replace(offset=offset, at=end.at - len(text[-rest:].encode()))


def _printed(text: str) -> str:
    if "  " in text or not text.isprintable():
        text = _WHITE.sub(" ", text.replace("\xad", ""))
    return text if text.isascii() else unicodedata.normalize("NFC", text)
