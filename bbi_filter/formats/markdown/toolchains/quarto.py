"""A Quarto book's chapters."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.values import listed, read_yaml, table

PROJECT_FILES = ("_quarto.yml", "_quarto.yaml")

_SUFFIXES = (".qmd", ".md", ".rmd", ".ipynb")
_WRITTEN = (".quarto", ".gitignore")


def read(path: Path, load: Load) -> Project:
    if project := _book(path, load):
        return project
    raise InputError("lists no chapters under `book:`; name the files to index instead", path)


def book_in(folder: Path, load: Load) -> Project | None:
    """Nothing for a website or the like."""
    paths = [folder / name for name in PROJECT_FILES if (folder / name).is_file()]
    return _book(paths[0], load) if paths else None


def _book(path: Path, load: Load) -> Project | None:
    config = read_yaml(path, load)
    layers = [*path.parent.glob("_quarto-*.y*ml"), *path.parent.glob("_quarto.y*ml.local")]
    if layers or {"metadata-file", "metadata-files"} & config.keys():
        config = _inspect(path, load)
    book = table(config.get("book"))
    chapters = list(_chapters(book.get("chapters"), path.parent))
    if not chapters:
        return None
    chapters += _chapters(book.get("references"), path.parent)
    for position, appendix in enumerate(_chapters(book.get("appendices"), path.parent)):
        chapters.append(appendix._replace(starts_appendices=not position))
    return Project(Flavour.QUARTO, path.parent, chapters, config | book, path)


def _inspect(path: Path, load: Load) -> dict[str, Any]:
    """The settings as Quarto merges them from metadata files and the active profiles."""
    # While it renders, Quarto names its own folder, which need not be on the PATH.
    rendering = os.environ.get("QUARTO_BIN_PATH")
    quarto = shutil.which("quarto", path=rendering)
    if not quarto:
        problem = "has profiles or metadata-files, so only Quarto can tell its chapters"
        raise InputError(f"{problem}; put quarto on the PATH, or name the chapters", path)
    # Quarto writes .quarto/ where it runs, which only its own build may do in the project.
    with nullcontext(path.parent) if rendering else _mirror(path.parent.resolve()) as folder:
        done = subprocess.run([quarto, "inspect"], cwd=folder, capture_output=True)
        if done.returncode:
            reason = done.stderr.decode("utf-8", "replace").split("Stack trace")[0]
            reason = reason.replace(str(folder), str(path.parent))
            raise InputError(f"`quarto inspect` failed: {' '.join(reason.split())}", path)
        report = json.loads(done.stdout)
        # No output of bbi's may replace a file that has been loaded.
        for name in report["files"]["config"]:
            load(Path(name).resolve())
    return table(report["config"])


@contextmanager
def _mirror(project: Path) -> Iterator[Path]:
    """A scratch folder of links to the project's files, and above it to what `../` reaches."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / project.relative_to(project.anchor)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for real, mirrored in zip(
                (project, *project.parents), (folder, *folder.parents), strict=False
            ):
                for entry in real.glob("*"):
                    if entry.name not in _WRITTEN:
                        with suppress(FileExistsError):
                            (mirrored / entry.name).symlink_to(entry)
        except OSError as error:
            problem = f"cannot make the links through which Quarto lists the chapters ({error})"
            raise InputError(f"{problem}; name the chapters", project) from error
        yield folder


def _chapters(items: Any, folder: Path) -> Iterator[Chapter]:
    for item in listed(items):
        record = item if isinstance(item, dict) else {"file": item}
        name = str(record.get("part") or record.get("href") or record.get("file"))
        if Path(name).suffix.lower() in _SUFFIXES:
            yield Chapter(folder / name, is_part="part" in record)
        yield from _chapters(record.get("chapters"), folder)
