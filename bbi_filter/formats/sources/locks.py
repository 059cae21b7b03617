"""Find the locks that know a book's files, wherever earlier runs have left them."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bbi_filter.config.loading import FILE_NAME, folders_above
from bbi_filter.config.lock import LOCK_NAME, Lock, joined, parse_lock, read_lock
from bbi_filter.errors import InputError

_INCOMING = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


class Locks:
    """The project's lock, and any other that knows a file of the book.

    A new `bbi.toml` or a new first file moves the project's folder, and leaves its lock behind.
    """

    def __init__(self, project: Path) -> None:
        self.project = project
        self.home = project.resolve()
        self.found = {self.home: read_lock(project)}
        """By folder."""
        self.whole = self.found[self.home]
        """All of them as one, with paths from the project's folder."""
        self._nearby: dict[Path, Lock] = {}
        self._searched: set[Path] = set()

    def name(self, path: Path) -> str:
        """What the project's lock calls a file."""
        return Path(os.path.relpath(path, self.project)).as_posix()

    def naming(self, folder: Path) -> Callable[[str], str]:
        """Turns the names in that folder's lock into the project's."""
        return lambda name: Path(os.path.relpath(folder / name, self.home)).as_posix()

    def seek(self, path: Path) -> bool:
        """Take in the locks that know this file, and say whether there were new ones."""
        if (folder := path.parent.resolve()) not in self._searched:
            self._searched.add(folder)
            self._read_near(folder, path.stat().st_uid)
        new = [at for at, lock in self._nearby.items() if _knows(lock, at, folder / path.name)]
        for at in new:
            self.found[at] = self._nearby.pop(at)
            self.whole = joined(self.whole, self.found[at].renamed(self.naming(at)))
        return bool(new)

    def _read_near(self, folder: Path, owner: int) -> None:
        for at in _folders_near(folder):
            if at in self.found or at in self._nearby or not os.path.isfile(at / LOCK_NAME):  # noqa: PTH113
                continue
            # Another user's lock in a shared folder could claim the author's words as bbi's.
            if at == folder or (at / LOCK_NAME).lstat().st_uid == owner:
                try:
                    self._nearby[at] = read_lock(at)
                except (InputError, OSError):
                    if at == folder:  # Any other may belong to another book.
                        raise


def find_lock(project: Path, files: Sequence[Path]) -> Lock:
    """All that is recorded about these files and their project."""
    locks = Locks(project)
    for path in filter(Path.is_file, files):
        locks.seek(path)
    return locks.whole


def left_below(project: Path) -> Lock:
    """The locks that a new `bbi.toml` has left one folder down, for callers that know no files."""
    whole = Lock()
    for path in sorted(project.glob(f"*/{LOCK_NAME}")) if (project / FILE_NAME).exists() else ():
        if not path.with_name(FILE_NAME).exists():
            with suppress(InputError, OSError):
                whole = joined(whole, read_lock(path.parent))
    return whole


def _folders_near(folder: Path) -> Iterator[Path]:
    yield from (folder, *folder.parents)
    for above in folders_above(folder):
        yield from (path.parent for path in sorted(above.glob(f"*/{LOCK_NAME}")))


def _knows(lock: Lock, folder: Path, file: Path) -> bool:
    """Whether the lock names the file, or one beside it that may have been renamed to it."""
    paths = (Path(os.path.normpath(folder / name)) for name in lock.files | lock.previous)
    return any(path == file or (path.parent == file.parent and not path.exists()) for path in paths)


def discarded_side(folder: Path, lock: Lock) -> Lock:
    """The other branch's lock, if this one is one side of the merge under way or of the last.

    Settling a Git conflict by taking one side loses the records of the other side's marks.
    """
    tracked = any((up / ".git").exists() for up in (folder, *folder.parents))
    if not (lock.files and tracked and shutil.which("git")):
        return Lock()
    incoming = _git(folder, "rev-list", "--no-walk", "--ignore-missing", *_INCOMING, "--").split()
    last = ("rev-list", "-1", "--parents", "--full-history", "HEAD", "--", LOCK_NAME)
    commits = ["HEAD", incoming[0]] if incoming else _git(folder, *last).split()[1:]
    if len(commits) == 2:
        with suppress(InputError):  # A side may have no lock.
            texts = (_git(folder, "cat-file", "blob", f"{at}:./{LOCK_NAME}") for at in commits)
            ours, theirs = (parse_lock(text, folder / LOCK_NAME) for text in texts)
            if lock in (ours, theirs):
                return theirs if lock == ours else ours
    return Lock()


def _git(folder: Path, *arguments: str) -> str:
    offline = os.environ | {"GIT_NO_LAZY_FETCH": "1"}
    done = subprocess.run(
        ["git", *arguments], cwd=folder, env=offline, capture_output=True, check=False
    )
    return done.stdout.decode("utf-8-sig", "replace").replace("\r\n", "\n")
