"""Gather what LaTeX prints into passages, and note where the source can take a mark.

A mark goes only just before a space or at a paragraph's end, after any punctuation and closing
brace. There it parts no ligature, kern or italic correction, so the lines break as they did.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import Mark
from bbi_filter.model.manuscript import Role, Run
from bbi_filter.tex.text import LIGATURES

GAP = re.compile(r'(?:\s|(?<!")~)+')

_LIGATURE = re.compile(r"---?|``?|''?")
_SHORTHAND = re.compile(r'"([aouAOUsz`\'<>=~|"-])')
# English books borrow this one shorthand from German.
_HYPHEN = re.compile(r'(?<=\w)"=(?=\w)')
_SHORTHANDS = dict(zip("aouAOUsz`'<>=~", "äöüÄÖÜßß„“«»--", strict=True))


class State(NamedTuple):
    """What TeX's groups confine."""

    role: Role = Role.PLAIN
    block: Role = Role.PLAIN
    safe: bool = True
    in_argument: bool = False
    galley: int = 0
    """That of the float or slide being read, if any."""
    moving: bool = False


class Stretch(NamedTuple):
    """`source.text[start:end]` prints from `offset` to `until`, and can take a mark at each gap.

    An empty stretch is a single such spot.
    """

    until: int
    offset: int
    source: Source
    start: int
    end: int
    in_argument: bool
    moving: bool = False
    """In a caption, which the list of figures repeats."""
    back: int = 0
    """By how many passages the spot precedes its own."""


@dataclass(slots=True)
class PassageDraft:
    """A passage that is still being read."""

    parts: list[str] = field(default_factory=list)
    length: int = 0
    runs: list[Run] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    marks: list[tuple[int, Mark]] = field(default_factory=list)
    notes: list[PassageDraft] = field(default_factory=list)
    role: Role = Role.PLAIN
    section: int = 0
    galley: int = 0
    """Text of one galley flows together. A new page starts another, and a float has its own."""
    spot: tuple[object, int] = ("", 0)
    unread_words: int = 0
    closing: tuple[Source, int] | None = None
    spaced: bool = False
    """A space is due before the next word."""
    tail: tuple[Source, int, State] | None = None
    """Where a mark can follow what was printed last."""
    solid: bool = False
    """TeX is known to have just set a character."""
    corrected: bool = False
    """An italic correction came last. TeX drops it at a line's end, unless a mark follows."""

    def mark_at(self, source: Source, at: int, in_argument: bool, back: int = 0) -> None:
        """Let one spot outside the passage take the marks for all of it."""
        end = self.length
        self.stretches.append(Stretch(end, end, source, at, at, in_argument, back=back))
        self.runs = [Run(run.start, run.end, run.role, True) for run in self.runs]


class Prose:
    def __init__(self) -> None:
        self.done: list[PassageDraft] = []
        self.draft = PassageDraft()
        self.section = 0
        self.galley = 0
        self.caption: PassageDraft | None = None
        """One that has just ended. The marks that follow it are its own."""
        self.openings: dict[int, tuple[Source, int, bool]] = {}
        """By galley, the spot at the top of a float, which is on the page of all that it holds."""
        self._galleys = count(1)
        self.shorthands = False
        """Whether babel makes `"a` an umlaut."""

    def words(self, tex: str, state: State, source: Source | None, start: int) -> None:
        """Print text that holds no command and no blank line."""
        body = tex.strip()
        if "~" in body:
            body = re.sub(r'^[\s~]+|(?<![\s~"])[\s~]+$', "", body)
        if not body:
            if tex:
                self.space()
            return
        if lead := tex.find(body[0]):
            self.space()
        text = GAP.sub(" ", body) if "~" in body else " ".join(body.split())
        if self.shorthands and '"' in text:
            text = _SHORTHAND.sub(lambda found: _SHORTHANDS.get(found[1], ""), text)
        if Role.CODE not in state.role:
            text = _HYPHEN.sub("-", text) if '"=' in text else text
            text = _LIGATURE.sub(lambda found: LIGATURES[found[0]], text)
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        draft = self.draft
        safe = state.safe and source is not None and Role.CODE not in state.role
        self.add(text, state, safe)
        if safe and source:
            start += lead
            end = start + len(body)
            if " " in text:
                offset = draft.length - len(text)
                until = offset + text.rindex(" ")
                about = state.in_argument, state.moving
                draft.stretches.append(Stretch(until, offset, source, start, end, *about))
            draft.tail = source, end, state
        if lead + len(body) < len(tex):
            self.space()

    def add(self, text: str, state: State, safe: bool = False) -> None:
        """Print text as it is."""
        draft = self.draft
        if not text:
            return
        if not draft.length:
            draft.role, draft.section = state.block, self.section
            draft.galley = state.galley or self.galley
        if draft.corrected:
            self.withdraw_spot()
            draft.corrected = False
        start = draft.length + draft.spaced
        draft.parts.append(" " + text if draft.spaced else text)
        draft.length = start + len(text)
        last = draft.runs[-1] if draft.runs else None
        if last and last.role == state.role and last.markable == safe:
            draft.runs[-1] = Run(last.start, draft.length, state.role, safe)
        else:
            draft.runs.append(Run(start, draft.length, state.role, safe))
        draft.spaced, draft.tail, draft.solid = False, None, True

    def space(self) -> None:
        draft = self.draft
        if draft.tail:
            (source, at, state), end = draft.tail, draft.length
            about = state.in_argument, state.moving
            draft.stretches.append(Stretch(end, end, source, at, at, *about))
        draft.spaced, draft.tail, draft.solid = draft.length > 0, None, False

    def unsettle(self) -> None:
        """Something that bbi does not follow has happened: no mark before the next word's end."""
        self.draft.tail, self.draft.solid = None, False

    def withdraw_spot(self) -> None:
        """Allow no mark before the space that is due, lest it change an italic correction."""
        draft = self.draft
        if draft.spaced and draft.stretches and draft.stretches[-1].until == draft.length:
            draft.stretches.pop()

    def mark(self, mark: Mark) -> None:
        holder = self.caption if self.caption and not self.draft.length else self.draft
        holder.marks.append((holder.length, mark))

    def new_galley(self) -> int:
        return next(self._galleys)

    def new_page(self) -> None:
        self.galley = self.new_galley()

    def last_text(self) -> PassageDraft | None:
        """The last finished passage that is no note."""
        return next((draft for draft in reversed(self.done) if Role.NOTE not in draft.role), None)

    def unread(self, tex: str) -> None:
        holder = self.draft if self.draft.length or not self.done else self.done[-1]
        holder.unread_words += len(tex.split())

    def end_passage(self) -> None:
        draft, self.caption = self.draft, None
        if not draft.length and not draft.notes:
            return
        self.space()
        self.draft = PassageDraft()
        if any(character.isalnum() for part in draft.parts for character in part):
            self.done.append(draft)
        else:
            self.draft.marks = [(0, mark) for _, mark in draft.marks]
            if self.done:
                self.done[-1].unread_words += draft.unread_words
        self.done += draft.notes
