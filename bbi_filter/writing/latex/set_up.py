"""The lines that make LaTeX collect and print an index, where the book lacks them."""

import re
from collections.abc import Collection

from bbi_filter.errors import InputError
from bbi_filter.index import Piece
from bbi_filter.reading.latex import LatexBook
from bbi_filter.reading.latex.apparatus import Apparatus, Spot
from bbi_filter.settings import Settings
from bbi_filter.tex import spelled
from bbi_filter.writing.sources.edits import Edits, Insertion

SIGNATURE = " % added by bbi"

_SEVERAL = {"imakeidx", "indextools", "index", "splitidx", "multind"}
_ONE = {"makeidx", *_SEVERAL}
_OWN_INDEX_CLASSES = ("memoir", "ams", "langsci")


def set_up(book: LatexBook, indexes: Collection[str], settings: Settings) -> Edits:
    """`indexes` are the names of those that have marks."""
    apparatus, edits = book.apparatus, Edits()
    if not indexes:
        return edits
    # An index that only the author fills is the author's to open and print.
    names = sorted(
        {book.subject_index, *(set(indexes) & {"names"})}
        - (set() if book.subject_index in indexes else {book.subject_index})
    )
    early, preamble = _preamble(
        apparatus, [name for name in names if name not in apparatus.made], names
    )
    ending = [
        f"\\printindex{f'[{name}]' * bool(name)}" for name in names if name not in apparatus.printed
    ]
    if settings.title and "" in names and "" not in apparatus.printed:
        ending.insert(0, f"\\renewcommand{{\\indexname}}{{{spelled([Piece(settings.title)])}}}")
    if (
        "names" in names
        and "names" not in apparatus.printed
        and apparatus.document_class == "memoir"
    ):
        ending.insert(-1, "\\renewcommand{\\indexname}{Index of names}")
    for spot, lines in (
        (apparatus.after_class, early),
        (apparatus.begin, preamble),
        (apparatus.end, ending),
    ):
        if lines and spot and spot.source.writable and not apparatus.is_subfile:
            edits.insertions.setdefault(spot.source, []).extend(
                _on_own_lines(spot, lines, spot is apparatus.after_class)
            )
        elif lines:
            where = "where the index belongs" if lines is ending else "in the book's preamble"
            edits.advice.append(f"Make sure that {' '.join(lines)} stands {where}.")
    edits.advice.append("Build with latexmk, or run makeindex between two runs of LaTeX.")
    return edits


def _preamble(
    apparatus: Apparatus, unmade: list[str], names: list[str]
) -> tuple[list[str], list[str]]:
    """The lines for just after the class, and those for just before the document."""
    packages, memoir = apparatus.packages, apparatus.document_class == "memoir"
    early, lines = [], []
    several = memoir or not packages.isdisjoint(_SEVERAL)
    if any(unmade) and not several:
        if "hyperref" in packages and not apparatus.after_class:
            raise InputError("a second index needs \\usepackage{imakeidx} before hyperref; add it")
        early.append("\\usepackage{imakeidx}")
    elif (
        names
        and packages.isdisjoint(_ONE)
        and not apparatus.provides_index
        and not apparatus.document_class.startswith(_OWN_INDEX_CLASSES)
    ):
        lines.append("\\usepackage{makeidx}")
    for name in unmade:
        if not name:
            lines.append("\\makeindex")
        elif memoir and packages.isdisjoint(_SEVERAL):
            lines.append(f"\\makeindex[{name}]")
        elif "index" in packages or apparatus.document_class.startswith("langsci"):
            lines.append(f"\\newindex{{{name}}}{{ndx}}{{nnd}}{{Index of {name}}}")
        elif "splitidx" in packages:
            lines.append(f"\\newindex[Index of {name}]{{{name}}}")
        else:
            lines.append(f"\\makeindex[name={name},title={{Index of {name}}}]")
    return early, lines


def _on_own_lines(spot: Spot, lines: list[str], after: bool) -> list[Insertion]:
    """Before the spot's line or after it, if the spot begins or ends it; else within the line."""
    text, newline = spot.source.text, spot.source.newline
    rest = re.compile(r"[ \t]*(%[^\r\n]*)?(\r\n?|\n)").match(text, spot.at)
    start = max(text.rfind("\n", 0, spot.at), text.rfind("\r", 0, spot.at)) + 1
    if after and rest:
        at, lead = rest.end(), ""
    elif not after and not text[start : spot.at].strip():
        at, lead = start, ""
    else:
        at, lead = spot.at, newline
    texts = [f"{line}{SIGNATURE}{newline}" for line in lines]
    return [Insertion(at, line) for line in [lead + texts[0], *texts[1:]]]
