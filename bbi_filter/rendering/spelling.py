"""Styled text in each markup language. Whatever a heading holds stays text."""

import functools
import html
import re
from collections.abc import Iterable

from bbi_filter.model.index import Piece, Style
from bbi_filter.tex.text import printed_text

Spellable = str | Iterable[Piece]

MATH_FENCE = "\x1f"
"""Stands on both sides of TeX that pandoc is to translate."""

_CONTROLS = re.compile(r"[\x00-\x1f\x7f\u2028\u2029\ufffe\uffff]")
_MARKDOWN_SPECIAL = re.compile(r"""[\\`*_\[\]<>&$@~^|#{}"']|-(?=-)|(?<=-)-|\.(?=\.\.)|:(?=\S)""")
_LIST_MARKER = re.compile(r"^(\(?(?:\d+|[a-zA-Z]|[ivxlcdmIVXLCDM]+)(?=[.)](?:\s|$))|(?=[-+:=]))")
_HTML_TAGS = {Style.ITALIC: "em", Style.CODE: "code"}


def pieces_of(text: Spellable) -> list[Piece]:
    """The pieces, free of the control characters that XML and line formats cannot hold."""
    pieces = [Piece(text)] if isinstance(text, str) else text
    return [Piece(_CONTROLS.sub(" ", piece.text), piece.style) for piece in pieces]


@functools.cache
def readable_math(tex: str) -> str:
    """Maths for a format that has none: `\\alpha` is `α`."""
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        text = LatexNodes2Text().latex_to_text(f"${tex}$")
    except (IndexError, AttributeError, TypeError):  # A macro lacks its arguments.
        text = ""
    return " ".join(text.split()) or printed_text(tex) or tex


def as_text(text: Spellable) -> str:
    if isinstance(text, str):
        return _CONTROLS.sub(" ", text)
    return "".join(
        readable_math(piece.text) if piece.style is Style.MATH else piece.text
        for piece in pieces_of(text)
    )


def quotable(text: str) -> str:
    """Text to stand between double quotation marks, whose end must be plain to see."""
    return text.replace("“", "‘").replace("”", "’")


def as_xml(text: Spellable) -> str:
    """Plain text for an XML element or a double-quoted attribute."""
    return html.escape(as_text(text), quote=False).replace('"', "&quot;")


def as_html(text: Spellable) -> str:
    return "".join(map(_html, [Piece(text)] if isinstance(text, str) else text))


@functools.lru_cache(maxsize=1 << 12)  # a section's name stands in many locators
def _html(piece: Piece) -> str:
    text = as_xml([piece])
    if piece.style is Style.MATH:
        return f'<span class="bbi-math" data-tex="{as_xml(piece.text)}">{text}</span>'
    tag = _HTML_TAGS.get(piece.style)
    return f"<{tag}>{text}</{tag}>" if tag else text


def as_markdown(text: Spellable) -> str:
    return "".join(map(_markdown, pieces_of(text)))


def _markdown(piece: Piece) -> str:
    if piece.style is Style.MATH:
        return f"${piece.text.strip()}$"
    if piece.style is Style.CODE:
        fence = "`" * (1 + max(map(len, re.findall("`*", piece.text))))
        pad = " " * (len(fence) > 1)
        return f"{fence}{pad}{piece.text}{pad}{fence}"
    text = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", piece.text)
    return re.sub(r"\S(.*\S)?", r"*\g<0>*", text) if piece.style is Style.ITALIC else text


def without_list_marker(line: str) -> str:
    """A line of Markdown that starts no list of its own, as `1984. See Orwell` would."""
    return _LIST_MARKER.sub(r"\1\\", line)


def as_typst(text: Spellable) -> str:
    """Typst markup made of string literals. A `;` ends each, or what follows would be code."""
    return "".join(map(_typst, pieces_of(text)))


def _typst(piece: Piece) -> str:
    if piece.style is Style.MATH:
        return f"{MATH_FENCE}{piece.text}{MATH_FENCE}"
    literal = '"' + re.sub(r'["\\]', r"\\\g<0>", piece.text) + '"'
    function = {Style.ITALIC: "emph", Style.CODE: "raw"}.get(piece.style)
    return f"#{function}({literal});" if function else f"#{literal};"


def as_word_runs(text: Spellable, bold: bool = False, element: str = "w:t") -> str:
    """WordprocessingML runs of text, or of a field's instructions."""
    styles = {Style.CODE: '<w:rStyle w:val="VerbatimChar"/>'}
    return "".join(
        f"<w:r><w:rPr>{styles.get(piece.style, '')}{'<w:b/>' * bold}"
        f"{'<w:i/>' * (piece.style is Style.ITALIC)}</w:rPr>"
        f'<{element} xml:space="preserve">{as_xml([piece])}</{element}></w:r>'
        for piece in pieces_of(text)
    )


def as_odt(text: Spellable) -> str:
    styles = {Style.ITALIC: "Emphasis", Style.CODE: "Source_20_Text"}
    return "".join(
        f'<text:span text:style-name="{styles[piece.style]}">{as_xml([piece])}</text:span>'
        if piece.style in styles
        else as_xml([piece])
        for piece in pieces_of(text)
    )
