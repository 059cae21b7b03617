"""The .idx file in which a LaTeX build lists each mark with its page."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bbi_filter.errors import InputError, located
from bbi_filter.model.index import SUBJECTS, Entry, Index, Kind, Levels, Mark, Place, Style
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.model.pages import Page, PageMap, in_series
from bbi_filter.model.syntax import USUAL, Syntax
from bbi_filter.rendering.pages import PageRange, Pages, built_text
from bbi_filter.tex.makeindex import NOTE, SPARE, can_spare, encap_of, parse_mark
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
    built: dict[tuple[str, str], list[PageRange]] = {}
    spare = can_spare(manuscript.marks)
    bold_notes = {
        built_text(levels)
        for _, levels, entry in index.walk()
        for locator in entry.locators
        if locator.principal and Role.NOTE in manuscript.passages[locator.place.passage].role
    }
    for path in paths:
        opened: dict[tuple[str, str], int] = {}
        rows = list(read_idx(path, manuscript.syntaxes))
        for (mark, _), page in zip(rows, in_series(label for _, label in rows), strict=True):
            note = encap_of(mark.written) == NOTE
            name = mark.index or path.stem
            if spare and mark.page_format == SPARE:
                xindy = (name if name in manuscript.syntaxes else "") in manuscript.xindy_indexes
                note, bold = True, not xindy and built_text(mark.levels) in bold_notes
                mark = replace(mark, page_format="", principal=bold)
            style = STYLES.get(mark.page_format, Style.PLAIN)
            here = replace(PageRange.of(page or Page(""), mark.principal), note=note, style=style)
            key = (name if name in index.entries else SUBJECTS, built_text(mark.levels))
            if mark.kind is Kind.CLOSE and key in opened:
                position = opened.pop(key)
                built[key][position] = built[key][position].until(here)
            elif mark.kind in (Kind.POINT, Kind.OPEN):
                built.setdefault(key, []).append(here)
                if mark.kind is Kind.OPEN:
                    opened[key] = len(built[key]) - 1
    pages = Pages(PageMap(), built)
    _compare(pages, index, paths[0])
    return Pages(PageMap.of(marked_places(pages, index.walk())), built)


def marked_places(pages: Pages, rows: Iterable[tuple[str, Levels, Entry]]) -> dict[Place, Page]:
    found: dict[Place, Page] = {}
    for row in rows:
        for locator, extent in pages.of_locators(*row).items():
            found[locator.place] = extent.start
            if locator.until:
                found[locator.until] = extent.end
    return found


def _compare(pages: Pages, index: Index, path: Path) -> None:
    wanted = [(name, levels, entry) for name, levels, entry in index.walk() if entry.locators]
    missing = [built_text(row[1]) for row in wanted if not pages.of_entry(*row)]
    if missing:
        problem = f"no page for {len(missing)} of {len(wanted)} entries, such as '{missing[0]}'"
        if len(missing) * 2 > len(wanted):
            raise InputError(f"{problem}: {_REBUILD}", path)
        log.warning("%s", located(f"{problem}, so they are left out: {_REBUILD}", path))
    known = {built_text(levels) for _, levels, _ in wanted}
    if unknown := [text for _, text in pages.built or () if text not in known]:
        problem = f"{len(unknown)} entries, such as '{unknown[0]}', are not in the sources as read"
        log.warning("%s", located(f"{problem}, so they are left out: {_REBUILD}", path))
