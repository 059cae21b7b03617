"""Sections, environments and list items."""

import re
from contextlib import nullcontext, suppress

from bbi_filter.formats.latex.reading import vocabulary
from bbi_filter.formats.latex.reading.apparatus import Spot
from bbi_filter.formats.latex.reading.cursor import BLANK_LINE, Cursor, UnbalancedError
from bbi_filter.formats.latex.reading.inline import prose_arguments
from bbi_filter.formats.latex.reading.labels import label
from bbi_filter.formats.latex.reading.literal import show_display
from bbi_filter.formats.latex.reading.marks import collect_marks, without_marks
from bbi_filter.formats.latex.reading.outline import CHAPTER, DEPTHS, Outline
from bbi_filter.formats.latex.reading.reader import DocumentEnded, Handler, Reader
from bbi_filter.formats.latex.reading.unknown import kind_of_text, read_parameters
from bbi_filter.formats.latex.reading.vocabulary import ENVIRONMENTS, Environment
from bbi_filter.model.manuscript import OPAQUE, Role

_CATCODE_CHANGE = re.compile(r"`\\?(.) ?=? ?(?:\d+|\\[a-z]+)")
_SPECIAL_COLUMN = re.compile(r"[<>]\s*\{[^}]*(\$|\\\(|case|collect)|(?<![a-zA-Z\\])S")
_INNER = re.compile(r"(?s)\\begin\{([^{}]*)\}.*?(?:\\end\{\1\}|\Z)")
_CAPTION = re.compile(r"\\caption(?![a-zA-Z])|(?P<skip>\\.|%[^\r\n]*)")
_LIST_START = re.compile(r"\\begin(?!\{(tabular|tikzpicture))")
_LONGEST_PARAMETER = 300


def begin_section(reader: Reader, title: Cursor, depth: int, numbered: bool) -> None:
    if not reader.printing:
        return
    prose = reader.prose
    prose.end_passage()
    # A group that a macro opened may have been closed by an unknown macro, so close it here.
    for group in reader.groups[:]:
        if group.name == "ea" or (group.name != "{" and not group.cursor.source):
            reader.close(group.name)
    if depth <= CHAPTER:
        prose.new_page()
    prose.section = number = reader.outline.add(depth, numbered)
    first = len(prose.done)
    block = Role.TITLE | reader.state.block & Role.EXCLUDED
    reader.read_inside(title, role=Role.PLAIN, block=block, safe=False, in_argument=True)
    prose.end_passage()
    drafts = [draft for draft in prose.done[first:] if draft.role & Role.TITLE]
    section, text = reader.outline.sections[number], " ".join("".join(d.parts) for d in drafts)
    section.title = " ".join(text.replace(OPAQUE, "").split())
    section.label = label(drafts, reader.macros)


def _section(reader: Reader, cursor: Cursor, name: str) -> None:
    starred = cursor.star() or name not in DEPTHS
    cursor.optional(), cursor.optional()
    depth = DEPTHS[{"addpart": "part", "addchap": "chapter", "addsec": "section"}.get(name, name)]
    begin_section(reader, cursor.argument(), depth, not starred)


def _label(reader: Reader, cursor: Cursor, name: str) -> None:
    cursor.optional()
    key, prose = cursor.word(), reader.prose
    section = reader.outline.sections[prose.section]
    in_title = reader.state.block & Role.TITLE
    after_title = not prose.draft.length and prose.done and prose.done[-1].role & Role.TITLE
    if not section.identifier and (in_title or after_title):
        section.identifier = key
    prose.draft.solid = False


def _matter(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.end_passage()
    if name == "appendix":
        reader.outline.begin_appendix()
    else:
        reader.outline.main_matter = name == "mainmatter"


def _set_counter(reader: Reader, cursor: Cursor, name: str) -> None:
    counter, value = cursor.word(), cursor.word()
    if re.fullmatch(r"-?[0-9]{1,4}", value):
        if counter == "secnumdepth":
            reader.outline.numbered_depth = int(value)
        elif counter in DEPTHS:
            reader.outline.counters[DEPTHS[counter]] = int(value)


def _item(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.end_passage()
    if name == "bibitem":
        cursor.optional(), cursor.argument()
    elif label := cursor.optional():
        defines = any(group.name.endswith("description") for group in reader.groups[-1:])
        reader.read_argument(label, Role.DEFINED if defines else Role.PLAIN)
        reader.prose.unsettle()
        reader.prose.space()
        reader.skip_overlay(cursor)


def environment_named(reader: Reader, name: str) -> Environment:
    for known in (reader.environments, ENVIRONMENTS):
        if found := known.get(name) or known.get(name.removesuffix("*")):
            return found
    if (role := vocabulary.statement_role(name)) is not None:
        return Environment("prose", role, "h")
    # `\begin{name}` calls `\name`, so any command may serve as an environment.
    if macro := reader.macros.get(name):
        if vocabulary.VERBATIM_CODE.search(macro.body):
            return Environment("listing")
    elif name in vocabulary.SILENT:
        return Environment(signature=vocabulary.SILENT[name])
    elif name in vocabulary.SWITCHES:
        return Environment("text" if vocabulary.SWITCHES[name] == Role.CODE else "prose")
    return Environment("listing" if vocabulary.UNREADABLE.search(name) else "unknown")


def _floats(reader: Reader, name: str) -> bool:
    """Whether an environment's text need not share a page with the text around it."""
    return name == "frame" or Role.CAPTION in environment_named(reader, name).role


def _begin(reader: Reader, cursor: Cursor, command: str) -> None:
    start = cursor.text.rfind("\\begin", 0, cursor.at)
    name = cursor.word()
    environment = environment_named(reader, name)
    if name == "document":
        _begin_document(reader, Spot(cursor.source, start) if cursor.source else None)
    elif environment.kind not in ("prose", "text", "unknown"):
        _pass_over(reader, cursor, name, environment.kind)
    elif reader.printing and environment.kind == "unknown":
        _enter_unknown(reader, cursor, name, environment.role)
    elif reader.printing:
        _enter(reader, cursor, name, environment)
    if environment.kind in ("listing", "picture"):
        reader.end_display(cursor)


def _begin_document(reader: Reader, spot: Spot | None) -> None:
    apparatus, prose = reader.apparatus, reader.prose
    if apparatus.begin is None:
        apparatus.begin = spot
        prose.end_passage()
        marks = [(0, mark) for draft in (*prose.done, prose.draft) for _, mark in draft.marks]
        prose.done, prose.draft.marks, prose.section = [], marks, 0
        outline, reader.outline = reader.outline, Outline()
        reader.outline.numbered_depth = outline.numbered_depth
        reader.groups.clear()
        reader.state = type(reader.state)()
        prose.shorthands = (apparatus.language or apparatus.class_language) == "de"
    reader.printing = True


def _enter(reader: Reader, cursor: Cursor, name: str, environment: Environment) -> None:
    reader.prose.end_passage()
    reader.open(name, cursor)
    state, first = reader.state, len(reader.prose.done)
    reader.state = state._replace(
        block=state.block | environment.role,
        safe=state.safe and environment.kind == "prose",
        in_argument=state.in_argument or environment.in_argument,
        galley=reader.prose.new_galley() if _floats(reader, name) else state.galley,
    )
    if name == "appendices":
        reader.outline.begin_appendix()
    for letter in environment.signature:
        reader.skip_overlay(cursor)
        if letter == "s":
            cursor.star()
            continue
        argument = cursor.optional() if letter in "oh" else cursor.argument()
        if argument and letter in "ht" and not re.search(r"[=:_]\S", without_marks(argument.tex())):
            reader.read_passage(argument, Role.TITLE)
        elif argument and letter == "c" and _SPECIAL_COLUMN.search(argument.tex()):
            reader.state = reader.state._replace(safe=False)
    reader.skip_overlay(cursor)
    # A slide's title and subtitle may be left out.
    while name == "frame" and cursor.peek() == "{":
        reader.read_passage(cursor.argument(), Role.TITLE)
    # A class may give it more parameters than bbi knows of.
    while cursor.source and cursor.text.startswith("{", cursor.at, cursor.end):
        start = cursor.at + 1
        if (end := cursor.closer("}", start, min(cursor.end, start + _LONGEST_PARAMETER))) < 0:
            break
        cursor.at = end + 1
        reader.read_inside(cursor.part(start, end), safe=False)
        reader.prose.unsettle()
    if environment.role == Role.CAPTION and not vocabulary.SIDE_FLOATS.match(name):
        holder, at = cursor.ahead()
        # A float of the book's own may have begun with a caption, whose space a list takes over.
        if name not in reader.environments or not _LIST_START.match(holder.text, at):
            _open_float(reader, cursor, reader.state.galley)
            reader.prose.caption = next(iter(reader.prose.done[first:]), None)


def _open_float(reader: Reader, cursor: Cursor, galley: int) -> None:
    if cursor.source and reader.state.safe:
        reader.prose.openings[galley] = cursor.source, cursor.at, reader.state.in_argument


def _floating_code(reader: Reader, content: Cursor) -> bool:
    """Read the caption of an algorithm or a listing, if it has one."""
    prose, rest = reader.prose, content.copy()
    if not (reader.printing and (before := rest.until(_CAPTION))):
        return False
    ((caption, _),) = prose_arguments(rest, "sot")
    prose.end_passage()
    galley, code = prose.new_galley(), before.tex() + rest.tex()
    before.optional()
    _open_float(reader, before, galley)
    collect_marks(reader, code)
    reader.read_passage(caption, Role.CAPTION, galley=galley)
    prose.unread(without_marks(code))
    return True


def _enter_unknown(reader: Reader, cursor: Cursor, name: str, role: Role) -> None:
    """Unless it holds plain prose, it may be a listing, with no marks and unpaired braces."""
    if (content := reader.until_end(cursor, name)) is None:
        _enter(reader, cursor, name, Environment("text", role))
        return
    reader.prose.end_passage()
    tex = without_marks(content.tex())
    kind = kind_of_text(reader, tex)
    safe = kind == "prose" and not vocabulary.PERHAPS_VERBATIM.search(name)
    if not safe:
        reader.files.unknown_words[name] += len(tex.split())
    if kind == "listing":
        show_display(reader, cursor, content)
    else:
        fault, state = reader.fault, reader.state
        with nullcontext() if safe else suppress(UnbalancedError):
            read_parameters(reader, content)
            # A caption outside any other environment shows that this one is a float.
            floats = not state.galley and "\\caption{" in _INNER.sub("", tex)
            galley = reader.prose.new_galley() if floats else state.galley
            block = state.block | role
            reader.read_inside(content, safe=safe and state.safe, block=block, galley=galley)
        reader.fault = reader.fault if safe else fault
    reader.prose.end_passage()
    if not safe:
        reader.end_display(cursor)


def _pass_over(reader: Reader, cursor: Cursor, name: str, kind: str) -> None:
    start = cursor.at
    content = reader.until_end(cursor, name, verbatim=kind not in ("maths", "picture"))
    if content is None:
        if cursor.source and reader.printing:
            opening = "\\[" if name == "[" else f"\\begin{{{name}}}"
            fault = cursor.unbalanced(f"{opening} is never closed; add its end", start)
            if kind != "maths" or reader.fault:
                raise fault
            reader.doubt(fault)
            cursor.until(BLANK_LINE)
    elif name.removesuffix("*") in vocabulary.FLOATING_CODE and _floating_code(reader, content):
        return
    elif kind in ("maths", "picture"):
        show_display(reader, cursor, content)
    elif kind == "listing":
        reader.prose.end_passage()
        reader.prose.unread(without_marks(content.tex()))


def _display(reader: Reader, cursor: Cursor, name: str) -> None:
    if reader.printing:
        _pass_over(reader, cursor, "[", "maths")


def _end(reader: Reader, cursor: Cursor, command: str) -> None:
    start = cursor.text.rfind("\\end", 0, cursor.at)
    name = cursor.word()
    ends_in_prose = reader.prose.draft.length and Role.TABLE not in reader.state.block
    reader.prose.end_passage()
    if name != "document":
        reader.close(name)
        display = not ends_in_prose or _floats(reader, name)
        if display and name not in vocabulary.OWN_PAGES:
            reader.end_display(cursor)
    elif reader.printing:
        raise DocumentEnded(Spot(cursor.source, start) if cursor.source else None)


def _unskip(reader: Reader, cursor: Cursor, name: str) -> None:
    """The mark that follows ends a range, and belongs to the text before."""
    reader.prose.end_passage()
    reader.prose.caption = reader.prose.last_text()


def _group(reader: Reader, cursor: Cursor, name: str) -> None:
    if name in ("begingroup", "bgroup"):
        if cursor.source and reader.printing:
            reader.open("group", cursor)
    elif reader.groups and reader.groups[-1].name == "group":
        reader.close("group")


def _catcode(reader: Reader, cursor: Cursor, name: str) -> None:
    """Once a backslash or a brace is an ordinary character, a mark would be printed."""
    change = cursor.take(_CATCODE_CHANGE) if name == "catcode" else None
    if reader.printing and cursor.source and (not change or change[1] in "\\{}"):
        reader.state = reader.state._replace(safe=False)
    reader.prose.unsettle()


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*DEPTHS, "addpart", "addchap", "addsec"), _section),
    **dict.fromkeys(("frontmatter", "mainmatter", "backmatter", "appendix"), _matter),
    **dict.fromkeys(("begingroup", "endgroup", "bgroup", "egroup"), _group),
    "bbiunskip": _unskip,
    "label": _label,
    "setcounter": _set_counter,
    "item": _item,
    "bibitem": _item,
    "catcode": _catcode,
    "dospecials": _catcode,
    "begin": _begin,
    "end": _end,
    "[": _display,
}
