"""The chapters of a Jupyter Book (`_toc.yml`) or a MyST project (`myst.yml`)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.values import listed, read_yaml, table

_SUFFIXES = (".md", ".ipynb", ".rst", ".myst", ".Rmd")
_HOLDERS = ("parts", "subtrees", "chapters", "sections", "entries", "children")


def read_toc(path: Path, load: Load) -> Project:
    folder, about = path.parent, {}
    if (folder / "_config.yml").is_file():
        about = read_yaml(folder / "_config.yml", load)
        about["lang"] = table(table(about.get("sphinx")).get("config")).get("language")
    if "root" not in (toc := read_yaml(path, load)):
        raise InputError("has no `root`; run `jupyter-book toc migrate` on an old one", path)
    return Project(Flavour.SPHINX, folder, _once(_chapters(toc, folder)), about, path)


def read_myst(path: Path, load: Load) -> Project:
    folder, config = path.parent, read_yaml(path, load)
    project = table(config.get("project"))
    for name in listed(config.get("extends")):
        if (folder / str(name)).is_file():
            project = table(read_yaml(folder / str(name), load).get("project")) | project
    if toc := project.get("toc"):
        chapters = _once(_chapters(toc, folder))
    elif (folder / "_toc.yml").is_file():
        chapters = read_toc(folder / "_toc.yml", load).chapters
    else:
        chapters = list(map(Chapter, _unlisted(folder, listed(project.get("exclude")))))
    about = {"author": project.get("authors"), "lang": project.get("language")} | project
    return Project(Flavour.MYST, folder, chapters, about, path)


def _chapters(items: Any, folder: Path, depth: int = 0) -> Iterator[Chapter]:
    for item in map(table, listed(items)):
        if name := item.get("root") or item.get("file"):
            paths = [folder / f"{name}{suffix}" for suffix in ("", *_SUFFIXES)]
            yield Chapter(next((path for path in paths if path.is_file()), paths[0]), depth=depth)
        elif pattern := str(item.get("glob") or item.get("pattern") or "").lstrip("/"):
            # Sphinx matches names without their suffix, and mystmd with it.
            pattern = re.sub(r"\*\*(?!/)", "**/*", re.sub(r"(?<=[^/])\*\*", "*", pattern))
            found = (path for end in ("", *_SUFFIXES) for path in folder.glob(pattern + end))
            yield from (Chapter(path, depth=depth) for path in _pages(found, folder))
        for key in _HOLDERS:
            yield from _chapters(item.get(key), folder, depth + ("file" in item))


def _once(chapters: Iterable[Chapter]) -> list[Chapter]:
    """A pattern may match a file that the list has named already."""
    first: dict[Path, Chapter] = {}
    for chapter in chapters:
        first.setdefault(chapter.path, chapter)
    return list(first.values())


def _unlisted(folder: Path, exclude: list[Any]) -> list[Path]:
    """Without a list, mystmd takes every page, with the front page first."""
    excluded = {path for each in exclude for path in folder.glob(str(each).lstrip("/") or "*")}
    pages = [
        path
        for path in _pages(folder.rglob("*"), folder)
        if path.suffix in _SUFFIXES[:2] and excluded.isdisjoint([path, *path.parents])
    ]
    fronts = ("index", "readme", "main")
    return sorted(pages, key=lambda path: path.parent != folder or path.stem.lower() not in fronts)


def _pages(paths: Iterable[Path], folder: Path) -> list[Path]:
    def is_page(path: Path) -> bool:
        parts = path.parts[len(folder.parts) :]
        hidden = any(part[0] == "." or part in ("_build", "node_modules") for part in parts)
        return path.suffix in _SUFFIXES and not hidden

    def by_number(path: Path) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix().casefold())

    return sorted(filter(is_page, set(paths)), key=by_number)
