"""The chapters of a book, in order, from a project's own list or from the command line."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, located
from bbi_filter.formats.markdown.dialects import looks_like_myst
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.toolchains import bookdown, jupyter_book, mdbook, quarto

log = logging.getLogger(__name__)

_PROJECT_FILES = {
    **dict.fromkeys(quarto.PROJECT_FILES, quarto.read),
    "_bookdown.yml": bookdown.read,
    "book.toml": mdbook.read,
    "myst.yml": jupyter_book.read_myst,
    "_toc.yml": jupyter_book.read_toc,
    "SUMMARY.md": mdbook.read_summary,
    "src/SUMMARY.md": mdbook.read_summary,
}


def find_project(files: Sequence[Path], settings: Settings, load: Load) -> Project:
    """`files` is a project's folder or its list of chapters, or else the chapters themselves."""
    project = _listed_project(files[0], load) if len(files) == 1 else None
    if project is None:
        if folder := next((path for path in files if path.is_dir()), None):
            raise InputError(
                "name the chapters in order, or one folder that holds "
                "_quarto.yml, _bookdown.yml, book.toml, SUMMARY.md, myst.yml or _toc.yml",
                folder,
            )
        # `index.Rmd *.Rmd` names a file twice.
        chapters = list(map(Chapter, dict.fromkeys(files)))
        project = Project(_flavour(files, settings, load), files[0].parent, chapters)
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


def _flavour(files: Sequence[Path], settings: Settings, load: Load) -> Flavour:
    suffixes = {path.suffix.lower() for path in files}
    if settings.markdown:
        return Flavour(settings.markdown)
    if ".qmd" in suffixes:
        return Flavour.QUARTO
    if ".rmd" in suffixes:
        return Flavour.BOOKDOWN
    if settings.syntax not in (None, "role"):
        return Flavour.GFM if settings.syntax == "anchor" else Flavour.PANDOC
    for folder in files[0].resolve().parents:
        for name, flavour in (("myst.yml", Flavour.MYST), ("_toc.yml", Flavour.SPHINX)):
            if (folder / name).is_file():
                return flavour
        if folder == Path(settings.project).resolve() or folder == Path.cwd():
            break
    if settings.syntax == "role" or any(looks_like_myst(load(path)) for path in files):
        return Flavour.SPHINX
    return Flavour.PANDOC


def _existing(project: Project) -> Iterator[Chapter]:
    for chapter in project.chapters:
        if chapter.path.exists() or not project.listing:
            yield chapter
        else:
            message = f"{chapter.path} is missing, so it is not indexed"
            log.warning(located(message, project.listing))
