"""Recover the half of `bbi.lock` that is lost when a Git conflict is settled by taking one side."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from bbi_filter.config.lock import LOCK_NAME, Lock, parse_lock
from bbi_filter.errors import InputError

_INCOMING = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


def discarded_side(folder: Path, lock: Lock) -> Lock:
    """The other branch's lock, if this one is one side of the merge under way or of the last."""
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
