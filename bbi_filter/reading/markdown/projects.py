"""The chapters of a book, in order, from a project's own list or from the command line."""

import logging
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml

from bbi_filter.errors import InputError, located
from bbi_filter.settings import Settings

log = logging.getLogger(__name__)

Load = Callable[[Path], str]
"""Gives a file's text."""

INDEX_PAGE = "book-index.md"

_MDBOOKS_OWN_KEYS = ("command", "before", "after", "renderers", "optional")
_SUMMARY_LINK = re.compile(
    r"(?m)^([ \t]*)([-*+] +)?\[.{0,500}\]\((<[^>\n]+>|(?:[^()\n]|\([^()\n]*\))++)\)"
)


class Flavour(StrEnum):
    PANDOC = "markdown"
    BOOKDOWN = "bookdown"
    QUARTO = "quarto"
    GFM = "gfm"
    MDBOOK = "mdbook"

    @property
    def is_commonmark(self) -> bool:
        return self in (Flavour.GFM, Flavour.MDBOOK)


class Chapter(NamedTuple):
    path: Path
    starts_appendices: bool = False
    is_part: bool = False
    numbered: bool = True
    depth: int = 0
    """How far the chapter is nested in the contents, which lowers its headings."""


@dataclass
class Project:
    flavour: Flavour
    folder: Path
    """What the paths of the chapters and of the index page start from."""
    chapters: list[Chapter]
    about: dict[str, Any] = field(default_factory=dict)
    """`title`, `author`, `lang` and `bbi`, where the project's own file gives them."""
    listing: Path | None = None
    """The file that lists the chapters."""
    lists_index_page: bool = False

    def index_page(self, settings: Settings) -> Path:
        return self.folder / (settings.index_page or INDEX_PAGE)

    def set_aside(self, page: Path) -> None:
        """The index's own page is no part of the manuscript."""
        real, count = page.resolve(), len(self.chapters)
        self.chapters = [each for each in self.chapters if each.path.resolve() != real]
        self.lists_index_page = len(self.chapters) < count


def find_project(files: Sequence[Path], settings: Settings, load: Load) -> Project:
    """`files` is a project's folder or its list of chapters, or else the chapters themselves."""
    project = _listed_project(files[0], load) if len(files) == 1 else None
    if project is None:
        if folder := next((path for path in files if path.is_dir()), None):
            raise InputError(
                "name the chapters in order, or one folder that holds "
                "_quarto.yml, _bookdown.yml, book.toml or SUMMARY.md",
                folder,
            )
        # `index.Rmd *.Rmd` names a file twice.
        chapters = list(map(Chapter, dict.fromkeys(files)))
        project = Project(_flavour(files, settings), files[0].parent, chapters)
    if project.flavour.is_commonmark:
        project.set_aside(project.index_page(settings))
    project.chapters = list(_existing(project))
    if not project.chapters:
        raise InputError("there are no chapters to index", project.listing or files[0])
    return project


def _listed_project(given: Path, load: Load) -> Project | None:
    for name, read in _PROJECT_FILES.items():
        path = given / name if given.is_dir() else given
        if path.name == Path(name).name and path.is_file():
            return read(path, load)
    return None


def _flavour(files: Sequence[Path], settings: Settings) -> Flavour:
    suffixes = {path.suffix.lower() for path in files}
    if settings.markdown:
        return Flavour(settings.markdown)
    if ".qmd" in suffixes:
        return Flavour.QUARTO
    if ".rmd" in suffixes:
        return Flavour.BOOKDOWN
    return Flavour.GFM if settings.syntax == "anchor" else Flavour.PANDOC


def _existing(project: Project) -> Iterator[Chapter]:
    for chapter in project.chapters:
        if chapter.path.exists() or not project.listing:
            yield chapter
        else:
            message = f"{chapter.path} is missing, so it is not indexed"
            log.warning(located(message, project.listing))


def _yaml(path: Path, load: Load) -> dict[str, Any]:
    # The base loader leaves all as text, so that R's `!expr` tags and `lang: no` do no harm.
    try:
        return _table(yaml.load(load(path), yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        raise InputError(f"not valid YAML: {problem}", path, mark.line + 1 if mark else 0) from None


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def is_quarto_book(folder: Path, load: Load) -> bool:
    paths = (folder / name for name, read in _PROJECT_FILES.items() if read is _quarto)
    return any(path.is_file() and "book" in _yaml(path, load) for path in paths)


def _quarto(path: Path, load: Load) -> Project:
    config = _yaml(path, load)
    book = _table(config.get("book"))
    chapters = list(_quarto_chapters(book.get("chapters"), path.parent))
    if not chapters:
        raise InputError("lists no chapters under `book:`; name the files to index instead", path)
    if references := book.get("references"):
        chapters += _quarto_chapters(references, path.parent)
    for position, appendix in enumerate(_quarto_chapters(book.get("appendices"), path.parent)):
        chapters.append(appendix._replace(starts_appendices=not position))
    return Project(Flavour.QUARTO, path.parent, chapters, config | book, path)


def _quarto_chapters(items: Any, folder: Path) -> Iterator[Chapter]:
    for item in _listed(items):
        record = item if isinstance(item, dict) else {"file": item}
        name = str(record.get("part") or record.get("href") or record.get("file"))
        if Path(name).suffix.lower() in (".qmd", ".md", ".rmd"):
            yield Chapter(folder / name, is_part="part" in record)
        elif name.endswith(".ipynb"):
            log.warning(located("a notebook is not indexed; convert it to .qmd", folder / name))
        yield from _quarto_chapters(record.get("chapters"), folder)


def _bookdown(path: Path, load: Load) -> Project:
    config, folder = _yaml(path, load), path.parent
    listed = config.get("rmd_files")
    if isinstance(listed, dict):
        listed = listed.get("html") or listed.get("latex")
    paths = [folder / str(name) for name in _listed(listed)] or _bookdown_files(config, folder)
    paths.sort(key=lambda path: path.parent != folder or path.stem != "index")
    return Project(Flavour.BOOKDOWN, folder, [Chapter(each) for each in paths], config, path)


def _bookdown_files(config: dict[str, Any], folder: Path) -> list[Path]:
    """bookdown's own choice: the .Rmd files by name, but for those that start with `_`."""
    names = [str(name) for name in _listed(config.get("rmd_subdir"))]
    below = ["." if name.lower() in ("true", "yes") else name for name in names]
    found = [
        *sorted(folder.iterdir()),
        *(p for n in below for p in sorted((folder / n).rglob("*"))),
    ]
    merged = folder / f"{Path(str(config.get('book_filename', '_main'))).stem}.Rmd"
    return [
        path
        for path in dict.fromkeys(found)
        if path.suffix.lower() == ".rmd" and not path.name.startswith("_") and path != merged
    ]


def _mdbook(path: Path, load: Load) -> Project:
    try:
        config = tomllib.loads(load(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", path) from None
    project = _summary(mdbook_folder(path.parent, config) / "SUMMARY.md", load)
    project.about = mdbook_about(config)
    return project


def mdbook_folder(root: Path, config: dict[str, Any]) -> Path:
    return root / str(_table(config.get("book")).get("src", "src"))


def mdbook_about(config: dict[str, Any]) -> dict[str, Any]:
    book, own = _table(config.get("book")), _table(_table(config.get("preprocessor")).get("bbi"))
    return {
        "title": book.get("title"),
        "author": book.get("authors"),
        "lang": book.get("language"),
        "bbi": {key: value for key, value in own.items() if key not in _MDBOOKS_OWN_KEYS},
    }


def _summary(path: Path, load: Load) -> Project:
    text = re.sub(r"(?s)<!--.*?(-->|\Z)", "", load(path))
    chapters, indents = [], [0]
    for indent, bullet, target in _SUMMARY_LINK.findall(text):
        width = len(indent.expandtabs(4))
        indents = [*(above for above in indents if above < width), width]
        if "://" not in target:
            file = path.parent / unquote(target.strip("<>").partition("#")[0])
            chapters.append(Chapter(file, numbered=bool(bullet), depth=len(indents) - 1))
    return Project(Flavour.MDBOOK, path.parent, chapters, listing=path)


_PROJECT_FILES = {
    "_quarto.yml": _quarto,
    "_quarto.yaml": _quarto,
    "_bookdown.yml": _bookdown,
    "book.toml": _mdbook,
    "SUMMARY.md": _summary,
    "src/SUMMARY.md": _summary,
}
