"""pandoc's JSON with each run of words as one `Str`: a tenth of the nodes to make and to walk."""

import re
from typing import Any

import msgspec

JOINT = "\x7f"
"""Stands in a `Str` for a `Space`."""

_JOINT, _WORD, _SPACE = JOINT.encode(), b'{"t":"Str","c":"', b'{"t":"Space"}'
# With its bare quotes, this cannot be part of a JSON string.
_GAP = b'"},' + _SPACE + b"," + _WORD
_TITLE = b'{"t":"Header"'
_AFTER_NO_WORD = re.compile(rb'("t":"\w++)' + _JOINT)


class Joined(dict[str, Any]):
    """A document in which every `JOINT` is bbi's."""


def decode(data: bytes) -> Any:
    """A document that may have the character of a joint, bare or escaped, stays as it is."""
    if _JOINT in data or b"\\u007" in data:
        return msgspec.json.decode(data)
    # With so many matches, `replace` takes twice as long. Going by sections saves memory.
    joined = _TITLE.join([_JOINT.join(part.rsplit(_GAP)) for part in data.split(_TITLE)])
    value = msgspec.json.decode(_AFTER_NO_WORD.sub(rb"\1" + _GAP, joined))
    return Joined(value) if isinstance(value, dict) else value


def without_joints(value: Any) -> Any:
    """Text from elsewhere, alone or in lists, made fit to go into a document."""
    if isinstance(value, list):
        return [without_joints(item) for item in value]
    return value.replace(JOINT, " ") if isinstance(value, str) else value


def encode(document: dict[str, Any]) -> bytes:
    data = msgspec.json.encode(document)
    if not isinstance(document, Joined):
        return data
    # A run that a mark has cut may start or end with a joint.
    data = data.replace(_WORD + _JOINT + b'"}', _SPACE)
    data = data.replace(_WORD + _JOINT, _SPACE + b"," + _WORD)
    data = data.replace(_JOINT + b'"}', b'"},' + _SPACE)
    return data.replace(_JOINT, _GAP)
