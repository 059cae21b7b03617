"""`bbi.lock`: the record of what `bbi mark --in-place` put into a book."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct, field

from bbi_filter.errors import InputError

LOCK_NAME = "bbi.lock"
VERSION = 1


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


class Lock(Struct, frozen=True):
    version: int = VERSION
    files: dict[str, list[Record]] = field(default_factory=dict)
    """By path from the lock's folder, in the order of the text."""
    created: dict[str, str] = field(default_factory=dict)
    """The digest of each file that bbi wrote whole."""
    previous: dict[str, list[Record]] = field(default_factory=dict)
    """Only while files are being replaced: the records of those that still await their turn."""

    def records(self) -> dict[str, list[Record]]:
        """All that each file may hold, whether or not its replacement was interrupted."""
        return {
            name: [*self.files.get(name, ()), *self.previous.get(name, ())]
            for name in self.files | self.previous
        }


class _Versioned(Struct):
    version: int


def read_lock(project: Path) -> Lock:
    """The project's lock; an empty one if it has none."""
    path = project / LOCK_NAME
    if not path.exists():
        return Lock()
    try:
        data = path.read_text("utf-8-sig")
        if (version := msgspec.json.decode(data, type=_Versioned).version) > VERSION:
            raise InputError(f"a newer bbi wrote this (format {version}); upgrade bbi", path)
        return msgspec.json.decode(data, type=Lock)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        advice = "restore it from version control, or delete it to make all marks your own"
        raise InputError(f"damaged ({error}); {advice}", path) from None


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
