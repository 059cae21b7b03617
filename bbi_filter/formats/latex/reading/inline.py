"""Commands within a paragraph: fonts, symbols, references and notes."""

import re

from bbi_filter.formats.latex.reading import vocabulary
from bbi_filter.formats.latex.reading.citing import bibliography, note_citations
from bbi_filter.formats.latex.reading.cursor import BLANK_LINE, Cursor
from bbi_filter.formats.latex.reading.marks import collect_marks, without_marks
from bbi_filter.formats.latex.reading.prose import PassageDraft
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.tex.text import ACCENTS, SYMBOLS, accented

_UPRIGHT = Role.NOTE | Role.LIST | Role.TABLE
# A list or `center` merges its space with the caption's, unless a mark stands between them.
_AFTER_CAPTION = re.compile(
    r"\\(label|index|centering|includegraphics|begin\{tabular"
    r"|end\{(?!center|flush|minipage|quot))"
)
_GLOSS_LINE = re.compile(r"\\\\|" + BLANK_LINE.pattern)


def prose_arguments(cursor: Cursor, signature: str) -> list[tuple[Cursor, bool]]:
    """Take a command's arguments. Return the prose among them, and whether it can hold a mark."""
    found = []
    for letter in signature:
        if letter == "s":
            cursor.star()
        elif letter == "o":
            cursor.optional()
        else:
            argument = cursor.argument(literal=letter == "u")
            found += [(argument, letter == "p")] if letter in "pt" else []
    return found


def styled(signature: str, role: Role) -> Handler:
    def handle(reader: Reader, cursor: Cursor, name: str) -> None:
        # Emphasis corrects the letter before it only within italic text.
        if role != Role.EMPHASIS or reader.state.role or reader.state.block & ~_UPRIGHT:
            reader.prose.withdraw_spot()
        for argument, safe in prose_arguments(cursor, signature):
            reader.read_argument(argument, role, safe)
        # \multicolumn ends by dropping the spaces that a mark would bring back.
        looks_ahead = name == "multicolumn" or name in vocabulary.LETTERSPACING
        reader.prose.unsettle() if looks_ahead else reader.settle(cursor)
        reader.prose.draft.corrected |= role != Role.CODE and name.startswith(("text", "emph"))

    return handle


def _switch(reader: Reader, cursor: Cursor, name: str) -> None:
    role = vocabulary.SWITCHES[name]
    reader.state = reader.state._replace(role=role and reader.state.role | role)


def _silent(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.SILENT[name])
    if name == "pagebreak":
        reader.prose.new_page()
    reader.prose.unsettle()


def _space(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.SPACES.get(name, ""))
    reader.prose.space()


def _break(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.end_passage()
    if name.endswith("page"):
        reader.prose.new_page()


def _new_line(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, "so")
    reader.prose.end_passage() if reader.state.block & Role.TABLE else reader.prose.space()


def _reference(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.REFERENCES[name])
    if name == "eqref":
        reader.prose.withdraw_spot()
    reader.show(cursor, OPAQUE)
    reader.prose.unsettle()


def _citation(reader: Reader, cursor: Cursor, name: str) -> None:
    ((keys, _),) = prose_arguments(cursor, vocabulary.CITATIONS[name])
    reader.show(cursor, OPAQUE)
    note_citations(reader, name, [keys])
    reader.prose.unsettle()


def _symbol(reader: Reader, cursor: Cursor, name: str) -> None:
    if SYMBOLS[name] == " ":
        reader.prose.space()
    else:
        reader.show(cursor, SYMBOLS[name])
        reader.prose.draft.corrected |= name == "/"
        reader.settle(cursor)


def _accent(reader: Reader, cursor: Cursor, name: str) -> None:
    base = cursor.word()
    reader.show(cursor, accented(name, base if re.fullmatch(r"\\[ij]|[^\\{}\s]?", base) else ""))
    if base.startswith("\\") and cursor.text[cursor.at - 1].isalpha():
        cursor.at = max(cursor.at, cursor.ahead()[1]) if cursor.source else cursor.at
    reader.settle(cursor)


def _quotation(reader: Reader, cursor: Cursor, name: str) -> None:
    ((argument, _),) = prose_arguments(cursor, "st")
    reader.show(cursor, "“")
    reader.read_argument(argument, safe=name == "enquote")
    reader.show(cursor, "”")
    reader.settle(cursor)


def _xspace(reader: Reader, cursor: Cursor, name: str) -> None:
    # It looks at the next token, which must therefore not be a mark.
    reader.prose.unsettle()
    if cursor.peek() not in ",.'/?;:!~-)}{":
        reader.prose.space()


def _passage(reader: Reader, cursor: Cursor, name: str) -> None:
    signature, role = vocabulary.PASSAGES[name]
    reader.prose.end_passage()
    first, state = len(reader.prose.done), reader.state
    floats = role == Role.CAPTION and bool(state.galley)
    # Where a macro makes the whole float, the caption is all of it that the source has.
    moving = floats and not cursor.source and state.galley not in reader.prose.openings
    moving = moving and _has_plain_captions(reader)
    for argument, safe in prose_arguments(cursor, signature):
        reader.read_passage(argument, role, safe or moving, moving=moving or state.moving)
    if floats and reader.prose.done[first:]:
        _mark_behind(reader, cursor, reader.prose.done[first])


def _has_plain_captions(reader: Reader) -> bool:
    apparatus = reader.apparatus
    own = "caption" in apparatus.defined or any(s.path.suffix == ".cls" for s in reader.files.seen)
    return not own and bool(vocabulary.PLAIN_CAPTIONS.fullmatch(apparatus.document_class))


def _subfloat(reader: Reader, cursor: Cursor, name: str) -> None:
    """`[for the list][caption]{body}`, where a single option is both."""
    listed, caption = cursor.optional(), cursor.optional()
    for part in filter(None, (caption or listed, cursor.argument())):
        reader.read_passage(part, Role.CAPTION)


def _after_page(reader: Reader, cursor: Cursor, name: str) -> None:
    """Its text floats to the next page, and its marks with it."""
    reader.read_passage(cursor.argument(), Role.CAPTION, True, galley=reader.prose.new_galley())


def _mark_behind(reader: Reader, cursor: Cursor, caption: PassageDraft) -> None:
    """A float may land on any page, so its caption's marks stay in it, where a label would."""
    reader.prose.caption = caption
    state, (holder, at) = reader.state, cursor.ahead()
    if cursor.source and state.safe and _AFTER_CAPTION.match(holder.text, at):
        caption.mark_at(cursor.source, cursor.at, state.in_argument)


def _note(reader: Reader, cursor: Cursor, name: str) -> None:
    ((argument, safe),) = prose_arguments(cursor, vocabulary.NOTES[name])
    prose, state = reader.prose, reader.state
    paragraph, done = prose.draft, prose.done
    prose.draft, prose.done = PassageDraft(), paragraph.notes
    try:
        reader.read_inside(
            argument,
            role=Role.PLAIN,
            block=Role.NOTE | state.block & ~(Role.TITLE | Role.TABLE | Role.CAPTION),
            # LaTeX drops the text of a note in a table or float, and a mark with it.
            safe=safe and state.safe and not state.block & (Role.TABLE | Role.CAPTION),
            in_argument=state.in_argument or not reader.apparatus.verbatim_notes,
        )
        prose.end_passage()
    finally:
        paragraph.marks += [(paragraph.length, mark) for _, mark in prose.draft.marks]
        prose.draft, prose.done, paragraph.solid = paragraph, done, False


def _gloss(reader: Reader, cursor: Cursor, name: str) -> None:
    """Each line of an interlinear gloss is cut at its spaces and aligned word by word."""
    reader.prose.end_passage()
    # linguex writes `\exg.`, with two lines.
    for _ in range(name.count("l") or 2 * (cursor.peek() == ".")):
        if line := cursor.until(_GLOSS_LINE):
            collect_marks(reader, line.tex())
            reader.prose.unread(without_marks(line.tex()))


def _example(reader: Reader, cursor: Cursor, name: str) -> None:
    """gb4e's short forms, `\\ea` to `\\z`."""
    reader.prose.end_passage()
    if name.startswith("z"):
        reader.close("ea")
        return
    if name != "ex":
        reader.open("ea", cursor)
        reader.state = reader.state._replace(block=reader.state.block | Role.EXERCISE, safe=False)
    if cursor.optional() and cursor.peek() == "{":
        reader.read_argument(cursor.argument())


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(SYMBOLS, _symbol),
    **dict.fromkeys(ACCENTS, _accent),
    **{name: styled(*meaning) for name, meaning in vocabulary.INLINE.items()},
    **dict.fromkeys(vocabulary.SWITCHES, _switch),
    **dict.fromkeys(vocabulary.SILENT, _silent),
    **dict.fromkeys((*vocabulary.SPACES, "\r"), _space),
    **dict.fromkeys(vocabulary.BREAKS, _break),
    **dict.fromkeys(vocabulary.REFERENCES, _reference),
    **dict.fromkeys(vocabulary.CITATIONS, _citation),
    **dict.fromkeys(("bibliography", "addbibresource", "addglobalbib"), bibliography),
    **dict.fromkeys(vocabulary.PASSAGES, _passage),
    **dict.fromkeys(vocabulary.NOTES, _note),
    **dict.fromkeys(("gll", "glll", "gllll", "exg", "ag", "bg", "cg"), _gloss),
    **dict.fromkeys(("ea", "eal", "eas", "ex", "z", "zl", "zs"), _example),
    **dict.fromkeys(("enquote", "say"), _quotation),
    **dict.fromkeys(("subfloat", "subfigure", "subtable", "subtop", "subbottom"), _subfloat),
    "afterpage": _after_page,
    "glt": _break,
    "\\": _new_line,
    "xspace": _xspace,
}
