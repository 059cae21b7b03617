"""Commands to time, each run in a fresh copy of a folder that holds its book and its cache."""

import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from bbi_filter.progress import progress
from benchmarks.speed import meter

BBI = str(Path(sysconfig.get_path("scripts"), "bbi"))
ENOUGH_SECONDS = 30
"""A case that has taken this long in all is not run again."""

# Few users set these, and each changes the times.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Failure(click.ClickException):
    """A timed command did not do its job."""


@dataclass(frozen=True)
class Case:
    command: tuple[str, ...]
    folder: Path | None = None
    stdin: Path | None = None
    statuses: Collection[int] = (0,)

    def run(self) -> Cost:
        """Leaves `folder` as it was, so that every run starts alike."""
        with TemporaryDirectory() as copy:
            if self.folder:
                shutil.copytree(self.folder, copy, dirs_exist_ok=True)
            return self.run_in(Path(copy))

    def run_in(self, folder: Path) -> Cost:
        environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
        # pandoc sets the second for a filter.
        environment |= {"BBI_CACHE_DIR": str(folder / ".cache"), "PANDOC_READER_OPTIONS": "{}"}
        with Path(self.stdin or os.devnull).open("rb") as given:
            done = subprocess.run(
                [sys.executable, "-I", meter.__file__, *self.command],
                cwd=folder,
                env=environment,
                stdin=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=True,
            )
        seconds, megabytes, status = done.stdout.split()
        if int(status) not in self.statuses:
            words = " ".join(self.command)[:200]
            raise Failure(f"`{words}` exited with {status}: {done.stderr.strip()[-500:]}")
        return Cost(float(seconds), float(megabytes))

    def left_in(self, folder: Path) -> Path:
        """A new folder as this case leaves it: with a warm cache, and any marks."""
        folder.mkdir()
        if self.folder:
            shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        self.run_in(folder)
        return folder


def bbi(*arguments: str, folder: Path | None = None, stdin: Path | None = None) -> Case:
    return Case((BBI, *arguments), folder, stdin)


def side_by_side(cases: Sequence[Case], runs: int) -> dict[Case, Cost]:
    """The median time and the highest peak. Cases take turns, so that drift touches all alike."""
    costs: dict[Case, list[Cost]] = {case: [] for case in cases}
    for case in progress([*costs] * runs, "Timing"):
        if sum(cost.seconds for cost in costs[case]) < ENOUGH_SECONDS:
            costs[case].append(case.run())
    return {
        case: Cost(
            statistics.median(cost.seconds for cost in found),
            max(cost.megabytes for cost in found),
        )
        for case, found in costs.items()
    }
