"""A page's lines of type, each with its position and its fonts."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from msgspec import Struct
from msgspec.structs import replace
from pypdfium2 import raw

from bbi_filter.model.manuscript import Role

# pdfium ends a line with U+FFFE or U+0002, and no line break, in place of a hyphen.
_LINE = re.compile("[^ \t\r\n\xa0\0][^\r\n\ufffe\2]*[\ufffe\2]?")
# A TeX font without a map to Unicode leaves its own codes for ligatures, quotes and dashes.
_SPELLED = {0x0B: "ff", 0x0C: "fi", 0x0E: "ffi", 0x0F: "ffl", 0x10: "“", 0x11: "”", 0x15: "–"}
_SPELLED |= {0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
_SPELLED |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLED = dict.fromkeys(range(32), " ") | _SPELLED | {2: "-", 0xFFFE: "-", 0xAD: "-", 0x88: "•"}
_SPELLED |= {ord(figure): str(value) for value, figure in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_FIGURES = re.compile("[0-9⁰¹²³⁴-⁹]+")
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(rf"((?<=\w)`|[{''.join(_ACCENTS)[1:]}]) ?([^\W\d_])")
_FONT_NAMES = {
    Role.MATH: re.compile(r"Math|^(CM(MI|SY|EX|BSY)|MS[AB]M|EU[FRS]M|RSFS)|^r?[tp]x(mi|sy|ex)"),
    Role.CODE: re.compile(
        r"Mono(?!type)|Courier|Consol|Menlo|Code|Typewriter|NimbusMon|^(CM|SF)\w?TT"
    ),
    Role.EMPHASIS: re.compile(r"(?i:ital|obli|slant|kursiv)|It(MT)?$|^(CM|SF)(BX)?(TI|SL|BI)"),
    Role.STRONG: re.compile(r"(?i:bold|black|heavy|demi)|-Medi(Ital)?$|^(CM|SF)(SS)?(B|SX)"),
}
_ITALIC_FLAG = 1 << 6
_MOST_SKEW = 0.2
_RAISED = 0.15
"""Of the type size: how far above the baseline a superscript stands, at the least."""


class Span(Struct):
    text: str
    role: Role
    size: float
    baseline: float
    raised: bool = False


class Line(Struct, eq=False):
    """Lengths are in points, from the lower left corner of the page as its text is read."""

    spans: list[Span]
    left: float
    right: float
    sheet: int
    """The page's position in the file, from 0."""
    text: str = ""
    size: float = 0
    baseline: float = 0


class _Font(NamedTuple):
    role: Role
    size: float


def _by_address(function: Any) -> Any:
    """pypdfium2's pointers cannot be compared, and are slow to make."""
    return ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)(_address(function))


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_object_at = _by_address(raw.FPDFText_GetTextObject)


def read_lines(page: pypdfium2.PdfPage, sheet: int) -> list[Line]:
    """In the order in which they are drawn, which for a typesetter is column by column."""
    lines: list[Line] = []
    for piece in _Characters(page.get_textpage()).lines(sheet):
        # pdfium may break a line at a superscript or a subscript.
        if lines and _goes_on(lines[-1], piece):
            line = lines[-1]
            line.spans[-1].text += " " * (piece.left - line.right > 0.15 * line.size)
            line.spans += piece.spans
            line.right = piece.right
            _measure(line)
        else:
            lines.append(piece)
    for line in lines:
        for span in line.spans:
            span.raised = span.baseline > line.baseline + _RAISED * line.size
        line.text = "".join([span.text for span in line.spans])
    return lines


def _goes_on(line: Line, piece: Line) -> bool:
    size = max(line.size, piece.size)
    return (
        abs(line.baseline - piece.baseline) < 0.6 * size
        and -size < piece.left - line.right < 4 * size
    )


def _measure(line: Line) -> Line:
    main = max(line.spans, key=lambda span: span.size * len(span.text))
    line.size, line.baseline = main.size, main.baseline
    return line


class _Characters:
    """Asks pdfium about as few characters as it can, since a book has a million."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page, self._raw, self._address = page, page.raw, _address(page.raw)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = raw.FS_MATRIX()
        self._roles: dict[bytes, Role] = {}
        self._name, self._flags = ctypes.create_string_buffer(256), ctypes.c_int()
        count = page.count_chars()
        self._text = page.get_text_range() if count else ""
        if len(self._text) != count:  # it lacks control characters, and joins surrogates
            codes = (raw.FPDFText_GetUnicode(page, at) for at in range(count))
            self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)

    def lines(self, sheet: int) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            spans: list[Span] = []
            left, last = 0.0, 0
            for span, along, end in self._spans(found.start(), found.end()):
                before = spans[-1] if spans else None
                # pdfium misses the ends of lines on a page that has text in two directions.
                if before and abs(span.baseline - before.baseline) > max(span.size, before.size):
                    yield self._line(spans, left, last, sheet)
                    spans = []
                if len(spans) == 1 and _is_line_number(spans[0], span):
                    spans = []
                left, last = left if spans else along, end
                spans.append(span)
            if spans:
                yield self._line(spans, left, last, sheet)

    def _line(self, spans: list[Span], left: float, last: int, sheet: int) -> Line:
        spans[-1].text = spans[-1].text.rstrip()
        size = self._font(last).size
        return _measure(Line(spans, left, self._origin(last)[0] + 0.4 * size, sheet))

    def _spans(self, start: int, end: int) -> list[tuple[Span, float, int]]:
        """Each with the point at which it starts, and the position of its last character."""
        starts = self._changes(start, end - 1, self._object(start), self._object(end - 1))
        figures = dict(self._superior_figures(start, end))
        found: list[tuple[Span, float, int]] = []
        for first, beyond in pairwise(sorted({start, *starts, *figures, *figures.values(), end})):
            text = self._text[first:beyond]
            if not _spelled(text).strip():
                if found:
                    found[-1][0].text += " "
                continue
            drawn, last = beyond - len(text.lstrip(" ")), first + len(text.rstrip(" ")) - 1
            (role, size), (along, baseline) = self._font(drawn), self._origin(drawn)
            slant = sorted((abs(self._matrix.a), abs(self._matrix.b)))
            if slant[0] > _MOST_SKEW * slant[1]:  # a watermark
                continue
            span = Span(text, role, size, baseline + 2 * _RAISED * size * (first in figures))
            if found and replace(found[-1][0], text=text) == span:
                before, along, _ = found.pop()
                span.text = before.text + text
            found.append((span, along, last))
        for span, _, _ in found:
            span.text = _spelled(span.text)
        return found

    def _superior_figures(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Some fonts have raised figures of their own, which are set on the baseline."""
        for found in _FIGURES.finditer(self._text, start, end):
            if self._text[found.start() - 1] != " ":
                _, bottom, _, top = self._page.get_charbox(found.start())
                raw.FPDFText_GetCharOrigin(self._raw, found.start(), self._x, self._y)
                if bottom - self._y.value > (top - bottom) / 3:
                    yield found.span()

    def _object(self, at: int) -> int:
        """The piece of text that draws a character. A space counts as part of the word before."""
        while self._text[at] == " ":
            at -= 1
        return _object_at(self._address, at) or 0

    def _changes(self, low: int, high: int, at_low: int, at_high: int) -> list[int]:
        """Where another piece of text starts, found by halving."""
        if at_low == at_high:
            return []
        if high == low + 1:
            return [high]
        middle = (low + high) // 2
        between = self._object(middle)
        return self._changes(low, middle, at_low, between) + self._changes(
            middle, high, between, at_high
        )

    def _font(self, at: int) -> _Font:
        raw.FPDFText_GetMatrix(self._raw, at, self._matrix)
        size = raw.FPDFText_GetFontSize(self._raw, at) * math.hypot(self._matrix.c, self._matrix.d)
        self._name[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._raw, at, self._name, len(self._name), self._flags)
        if (name := self._name.value) not in self._roles:
            self._roles[name] = _role(name.decode("latin-1").rpartition("+")[2], self._flags.value)
        return _Font(self._roles[name], round(abs(size), 1))

    def _origin(self, at: int) -> tuple[float, float]:
        """Along and across the text that `_font` last saw, so that turned pages read alike."""
        raw.FPDFText_GetCharOrigin(self._raw, at, self._x, self._y)
        x, y, a, b = self._x.value, self._y.value, self._matrix.a, self._matrix.b
        scale = math.hypot(a, b) or 1
        return (a * x + b * y) / scale, round((a * y - b * x) / scale, 1)


def _is_line_number(span: Span, following: Span) -> bool:
    """Some proofs count their lines in the margin."""
    small = span.size < 0.7 * following.size
    return small and span.baseline == following.baseline and span.text.strip().isdecimal()


def _role(name: str, flags: int) -> Role:
    role = Role.EMPHASIS if flags & _ITALIC_FLAG else Role.PLAIN
    for meaning, pattern in _FONT_NAMES.items():
        if pattern.search(name):
            if meaning in (Role.MATH, Role.CODE):
                return meaning
            role |= meaning
    return role


def _spelled(text: str) -> str:
    """With ligatures parted, and accents on their letters where TeX drew them apart."""
    if text.isascii() and text.isprintable() and "`" not in text:
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_SPELLED)
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text)
