"""Refuse an output that would replace a file of the book."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bbi_filter.config.loading import FILE_NAME
from bbi_filter.config.lock import LOCK_NAME
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError

_TAKEN = "this is one of the book's own files; choose another name"
_OWN_NAMES = (FILE_NAME, LOCK_NAME, "bbi-wiki.jsonl", "latexmkrc", ".latexmkrc", "Makefile")
_SETTINGS = (".yml", ".yaml")
_BUILD_INPUTS = ".yml .yaml .toml .bib .bst .csl .cls .sty .ist .mst .xdy .lua".split()  # noqa: SIM905
_IMPLIED = ("", ".tex", ".bib", ".pdf", ".png", ".jpg", ".eps", ".svg")
"""The suffixes that LaTeX adds to a name."""
_TEX_NAMES = re.compile(
    r"\\(?:\w*(?:input|include|import|bib|subfile)\w*|Input\w*)\*?(?:\[[^]]{0,500}\])?"
    r"(?:\{([^{}]{1,1000})\}(?:\{([^{}]{1,1000})\})?| +([^\s{}\\]+))"
)
_PICTURE_FOLDERS = re.compile(r"\\graphicspath\s*\{((?:\s*\{[^{}]{1,200}\}){1,50})")
_QUOTED_NAME = re.compile(
    r"!\[[^]]{0,1000}\]\(<?([^\s()<>]+)|\{\{[<#] *\w+ +([^\s:{}>]+)"
    r"|(?<!href=)[\"']([^\"'\n]{1,200}\.\w+)[\"']"
)
_YAML_VALUE = re.compile(r"(?m)(?:^ *-|[:,[])[ \t]*+([^\n:,#[\]\"']{1,200}\.\w+)(?=[\s,\]]|$)")
_FRONT_MATTER = re.compile(r"(?s)\ufeff?\s*---\s.*?\n(?:---|\.\.\.)")


def require_spare(outputs: Sequence[Path], read: Iterable[Path], settings: Settings) -> None:
    """`read` are the files that bbi read for the book. Its build reads those that they name."""
    read = [path for path in read if path.is_file()]
    folders = {Path(settings.project), *(path.parent for path in read)}
    beside = [path for folder in folders for path in folder.glob("[!.]*")]
    projects = [path for path in beside if path.suffix.lower() in _SETTINGS and path.is_file()]
    inputs = [
        *(path for path in beside if path.suffix.lower() in _BUILD_INPUTS),
        *(folder / name for folder in folders for name in _OWN_NAMES),
        Path(settings.decisions.file),
        settings.refined_file,
    ]
    for folder in filter(
        None, (settings.templates, settings.segments.collection, settings.pipeline)
    ):
        inputs += Path(settings.project, folder).rglob("*")
    require_apart(outputs, [*read, *inputs])
    if any(output.is_file() for output in outputs):
        require_apart(outputs, named_files([*read, *projects], Path(settings.project)))


def require_apart(outputs: Sequence[Path], inputs: Iterable[Path], problem: str = _TAKEN) -> None:
    """No output may be one of the inputs, under any name or link."""
    by_identity = {_identity(output): output for output in outputs}
    for path in inputs:
        if output := by_identity.get(_identity(path)):
            raise InputError(problem, output)


def named_files(files: Sequence[Path], project: Path) -> Iterator[Path]:
    """The bibliographies, pictures, templates and other files that these files name."""
    texts = {file: file.read_bytes().decode("utf-8", "replace") for file in files}
    listed = "".join(found for text in texts.values() for found in _PICTURE_FOLDERS.findall(text))
    pictures = {files[0].parent / name for name in re.findall(r"\{([^{}]*)\}", listed)}
    for file, text in texts.items():
        for name in set(_names(file, text)):
            for folder in {file.parent, files[0].parent, project, *pictures}:
                paths = (folder / (name + suffix) for suffix in _IMPLIED)
                yield from filter(os.path.isfile, paths)


def _names(file: Path, text: str) -> Iterator[str]:
    for first, second, bare in _TEX_NAMES.findall(text):
        names = (*first.split(","), second, f"{first}/{second}", bare)
        yield from (name.strip() for name in names)
    front = _FRONT_MATTER.match(text)
    yaml = text if file.suffix.lower() in _SETTINGS else front[0] if front else ""
    yield from _YAML_VALUE.findall(yaml)
    yield from map("".join, _QUOTED_NAME.findall(text))


def _identity(path: Path) -> object:
    if not path.exists():
        return path.resolve()
    status = path.stat()
    return status.st_dev, status.st_ino
