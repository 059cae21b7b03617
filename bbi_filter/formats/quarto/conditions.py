"""Which of Quarto's conditional blocks and spans a web book shows."""

import os
import re
from collections.abc import Mapping
from typing import Any

from bbi_filter.formats.markdown.projects import table
from bbi_filter.formats.pandoc.nodes import Node, meta_value

_WEB_FORMATS = ("html", "html:js", "html4", "html5")
_CONDITION = re.compile(r"(when|unless)-(format|profile|meta)")


def settle_conditions(config: Mapping[str, Any], blocks: list[Node], meta: Node) -> None:
    """Empty what is hidden, and make what is shown ordinary text. bbi.lua does so in a render."""
    _settle(blocks, {**config, **{key: meta_value(value) for key, value in meta.items()}})


def _settle(value: Any, meta: Mapping[str, Any]) -> None:
    if isinstance(value, list):
        for item in value:
            _settle(item, meta)
    elif isinstance(value, dict):
        if value.get("t") in ("Div", "Span"):
            (_, classes, pairs), content = value["c"]
            for name, shows in (("content-visible", True), ("content-hidden", False)):
                if name in classes:
                    classes.remove(name)
                    if _holds(pairs, meta) != shows:
                        content.clear()
        _settle(value.get("c"), meta)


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
