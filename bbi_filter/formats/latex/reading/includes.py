"""Commands that bring in another file: chapters, the class and packages."""

import os
import re
from contextlib import suppress
from pathlib import Path

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading.apparatus import Spot, main_language
from bbi_filter.formats.latex.reading.cursor import COMMAND, Cursor, OvergrownError, UnbalancedError
from bbi_filter.formats.latex.reading.files import PACKAGES
from bbi_filter.formats.latex.reading.reader import DocumentEnded, Handler, Reader
from bbi_filter.tex.text import printed_text

_BARE_NAME = re.compile(r'"[^"\r\n]*"|(?:[^\s{}\\%]|\\(?!relax|fi\b|else\b|par\b|input\b))+')
_BEGIN = re.compile(r"\\begin\s*\{document\}|(?P<skip>\\.|%[^\r\n]*)")
_INPUT_PATH = re.compile(r"\{\s*\\input@path\s*\}|\\input@path")
_BEAMER = r"""\newcommand\only[1]{#1}\let\uncover\only\let\visible\only\let\structure\only
\newcommand\pause[1][]{\noindent}\newcommand\frame[2][]{\begin{frame}\relax#2\end{frame}}
\newcommand\frametitle[2][]{\minisec{#2}}\let\framesubtitle\frametitle
\newcommand\note[2][]{}"""
# Language Science Press books name their indexes' macros in a class that is seldom beside them.
_LANGSCI = r"""\newindex{sbj}{sdx}{snd}{Subject index}\newindex{default}{adx}{and}{Name index}
\providecommand\is[1]{\index[sbj]{#1}}\providecommand\il[1]{\index[lan]{#1}}
\providecommand\ia[1]{\index{#1}}\providecommand\isi[1]{#1\is{#1}}
\providecommand\ili[1]{#1\il{#1}}\providecommand\iai[1]{#1\ia{#1}}"""


def read_file(reader: Reader, path: Path, including: Cursor | None = None) -> None:
    files = reader.files
    spot = reader.spot(including) if including else ("", 0)
    source = files.load(path)
    if any(cursor.source is source for cursor in files.open):
        if None in reader.conditions or path.suffix in PACKAGES:
            return
        raise InputError(f"{path} includes itself; remove the circular include", *spot)
    if source in files.seen:
        if including:
            files.frozen.add(path.resolve())
        return
    files.seen[source] = None
    files.size += len(source.text)
    if not source.writable and reader.printing:
        files.warn(f"{path} lies outside the project, so it gets no marks", spot)
    files.open.append(cursor := Cursor(source.text, 0, len(source.text), source))
    try:
        reader.read(cursor)
    except DocumentEnded as ended:
        if source not in files.subfiles:
            reader.apparatus.end = reader.apparatus.end or ended.args[0]
            raise
    except OvergrownError:
        message = "a macro here multiplies its text past bbi's limit; list it in latex.verbatim"
        raise InputError(message, *cursor.spot(cursor.at - 1)) from None
    finally:
        files.open.pop()
    # TeX ends a file's last line, whether or not the file does.
    reader.prose.space()


def _file_name(reader: Reader, tex: str) -> str:
    def body(found: re.Match[str]) -> str:
        if found[1] == "currfiledir":
            here = Path(str(reader.spot(reader.files.open[-1])[0])).parent
            return f"{os.path.relpath(here, reader.files.folders[0])}/"
        macro = reader.macros.get(found[1])
        return macro.body if macro and not macro.signature and len(macro.body) < 200 else found[0]

    for _ in range(3):
        tex = re.sub(COMMAND.pattern + r"\s*", body, tex[:1000])
    return re.sub(r'["{}]', "", tex).strip()


def include(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star(), cursor.optional()
    files, folder = reader.files, None
    if "import" in command or command.endswith("from"):
        base = files.folders[-1 if command.startswith("sub") else 0]
        folder = base / _file_name(reader, cursor.word())
    if cursor.peek() == "{":
        name = cursor.word()
    else:
        holder, start = cursor.ahead()
        name = holder.part(start, holder.at).tex() if cursor.take(_BARE_NAME) else ""
    name = _file_name(reader, name)
    if name.endswith(".ind"):
        reader.apparatus.printed.setdefault("", len(reader.prose.done))
        return
    path = files.find(name, within=folder)
    if not path:
        if reader.printing and command != "InputIfFileExists":
            message = (
                f"cannot find {name or 'the file'}; the rest of the book is indexed without it"
            )
            files.warn(message, reader.spot(cursor))
        return
    if command != "input":
        reader.prose.end_passage()
    if command == "include":
        reader.prose.new_page()
    files.folders.append(folder or (path.parent if "subfile" in command else files.folders[-1]))
    state = reader.state
    # A file is read afresh, even from within an argument or an environment that bbi does not know.
    safe = state.safe or (not reader.prose.draft.length and not state.block and command != "input")
    reader.state = state._replace(safe=safe or _is_chapter(reader, path), in_argument=False)
    try:
        read_file(reader, path, cursor)
    finally:
        files.folders.pop()
        reader.state = reader.state._replace(safe=state.safe, in_argument=state.in_argument)
    if command != "input":
        reader.prose.end_passage()
    if command == "include":
        reader.prose.new_page()


def _is_chapter(reader: Reader, path: Path) -> bool:
    return bool(re.search(r"\\(chapter|(sub)*section)\b", reader.files.load(path).text))


def extend_input_path(reader: Reader, folders: str) -> None:
    """Learn the `{parts/}{../common/}` of `\\input@path`."""
    for folder in re.findall(r"\{([^{}]*)\}", folders):
        reader.files.prefixes[_file_name(reader, folder)] = None


def _append(reader: Reader, cursor: Cursor, command: str) -> None:
    if cursor.take(_INPUT_PATH):
        extend_input_path(reader, cursor.word())
    else:
        reader.unknown(reader, cursor, command)


def _listed_file(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star(), cursor.optional()
    if command == "inputminted":
        cursor.argument()
    reader.prose.end_passage()
    if path := reader.files.find(_file_name(reader, cursor.word())):
        reader.files.frozen.add(path.resolve())
    reader.end_display(cursor)


def _end_input(reader: Reader, cursor: Cursor, command: str) -> None:
    if cursor.source and None not in reader.conditions:
        cursor.at = cursor.end


def _read_package(reader: Reader, cursor: Cursor, name: str, suffix: str) -> None:
    path = reader.files.find(name, suffix)
    if not path or reader.printing:
        return
    groups, conditions = len(reader.groups), len(reader.conditions)
    # Packages change what braces mean. What was learned before that holds.
    with suppress(UnbalancedError):
        read_file(reader, path, cursor)
    del reader.groups[groups:], reader.conditions[conditions:]


def _document_class(reader: Reader, cursor: Cursor, command: str) -> None:
    options, name = cursor.options(), cursor.word()
    apparatus = reader.apparatus
    if command == "documentclass" and apparatus.begin and cursor.source:
        reader.files.subfiles.add(cursor.source)
        cursor.until(_BEGIN)
        return
    reader.printing = False
    if command == "documentclass":
        cursor.optional()
        apparatus.is_subfile = name == "subfiles"
        apparatus.class_language = main_language(options.replace("booklanguage=", ""))
        apparatus.after_class = Spot(cursor.source, cursor.at) if cursor.source else None
    apparatus.document_class = name.rpartition("/")[2]
    if apparatus.document_class.startswith("langsci"):
        reader.read(Cursor.over(_LANGSCI))
    if apparatus.document_class == "beamer":
        reader.read(Cursor.over(_BEAMER))
    _read_package(reader, cursor, name, ".cls")


def _use_package(reader: Reader, cursor: Cursor, command: str) -> None:
    options, apparatus = cursor.options(), reader.apparatus
    for name in map(str.strip, cursor.word().split(",")):
        if name == "babel":
            apparatus.language = main_language(options) or apparatus.language
        elif name == "inputenc":
            apparatus.input_encoding = options.rpartition(",")[2].strip()
        elif name in ("bigfoot", "fancyvrb-ex"):
            apparatus.verbatim_notes = True
        if name not in apparatus.packages:
            apparatus.packages.add(name)
            _read_package(reader, cursor, name, ".sty")


def _fact(reader: Reader, cursor: Cursor, command: str) -> None:
    apparatus = reader.apparatus
    if command == "VerbatimFootnotes":
        apparatus.verbatim_notes = True
        return
    cursor.optional()
    value = cursor.word()
    if command.endswith("language"):
        apparatus.language = main_language(value)
    elif command == "inputencoding":
        apparatus.input_encoding = value
    elif command == "title":
        apparatus.title = _text(value)
    else:
        names = re.split(r"\\and\b|\\lastand\b|\sand\s|,", value)
        apparatus.authors += filter(None, (_text(name.partition("\\\\")[0]) for name in names))


def _text(tex: str) -> str:
    tex = re.sub(r"\\(thanks|[hv]space\*?)\{[^{}]*\}|\\\\(\[[^]]*\])?", " ", tex)
    return printed_text(tex)


HANDLERS: dict[str, Handler] = {
    name: handler
    for handler, names in {
        include: """input include subfile subfileinclude InputIfFileExists import subimport
            inputfrom subinputfrom includefrom subincludefrom includepaper loadglsentries""",
        _append: "g@addto@macro appto gappto eappto xappto preto gpreto",
        _listed_file: "verbatiminput VerbatimInput lstinputlisting inputminted",
        _end_input: "endinput",
        _document_class: "documentclass LoadClass LoadClassWithOptions",
        _use_package: "usepackage RequirePackage",
        _fact: "title author setmainlanguage setdefaultlanguage inputencoding VerbatimFootnotes",
    }.items()
    for name in names.split()
}
