"""A paragraph's words and spaces as one Str, and back.

pandoc makes a node of each word and of each space, and as Python's dictionaries these take
thirty times the memory of their text. Readers and writers accept a document in either form.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from bbi_filter.analysis.cache import cached, digest_of
from bbi_filter.formats.pandoc.inlines import as_printed
from bbi_filter.formats.pandoc.nodes import Node

_JOINED = "joined"
"""The key that tells such a Str from one that came with spaces in it."""
_SIGNS = {"Str": "w", "Space": " ", "SoftBreak": "\n"}
_STRETCH = re.compile(r"w(?:[ \n]w)++")
_SPACE, _SOFT_BREAK = {"t": "Space"}, {"t": "SoftBreak"}

_Envelope = TypedDict(
    "_Envelope",
    {"pandoc-api-version": list[int], "meta": dict[str, Any], "blocks": list[msgspec.Raw]},
)


class JoinedJson:
    """pandoc's JSON, decoded and encoded block by block, so that it is never held word by word."""

    def __init__(self, json: bytes) -> None:
        envelope = msgspec.json.decode(json, type=_Envelope)
        given = envelope["blocks"]
        joined = cached(given, joiner(), lambda new: map(_joined_block, new), bytes)
        self.document: Node = {**envelope, "blocks": list(map(msgspec.json.decode, joined))}
        self._as_given = dict(zip(joined, given, strict=True))

    def encode(self) -> bytes:
        """The document as it now is, in pandoc's own form."""
        blocks = map(msgspec.json.encode, self.document["blocks"])
        split = [self._as_given.get(block) or _split_block(block) for block in blocks]
        return msgspec.json.encode(self.document | {"blocks": split})


def joined_json(json: bytes) -> bytes:
    envelope = msgspec.json.decode(json, type=_Envelope)
    blocks = [msgspec.Raw(_joined_block(block)) for block in envelope["blocks"]]
    return msgspec.json.encode({**envelope, "blocks": blocks})


def joiner() -> bytes:
    """For the cache: changes whenever the joining could."""
    return digest_of(__file__, Path(__file__).with_name("inlines.py"))


def split_paragraphs(blocks: list[Node]) -> None:
    for paragraph in list(_paragraphs(blocks)):
        paragraph["c"] = split_words(paragraph["c"])


def split_words(inlines: list[Node]) -> list[Node]:
    result = []
    for inline in inlines:
        if _JOINED not in inline:
            result.append(inline)
            continue
        for line in inline["c"].split("\n"):
            for word in line.split(" "):
                if word:
                    result.append({"t": "Str", "c": word})
                result.append(_SPACE)
            result[-1] = _SOFT_BREAK
        result.pop()
    return result


def _joined_block(json: msgspec.Raw) -> bytes:
    block = msgspec.json.decode(json)
    for paragraph in _paragraphs([block]):
        paragraph["c"] = _joined(paragraph["c"])
    return msgspec.json.encode(block)


def _split_block(json: bytes) -> msgspec.Raw:
    split_paragraphs([block := msgspec.json.decode(json)])
    return msgspec.Raw(msgspec.json.encode(block))


def _joined(inlines: list[Node]) -> list[Node]:
    shape = "".join([_SIGNS.get(inline["t"], "x") for inline in inlines])
    result, done = [], 0
    for stretch in _STRETCH.finditer(shape):
        start, end = stretch.span()
        words = [word["c"] for word in inlines[start:end:2]]
        text = " ".join(words)
        # Only what splits into the same nodes again, and can be cut by counting characters.
        if all(words) and text.count(" ") < len(words) and as_printed(text) == text:
            parts = list(stretch[0])
            parts[::2] = words
            result += [*inlines[done:start], {"t": "Str", "c": "".join(parts), _JOINED: True}]
            done = end
    return result + inlines[done:]


def _paragraphs(value: list[Any]) -> Iterator[Node]:
    """Each before those in its notes, which are looked for once the caller has changed it."""
    for item in value:
        if type(item) is dict:
            if item.get("t") in ("Para", "Plain"):
                yield item
            item = item.get("c")
        if type(item) is list:
            yield from _paragraphs(item)
