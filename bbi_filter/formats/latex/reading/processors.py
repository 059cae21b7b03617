"""The program that sorts a book's index, and the style that it is given."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bbi_filter.formats.latex.reading.cursor import uncommented
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.syntax import USUAL, Syntax

_BUILD_FILES = ("latexmkrc", ".latexmkrc", "Makefile", "makefile", "GNUmakefile")
_PROGRAM = re.compile(r"makeindex|mendex|xindy", re.IGNORECASE)
_OTHER_LIST = re.compile(r"\b(gl[osg]|ac[nr]|nl[os])\b|gloss|nomencl|\$_\[0\]")
_IN_PREAMBLE = re.compile(
    r"\\makeindex\s*\[([^\]]*)\]|\\usepackage\s*\[([^\]]*)\]\s*\{(?:imakeidx|indextools)\}"
    r"|\\(xindy)index"
)
_NAME = re.compile(r"\bname\s*=\s*\{?([\w-]+)")
_STYLE = re.compile(r"""(?:(?<![\w-])-s|\bstyle:)\s*["'{]?([\w./-]+)""")
_STYLE_TOKEN = re.compile(r"""%[^\n]*|(\w+)\s+(?:'\\?(.)'|"((?:\\.|[^"\\])*)")""", re.DOTALL)


class Processor(NamedTuple):
    is_xindy: bool = False
    style: str = ""
    """The style file that the build names, or that makeindex finds by the index's name."""
    syntax: Syntax = USUAL
    compositor: str = "-"
    """What parts the numbers of a page such as 2-14."""


class Processors:
    """Ask only once the preamble has been read. `command` is the setting that overrules it."""

    def __init__(self, root: Path, sources: Sources, command: str) -> None:
        self._root, self._sources, self._command = root, sources, command
        self._folders = list(dict.fromkeys([root.parent, sources.project]))
        self._known: dict[str, Processor] = {}

    def of(self, index: str) -> Processor:
        if index not in self._known:
            command = self._command or " ".join(self._commands(index))
            self._known[index] = self._processor(command, index or self._root.stem)
        return self._known[index]

    def _commands(self, index: str) -> Iterator[str]:
        """What the preamble and the build files say about sorting this index."""
        for source in self._sources.loaded.values():
            yield from re.findall(r"(?m)^% *arara: *(?:makeindex|(?:te)?xindy).*", source.text)
            for options, *general in _IN_PREAMBLE.findall(uncommented(source.text)):
                yield from general
                if _NAME.findall(options) == [index] * bool(index):
                    yield options
        for path in (folder / name for folder in self._folders for name in _BUILD_FILES):
            for line in _text(path).splitlines() if path.is_file() else ():
                code = line.partition("#")[0]
                if _PROGRAM.search(code) and not _OTHER_LIST.search(code):
                    yield code

    def _processor(self, command: str, stem: str) -> Processor:
        if "xindy" in command:
            return Processor(is_xindy=True)
        named = next(iter(_STYLE.findall(command)), "")
        if not (path := self._find(named) if named else self._beside(f"{stem}.mst")):
            return Processor(style=named)
        values = {key: one or more for key, one, more in _STYLE_TOKEN.findall(_text(path))}
        syntax = Syntax(*(str(values.get(key, usual)) for key, usual in USUAL._asdict().items()))
        return Processor(False, named or path.name, syntax, values.get("page_compositor", "-"))

    def _beside(self, name: str) -> Path | None:
        return next(filter(Path.is_file, (folder / name for folder in self._folders)), None)

    def _find(self, style: str) -> Path | None:
        """In the project, or else among TeX's installed styles."""
        path = self._beside(style) or self._beside(f"{style}.ist")
        if path or not shutil.which("kpsewhich"):
            return path
        command = ["kpsewhich", "-format=ist", "--", style]
        found = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
        return Path(found) if found else None


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")
