"""Read LaTeX source directly, knowing only as much of TeX as it takes to find the prose."""

import codecs
import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bbi_filter.config.settings import LatexSettings, Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading import (
    blocks,
    conditionals,
    environments,
    glossary,
    includes,
    inline,
    literal,
    loops,
    macros,
    marks,
)
from bbi_filter.formats.latex.reading.book import LatexBook, assemble
from bbi_filter.formats.latex.reading.cursor import Cursor
from bbi_filter.formats.latex.reading.files import ANY_BYTES, Files
from bbi_filter.formats.latex.reading.outline import DEPTHS
from bbi_filter.formats.latex.reading.processors import Processors
from bbi_filter.formats.latex.reading.reader import DocumentEnded, Handler, Reader
from bbi_filter.formats.latex.reading.unknown import unknown_command
from bbi_filter.formats.latex.reading.vocabulary import Environment
from bbi_filter.formats.sources.source import Source, Sources
from bbi_filter.model.manuscript import Manuscript, Role

__all__ = ["LatexBook", "read_again", "read_latex"]

_MODULES = (
    inline, literal, blocks, marks, macros, environments, conditionals, includes, loops, glossary,
)  # fmt: skip
_HANDLERS = {name: handler for module in _MODULES for name, handler in module.HANDLERS.items()}
_FIXED = {
    *DEPTHS, *macros.HANDLERS, *conditionals.HANDLERS, "\\", "[", "(", " ",
    *"""begin end item par label ref pageref cite emph textit textbf texttt footnote caption verb
    url href input include index makeindex printindex appendix frontmatter mainmatter backmatter
    title author maketitle tableofcontents em bf it tt usepackage documentclass""".split(),  # noqa: SIM905
}  # fmt: skip
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^]]{0,2000}\]\s*)?\{([^{}]*)|\\.|%[^\r\n]*")
_CODECS = {"ansinew": "cp1252", "applemac": "mac-roman", "macce": "mac-latin2", "utf8x": "utf-8"}

log = logging.getLogger(__name__)


def read_latex(paths: Sequence[Path], settings: Settings) -> LatexBook:
    """Read a root file and all that it includes, or chapter files in order."""
    reader = _read(paths, settings, Sources(settings.project, paths), ANY_BYTES)
    if error := reader.files.not_utf8:
        encoding = _codec(reader.apparatus.input_encoding)
        if encoding == "utf-8":
            raise InputError(f"{error}, or declare its encoding with inputenc")
        if encoding != codecs.lookup(ANY_BYTES).name:
            reader = _read(paths, settings, Sources(settings.project, paths), encoding)
    for warning in reader.files.warnings:
        log.warning("%s", warning)
    for name, words in reader.files.unknown_words.most_common():
        level = logging.INFO if words > 2000 else logging.DEBUG
        advice = "if it holds ordinary prose, list it in latex.prose"
        log.log(level, "bbi: no marks go into the unknown environment %s; %s", name, advice)
    book = assemble(reader, paths, _subject_index(reader, settings))
    if book.fault:
        log.warning("%s", book.fault)
    return book


def read_again(book: LatexBook, texts: Mapping[Source, str], settings: Settings) -> Manuscript:
    """The manuscript that the book would give if these files had other texts."""
    reader = _read(book.paths, settings, book.sources.with_texts(texts), ANY_BYTES)
    return assemble(reader, book.paths, book.subject_index).manuscript


def _read(paths: Sequence[Path], settings: Settings, sources: Sources, encoding: str) -> Reader:
    files = Files(sources, encoding)
    # So that `*.tex` works, the root goes first and brings its chapters in their order.
    classes = {path: _class_of(files.load(path).text) for path in paths if paths[1:]}
    ordered = sorted(paths, key=lambda path: classes.get(path) in (None, "subfiles"))
    files.folders.append(ordered[0].parent)
    reader = Reader(files, _HANDLERS, _unknown)
    reader.fixed |= _FIXED
    reader.apparatus.processor = Processors(ordered[0], sources, settings.latex.makeindex).of
    _declare(reader, settings.latex)
    for path in ordered:
        if reader.apparatus.end and not classes[path] and files.load(path) not in files.seen:
            advice = "if a macro includes it, list that in latex.includes"
            files.warn(f"left out, since {ordered[0]} does not include it; {advice}", (path, 0))
            continue
        with suppress(DocumentEnded):
            includes.read_file(reader, path)
        reader.prose.end_passage()
    if not reader.printing:
        raise InputError("found no \\begin{document}; name the book's root file", ordered[0])
    return reader


def _class_of(tex: str) -> str | None:
    """None for a chapter, and for a picture that compiles on its own."""
    name = next((found[1] for found in _CLASS.finditer(tex) if found[1]), None)
    return None if name == "standalone" else name


def _unknown(reader: Reader, cursor: Cursor, name: str) -> None:
    if not conditionals.undeclared_if(reader, cursor, name):
        unknown_command(reader, cursor, name)


def _title(reader: Reader, cursor: Cursor, name: str) -> None:
    ((title, _),) = inline.prose_arguments(cursor, "sot")
    level = re.search("part|chap|(sub){0,2}sec", name.lower())
    depth = next(d for word, d in DEPTHS.items() if word.startswith(level[0] if level else "sec"))
    blocks.begin_section(reader, title, depth, numbered=False)


def _declare(reader: Reader, settings: LatexSettings) -> None:
    """Give macros and environments the meanings that the settings name."""
    meanings: list[tuple[tuple[str, ...], Handler, Environment | None]] = [
        (settings.emphasis, inline.styled("sot", Role.EMPHASIS), None),
        (settings.titles, _title, None),
        (
            settings.includes,
            lambda reader, cursor, _: includes.include(reader, cursor, "include"),
            None,
        ),
        (settings.verbatim, literal.inline_code, Environment("listing")),
        (settings.marks, marks.index_mark, None),
        (settings.prose, inline.styled("sop", Role.PLAIN), Environment()),
    ]
    for names, handler, environment in meanings:
        for name in (name.removeprefix("\\") for name in names):
            reader.handlers[name] = handler
            reader.fixed.add(name)
            if environment:
                reader.environments[name] = environment
                reader.fixed.add(f"begin {name}")


def _codec(input_encoding: str) -> str:
    try:
        return codecs.lookup(_CODECS.get(input_encoding, input_encoding)).name
    except LookupError:
        return "utf-8"


def _subject_index(reader: Reader, settings: Settings) -> str:
    name, known = settings.subject_index, reader.apparatus.index_names
    if name is None:
        return reader.apparatus.subject_index()
    if name and name not in known and reader.apparatus.begin:
        names = ", ".join(filter(None, known)) or "none"
        raise InputError(f"subject-index is {name!r}, but the book's named indexes are: {names}")
    return name
