"""A bookdown book's chapters, by the rules of bookdown's `source_files`."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.values import listed, read_yaml

_YES = ("true", "yes", "y", "on")
_NO = ("false", "no", "n", "off")


def read(path: Path, load: Load) -> Project:
    config, folder = read_yaml(path, load), path.parent
    named = config.get("rmd_files")
    if isinstance(named, dict):
        # A chapter that only one format prints needs its marks too.
        named = [*chain(*sorted(map(listed, named.values()), key=len, reverse=True))]
    paths = [folder / str(name) for name in listed(named)]
    paths = paths or _sources(folder.iterdir(), folder, config)
    for name in map(str, listed(config.get("rmd_subdir"))):
        if name.lower() in _YES:
            paths += _sources(folder.glob("*/**/*"), folder, config)
        elif name.lower() not in _NO:
            paths += _sources((folder / name).rglob("*"), folder, config)
    merged = folder / Path(str(config.get("book_filename", "_main"))).stem
    paths = [
        each
        for each in dict.fromkeys(paths)
        if not each.name.startswith("_") and each.with_suffix("") != merged
    ]
    paths.sort(key=lambda each: each.with_suffix("") != folder / "index")
    return Project(Flavour.BOOKDOWN, folder, [Chapter(each) for each in paths], config, path)


def _sources(paths: Iterable[Path], folder: Path, config: dict[str, Any]) -> list[Path]:
    """As R lists files: without hidden ones, and with no regard to case."""
    suffixes = (".rmd", ".md") if str(config.get("include_md")).lower() in _YES else (".rmd",)
    found = (
        path
        for path in paths
        if path.suffix.lower() in suffixes
        and not any(
            part.startswith(".") and part != ".." for part in path.parts[len(folder.parts) :]
        )
    )
    return sorted(found, key=lambda path: path.as_posix().casefold())
