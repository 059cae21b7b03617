"""A book's source files: their bytes, and their text as it would be without bbi's marks."""

from __future__ import annotations

import codecs
import logging
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bbi_filter.config.lock import Lock, Record, joined
from bbi_filter.errors import InputError, located
from bbi_filter.formats.sources.locks import Locks, discarded_side
from bbi_filter.formats.sources.ownership import Owners

MOST_BYTES, MOST_WORDS = 100_000_000, 6_000_000
"""Of all a book's files together, markup included."""
MOST_ZIPPED_BYTES = 1_000_000_000
"""More than for text files, since pictures are most of such a file."""

LINE_END = re.compile(r"\r\n?|\n")
_SPACED = bytes.maketrans(b"\\~&$", b"    ")
"""TeX parts words with these too."""
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}

log = logging.getLogger(__name__)


class EncodingError(InputError):
    """A text file is not in the encoding that it was read in."""


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    """As the user would name it."""
    data: bytes
    """What the file holds."""
    text: str
    """Without the BOM and without bbi's own insertions. Line ends are as in the file."""
    encoding: str = "utf-8"
    bom: bytes = b""
    writable: bool = True
    """False for a file outside the project."""
    removed: tuple[tuple[int, str], ...] = ()
    """bbi's own insertions, each with its offset in `text`."""
    records: tuple[Record, ...] = ()
    """Those of the lock that were found in the file."""

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        hidden = [at for at, text in self.removed for _ in LINE_END.finditer(text)]
        return sorted([0, *hidden, *(found.end() for found in LINE_END.finditer(self.text))])

    def line(self, offset: int) -> int:
        """The line of the saved file on which an offset in `text` lies."""
        return bisect_right(self._line_starts, offset)

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


class Sources:
    """Loads each file of a book once. `given` are the files and folders that the user named."""

    def __init__(self, project: Path | str, given: Sequence[Path] = ()) -> None:
        self.project = Path(project)
        self.locks = Locks(self.project)
        self.loaded: dict[Path, Source] = {}
        """By resolved path."""
        self._discarded = discarded_side(self.locks.home, self.lock)
        self._owners = Owners(joined(self.lock, self._discarded))
        self._given = {path.resolve() for path in given}
        folders = (path if path.is_dir() else path.parent for path in (self.project, *given))
        self._folders = {folder.resolve() for folder in folders}
        self._bytes = self._words = 0

    @property
    def lock(self) -> Lock:
        return self.locks.whole

    def name(self, path: Path) -> str:
        """What the lock calls a file."""
        return self.locks.name(path)

    def holds(self, path: Path) -> bool:
        """Whether a file, wherever its links lead, is part of the project."""
        real = path.resolve()
        return real in self._given or not self._folders.isdisjoint(real.parents)

    def load(self, path: Path, encoding: str = "utf-8") -> Source:
        """A BOM overrides `encoding`."""
        real = path.resolve()
        if real not in self.loaded:
            self.loaded[real] = self._read(path, encoding)
        return self.loaded[real]

    def with_texts(self, texts: Mapping[Source, str]) -> Sources:
        """The same files, as if some of them had other texts."""
        other = copy(self)
        other.loaded = {
            path: replace(source, text=texts[source]) if source in texts else source
            for path, source in self.loaded.items()
        }
        return other

    def _read(self, path: Path, encoding: str) -> Source:
        if path.exists() and not path.is_file():
            raise InputError("not an ordinary file", path)
        if self._bytes + path.stat().st_size > MOST_BYTES:
            raise InputError(
                f"the book exceeds bbi's limit of {MOST_BYTES // 10**6} MB; split it", path
            )
        data = path.read_bytes()
        bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
        encoding = _BOMS.get(bom, encoding)
        saved = _decode(data[len(bom) :], encoding, path)
        self._bytes += len(data)
        self._words += _count_words(data)
        if self._words > MOST_WORDS:
            raise InputError(
                f"the book exceeds bbi's limit of {MOST_WORDS:,} words; split it", path
            )
        return self._separate(path, data, saved, encoding, bom)

    def _separate(
        self, path: Path, data: bytes, saved: str, encoding: str = "utf-8", bom: bytes = b""
    ) -> Source:
        if self.locks.seek(path):
            self._owners = Owners(joined(self.lock, self._discarded))
        text, removed, doubtful, records = self._owners.separate(self.name(path), saved)
        for line, mark in doubtful:
            message = (
                f"cannot tell whether bbi wrote {mark.strip()} as it stands, so it stays, as yours"
            )
            log.warning("%s", located(message, path, line))
        return Source(path, data, text, encoding, bom, self.holds(path), removed, records)


def _count_words(data: bytes) -> int:
    pieces = (data[at : at + 2**20] for at in range(0, len(data), 2**20))
    return sum(len(piece.translate(_SPACED).split()) for piece in pieces)


def _decode(data: bytes, encoding: str, path: Path) -> str:
    if b"\0" in data and not encoding.startswith(("utf-16", "utf-32")):
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise InputError("a binary file, or UTF-16 without a BOM; save it as UTF-8", path, line)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        message = (
            f"byte 0x{data[error.start]:02X} is not {encoding.upper()}; save the file as UTF-8"
        )
        raise EncodingError(message, path, data.count(b"\n", 0, error.start) + 1) from None
