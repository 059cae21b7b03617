"""The records that a run must keep because it did not read the files that hold their marks."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from bbi_filter.config.lock import Record
from bbi_filter.formats.sources.ownership import Owners
from bbi_filter.formats.sources.source import MOST_BYTES, Sources

_MOST_FILES = 5000


def unread_records(sources: Sources) -> dict[str, list[Record]]:
    """Marks that have left their file are sought in the project's other files."""
    claimed = {record for source in sources.loaded.values() for record in source.records}
    kept: dict[str, list[Record]] = {}
    missing: dict[str, list[Record]] = {}
    for name, records in sources.lock.records().items():
        path = sources.project / name
        if path.exists() and path.resolve() not in sources.loaded:
            kept[name] = records
        elif unclaimed := [record for record in records if record not in claimed]:
            missing[name] = unclaimed
    lost = {record for records in missing.values() for record in records}
    for name, found in _holders(sources, lost, {Path(name).suffix for name in missing}):
        # A file whose marks are mostly still in the book is a copy, not a moved chapter.
        if name in kept or len(found & lost) > len(found) / 2:
            moved = [row for rows in missing.values() if found.intersection(rows) for row in rows]
            kept[name] = list(dict.fromkeys([*kept.get(name, ()), *moved]))
            claimed.update(moved)
    for name, records in sources.lock.records().items():
        # A file that is gone with all its marks may come back.
        marks = [record for record in records if not record.authors]
        if name in missing and claimed.isdisjoint(marks) and not (sources.project / name).exists():
            kept[name] = records
    return kept


def _holders(
    sources: Sources, lost: set[Record], suffixes: set[str]
) -> Iterator[tuple[str, set[Record]]]:
    if not lost:
        return
    owners = Owners(sources.lock)
    for path in islice(_files(sources.project), _MOST_FILES):
        if path.suffix not in suffixes or path.resolve() in sources.loaded:
            continue
        if path.is_file() and os.access(path, os.R_OK) and path.stat().st_size < MOST_BYTES:
            name = sources.name(path)
            found = owners.separate(name, path.read_bytes().decode("utf-8", "replace")).records
            if not lost.isdisjoint(found):
                yield name, set(found)


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names))
