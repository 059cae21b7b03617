"""Making pandoc's elements as plain JSON."""

import re
from collections.abc import Sequence
from typing import Any

from bbi_filter.formats.pandoc.joining import without_joints
from bbi_filter.formats.pandoc.nodes import Node


def attributes(identifier: str = "", classes: Sequence[str] = (), **pairs: str) -> list[Any]:
    return [identifier, list(classes), [[key, value] for key, value in pairs.items()]]


def node(kind: str, *content: Any) -> Node:
    return {"t": kind, "c": without_joints(content[0] if len(content) == 1 else list(content))}


def raw_inline(language: str, source: str) -> Node:
    return node("RawInline", language, source)


def raw_block(language: str, source: str) -> Node:
    return node("RawBlock", language, source.strip("\n"))


def math(tex: str) -> Node:
    return node("Math", {"t": "InlineMath"}, tex)


def words(text: str) -> list[Node]:
    parts = re.findall(r"[ \t\n]+|[^ \t\n]+", text)
    return [node("Str", part) if part.strip(" \t\n") else {"t": "Space"} for part in parts]
