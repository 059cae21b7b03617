"""ConTeXt: entries of its own registers."""

import re

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import SUBJECTS, Heading, Kind, Mark, Piece, Style, joined
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import as_text, pieces_of
from bbi_filter.rendering.words import words_for

_SWITCHES = {Style.ITALIC: "\\em ", Style.CODE: "\\tt "}
_SPECIAL = re.compile(r"[\\{}$%#&_^~|+\[\]]|-(?=[->])")


def add_marks(job: Job) -> None:
    marks = ((mark.place, _mark(job, mark, name)) for mark, name in job.all_marks())
    replace_marks(job, "context", marks)


def add_indexes(job: Job) -> None:
    indexes = job.by_anchor()

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        # With the check, a cross-reference is dropped unless its words are exactly an entry's.
        command = f"\\placeregister[{_register(job, index.name)}][compress=yes,check=no]"
        return [*slot.opening(index), raw_block("context", command)]

    place_indexes(job, indexes, write)
    named = [f"\\defineregister[{_register(job, index.name)}]" for index in indexes if index.name]
    setup = "\n".join(["\\defineprocessor[bbibold][style=bold]", *named])
    job.document["blocks"].insert(0, raw_block("context", setup))


def _register(job: Job, name: str) -> str:
    """A register's name is also a macro's, so it holds only letters."""
    if name == SUBJECTS:
        return "index"
    return "bbiindex" + "i" * list(job.index.entries).index(name)


def _mark(job: Job, mark: Mark, range_name: str) -> str:
    register = _register(job, mark.index)
    if mark.kind is Kind.CLOSE:
        return f"\\stopregister[{register}][{range_name}]\\relax{{}}"
    keys = "bbibold->" * mark.principal + "+".join(map(_key, mark.levels))
    entry = f"[{keys}]{{{'+'.join(_text(level.pieces) for level in mark.levels)}}}"
    if mark.kind is Kind.OPEN:
        return f"\\startregister[{register}][{range_name}]{entry}"
    if mark.target:
        # ConTeXt prints "see" itself, and has no "see also".
        words = words_for(job.index.language)
        also = f"{words.see_also} ".replace(f"{words.see} ", "") * (mark.kind is Kind.SEE_ALSO)
        return f"\\see{register}{entry}{{{also}{_text(joined(mark.target))}}}"
    return f"\\{register}{entry}"


def _key(heading: Heading) -> str:
    """In lower case, since ConTeXt files every capital before every small letter."""
    text = _SPECIAL.sub(" ", heading.sort or as_text(heading.pieces))
    return " ".join(text.lower().split()) or "*"


def _text(pieces: tuple[Piece, ...]) -> str:
    return "".join(map(_piece, pieces_of(pieces)))


def _piece(piece: Piece) -> str:
    if piece.style is Style.MATH:
        return f"\\m{{{piece.text}}}"
    text = _SPECIAL.sub(lambda found: f"\\char{ord(found[0])}\\kern0pt{{}}", piece.text)
    return f"{{{_SWITCHES[piece.style]}{text}}}" if piece.style in _SWITCHES else text
