"""`bbi.lock`: the record of what `bbi mark --in-place` put into a book."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct, field

from bbi_filter.errors import InputError

LOCK_NAME = "bbi.lock"
VERSION = 1
MERGED = ""
"""Stands for the digest of a file that two branches wrote, since it may be a blend of both."""

_CONFLICT = re.compile(r"(?ms)^<{7,}[^\n]*\n(.*?)(?:^\|{7,}.*?)?^={7,}\n(.*?)^>{7,}[^\n]*\n?")
_LINE = re.compile(
    r'\{"version": 1,?|"created": (?P<created>\{.*?\})[,}]?|"(?P<table>files|previous)": \{'
    r'| (?P<name>".*"): \[|  (?P<record>\{.*\}),?| \][,}]*'
)


class Record(Struct, frozen=True, omit_defaults=True):
    """One insertion, known by its text and by the words around it, never by its position."""

    text: str
    before: str = ""
    after: str = ""
    entry: str = ""
    """The mark in makeindex's syntax, where `text` is in another."""
    wraps: bool = False
    """Whether `text` closes a `[` that bbi inserted too."""
    authors: bool = False
    """The author wrote this one. It is recorded because one of bbi's reads the same."""
    term: str = ""
    """The words between that `[` and `text`."""


class Lock(Struct, frozen=True):
    version: int = VERSION
    files: dict[str, list[Record]] = field(default_factory=dict)
    """By path from the lock's folder, in the order of the text."""
    created: dict[str, str] = field(default_factory=dict)
    """The digest of each file that bbi wrote whole."""
    previous: dict[str, list[Record]] = field(default_factory=dict)
    """More that a file may hold: while files are being replaced, and after a merge."""

    def records(self) -> dict[str, list[Record]]:
        """All that each file may hold, whether or not its replacement was interrupted."""
        return {
            name: [*self.files.get(name, ()), *self.previous.get(name, ())]
            for name in self.files | self.previous
        }

    def renamed(self, rename: Callable[[str], str | None]) -> Lock:
        """With other names for the files, and without those that get none."""
        return Lock(
            files={new: rows for name, rows in self.files.items() if (new := rename(name))},
            created={new: sha for name, sha in self.created.items() if (new := rename(name))},
            previous={new: rows for name, rows in self.previous.items() if (new := rename(name))},
        )


def joined(one: Lock, other: Lock) -> Lock:
    """All that either knows. Where they differ on a file, the other's records are `previous`."""
    previous = other.previous | one.previous
    for name, records in other.records().items():
        known = {*one.files.get(name, ()), *one.previous.get(name, ())}
        if known and (extra := [record for record in records if record not in known]):
            previous[name] = [*one.previous.get(name, ()), *extra]
    created = one.created | {
        name: digest if one.created.get(name, digest) == digest else MERGED
        for name, digest in other.created.items()
    }
    return Lock(files=other.files | one.files, created=created, previous=previous)


class _Versioned(Struct):
    version: int


def read_lock(project: Path) -> Lock:
    """The project's lock; an empty one if it has none."""
    path = project / LOCK_NAME
    return parse_lock(path.read_text("utf-8-sig", "replace"), path) if path.exists() else Lock()


def parse_lock(data: str, path: Path) -> Lock:
    """Both sides of a Git conflict count, since the sources may hold the marks of either."""
    try:
        if _CONFLICT.search(data):
            ours, theirs = (_parse(_CONFLICT.sub(side, data), path) for side in (r"\1", r"\2"))
            return joined(ours, theirs)
        return _parse(data, path)
    except msgspec.DecodeError as error:
        advice = "restore it from version control, or delete it to make all marks your own"
        raise InputError(f"damaged ({error}); {advice}", path) from None


def _parse(data: str, path: Path) -> Lock:
    """Line by line where possible, since a merge can lose a comma or name a file twice."""
    lines = list(map(_LINE.fullmatch, data.rstrip().split("\n")))
    if not (all(lines) and data.startswith('{"version"') and data.rstrip().endswith("]}}")):
        if (version := msgspec.json.decode(data, type=_Versioned).version) > VERSION:
            raise InputError(f"a newer bbi wrote this (format {version}); upgrade bbi", path)
        return msgspec.json.decode(data, type=Lock)
    lock = Lock()
    table, name = lock.files, ""
    for line in filter(None, lines):
        if line["record"]:
            table.setdefault(name, []).append(msgspec.json.decode(line["record"], type=Record))
        elif line["name"]:
            name = msgspec.json.decode(line["name"], type=str)
        elif line["table"]:
            table = getattr(lock, line["table"])
        elif line["created"]:
            created = msgspec.json.decode(line["created"], type=dict[str, str])
            lock.created.update(joined(lock, Lock(created=created)).created)
    return lock


def lock_bytes(lock: Lock) -> bytes:
    """JSON with one record a line, so that version control shows small differences."""

    def dump(value: object) -> str:
        return msgspec.json.encode(value).decode()

    def table(files: dict[str, list[Record]]) -> str:
        rows = (
            f"\n {dump(name)}: [\n  " + ",\n  ".join(map(dump, records)) + "\n ]"
            for name, records in sorted(files.items())
        )
        return "{" + ",".join(rows) + "}"

    parts = {
        "version": dump(lock.version),
        "created": dump(dict(sorted(lock.created.items()))),
        "previous": table(lock.previous),
        "files": table(lock.files),
    }
    fields = (f'"{key}": {text}' for key, text in parts.items() if text != "{}")
    return ("{" + ",\n".join(fields) + "}\n").encode()
