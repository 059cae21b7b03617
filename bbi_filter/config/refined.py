"""`bbi-refined.jsonl`: what a language model made of the book, keyed by the book's text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2s
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bbi_filter.config.loading import read_config
from bbi_filter.errors import InputError

VERSION = 1

ClaimKind = Literal["subject", "person", "place", "organization", "name"]


class _Header(Struct, tag="bbi-refined"):
    version: int


class Claim(Struct, frozen=True, tag="locator", omit_defaults=True, kw_only=True):
    """A locator. Headings are plain text."""

    heading: str
    subheading: str = ""
    quote: str
    passage: str
    """The key of the passage that holds the quotation."""
    until: str = ""
    """The key of a range's last passage."""
    weight: int = 2
    """From 1 for a short remark to 3 for the main discussion."""
    kind: ClaimKind = "subject"
    rating: int = 3
    """How much the index needs the heading, from 1 to 5."""


class See(Struct, frozen=True, tag="see"):
    heading: str
    target: str


class Move(Struct, frozen=True, tag="move"):
    """A heading, or a heading and a subheading, and what it becomes. To nothing, it is dropped."""

    line: tuple[str, ...]
    to: tuple[str, ...]


Row = Claim | See | Move


class Answer(Struct, frozen=True, tag="answer", omit_defaults=True):
    """What one request was about. Its rows follow it in the file."""

    about: Literal["passages", "headings"]
    model: str
    keys: str
    """Those of the passages or headings, with spaces between."""
    failure: str = ""
    inept: bool = False
    """Whether the failure speaks against the model, as a refusal does not."""
    rows: tuple[Row, ...] = ()


@dataclass
class Refined:
    answers: list[Answer] = field(default_factory=list)

    def is_too_weak(self, model: str) -> bool:
        """A model that botches most parts is not believed on the others either."""
        parts = [one for one in self.answers if one.model == model and one.about == "passages"]
        return sum(one.inept for one in parts) > max(sum(not one.failure for one in parts), 1)

    def trusted(self, about: str) -> list[Answer]:
        weak = set(filter(self.is_too_weak, {one.model for one in self.answers}))
        good = (one for one in self.answers if not one.failure and one.model not in weak)
        return [one for one in good if one.about == about]

    def encoded(self) -> bytes:
        lines: list[Struct] = [_Header(VERSION)]
        for answer in self.answers:
            lines += [msgspec.structs.replace(answer, rows=()), *answer.rows]
        return msgspec.json.Encoder().encode_lines(lines)


def load_refined(path: Path) -> Refined:
    groups: list[tuple[Answer, list[Row]]] = []
    for number, line in _lines(path):
        if isinstance(line, Answer):
            groups.append((line, []))
        elif not isinstance(line, _Header):
            if not groups:
                raise InputError("no answer precedes this line. Restore the file.", path, number)
            groups[-1][1].append(line)
        elif line.version > VERSION:
            problem = f"this file has version {line.version}, and this bbi reads {VERSION}."
            raise InputError(f"{problem} Upgrade bbi.", path, number)
    return Refined([msgspec.structs.replace(one, rows=tuple(rows)) for one, rows in groups])


def _lines(path: Path) -> Iterator[tuple[int, _Header | Answer | Row]]:
    decoder = msgspec.json.Decoder(_Header | Answer | Row)
    for number, line in enumerate(read_config(path).split("\n"), 1):
        try:
            if line.strip():
                yield number, decoder.decode(line)
        except msgspec.DecodeError as error:
            problem = f"this line is damaged ({error}). Restore the file, or delete the line."
            raise InputError(problem, path, number) from None


def short_hash(text: str, size: int = 5) -> str:
    return blake2s(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def passage_keys(texts: Iterable[str]) -> list[str]:
    """Only letters and digits count, since readers differ in quotes, dashes and spaces."""
    seen: Counter[str] = Counter()
    keys = []
    for text in texts:
        key = short_hash("".join(filter(str.isalnum, text.casefold())))
        keys.append(f"{key}.{seen[key]}" if seen[key] else key)
        seen[key] += 1
    return keys
