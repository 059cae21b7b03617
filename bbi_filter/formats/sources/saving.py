"""Write a book's files so that an interruption at any moment loses nothing."""

import os
import stat
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from bbi_filter.config.lock import LOCK_NAME, Lock, joined, lock_bytes, read_lock
from bbi_filter.errors import InputError
from bbi_filter.formats.sources.changes import Change, Changes
from bbi_filter.formats.sources.files import stage, turn_to_write
from bbi_filter.formats.sources.outputs import named_files, require_apart

_CHANGED = "changed while bbi was working, so nothing was written; run it again"


def save_in_place(changes: Changes) -> None:
    """Every new file is complete on the disk before the first takes its place."""
    locks = changes.sources.locks
    lock_path = locks.project / LOCK_NAME
    if not changes.sources.holds(lock_path):
        raise InputError("is a link out of the project, where bbi writes nothing", lock_path)
    changed = [change for change in changes.files if change.old != change.new]
    with turn_to_write([lock_path, *(change.path for change in changes.files)]) as cleanup:
        for change in changed:
            change.path.parent.mkdir(parents=True, exist_ok=True)
        staged = [c.new is not None and stage(c.path.resolve(), c.new, cleanup) for c in changed]
        for change in changed:
            _require_untouched(change)
        names = _names_decided(changes)
        others = {folder: _lock_of_others(changes, folder, names) for folder in locks.found}
        old, new = (
            joined(lock.renamed(lambda name: name if name in names else None), others[locks.home])
            for lock in (locks.whole, changes.lock)
        )
        if changed:
            # While some files are old and some new, the lock knows the marks of both.
            previous = {name: rows for name, rows in old.records().items() if name in names}
            both = replace(new, previous=new.previous | previous, created=new.created | old.created)
            _save_lock(lock_path, both, cleanup)
        for change, ready in zip(changed, staged, strict=True):
            _commit(change, ready) if ready else _remove(change.path)
        for folder, lock in (others | {locks.home: new}).items():
            _save_lock(folder / LOCK_NAME, lock, cleanup)


def _names_decided(changes: Changes) -> set[str]:
    """The files whose records this run replaces. All others are left to other runs."""
    old, new = changes.sources.lock, changes.lock
    names = {changes.sources.name(change.path) for change in changes.files}
    for before, after in ((old.records(), new.records()), (old.created, new.created)):
        names |= {name for name in {*before, *after} if before.get(name) != after.get(name)}
    return names


def _lock_of_others(changes: Changes, folder: Path, names: set[str]) -> Lock:
    """A folder's lock as it is by now, less these files, whose records must be as they were."""
    locks, now = changes.sources.locks, read_lock(folder)
    rename = locks.naming(folder)
    then, ours = (
        lock.renamed(lambda name: name if rename(name) in names else None)
        for lock in (locks.found[folder], now)
    )
    if ours != then:
        raise InputError(_CHANGED, folder / LOCK_NAME)
    return now.renamed(lambda name: None if rename(name) in names else name)


def save_to_folder(changes: Changes, folder: Path) -> None:
    """Write every file of the book under `folder`, by its path from the working folder."""
    files = {Path(os.path.abspath(c.path)): c for c in changes.files if c.new is not None}  # noqa: PTH100
    base = Path.cwd()
    if not all(path.is_relative_to(base) for path in files):
        base = Path(os.path.commonpath([path.parent for path in files]))
    targets = {folder / path.relative_to(base): change for path, change in files.items()}
    read = [source.path for source in changes.sources.loaded.values()]
    inputs = [*read, *(change.path for change in changes.files)]
    problem = "is part of the book; choose another folder, or use --in-place"
    require_apart(list(targets), [*inputs, *named_files(read, changes.sources.project)], problem)
    for target in targets:
        if not target.resolve().is_relative_to(folder.resolve()):
            raise InputError("is a link out of the output folder; remove it", target)
    with turn_to_write(targets) as cleanup:
        for target, change in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            stage(target, change.new or b"", cleanup, like=change.path).replace(target)


def _require_untouched(change: Change) -> None:
    path = change.path
    if (path.read_bytes() if path.exists() else None) != change.old:
        raise InputError(_CHANGED, path)
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise InputError("is read-only, so nothing was written; make it writable", path)


def _commit(change: Change, staged: Path) -> None:
    path = change.path.resolve()
    if change.old is None or path.stat().st_nlink == 1:
        staged.replace(path)
        return
    # A rename would part the file from its other hard links.
    try:
        _overwrite(path, change.new or b"")
    except BaseException:
        _overwrite(path, change.old)
        raise


def _remove(path: Path) -> None:
    """A folder that held only this file goes with it."""
    path.unlink()
    with suppress(OSError):
        path.parent.rmdir()


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()


def _save_lock(path: Path, lock: Lock, cleanup: ExitStack) -> None:
    data = lock_bytes(lock)
    if lock == Lock():
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes().replace(b"\r\n", b"\n") != data:
        stage(path.resolve(), data, cleanup).replace(path.resolve())
