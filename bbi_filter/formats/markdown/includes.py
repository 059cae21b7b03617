"""An include of another file, and the part of that file that it asks for."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

Part = Callable[[str], str]

_ANCHOR_LINE = re.compile(r"(?m)^.*ANCHOR(?:_END)?:\s*[\w-]+.*\n?")
_MYST_LIMITS = "start-line end-line start-after start-at end-before end-at lines"


class Include(NamedTuple):
    name: str
    line: int
    part: Part | None = None
    """None for the whole file."""


def mdbook_part(limits: str) -> Part | None:
    """`limits` follows the file's name and a colon: `2`, `2:10`, `2:`, `:10` or an anchor."""
    if not limits:
        return None
    first, colon, last = limits.partition(":")
    if not re.fullmatch(r"\d*:?\d*", limits):
        return partial(_anchored, first)
    return partial(_lines, [(first, last if colon else first)])


def _anchored(name: str, text: str) -> str:
    anchor = rf":\s*{re.escape(name)}(?![\w-])"
    after = [*re.split(rf"ANCHOR{anchor}.*\n", text, maxsplit=1), ""][1]
    return _ANCHOR_LINE.sub("", re.split(rf"(?m)^.*ANCHOR_END{anchor}", after)[0])


def _lines(ranges: list[tuple[str, str]], text: str) -> str:
    """Lines count from 1, and a range includes its end."""
    lines = text.split("\n")
    parts = (lines[max(int(first or 1) - 1, 0) : int(last or len(lines))] for first, last in ranges)
    return "\n".join(line for part in parts for line in part)


def myst_part(options: Mapping[str, str]) -> Part | None:
    limits = {key: options[key].strip("\"'") for key in _MYST_LIMITS.split() if options.get(key)}
    return partial(_limited, limits) if limits else None


def _limited(limits: Mapping[str, str], text: str) -> str:
    if ranges := re.findall(r"(\d+)(-?)(\d*)", limits.get("lines", "")):
        text = _lines([(first, last if dash else first) for first, dash, last in ranges], text)
    numbers = (limits.get(key, "") for key in ("start-line", "end-line"))
    start, end = (int(each) if re.fullmatch(r"-?\d+", each) else None for each in numbers)
    text = "\n".join(text.split("\n")[start:end])
    if words := limits.get("start-after") or limits.get("start-at"):
        text = limits.get("start-at", "") + text.partition(words)[2]
    if words := limits.get("end-before") or limits.get("end-at"):
        text = text.partition(words)[0] + limits.get("end-at", "")
    return text
