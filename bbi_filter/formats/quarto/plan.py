"""The whole book's index, made before Quarto renders and kept for each chapter's turn."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from bbi_filter.errors import InputError
from bbi_filter.rendering.printed import PrintedIndex

VERSION = 2


class Anchor(Struct, array_like=True):
    name: str
    passage: int
    """Counted within the chapter."""
    offset: int
    length: int


class ChapterPlan(Struct):
    passages: list[str]
    """The text as the source has it, before any code has run."""
    anchors: list[Anchor]


class QuartoPlan(Struct):
    version: int
    chapters: dict[str, ChapterPlan]
    """By path from the project's folder."""
    index_chapter: str
    indexes: list[PrintedIndex]
    """With links that start from `index_chapter`."""


def chapter_name(project: Path, chapter: Path) -> str:
    return Path(os.path.relpath(chapter.resolve(), project.resolve())).as_posix()


def _path(project: Path) -> Path:
    return project / ".quarto" / "bbi-plan.json"


def save_plan(project: Path, plan: QuartoPlan) -> None:
    _path(project).parent.mkdir(exist_ok=True)
    _path(project).write_bytes(msgspec.json.encode(plan))


def load_plan(project: Path) -> QuartoPlan:
    try:
        plan = msgspec.json.decode(_path(project).read_bytes(), type=QuartoPlan)
    except (FileNotFoundError, msgspec.DecodeError):
        plan = None
    if plan is None or plan.version != VERSION:
        advice = "add `pre-render: bbi quarto plan` under `project:` in _quarto.yml"
        raise InputError(f"missing, or from another version of bbi; {advice}", _path(project))
    return plan
