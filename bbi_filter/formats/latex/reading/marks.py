"""The author's own index marks, and the commands that open and print an index."""

import re
from dataclasses import replace

from bbi_filter.formats.latex.reading.cursor import Cursor, uncommented
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.formats.sources.splicing import without
from bbi_filter.model.index import Place
from bbi_filter.model.syntax import USUAL
from bbi_filter.tex.makeindex import find_commands, parse_mark
from bbi_filter.tex.text import closing_brace

_LONGEST_ENTRY = 500
"""A longer one is read as any argument is, lest each seek its brace to the end of the file."""
_UNPLACED = Place(0, 0)


def add_mark(reader: Reader, entry: str, index: str, in_argument: bool) -> None:
    entry = reader.apparatus.processor(index).syntax.respelled(entry, USUAL)
    mark = replace(parse_mark(entry, _UNPLACED, index), in_argument=in_argument)
    expanded = reader.apparatus.only_expanded
    for level in mark.levels:
        if "\\" in level.written or "~" in level.written:
            expanded[level.written] = in_argument and expanded.get(level.written, True)
    if mark.levels:
        reader.apparatus.marked.add(index)
    reader.prose.mark(mark)


def collect_marks(reader: Reader, tex: str, in_argument: bool = True) -> None:
    """Keep the marks in TeX that is not read as prose."""
    if "\\index" in tex:
        for command in find_commands(tex):
            add_mark(reader, command.entry, command.index, in_argument)


def without_marks(tex: str) -> str:
    if "\\index" not in tex:
        return tex
    return without(tex, [command[:2] for command in find_commands(tex)])


def index_mark(reader: Reader, cursor: Cursor, name: str) -> None:
    cursor.star()
    index = cursor.word() if "multind" in reader.apparatus.packages else cursor.options()
    holder, at = cursor.ahead()
    if not holder.text.startswith("{", at):
        return
    # From running text TeX reads the entry verbatim, so that `%` starts no comment.
    reach = min(holder.end, at + _LONGEST_ENTRY)
    end = closing_brace(holder.text, at + 1, reach) if holder.source else -1
    if 0 <= end < holder.end:
        entry, holder.at = holder.text[at + 1 : end], end + 1
    else:
        entry = uncommented(cursor.argument().tex())
    add_mark(reader, entry, index, reader.state.in_argument or not holder.source)


def _make_index(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.handlers["index"], reader.apparatus.own_index = index_mark, None
    options = cursor.options()
    if "multind" in reader.apparatus.packages:
        options = cursor.word()
    keys = dict(re.findall(r"(name|title)\s*=\s*(\{[^}]*\}|[^,]*)", options))
    memoir = reader.apparatus.document_class == "memoir" and "=" not in options
    index = options if memoir or "multind" in reader.apparatus.packages else keys.get("name", "")
    reader.apparatus.made[index.strip("{} ")] = keys.get("title", "")


def _new_index(reader: Reader, cursor: Cursor, name: str) -> None:
    """`\\newindex[title]{name}` of splitidx, `\\newindex{name}{ext}{ext}{title}` of index."""
    title, index = cursor.options(), cursor.word()
    while cursor.peek() == "{":
        title = cursor.word()
    reader.apparatus.made["" if index == "default" else index] = title


def _print_index(reader: Reader, cursor: Cursor, name: str) -> None:
    apparatus = reader.apparatus
    reader.prose.end_passage()
    every = cursor.star()
    index = cursor.word() if "multind" in apparatus.packages else cursor.options()
    for printed in apparatus.made if every else [index]:
        apparatus.printed.setdefault(printed, len(reader.prose.done))


HANDLERS: dict[str, Handler] = {
    "index": index_mark,
    "sindex": index_mark,
    "makeindex": _make_index,
    "newindex": _new_index,
    "renewindex": _new_index,
    "printindex": _print_index,
}
