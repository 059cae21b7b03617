"""Small questions about pandoc's JSON: the text of some nodes, the values of metadata."""

from collections.abc import Iterator
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.joining import JOINT
from bbi_filter.model.index import Piece, Style

Node = dict[str, Any]

SPACES = frozenset({"Space", "SoftBreak", "LineBreak"})
QUOTES = {"SingleQuote": ("‘", "’"), "DoubleQuote": ("“", "”")}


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
        yield Piece(inside.replace(JOINT, " "), style)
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
