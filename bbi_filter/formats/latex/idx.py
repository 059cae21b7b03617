"""The .idx file in which a LaTeX build lists each mark with its page."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from bbi_filter.errors import InputError, located
from bbi_filter.model.index import SUBJECTS, Index, Kind, Mark, Place, Style
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.syntax import USUAL, Syntax
from bbi_filter.rendering.pages import PageRange, Pages, built_text, page_number
from bbi_filter.tex.makeindex import NOTE, encap_of, parse_mark
from bbi_filter.tex.text import STYLES, printed_text

log = logging.getLogger(__name__)

_REBUILD = "run `bbi mark` with the same settings, and build the marked sources again"
_LINE = re.compile(r"\\indexentry\s*(?:\[([^\]]*)\])?\s*\{(.*)\}\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*")
_HYPERREF = re.compile(r"hyperindexformat\s*\{\\(.*)\}$")


def read_idx(path: Path, syntaxes: Mapping[str, Syntax]) -> Iterator[tuple[Mark, str]]:
    """Each mark and its page, in the order of the pages. The marks have no real place."""
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1):
        if not line.strip():
            continue
        if not (found := _LINE.fullmatch(line)):
            problem = r"expected \indexentry{...}{page}: name the .idx file that LaTeX writes"
            raise InputError(problem, path, number)
        syntax = syntaxes.get(found[1] or path.stem) or syntaxes.get("", USUAL)
        entry = syntax.respelled(_HYPERREF.sub(r"\1", found[2]), USUAL)
        mark = parse_mark(entry, Place(0, 0), found[1] or "")
        if mark.levels:
            yield mark, printed_text(found[3])


def read_pages(paths: Sequence[Path], index: Index, manuscript: Manuscript) -> Pages:
    """The pages in a build's .idx files. A file such as `names.idx` is for the index so named."""
    pages = Pages({})
    for path in paths:
        opened: dict[tuple[str, str], int] = {}
        for mark, page, series in _in_series(read_idx(path, manuscript.syntaxes)):
            pages.series.setdefault(page, series)
            note = encap_of(mark.written) == NOTE
            style = STYLES.get(mark.page_format, Style.PLAIN)
            here = PageRange(page, page, mark.principal, note, style, series, series)
            name = mark.index or path.stem
            key = (name if name in index.entries else SUBJECTS, built_text(mark.levels))
            if mark.kind is Kind.CLOSE and key in opened:
                position = opened.pop(key)
                pages.ranges[key][position] = pages.ranges[key][position].until(here)
            elif mark.kind in (Kind.POINT, Kind.OPEN):
                pages.ranges.setdefault(key, []).append(here)
                if mark.kind is Kind.OPEN:
                    opened[key] = len(pages.ranges[key]) - 1
    _compare(pages, index, paths[0])
    return pages


def _compare(pages: Pages, index: Index, path: Path) -> None:
    wanted = [(name, levels) for name, levels, entry in index.walk() if entry.locators]
    missing = [built_text(levels) for name, levels in wanted if not pages.of_entry(name, levels)]
    if missing:
        problem = f"no page for {len(missing)} of {len(wanted)} entries, such as '{missing[0]}'"
        if len(missing) * 2 > len(wanted):
            raise InputError(f"{problem}: {_REBUILD}", path)
        log.warning("%s", located(f"{problem}, so they are left out: {_REBUILD}", path))
    known = {built_text(levels) for _, levels in wanted}
    if unknown := [text for _, text in pages.ranges if text not in known]:
        problem = f"{len(unknown)} entries, such as '{unknown[0]}', are not in the sources as read"
        log.warning("%s", located(f"{problem}, so they are left out: {_REBUILD}", path))


def _in_series(rows: Iterable[tuple[Mark, str]]) -> Iterator[tuple[Mark, str, int]]:
    """Count the times that the numbering changes or starts again, as in roman back matter."""
    series, before = 0, ("", 0)
    for mark, page in rows:
        now = page_number(page)
        series += now[0] != before[0] or now[1] < before[1]
        before = now
        yield mark, page, series
