"""A Markdown book's files, each read by itself, and the one manuscript that they make."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, located
from bbi_filter.formats.citations import Bibliography
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.markdown.dialects import INCLUDE, READERS, prepare
from bbi_filter.formats.markdown.includes import Include
from bbi_filter.formats.markdown.notebooks import Notebook, is_notebook
from bbi_filter.formats.markdown.positions import Positions
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.toolchains import find_project
from bbi_filter.formats.pandoc.ast import AstManuscript, file_div, read_ast
from bbi_filter.formats.pandoc.ast_marks import mark_macros
from bbi_filter.formats.pandoc.nodes import Node, bbi_metadata, names
from bbi_filter.formats.pandoc.running import Text, read_texts
from bbi_filter.formats.sources.edits import GENERATED
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.manuscript import Manuscript, Passage

log = logging.getLogger(__name__)

MOST_INCLUDE_DEPTH = 20

Edit = Callable[[list[Node], Node], None]
"""Changes a chapter's blocks, given its metadata, before they are read."""

_SHARES_DEFINITIONS = (Flavour.PANDOC, Flavour.BOOKDOWN)
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")
_LINK_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\[\]\n^]{1,200})\]:[ \t]*\S.*")
_NOTE_DEFINITION = re.compile(
    r"(?m)^ {0,3}\[(\^[^\[\]\s]{1,200})\]:.*(?:\n(?!\[\^)[ \t]*\S.*|\n\s*\n(?: {4}|\t).*)*"
)


@dataclass
class MarkdownFile:
    path: Path
    text: str
    borrowed: str = ""
    """The notes and link targets that this file uses and another defines."""
    prose: str = ""
    """`text` without the fences that hold prose, and at the same length."""
    document: Node = field(default_factory=dict)
    includes: list[Include] = field(default_factory=list)
    uses: int = 0
    """How many times the book prints this file."""
    chapter: Path = Path()
    """The chapter that prints it: itself, or the file that includes it."""


@dataclass
class MarkdownBook(Reading):
    manuscript: AstManuscript
    project: Project
    files: dict[str, MarkdownFile]
    """By `Passage.file`."""
    positions: dict[str, Positions]

    def parse(self, texts: dict[str, str]) -> Iterator[Node]:
        """What pandoc would make of each of the book's files if it had this text."""
        versions = (
            MarkdownFile(Path(n), text, self.files[n].borrowed) for n, text in texts.items()
        )
        given = [_prepared(version, self.project.flavour) for version in versions]
        return read_texts(given, beside_book=True)


def loader(sources: Sources) -> Load:
    def load(path: Path) -> str:
        text = sources.load(path).text
        # A lone CR ends a line too. CRLF stays, and with it every offset.
        return re.sub(r"\r(?!\n)", "\n", Notebook(text, path).text if is_notebook(path) else text)

    return load


def read_markdown(files: Sequence[Path], settings: Settings) -> MarkdownBook:
    sources = Sources(settings.project, files)
    load = loader(sources)
    return read_project(find_project(files, settings, load), sources, load, settings)


def read_project(
    project: Project,
    sources: Sources,
    load: Load,
    settings: Settings,
    edit: Edit = lambda blocks, meta: None,
) -> MarkdownBook:
    binder = _Binder(project, load)
    try:
        blocks = list(binder.blocks(edit))
    except RecursionError:
        raise InputError("lists or Divs are nested too deeply", project.folder) from None
    files = {str(file.path): file for file in binder.files.values() if file.uses}
    meta: Node = {}
    for file in reversed(files.values()):
        if project.flavour in _SHARES_DEFINITIONS or len(project.chapters) == 1:
            meta |= file.document["meta"]
    own = project.about.get("bbi")
    metadata = (own if isinstance(own, dict) else {}) | bbi_metadata({"meta": meta})
    macros = mark_macros(settings, metadata)
    manuscript = read_ast({"meta": meta, "blocks": blocks}, macros, project.folder)
    if listed := names(project.about.get("bibliography") or project.about.get("bibtex_bibfiles")):
        manuscript.bibliography = Bibliography([project.folder / name for name in listed])
    about = {key: names(project.about.get(key)) for key in ("title", "author", "lang")}
    manuscript.title = next(iter(about["title"]), manuscript.title)
    manuscript.authors = about["author"] or manuscript.authors
    manuscript.language = next(iter(about["lang"]), manuscript.language)
    return MarkdownBook(manuscript, metadata, sources, project, files, _locate(manuscript, files))


def _locate(manuscript: Manuscript, files: dict[str, MarkdownFile]) -> dict[str, Positions]:
    """Give each passage its line; one that is not found takes that of the passage before."""
    by_file: dict[str, list[tuple[int, Passage]]] = {name: [] for name in files}
    for number, passage in enumerate(manuscript.passages):
        by_file.get(passage.file, []).append((number, passage))
    positions = {name: Positions(files[name].prose, rows) for name, rows in by_file.items()}
    for name, rows in by_file.items():
        line = 1
        for number, passage in () if is_notebook(Path(name)) else rows:
            passage.line = line = positions[name].line(number, passage) or line
    return positions


def _parse(files: Sequence[MarkdownFile], flavour: Flavour) -> None:
    texts = [_prepared(file, flavour) for file in files]
    for file, document in zip(files, read_texts(texts), strict=True):
        file.document = document


def _prepared(file: MarkdownFile, flavour: Flavour) -> Text:
    """The text for pandoc. This also finds the file's `includes` and `prose`."""
    text = "" if file.text.startswith(GENERATED) else file.text
    if file.path.suffix.lower() == ".rst":
        return Text(str(file.path), "rst", text)
    prepared, file.includes, file.prose = prepare(text, flavour)
    return Text(str(file.path), READERS[flavour], f"{prepared}\n\n{file.borrowed}")


def _lend_definitions(files: Sequence[MarkdownFile]) -> None:
    """pandoc and bookdown join the chapters, so a label in one may be defined in another."""
    patterns = (_LINK_DEFINITION, _NOTE_DEFINITION)
    own = [
        {
            found[1].lower(): found[0]
            for pattern in patterns
            for found in pattern.finditer(file.text)
        }
        for file in files
    ]
    shared = {label: text for definitions in own for label, text in definitions.items()}
    for file, definitions in zip(files, own, strict=True):
        used = dict.fromkeys(label.lower() for label in _LABEL.findall(file.text))
        lacking = (label for label in used if label in shared and label not in definitions)
        file.borrowed = "".join(f"{shared[label]}\n\n" for label in lacking)


class _Binder:
    """Puts the chapters' blocks in order, and each included file where it is named."""

    def __init__(self, project: Project, load: Load) -> None:
        self._project = project
        self._load = load
        self._numbers: list[int] = []
        self.files: dict[Path, MarkdownFile] = {}
        chapters = self._open([chapter.path for chapter in project.chapters])
        if project.flavour in _SHARES_DEFINITIONS and len(chapters) > 1:
            _lend_definitions(chapters)
        _parse(chapters, project.flavour)
        # Reading the includes together spares starting pandoc for each.
        named = [self._target(file, file.path, i) for file in chapters for i in file.includes]
        _parse(self._open([path for path in named if path.is_file()]), project.flavour)

    def _open(self, paths: Sequence[Path]) -> list[MarkdownFile]:
        """Load those of the files that are new."""
        opened = []
        for path in paths:
            if path.resolve() not in self.files:
                file = self.files[path.resolve()] = MarkdownFile(path, self._load(path))
                opened.append(file)
        return opened

    def blocks(self, edit: Edit) -> Iterator[Node]:
        for chapter in self._project.chapters:
            file = self.files[chapter.path.resolve()]
            if chapter.starts_appendices:
                yield {"t": "RawBlock", "c": ["tex", "\\appendix"]}
            blocks = self._bound(file, [])
            edit(blocks, file.document["meta"])
            yield file_div(file.path, self._titled(chapter, file, blocks) if blocks else blocks)

    def _bound(self, file: MarkdownFile, above: list[MarkdownFile]) -> list[Node]:
        """A file's blocks. One that the book prints twice is indexed where it first stands."""
        file.uses += 1
        if file.uses > 1:
            return []
        file.chapter = above[0].path if above else file.path
        blocks: list[Node] = file.document["blocks"]
        return self._spliced(blocks, [*above, file]) if file.includes else blocks

    def _spliced(self, value: Any, chain: list[MarkdownFile]) -> Any:
        """A copy that shares its inlines with the file's own document, which stays as read."""
        match value:
            case {"t": "Para" | "Plain", "c": [{"t": "Str", "c": str(word)}]} if (
                word[0] == INCLUDE and word[1:].isdecimal()
            ):
                includes = chain[-1].includes[int(word[1:]) :]
                return self._included(includes[0], chain) if includes else value
            case {"t": "Div" | "BlockQuote" | "BulletList" | "OrderedList" | "DefinitionList"}:
                return value | {"c": self._spliced(value["c"], chain)}
            case list() if not any(isinstance(n, dict) and n["t"] == "Str" for n in value):
                return [self._spliced(item, chain) for item in value]
        return value

    def _included(self, include: Include, chain: list[MarkdownFile]) -> Node:
        parent = chain[-1]
        path = self._target(parent, chain[0].path, include)
        line = include.line
        if not path.is_file():
            log.warning(
                located(f"{include.name} is missing, so it is not indexed", parent.path, line)
            )
            return file_div(parent.path, [])
        if len(chain) > MOST_INCLUDE_DEPTH:
            raise InputError(f"includes nest over {MOST_INCLUDE_DEPTH} deep", parent.path, line)
        if include.part:
            # Other parts of the file may print elsewhere, so this one counts as its parent's text.
            part = MarkdownFile(path, include.part(self._load(path)))
            _parse([part], self._project.flavour)
            return file_div(chain[0].path, self._bound(part, chain))
        _parse(self._open([path]), self._project.flavour)
        file = self.files[path.resolve()]
        if any(file is above for above in chain):
            raise InputError(f"{include.name} includes itself; remove this line", parent.path, line)
        return file_div(file.path, self._bound(file, chain))

    def _target(self, parent: MarkdownFile, chapter: Path, include: Include) -> Path:
        """mdBook starts from the including file, Quarto from the chapter, knitr from either."""
        folder, name = self._project.folder, include.name
        starts = [parent.path.parent, chapter.parent, folder]
        if self._project.flavour is Flavour.QUARTO or self._project.flavour.is_myst:
            starts = [folder] if name.startswith("/") else [chapter.parent, *starts]
            name = name.lstrip("/")
        paths = [Path(os.path.normpath(start / name)) for start in starts]
        return next((path for path in paths if path.is_file()), paths[0])

    def _titled(self, chapter: Chapter, file: MarkdownFile, blocks: list[Node]) -> list[Node]:
        """The chapter's blocks, with headings as the toolchain numbers and nests them."""
        flavour = self._project.flavour
        if (flavour is Flavour.QUARTO or flavour.is_myst) and len(self._project.chapters) > 1:
            title = file.document["meta"].get("title", {})
            # Sphinx takes the title from the metadata only for a page that starts with none.
            headed = flavour is Flavour.SPHINX and any(each["t"] == "Header" for each in blocks[:2])
            if title.get("t") == "MetaInlines" and not headed:
                blocks = [{"t": "Header", "c": [1, ["", [], []], title["c"]]}, *blocks]
        elif flavour is not Flavour.MDBOOK:
            return blocks
        number = self._next_number(chapter) if flavour is Flavour.MDBOOK else ""
        titled, seen = [], Counter[str]()
        for block in blocks:
            if block["t"] == "Header":
                level, (identifier, classes, pairs), inlines = block["c"]
                if chapter.is_part and level == 1:
                    classes = [*classes, "part"]
                if flavour is Flavour.MDBOOK:
                    classes = [*classes, "unnumbered"]
                    pairs = pairs if seen["Header"] else [*pairs, ["number", number]]
                block = block | {
                    "c": [level + chapter.depth, [identifier, classes, pairs], inlines]
                }
            seen[block["t"]] += 1
            titled.append(block)
        return titled

    def _next_number(self, chapter: Chapter) -> str:
        """mdBook numbers the files in its summary, and no heading within them."""
        if not chapter.numbered:
            return ""
        self._numbers = [*self._numbers, 0][: chapter.depth + 1]
        self._numbers[-1] += 1
        return ".".join(map(str, self._numbers))
