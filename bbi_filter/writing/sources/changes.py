"""Turn edits into new files and a new lock, and show that they can be undone."""

import difflib
import hashlib
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bbi_filter.errors import InputError, SafetyError, located
from bbi_filter.lock import Lock, Record
from bbi_filter.makeindex import format_mark
from bbi_filter.reading.ownership import Finder, Owners
from bbi_filter.reading.source import Source, Sources
from bbi_filter.writing.sources.edits import Edits, Insertion, inserted

log = logging.getLogger(__name__)


class Change(NamedTuple):
    """A file's bytes before and after; None where there is no file."""

    path: Path
    old: bytes | None
    new: bytes | None
    encoding: str = "utf-8"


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
        return "".join(line for c in self.files if c.old != c.new for line in _diff(c))


def plan_changes(sources: Sources, edits: Edits) -> Changes:
    """Each loaded file with exactly these insertions of bbi's. Nothing is written."""
    if outside := [source for source in edits.insertions if not source.writable]:
        raise SafetyError(f"{outside[0].path} lies outside the project")
    created = {sources.name(path) for path in edits.created} | sources.lock.created.keys()
    texts = {
        source: inserted(source.text, edits.insertions.get(source, ()))
        for source in sources.loaded.values()
        if source.writable and sources.name(source.path) not in created
    }
    finder = Finder(insertion.text for _, starts in texts.values() for insertion in starts.values())
    # Files that this run did not read keep their marks, and so their records.
    records = {
        name: kept
        for name, kept in sources.lock.records().items()
        if (path := sources.project / name).exists() and path.resolve() not in sources.loaded
    }
    kept_pages = bool(records) and not edits.created
    for source, (text, starts) in texts.items():
        if found := list(_records(finder, text, starts)):
            records[sources.name(source.path)] = found
    digests = {sources.name(path): _digest(text.encode()) for path, text in edits.created.items()}
    lock = Lock(files=records, created=sources.lock.created if kept_pages else digests)
    owners = Owners(lock)
    files = [_change(sources, source, text, owners) for source, (text, _) in texts.items()]
    return Changes(sources, [*files, *_whole_files(sources, edits, lock)], lock)


def _records(finder: Finder, text: str, starts: dict[int, Insertion]) -> Iterator[Record]:
    for found in finder.find(text):
        if insertion := starts.get(found.start):
            spelled_out = insertion.mark and not insertion.text.startswith("\\index")
            entry = format_mark(insertion.mark) if insertion.mark and spelled_out else ""
            wraps = insertion.opens_at is not None
            yield Record(insertion.text, found.before, found.after, entry, wraps)
        else:
            yield Record(text[found.start : found.end], found.before, found.after, authors=True)


def _change(sources: Sources, source: Source, text: str, owners: Owners) -> Change:
    """What the next run will read is the author's text, so it will make the same changes."""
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
        if not sources.holds(path):
            raise InputError("lies outside the project, where bbi writes nothing", path)
        old = path.read_bytes() if path.exists() else None
        if old is None or _digest(old) in (sources.lock.created.get(name), lock.created.get(name)):
            yield Change(path, old, new)
        elif new is None:
            log.warning("%s", located("you have edited this file of bbi's, so it stays", path))
        else:
            raise InputError("bbi would overwrite your text here; move or delete the file", path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _diff(change: Change) -> Iterator[str]:
    old, new = (
        re.findall(r"[^\n]*\n|[^\n]+", (data or b"").decode(change.encoding))
        for data in (change.old, change.new)
    )
    name = change.path.as_posix()
    for line in difflib.unified_diff(old, new, name, name):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
