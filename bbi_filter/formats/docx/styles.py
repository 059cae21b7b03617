"""What a paragraph's or a run's style and formatting say about its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bbi_filter.formats.docx.elements import NOTHING, Element
from bbi_filter.model.manuscript import Role

# A file keeps the English names of Word's own styles, whatever language Word shows them in.
_PARAGRAPHS = {
    Role.EXCLUDED: r"(sub)?title|author|date|abstract( title)?|(toc|contents|index)( ?\d| heading)"
    r"|table of (figures|authorities)|.*bibliography.*|no-? ?index",
    Role.CODE: r"source code|html preformatted|preformatted text|code( ?block| ?listing)?",
    Role.CAPTION: r".*caption",
    Role.QUOTATION: r"(intense |block ?)?(quote|quotations?)|block text|extract|epigraph|verse",
    Role.DEFINITION | Role.DEFINED: r"definition term",
    Role.DEFINITION: r"definition",
    Role.LIST: r"list( (bullet|number))?( \d)?",
}
_CHARACTERS = {
    Role.CODE: r"verbatim char|html (code|typewriter|keyboard|sample)|source text|(inline ?)?code",
    Role.DEFINED: r"html definition|definition|(key ?|glossary ?)?term",
    Role.EXCLUDED: r"no-? ?index",
}
# Publishers' templates have such names as "CT Chapter Title" and "A-Head".
_HEADING = re.compile(
    r"heading ([1-9])|(?:\w+[ _-])?chap(?:ter)?[ _-]?(?:title|head(?:ing)?)|([abc])[ _-]?head"
)
_OUTLINE_LEVELS = {str(level): level + 1 for level in range(9)}
_RANKS = {None: 1, "a": 2, "b": 3, "c": 4}
_LONGEST_CHAIN = 50


class ParagraphStyle(NamedTuple):
    name: str
    role: Role
    level: int
    """Of a heading; 0 for any other paragraph."""


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.attributes.get("styleId"): style for style in root.children}
        self._paragraphs: dict[str, ParagraphStyle] = {}

    def paragraph(self, properties: Element) -> ParagraphStyle:
        if (key := properties.value("pStyle")) not in self._paragraphs:
            self._paragraphs[key] = self._paragraph_style(key)
        name, role, level = self._paragraphs[key]
        if (direct := properties.value("outlineLvl")) and not role & Role.EXCLUDED:
            level = _OUTLINE_LEVELS.get(direct, 0)
        if properties.child("numPr").value("numId") not in ("", "0"):
            role |= Role.LIST
        return ParagraphStyle(name, Role.TITLE if level else role, level)

    def indent(self, properties: Element) -> int:
        """Of a paragraph's first line, in twips."""
        styles = (style.child("pPr") for _, style in self._chain(properties.value("pStyle")))
        given: dict[str, str] = {}
        for layer in (properties, *styles):
            given = layer.child("ind").attributes | given
        twips = {key: int(text) for key, text in given.items() if re.fullmatch(r"-?\d{1,9}", text)}
        first = -twips["hanging"] if "hanging" in twips else twips.get("firstLine", 0)
        return twips.get("left", twips.get("start", 0)) + first

    def run(self, properties: Element) -> Role | None:
        """None for hidden text."""
        chain = list(self._chain(properties.value("rStyle")))
        layers = [properties, *(style.child("rPr") for _, style in chain)]

        def is_on(tag: str) -> bool:
            return next((on for layer in layers if (on := layer.switch(tag)) is not None), False)

        role = _role([name for name, _ in chain], _CHARACTERS)
        role |= Role.EMPHASIS * is_on("i") | Role.STRONG * is_on("b")
        return None if is_on("vanish") else role

    def _paragraph_style(self, key: str) -> ParagraphStyle:
        chain = list(self._chain(key))
        names = [name for name, _ in chain]
        # A heading that is based on the title's style is a heading, and the other way round.
        for name, style in chain:
            if role := _role([name], _PARAGRAPHS):
                return ParagraphStyle(names[0], role, 0)
            if level := style.child("pPr").value("outlineLvl"):
                return ParagraphStyle(names[0], Role.PLAIN, _OUTLINE_LEVELS.get(level, 0))
            if heading := _HEADING.fullmatch(name):
                return ParagraphStyle(names[0], Role.PLAIN, int(heading[1] or _RANKS[heading[2]]))
        return ParagraphStyle("".join(names[:1]), Role.PLAIN, 0)

    def _chain(self, key: str) -> Iterator[tuple[str, Element]]:
        """A style and those on which it is based, each with its name."""
        for _ in range(_LONGEST_CHAIN):
            if not key:
                return
            style = self._styles.get(key, NOTHING)
            yield (style.value("name") or re.sub(r"(?<=\D)(?=\d$)", " ", key)).lower(), style
            key = style.value("basedOn")


def _role(names: list[str], table: dict[Role, str]) -> Role:
    found = (role for name in names for role, words in table.items() if re.fullmatch(words, name))
    return next(found, Role.PLAIN)
