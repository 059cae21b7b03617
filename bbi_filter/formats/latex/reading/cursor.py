"""A position in TeX, and the ways of taking arguments from it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from bbi_filter.errors import InputError
from bbi_filter.formats.sources.source import Source

LINE_REST = r"(?:(?:\r\n?+|\n)[ \t]*+(?![\r\n]))?"
"""A line's end and the next one's indent, unless a blank line follows."""
BLANK_LINE = re.compile(r"\n[ \t\r]*\n|\r[ \t]*\r")
COMMAND = re.compile(r"\\([a-zA-Z@]+|.)", re.DOTALL)
UNCLOSED = "this { is never closed; add the missing }"

_SPACES = re.compile(rf"[ \t]*+{LINE_REST}(?:%[^\r\n]*+{LINE_REST})*+")
_FLAT_GROUP = re.compile(r"\{[^\\{}%]*+\}")
# Macros for code and addresses take `%` as it is.
_LITERAL_GROUP = re.compile(r"\{[^{}\r\n]*\}")
_NESTING = re.compile(
    r"[{}\]]|\\(?:url|href)\{[^{}\s]*\}|\\verb\*?([^\w\s{}])[^\r\n]{0,200}?\1|\\.|%[^\r\n]*",
    re.DOTALL,
)
_SINGLE = re.compile(r"\\[a-zA-Z@]+|\\.|#\d|[^}\s]", re.DOTALL)
_PARAMETER = re.compile(r"\\.|#(#|[1-9])", re.DOTALL)
_COMMENT = re.compile(rf"(\\.)|%[^\r\n]*{LINE_REST}", re.DOTALL)
_LONGEST_OPTION = 5000
_LONGEST_RUN = 20_000
_LONGEST_ARGUMENT = 5_000_000


class UnbalancedError(InputError):
    """A group or an environment does not close, or closes without having opened."""


class OvergrownError(Exception):
    """The book's macros multiply their text past any real need."""


@dataclass(slots=True)
class Macro:
    """A definition from the book itself."""

    body: str
    signature: tuple[str, ...] = ()
    """For each parameter: `m`; `s`; `v`; `o` and its default; or `u` and what ends it."""
    plain: bool | None = None
    """Whether bbi knows every command in the body. Worked out at the first call."""


@dataclass(slots=True)
class Call:
    macro: Macro
    arguments: list[Cursor | None]
    shown: set[int] = field(default_factory=set)
    texts: dict[int, str] = field(default_factory=dict)

    def text(self, number: int) -> str:
        if number not in self.texts:
            given = self.arguments[number - 1 : number]
            self.texts[number] = given[0].tex() if given and given[0] else ""
        return self.texts[number]


@dataclass(slots=True)
class Cursor:
    """Reads `text[at:end]`: part of a source file, or of a macro's body during a `call`."""

    text: str
    at: int
    end: int
    source: Source | None = None
    call: Call | None = None
    outer: Cursor | None = None
    """What follows a body, where its last command may find its arguments."""

    @classmethod
    def over(cls, text: str) -> Cursor:
        return cls(text, 0, len(text))

    def part(self, start: int, end: int) -> Cursor:
        return Cursor(self.text, start, end, self.source, self.call)

    def copy(self) -> Cursor:
        return self.part(self.at, self.end)

    def tex(self) -> str:
        """What is left to read, with arguments in place of parameters."""
        text, call = self.text[self.at : self.end], self.call
        if call is None or "#" not in text:
            return text

        def argument(found: re.Match[str]) -> str:
            if found[1] in (None, "#"):
                return found[1] or found[0]
            return call.text(int(found[1]))

        if sum(len(call.text(int(n))) for n in re.findall("#([1-9])", text)) > _LONGEST_ARGUMENT:
            raise OvergrownError
        return _PARAMETER.sub(argument, text)

    def ahead(self) -> tuple[Cursor, int]:
        """Where the next token stands, past spaces, comments and the ends of bodies."""
        cursor = self
        while True:
            spaces = _SPACES.match(cursor.text, cursor.at, cursor.end)
            at = spaces.end() if spaces else cursor.end
            if at < cursor.end or cursor.outer is None:
                return cursor, at
            cursor = cursor.outer

    def peek(self) -> str:
        cursor, at = self.ahead()
        return cursor.text[at] if at < cursor.end else ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        cursor, at = self.ahead()
        if found := pattern.match(cursor.text, at, cursor.end):
            cursor.at = found.end()
        return found

    def star(self) -> bool:
        cursor, at = self.ahead()
        if starred := cursor.text.startswith("*", at, cursor.end):
            cursor.at = at + 1
        return starred

    def optional(self) -> Cursor | None:
        cursor, at = self.ahead()
        if not cursor.text.startswith("[", at, cursor.end):
            return None
        end = cursor.closer("]", at + 1, min(cursor.end, at + _LONGEST_OPTION))
        if end < 0:
            return None
        cursor.at = end + 1
        return cursor.part(at + 1, end)

    def argument(self, literal: bool = False) -> Cursor:
        """A group's content, a single token, or nothing. In a literal one, `%` is no comment."""
        cursor, at = self.ahead()
        if not cursor.text.startswith("{", at, cursor.end):
            single = _SINGLE.match(cursor.text, at, cursor.end)
            cursor.at = single.end() if single else cursor.at
            # Without its source it takes no mark, which would become the next argument.
            return Cursor(cursor.text, at, cursor.at if single else at, call=cursor.call)
        flat = (_LITERAL_GROUP if literal else _FLAT_GROUP).match(cursor.text, at, cursor.end)
        end = flat.end() - 1 if flat else cursor.closer("}", at + 1, cursor.end)
        if end < 0 and (flat := _LITERAL_GROUP.match(cursor.text, at, cursor.end)):
            # It closes only if it is code, and code takes no mark.
            cursor.at = flat.end()
            return Cursor(cursor.text, at + 1, cursor.at - 1, call=cursor.call)
        if end < 0:
            raise cursor.unbalanced(UNCLOSED, at)
        cursor.at = end + 1
        return cursor.part(at + 1, end)

    def delimited(self, ending: str) -> Cursor | None:
        """An argument that runs to the first `ending` outside braces."""
        cursor, start = self.ahead()
        ending = {" ": r"\s", "\\par": r"\\par\b|\n\s*\n"}.get(ending, re.escape(ending))
        depth = 0
        tokens = re.compile(rf"({ending})|\\.|[{{}}]|%[^\r\n]*", re.DOTALL)
        for found in tokens.finditer(cursor.text, start, min(cursor.end, start + _LONGEST_RUN)):
            if found[1] and not depth:
                cursor.at = found.end()
                return cursor.part(start, found.start())
            depth += (found[0] == "{") - (found[0] == "}")
            if depth < 0:
                break
        return None

    def word(self) -> str:
        """An argument that is a name, a key or a list of them."""
        return uncommented(self.argument().tex()).strip()

    def options(self) -> str:
        given = self.optional()
        return uncommented(given.tex()).strip() if given else ""

    def until(self, pattern: re.Pattern[str], in_files: bool = True) -> Cursor | None:
        """All before the next match, which is passed over too.

        A match of the group `skip` does not count, and one of `nest` takes another to close it.
        """
        cursor: Cursor | None = self
        depth = 0
        while cursor and (in_files or not cursor.source):
            for found in pattern.finditer(cursor.text, cursor.at, cursor.end):
                depth += {"skip": 0, "nest": 1}.get(found.lastgroup or "", -1)
                if depth < 0:
                    passed, cursor.at = cursor.part(cursor.at, found.start()), found.end()
                    self.leave_for(cursor)
                    return passed
            cursor = cursor.outer
        return None

    def leave_for(self, outer: Cursor) -> None:
        cursor: Cursor | None = self
        while cursor and cursor is not outer:
            cursor.at, cursor = cursor.end, cursor.outer

    def closer(self, bracket: str, start: int, end: int) -> int:
        depth = 0
        for found in _NESTING.finditer(self.text, start, end):
            token = found[0]
            if token == bracket and not depth:
                return found.start()
            depth += (token == "{") - (token == "}")
            if depth < 0:
                break
        return -1

    def spot(self, at: int | None = None) -> tuple[object, int]:
        """The file and line, for a message."""
        if self.source:
            return self.source.path, self.source.line(self.at if at is None else at)
        return self.outer.spot() if self.outer else ("", 0)

    def unbalanced(self, message: str, at: int | None = None) -> UnbalancedError:
        return UnbalancedError(message, *self.spot(at))


def uncommented(tex: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", tex) if "%" in tex else tex
