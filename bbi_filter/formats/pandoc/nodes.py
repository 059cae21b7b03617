"""pandoc's elements as plain JSON: making them, walking them, and reading their text.

panflute's classes would do this, but take several times as long to load and dump a whole book,
and refuse raw text in any format that they do not list.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.model.index import Piece, Style

Node = dict[str, Any]

SPACES = frozenset({"Space", "SoftBreak", "LineBreak"})
QUOTES = {"SingleQuote": ("‘", "’"), "DoubleQuote": ("“", "”")}


@dataclass(eq=False, slots=True)
class Holder:
    """One list of nodes in a document. Unlike the list itself, it can be a dictionary's key."""

    nodes: list[Node]


def attributes(identifier: str = "", classes: Sequence[str] = (), **pairs: str) -> list[Any]:
    return [identifier, list(classes), [[key, value] for key, value in pairs.items()]]


def node(kind: str, *content: Any) -> Node:
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)}


def raw_inline(language: str, source: str) -> Node:
    return node("RawInline", language, source)


def raw_block(language: str, source: str) -> Node:
    return node("RawBlock", language, source.strip("\n"))


def math(tex: str) -> Node:
    return node("Math", {"t": "InlineMath"}, tex)


def words(text: str) -> list[Node]:
    parts = re.findall(r"[ \t\n]+|[^ \t\n]+", text)
    return [node("Str", part) if part.strip(" \t\n") else {"t": "Space"} for part in parts]


def lists_in(value: list[Any]) -> Iterator[list[Any]]:
    """A list and every list within it, innermost first, so that each may be changed in turn."""
    for item in value:
        content = item.get("c") if isinstance(item, dict) else item
        if isinstance(content, list):
            yield from lists_in(content)
    yield value


def is_a(kind: str, item: Any) -> bool:
    return isinstance(item, dict) and item.get("t") == kind


def nodes_in(value: list[Any], kind: str) -> Iterator[Node]:
    return (item for items in lists_in(value) for item in items if is_a(kind, item))


def replace_nodes(value: list[Any], change: Callable[[Node], list[Node]]) -> None:
    """Put what `change` makes of each node in its place, innermost first."""
    for items in lists_in(value):
        made = (
            change(item) if isinstance(item, dict) and "t" in item else [item] for item in items
        )
        items[:] = [each for some in made for each in some]


def pieces(content: Any, style: Style = Style.PLAIN) -> Iterator[Piece]:
    """The printed text of a node or a list of nodes, with the styles that a heading keeps."""
    if isinstance(content, list):
        for node in content:
            yield from pieces(node, style)
        return
    if not isinstance(content, dict):
        return
    kind, inside = content.get("t"), content.get("c", [])
    if kind in ("Str", "MetaString"):
        yield Piece(inside, style)
    elif kind in SPACES:
        yield Piece(" ", style)
    elif kind in ("Code", "Math"):
        yield Piece(inside[1], Style.CODE if kind == "Code" else Style.MATH)
    elif kind == "Quoted":
        opening, closing = QUOTES[inside[0]["t"]]
        yield Piece(opening, style)
        yield from pieces(inside[1], style)
        yield Piece(closing, style)
    elif kind != "Note":
        yield from pieces(inside, Style.ITALIC if kind == "Emph" else style)


def plain_text(content: Any) -> str:
    return "".join(piece.text for piece in pieces(content)).strip()


def meta_value(node: Node) -> Any:
    """A metadata value as strings, booleans, lists and dictionaries."""
    match node["t"]:
        case "MetaMap":
            return {key: meta_value(value) for key, value in node["c"].items()}
        case "MetaList":
            return [meta_value(value) for value in node["c"]]
        case "MetaBool":
            return node["c"]
    return plain_text(node)


def bbi_metadata(document: Node) -> dict[str, Any]:
    """The settings under `bbi:`, and above them the flat ones such as `bbi-size`."""
    meta = document.get("meta", {})
    nested = meta_value(meta["bbi"]) if "bbi" in meta else {}
    flat = {key[4:]: meta_value(meta[key]) for key in meta if key.startswith("bbi-")}
    if not isinstance(nested, dict):
        if nested:
            raise InputError("the metadata `bbi` must hold settings, such as `bbi: {size: 300}`")
        return flat
    return nested | flat


def names(value: Any) -> list[str]:
    """The people in an `author` field, which may be a name, a list or a record."""
    if isinstance(value, list):
        return [name for item in value for name in names(item)]
    if isinstance(value, dict):
        if "family" in value:
            return [f"{value.get('given', '')} {value['family']}".strip()]
        return names(value.get("name") or value.get("literal") or value.get("text"))
    return [value] if value and isinstance(value, str) else []
