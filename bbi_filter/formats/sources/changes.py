"""Turn edits into new files and a new lock, and show that they can be undone."""

import difflib
import hashlib
import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bbi_filter.config.lock import MERGED, Lock, Record
from bbi_filter.errors import InputError, SafetyError, located
from bbi_filter.formats.sources.edits import GENERATED, Edits, Insertion, inserted
from bbi_filter.formats.sources.ownership import InsertionSearch, Owners, lead_of
from bbi_filter.formats.sources.set_up_lines import keep_positions
from bbi_filter.formats.sources.source import LINE_END, Source, Sources
from bbi_filter.formats.sources.unread import unread_records
from bbi_filter.tex.makeindex import format_mark

log = logging.getLogger(__name__)


class Change(NamedTuple):
    """A file's bytes before and after; None where there is no file."""

    path: Path
    old: bytes | None
    new: bytes | None
    encoding: str = "utf-8"

    def as_utf8(self, data: bytes | None) -> bytes | None:
        return data and data.decode(self.encoding).encode()


@dataclass
class Changes:
    sources: Sources
    files: list[Change]
    """Every file of the book, changed or not."""
    lock: Lock

    @property
    def stale(self) -> list[Path]:
        return [change.path for change in self.files if change.old != change.new]

    def diff(self) -> str:
        """The patch as text, whatever the files' encodings."""
        texts = (_diff(c.path, c.as_utf8(c.old), c.as_utf8(c.new)) for c in self.files)
        return b"".join(line for lines in texts for line in lines).decode()

    def patch(self) -> bytes:
        """A unified diff of the files' own bytes, which `patch -p0` applies."""
        return b"".join(line for c in self.files for line in _diff(c.path, c.old, c.new))


def plan_changes(sources: Sources, edits: Edits) -> Changes:
    """Each loaded file with exactly these insertions of bbi's. Nothing is written."""
    if outside := [source for source in edits.insertions if not source.writable]:
        raise SafetyError(f"{outside[0].path} lies outside the project")
    created = {sources.name(path) for path in edits.created} | sources.lock.created.keys()
    insertions = keep_positions(edits.insertions, sources.loaded.values())
    texts = {
        source: inserted(source.text, insertions.get(source, ()))
        for source in sources.loaded.values()
        if source.writable and sources.name(source.path) not in created
    }
    search = InsertionSearch(
        insertion.text for _, starts in texts.values() for insertion in starts.values()
    )
    records = unread_records(sources)
    others_remain = any((sources.project / name).exists() for name in records)
    if not (others_remain or edits.insertions):
        records = {}
    for source, (text, starts) in texts.items():
        if found := list(_records(search, source.text, text, starts)):
            records[sources.name(source.path)] = found
    digests = {sources.name(path): _digest(text.encode()) for path, text in edits.created.items()}
    lock = Lock(files=records, created=(sources.lock.created if others_remain else {}) | digests)
    owners = Owners(lock)
    files = [_change(sources, source, text, owners) for source, (text, _) in texts.items()]
    return Changes(sources, [*files, *_whole_files(sources, edits, lock)], lock)


def _records(
    search: InsertionSearch, own: str, text: str, starts: dict[int, Insertion]
) -> Iterator[Record]:
    starts = {at + len(lead_of(row.text)): row for at, row in starts.items()}
    for found in search.find(text):
        if insertion := starts.get(found.start):
            spelled_out = insertion.mark and not insertion.text.startswith("\\index")
            entry = format_mark(insertion.mark) if insertion.mark and spelled_out else ""
            wraps = insertion.opens_at is not None
            term = "" if insertion.opens_at is None else own[insertion.opens_at : insertion.at]
            written, term = (LINE_END.sub("\n", part) for part in (insertion.text, term))
            yield Record(written, found.before, found.after, entry, wraps, term=term)
        else:
            written = LINE_END.sub("\n", text[found.start : found.end])
            yield Record(written, found.before, found.after, authors=True)


def _change(sources: Sources, source: Source, text: str, owners: Owners) -> Change:
    """The file's new bytes, checked to give back the author's text when the marks are taken out."""
    try:
        data = source.encode(text)
    except UnicodeEncodeError as error:
        message = (
            f"{source.encoding} has no {text[error.start]!r} for a mark; save the file as UTF-8"
        )
        raise InputError(message, source.path, text.count("\n", 0, error.start) + 1) from None
    undone = owners.separate(
        sources.name(source.path), data[len(source.bom) :].decode(source.encoding)
    )
    if undone.text != source.text or (
        not source.removed and source.encode(undone.text) != source.data
    ):
        raise SafetyError(f"taking the marks out would not restore {source.path}")
    return Change(source.path, source.data, data, source.encoding)


def _whole_files(sources: Sources, edits: Edits, lock: Lock) -> Iterator[Change]:
    wanted = {sources.name(path): text.encode() for path, text in edits.created.items()}
    for name in sorted(wanted.keys() | (sources.lock.created.keys() - lock.created.keys())):
        path, new = sources.project / name, wanted.get(name)
        left_behind = new is None and not sources.locks.found.keys().isdisjoint(
            path.resolve().parents
        )
        if not (sources.holds(path) or left_behind):
            raise InputError("lies outside the project, where bbi writes nothing", path)
        old = path.read_bytes() if path.exists() else None
        digests = sources.lock.created.get(name), lock.created.get(name)
        blended = MERGED in digests and GENERATED.encode() in (old or b"")
        if old is None or _digest(old) in digests or blended:
            if old and new and b"\r\n" in old:  # A checkout has converted the line ends.
                new = new.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            yield Change(path, old, new)
        elif new is None:
            log.warning("%s", located("you have edited this file of bbi's, so it stays", path))
        else:
            raise InputError("bbi would overwrite your text here; move or delete the file", path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _diff(path: Path, old: bytes | None, new: bytes | None) -> Iterator[bytes]:
    if old == new:
        return
    # Only a tab tells `patch` where a name with spaces ends.
    name = os.fsencode(path.as_posix() + "\t" * (" " in str(path)))
    old_name, new_name = (b"/dev/null" if data is None else name for data in (old, new))
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", data or b"") for data in (old, new))
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, old_name, new_name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
