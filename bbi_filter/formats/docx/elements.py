"""XML as a tree that knows which bytes each element came from."""

from __future__ import annotations

from collections.abc import Iterator
from xml.parsers import expat

WORD_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
"""Of ECMA-376's transitional form, and of its strict one."""

MOST_ELEMENTS, MOST_DEPTH = 3_000_000, 120
_OFF = ("0", "false", "off")


class XmlError(Exception):
    """The message goes on from the name of the part."""


class Element:
    """Word's own tags and attributes have bare names. Any other is `namespace name`."""

    __slots__ = ("attributes", "children", "chunks", "closing", "end", "start", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], start: int) -> None:
        self.tag, self.attributes = tag, attributes
        self.start = self.closing = self.end = start
        """`closing` is where the end tag starts."""
        self.children: list[Element] = []
        self.chunks: list[tuple[int, str]] = []
        """Stretches of its text, each with its first byte. An entity is a stretch of its own."""

    @property
    def name(self) -> str:
        return self.tag.rpartition(" ")[2]

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.chunks)

    def child(self, tag: str) -> Element:
        """An empty element if there is none."""
        return next((child for child in self.children if child.tag == tag), NOTHING)

    def value(self, tag: str) -> str:
        return self.child(tag).attributes.get("val", "")

    def switch(self, tag: str) -> bool | None:
        """A property that is on or off; None if it is not given."""
        return None if self.child(tag) is NOTHING else self.value(tag) not in _OFF

    def walk(self) -> Iterator[Element]:
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)


NOTHING = Element("", {}, 0)


class _Names(dict[str, str]):
    def __missing__(self, name: str) -> str:
        namespace, _, bare = name.rpartition(" ")
        self[name] = bare if namespace in WORD_NAMESPACES else name
        return self[name]


def parse(xml: bytes) -> Element:
    """The root of a document in UTF-8."""
    parser = expat.ParserCreate("utf-8", " ")
    names, stack, count = _Names(), [Element("", {}, 0)], 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        if (count := count + 1) > MOST_ELEMENTS or len(stack) > MOST_DEPTH:
            raise XmlError(f"has over {MOST_ELEMENTS:,} elements, or nests over {MOST_DEPTH} deep")
        named = {names[key]: value for key, value in attributes.items()}
        element = Element(names[tag], named, parser.CurrentByteIndex)
        stack[-1].children.append(element)
        stack.append(element)

    def end(_: str) -> None:
        element = stack.pop()
        element.closing = element.end = at = parser.CurrentByteIndex
        # After `<empty/>` the parser already stands at the element's end.
        if element.children or element.chunks or not xml.endswith(b"/>", 0, at):
            element.end = xml.index(b">", at) + 1

    def refuse(*_: object) -> None:
        raise XmlError("has a DTD, which Word forbids since its entities can hide any text")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse
    parser.CharacterDataHandler = lambda text: stack[-1].chunks.append(
        (parser.CurrentByteIndex, text)
    )
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise XmlError(f"is damaged: {error}") from None
    return stack[0].children[0]
