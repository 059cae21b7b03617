"""The .idx file in which a LaTeX build lists each mark with its page."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.makeindex import USUAL, Syntax, parse_mark
from bbi_filter.formats.latex.tex import printed_text
from bbi_filter.model.index import Mark, Place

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
