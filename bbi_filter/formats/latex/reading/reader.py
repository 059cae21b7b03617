"""A partial TeX interpreter: it tracks groups and macros, and passes commands to handlers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading.apparatus import Apparatus
from bbi_filter.formats.latex.reading.cursor import (
    BLANK_LINE,
    LINE_REST,
    Cursor,
    Macro,
    OvergrownError,
    UnbalancedError,
)
from bbi_filter.formats.latex.reading.files import Files
from bbi_filter.formats.latex.reading.outline import Outline
from bbi_filter.formats.latex.reading.prose import Prose, State
from bbi_filter.formats.latex.reading.vocabulary import Environment
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.manuscript import Role

Handler = Callable[["Reader", Cursor, str], None]

MOST_NESTING = 100
"""Of arguments, macros and files within each other."""
MOST_GROUPS = 255
"""TeX's own limit."""
MOST_EXPANSION, _FREE_EXPANSION = 20, 3_000_000
"""How many times its own size a book's macros may expand to, beyond the first megabytes."""

_MATHS_ENDS = {"[": ("\\]",), "(": ("\\)", "$"), "$$": ("$$",)}
_END = re.compile(r"\\end\s*\{([^{}]*)\}")
_LINE_END = re.compile(r"[ \t]*(%[^\r\n]*)?(\r\n?|\n)")
_OVERLAY = re.compile(r"<[^<>{}$\\\r\n]{1,80}>")
_LONG_TEXT = re.compile(r".{2000}[^\s~]*+", re.DOTALL)
_TEXT, _WORD, _SYMBOL, _COMMENT, _PARAMETER = range(1, 6)


class DocumentEnded(Exception):
    pass


@dataclass(slots=True)
class Group:
    name: str
    """`{`, or an environment's name."""
    state: State
    cursor: Cursor
    at: int


class Reader:
    def __init__(self, files: Files, handlers: Mapping[str, Handler], unknown: Handler) -> None:
        self.files = files
        self.handlers = dict(handlers)
        self.unknown = unknown
        self.macros: dict[str, Macro] = {}
        self.environments: dict[str, Environment] = {}
        self.closers: dict[str, dict[str, None]] = {}
        """For the end of an environment, the macros that stand for it."""
        self.fixed: set[str] = set()
        """Commands and environments that keep their meaning, however the book redefines them."""
        self.glossary: dict[str, tuple[str, str]] = {}
        """The short and the long form of each key."""
        self.spelled_out: set[str] = set()
        self.flags: dict[str, bool] = {"true": True, "false": False}
        self.conditions: list[bool | None] = []
        self.expanding: list[Macro] = []
        self.apparatus = Apparatus()
        self.outline = Outline()
        self.prose = Prose()
        self.state = State()
        self.groups: list[Group] = []
        self.printing = True
        """False in the preamble."""
        self.fault: UnbalancedError | None = None
        self._endless: set[object] = set()
        self._last_ends: dict[Source, dict[str, int]] = {}
        self._expanded = 0
        self._floor = 0
        self._depth = 0
        self._fences = ""
        self.set_fences("")

    def set_fences(self, add: str, remove: str = "") -> None:
        """Change the characters that stand for `\\verb`."""
        self._fences = self._fences.replace(remove, "") + add
        self._token = re.compile(
            rf"([^\\{{}}$%&#{re.escape(self._fences)}]+)|\\([a-zA-Z@]+)[ \t]*+{LINE_REST}|\\(.)"
            rf"|(%)[^\r\n]*{LINE_REST}|#([1-9])|.",
            re.DOTALL,
        )

    def read(self, cursor: Cursor) -> None:
        if self._depth >= MOST_NESTING:
            message = f"arguments, macros and files are nested over {MOST_NESTING} deep"
            raise InputError(message, *self.spot(cursor))
        self._depth += 1
        try:
            while token := self._token.match(cursor.text, cursor.at, cursor.end):
                cursor.at = token.end()
                kind = token.lastindex
                if kind == _TEXT:
                    self._text(cursor, token[0], token.start())
                elif kind in (_WORD, _SYMBOL):
                    name = token[kind]
                    if kind == _WORD:
                        self.skip_overlay(cursor)
                    self.handlers.get(name, self.unknown)(self, cursor, name)
                elif kind == _PARAMETER:
                    self._parameter(cursor, int(token[kind]))
                elif kind != _COMMENT:
                    self._special(cursor, token[0])
        finally:
            self._depth -= 1

    def skip_overlay(self, cursor: Cursor) -> None:
        """In beamer, `<2->` may follow any command, and says on which slides it acts."""
        if self.apparatus.document_class == "beamer":
            cursor.take(_OVERLAY)

    def read_inside(self, cursor: Cursor, **changes: Any) -> None:
        """Read a fragment as a group of its own, with these changes to the state."""
        state, floor, conditions = self.state, self._floor, len(self.conditions)
        self.state, self._floor = state._replace(**changes), len(self.groups)
        try:
            self.read(cursor)
        finally:
            del self.groups[self._floor :], self.conditions[conditions:]
            self.state, self._floor = state, floor

    def read_argument(self, cursor: Cursor, role: Role = Role.PLAIN, safe: bool = False) -> None:
        state = self.state
        self.read_inside(cursor, role=state.role | role, safe=state.safe and safe, in_argument=True)

    def read_passage(self, cursor: Cursor, block: Role, safe: bool = False, **more: Any) -> None:
        """Read an argument that makes passages of its own."""
        self.prose.end_passage()
        block, safe = self.state.block | block, self.state.safe and safe
        self.read_inside(cursor, role=Role.PLAIN, block=block, safe=safe, in_argument=True, **more)
        self.prose.end_passage()

    def show(self, cursor: Cursor, text: str, role: Role = Role.PLAIN) -> None:
        """Print text that is not spelled so in the source."""
        if self.printing:
            self._locate(cursor, cursor.at)
            state = self.state._replace(role=self.state.role | role) if role else self.state
            self.prose.add(text, state)

    def settle(self, cursor: Cursor) -> None:
        """Let a mark follow what has just been read, if it ended by setting a character."""
        draft, source = self.prose.draft, cursor.source
        if not draft.solid:
            return
        if not source or not self.state.safe or self.state.role & Role.CODE:
            draft.tail = None
            return
        last = cursor.text[cursor.at - 1]
        # After a control word, a mark would bring back the space that TeX drops.
        ends_in_name = last.isalpha() or last.isspace() or last == "@"
        draft.tail = None if ends_in_name else (source, cursor.at, self.state)

    def end_display(self, cursor: Cursor) -> None:
        """A listing, table or figure has ended. A range may end at the start of the next line."""
        state, last = self.state, self.prose.last_text()
        enclosed = state.in_argument or any(group.name != "landscape" for group in self.groups)
        outermost = self.printing and state.safe and not enclosed
        rest = _LINE_END.match(cursor.text, cursor.at, cursor.end)
        if outermost and last and rest and cursor.source and not self.prose.draft.length:
            last.closing = cursor.source, rest.end()

    def charge(self, length: int) -> None:
        """Count text that is read beyond what the files hold."""
        self._expanded += length
        if self._expanded > _FREE_EXPANSION + MOST_EXPANSION * self.files.size:
            raise OvergrownError

    def doubt(self, fault: UnbalancedError) -> None:
        """Note a fault that one can read past, as TeX does."""
        self.fault = self.fault or fault

    def open(self, name: str, cursor: Cursor) -> None:
        if len(self.groups) >= MOST_GROUPS:
            # Environments pile up where a macro that bbi does not know ends them.
            leaked = (n for n in range(self._floor, MOST_GROUPS) if self.groups[n].name != "{")
            if (oldest := next(leaked, None)) is None:
                raise cursor.unbalanced(f"over {MOST_GROUPS} groups are open; TeX refuses that too")
            del self.groups[oldest]
        self.groups.append(Group(name, self.state, cursor, cursor.at))

    def close(self, name: str) -> bool:
        """Close the innermost group of this name, if one is open."""
        for number in reversed(range(self._floor, len(self.groups))):
            if self.groups[number].name == name:
                self.state = self.groups[number].state
                # A brace that is still open stays so, to be reported.
                self.groups[number:] = [g for g in self.groups[number + 1 :] if g.name == "{"]
                return True
        return False

    def until_end(self, cursor: Cursor, name: str, verbatim: bool = False) -> Cursor | None:
        """All before the end of an environment or of maths, or a macro that stands for that end."""
        outermost = cursor
        while outermost.outer:
            outermost = outermost.outer
        # To seek an end again that the file does not have would take quadratic time.
        search = name, outermost.source, outermost.end
        in_files = search not in self._endless and self._may_end(outermost, name)
        content = cursor.until(self._closer(name, verbatim), in_files)
        if content is None and outermost.source:
            self._endless.add(search)
        return content

    def _may_end(self, cursor: Cursor, name: str) -> bool:
        """Lists a file's ends once, so that unclosed environments of many names cost one search."""
        if not (source := cursor.source) or name in _MATHS_ENDS:
            return True
        if source not in self._last_ends:
            self._last_ends[source] = {end[1]: end.start() for end in _END.finditer(source.text)}
        ahead = self._last_ends[source].get(name, -1) >= cursor.at
        return ahead or f"\\end{{{name}}}" in self.closers

    def _closer(self, name: str, verbatim: bool) -> re.Pattern[str]:
        ends = _MATHS_ENDS.get(name, (f"\\end{{{name}}}",))
        patterns = [re.escape(end).replace(r"\{", r"\s*\{") for end in ends]
        macros = (macro for end in ends for macro in self.closers.get(end, ()))
        patterns += [re.escape(f"\\{macro}") + "(?![a-zA-Z])" for macro in macros]
        if not verbatim:
            patterns.append(rf"(?P<nest>\\begin\s*\{{{re.escape(name)}\}})")
            patterns.append(r"(?P<skip>\\[\\%$]|%[^\r\n]*)")
        return re.compile("|".join(patterns))

    def spot(self, cursor: Cursor) -> tuple[object, int]:
        """The file and line, also from within a macro's body."""
        spot = cursor.spot()
        return spot if spot[0] or not self.files.open else self.files.open[-1].spot()

    def _locate(self, cursor: Cursor, at: int) -> None:
        if not self.prose.draft.length:
            self.prose.draft.spot = cursor.spot(at) if cursor.source else self.spot(cursor)

    def _text(self, cursor: Cursor, tex: str, start: int) -> None:
        if not self.printing:
            return
        prose = self.prose
        if cursor.call and not cursor.call.macro.plain:
            # Text in a macro that uses unknown commands may be their arguments, and not prose.
            prose.unsettle()
            if not tex.strip():
                prose.space()
            return
        at = 0
        for blank in BLANK_LINE.finditer(tex):
            self._words(cursor, tex[at : blank.start()], start + at)
            prose.end_passage()
            at = blank.end()
        self._words(cursor, tex[at:], start + at)

    def _words(self, cursor: Cursor, tex: str, start: int) -> None:
        if not self.prose.draft.length:
            self._locate(cursor, start + len(tex) - len(tex.lstrip()))
        at = 0
        # In pieces, so that finding a gap again takes no longer in a huge paragraph.
        while (piece := _LONG_TEXT.match(tex, at)) and not piece[0].endswith('"'):
            self.prose.words(piece[0], self.state, cursor.source, start + at)
            at = piece.end()
        self.prose.words(tex[at:], self.state, cursor.source, start + at)

    def _parameter(self, cursor: Cursor, number: int) -> None:
        call = cursor.call
        if not call or number > len(call.arguments) or not (argument := call.arguments[number - 1]):
            return
        if number in call.shown:
            if not call.macro.plain and not self.state.block & Role.TITLE:
                return
            self.charge(argument.end - argument.at)
        call.shown.add(number)
        # An argument that is used twice may also become a key, a bookmark or a running head.
        safe = bool(call.macro.plain) and call.macro.body.count(f"#{number}") == 1
        self.read_argument(argument.copy(), safe=safe)

    def _special(self, cursor: Cursor, character: str) -> None:
        if character == "{":
            self.open("{", cursor)
        elif character == "}":
            if not self.close("{") and cursor.source and self.printing:
                self.doubt(cursor.unbalanced("this } closes nothing; remove it, or add its {"))
            self.settle(cursor)
        elif character == "&":
            self.prose.end_passage() if self.state.block & Role.TABLE else self.prose.space()
        elif character == "$":
            self.handlers["("](self, cursor, "$")
        elif character in self._fences:
            cursor.at -= 1
            self.handlers["verb"](self, cursor, "verb")
