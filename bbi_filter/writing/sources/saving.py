"""Write a book's files so that an interruption at any moment loses nothing."""

import os
import stat
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from bbi_filter.errors import InputError
from bbi_filter.files import replace_file, stage
from bbi_filter.lock import LOCK_NAME, Lock, lock_bytes
from bbi_filter.writing.sources.changes import Change, Changes


def save_in_place(changes: Changes) -> None:
    """Every new file is complete on the disk before the first takes its place."""
    lock_path, old_lock = changes.sources.project / LOCK_NAME, changes.sources.lock
    if not changes.sources.holds(lock_path):
        raise InputError("is a link out of the project, where bbi writes nothing", lock_path)
    changed = [change for change in changes.files if change.old != change.new]
    with ExitStack() as cleanup:
        staged = [c.new is not None and stage(c.path.resolve(), c.new, cleanup) for c in changed]
        for change in changed:
            _require_untouched(change)
        if changed:
            # While some files are old and some new, the lock knows the marks of both.
            previous, created = old_lock.records(), changes.lock.created | old_lock.created
            _save_lock(lock_path, replace(changes.lock, previous=previous, created=created))
        for change, ready in zip(changed, staged, strict=True):
            _commit(change, ready) if ready else change.path.unlink()
    if changed or changes.lock != old_lock:
        _save_lock(lock_path, changes.lock)


def save_to_folder(changes: Changes, folder: Path) -> None:
    """Write every file of the book under `folder`, by its path from the working folder."""
    files = {Path(os.path.abspath(c.path)): c for c in changes.files if c.new is not None}  # noqa: PTH100
    base = Path.cwd()
    if not all(path.is_relative_to(base) for path in files):
        base = Path(os.path.commonpath([path.parent for path in files]))
    targets = {folder / path.relative_to(base): change for path, change in files.items()}
    for target in targets:
        if target.resolve() in changes.sources.loaded:
            raise InputError(
                "is part of the book; choose another folder, or use --in-place", target
            )
        if not target.resolve().is_relative_to(folder.resolve()):
            raise InputError("is a link out of the output folder; remove it", target)
    for target, change in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as cleanup:
            stage(target, change.new or b"", cleanup, like=change.path).replace(target)


def _require_untouched(change: Change) -> None:
    path = change.path
    if (path.read_bytes() if path.exists() else None) != change.old:
        raise InputError(
            "changed while bbi was working, so nothing was written; run it again", path
        )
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


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()


def _save_lock(path: Path, lock: Lock) -> None:
    if lock == Lock():
        path.unlink(missing_ok=True)
    else:
        replace_file(path, lock_bytes(lock))
