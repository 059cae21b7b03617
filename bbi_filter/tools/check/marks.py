"""Ranges that do not pair, and marks that makeindex would reject or print twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bbi_filter.config.heading_names import plain_name
from bbi_filter.formats.pandoc.broken_marks import BARE_PERCENT, unclosed_marks
from bbi_filter.model.index import Heading, Kind, Levels, Mark, Style
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.tex.makeindex import encap_of, fields_of, rejection
from bbi_filter.tools.check.finding import Fault

_TOKEN = re.compile(
    r"\\string\s*(?:(?P<kept>\\[a-zA-Z]+) *|(?P<sign>\\.|.))"
    r"|\\protect\s*\\(?P<protected>[a-zA-Z]+) *|\\(?P<word>[a-zA-Z]+) *|\\.|~| +"
)
_ROBUST = re.compile(
    r"(?:text|math)?(?:bf|it|md|normal|rm|sc|sf|sl|tt|up|cal)(?:family|series|shape)?|emph|em|LaTeX"
)
_IN_ARGUMENT = (
    "TeX expands a mark in a note or other argument: put \\string before each macro and ~ there."
)


def mark_faults(manuscript: Manuscript) -> Iterator[Fault]:
    for place, start in unclosed_marks(manuscript):
        yield place, "broken-mark", start, f"{start}… never closes. Balance its braces."
    for mark in manuscript.marks:
        if BARE_PERCENT.search(mark.written):
            name = plain_name(mark.levels)
            problem = "has a bare %, which hides the rest of the line from pandoc and TeX"
            yield mark.place, "broken-mark", name, f"“{name}” {problem}. Write \\%."
    for mark, problem in _unpaired(manuscript.marks):
        name = plain_name(mark.levels)
        yield mark.place, "unpaired-range", name, f"a range of “{name}” {problem}"
    for mark in (*manuscript.marks, *manuscript.blank_marks):
        if (mark.written or not mark.levels) and (reason := rejection(mark.written)):
            message = f"makeindex drops “{mark.written}”: it {reason}"
            yield mark.place, "rejected-mark", plain_name(mark.levels), message
    yield from _spellings(manuscript)
    yield from _mixed_formats(manuscript)


def _unpaired(marks: list[Mark]) -> Iterator[tuple[Mark, str]]:
    opened: dict[tuple[str, Levels], Mark] = {}
    for mark in marks:
        key = mark.index, mark.levels
        if mark.kind is Kind.OPEN:
            if key in opened:
                yield opened[key], "is still open when the next starts. Close it first."
            opened[key] = mark
        elif mark.kind is Kind.CLOSE:
            if (start := opened.pop(key, None)) is None:
                yield mark, "closes here but is not open. Open it, or make this a point."
            elif mark.principal and not start.principal:
                yield mark, "is bold at its end only. Give both ends one style."
    for mark in opened.values():
        yield mark, "opens here and never closes. Close it, or make this a point."


def _spellings(manuscript: Manuscript) -> Iterator[Fault]:
    """makeindex tells entries apart by how the .idx file spells them, not by how they print."""
    first: dict[tuple[str, Levels], dict[tuple[str, ...], Mark]] = defaultdict(dict)
    for mark in manuscript.marks:
        passage = manuscript.passages[mark.place.passage]
        # pandoc writes a note as a macro's argument.
        expanded = mark.in_argument or (Role.NOTE in passage.role and not manuscript.syntaxes)
        printed = tuple(map(_as_printed, mark.levels))
        for depth, heading in enumerate(mark.levels if mark.written else (), 1):
            spelling = fields_of(_expanded(heading.written) if expanded else heading.written)
            first[mark.index, printed[:depth]].setdefault(spelling, mark)
    for (_, levels), spellings in first.items():
        (usual, original), *others = spellings.items()
        name = plain_name(original.levels[: len(levels)])
        passage = manuscript.passages[original.place.passage]
        for spelling, mark in others:
            alike = len({one.levels[len(levels) - 1].written for one in (mark, original)}) == 1
            mend = _IN_ARGUMENT if alike else "Use one spelling and one sort key."
            message = (
                f"“{name}” reaches makeindex as “{'@'.join(spelling)}” here and as "
                f"“{'@'.join(usual)}” at {passage.file}:{passage.line}, so it prints twice. {mend}"
            )
            yield mark.place, "split-entry", name, message


def _as_printed(heading: Heading) -> Heading:
    """Maths is kept as TeX, in which spaces and protection print nothing."""
    return Heading(
        tuple(
            piece._replace(text=re.sub(r"\\string|\\protect|\s", "", piece.text))
            if piece.style is Style.MATH
            else piece
            for piece in heading.pieces
        )
    )


def _expanded(tex: str) -> str:
    """What TeX writes to the .idx file for an entry that stands in a macro's argument."""

    def written(token: re.Match[str]) -> str:
        if kept := token["kept"] or token["sign"]:
            return kept
        if token["protected"] or token["word"]:
            name = token["protected"] or token["word"]
            robust = token["word"] and _ROBUST.fullmatch(name)
            return " " if name == "space" else f"\\{name}{'  ' if robust else ' '}"
        return {"~": "\\nobreakspace  {}", " ": " "}.get(token[0][0], token[0])

    return _TOKEN.sub(written, tex)


def _mixed_formats(manuscript: Manuscript) -> Iterator[Fault]:
    """makeindex prints a page once for each format. Two marks in one paragraph will clash."""
    last: dict[tuple[str, Levels], Mark] = {}
    opened: dict[tuple[str, Levels], Mark] = {}
    for mark in (mark for mark in manuscript.marks if mark.written and not mark.target):
        key, encap = (mark.index, mark.levels), encap_of(mark.written)
        if mark.kind is Kind.CLOSE:
            last[key] = replace(opened.pop(key, mark), place=mark.place)
            continue
        if key in opened:
            clash = mark.kind is Kind.POINT and encap not in ("", encap_of(opened[key].written))
        else:
            before = last.get(key, mark)
            near = before.place.passage == mark.place.passage
            clash = near and before.principal != mark.principal
        if clash:
            name = plain_name(mark.levels)
            message = f"“{name}” has marks in two formats here, so its page prints twice. Keep one."
            yield mark.place, "mixed-formats", name, message
        last[key] = mark
        if mark.kind is Kind.OPEN:
            opened[key] = mark
