"""Which of Quarto's conditional blocks and spans a web book shows."""

import os
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

from bbi_filter.formats.markdown.values import table
from bbi_filter.formats.pandoc.nodes import Node, meta_value, nodes_in

_WEB_FORMATS = ("html", "html:js", "html4", "html5")
_CONDITION = re.compile(r"(when|unless)-(format|profile|meta)")


def settle_conditions(config: Mapping[str, Any], blocks: list[Node], meta: Node) -> None:
    """Empty what is hidden, and make what is shown ordinary text. bbi.lua does so in a render."""
    values = {**config, **{key: meta_value(value) for key, value in meta.items()}}
    for element in chain(nodes_in(blocks, "Div"), nodes_in(blocks, "Span")):
        (_, classes, pairs), content = element["c"]
        for name, shows in (("content-visible", True), ("content-hidden", False)):
            if name in classes:
                classes.remove(name)
                if _holds(pairs, values) != shows:
                    content.clear()


def _holds(pairs: list[list[str]], meta: Mapping[str, Any]) -> bool:
    matches: dict[str, bool] = {}
    for key, value in pairs:
        if found := _CONDITION.fullmatch(key):
            matches[key] = matches.get(key, False) or _matches(found[2], value, meta)
    return all(matched == key.startswith("when") for key, matched in matches.items())


def _matches(kind: str, value: str, meta: Any) -> bool:
    if kind == "format":
        return value in _WEB_FORMATS
    if kind == "profile":
        return value in re.split(r"[ ,]+", os.environ.get("QUARTO_PROFILE", ""))
    for key in value.split("."):
        meta = table(meta).get(key)
    return meta in (True, "true")
