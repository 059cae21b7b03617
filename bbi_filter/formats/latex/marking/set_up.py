"""The lines that make LaTeX collect and print an index, where the book lacks them."""

import re
from collections.abc import Collection, Mapping, Sequence

from bbi_filter.formats.latex.reading.apparatus import Apparatus, Spot
from bbi_filter.formats.sources.edits import Edits, Insertion
from bbi_filter.model.index import Kind, Piece
from bbi_filter.tex.text import spelled

SIGNATURE = " % added by bbi"

_FOR_SEVERAL = {"imakeidx", "indextools", "index", "splitidx", "multind"}
_WITH_REFERENCES = {"makeidx", "imakeidx", "indextools", "splitidx"}
_REFERENCE_MACROS = {Kind.SEE: ("see", "seename"), Kind.SEE_ALSO: ("seealso", "alsoname")}
_MAKEIDX = "\\usepackage{makeidx}"
_SELF_SUFFICIENT = re.compile(r"memoir|ams\w+|langsci\w*")
_STANDARD = re.compile(r"(ext)?(book|report|article)|scr\w+")
_WITH_THEINDEX = re.compile(r"(ext)?(book|report|article)|scr(book|reprt|artcl)")
_ITEMS = (
    r"\def\item{\par\hangindent3em\noindent}\def\subitem{\item\quad}"
    r"\def\subsubitem{\item\qquad}\def\indexspace{\par\medskip}"
)
_LINE_REST = re.compile(r"[ \t]*(%[^\r\n]*)?(\r\n?|\n)")


def set_up(
    apparatus: Apparatus,
    names: Sequence[str],
    kinds: Collection[Kind],
    titles: Mapping[str, str],
    macros: Sequence[str],
) -> Edits:
    """Open and print the indexes of these names, for marks of these kinds that need `macros`."""
    unmade = [name for name in names if name not in apparatus.made]
    unprinted = [name for name in names if name not in apparatus.printed]
    memoir = apparatus.document_class == "memoir" and apparatus.packages.isdisjoint(_FOR_SEVERAL)
    # imakeidx must precede hyperref, so it goes first of all.
    early = any(unmade) and not memoir and apparatus.packages.isdisjoint(_FOR_SEVERAL)
    opening = [] if early else _package(apparatus)
    if not early and _MAKEIDX not in opening:
        opening += _reference_macros(apparatus, kinds)
    opening += [_opening(apparatus, name, titles.get(name, ""), memoir) for name in unmade]
    opening += macros
    ending = [
        line
        for name in unprinted
        for line in _printing(apparatus, name, titles.get(name, ""), memoir)
    ]
    first = ["\\usepackage{imakeidx}"] * early
    if unprinted:  # imakeidx must be told to leave the environment alone before it is loaded.
        (first if early else opening)[:0] = _environment(apparatus, early)
    edits = Edits()
    for spot, lines, where in (
        (apparatus.after_class, first, "first in the preamble"),
        (apparatus.begin, opening, "in the preamble"),
        (apparatus.end, ending, "where the index belongs"),
    ):
        if lines and spot and spot.source.writable and not apparatus.is_subfile:
            added = _on_own_lines(spot, lines, below=spot is apparatus.after_class)
            edits.insertions.setdefault(spot.source, []).extend(added)
        elif lines:
            edits.advice.append(f"Make sure that the book has {' '.join(lines)} {where}.")
    edits.advice.append("To print the index, build with latexmk, or run makeindex and LaTeX again.")
    if "index" in apparatus.packages and any(names):
        edits.advice.append("Run makeindex on each named index, as the package index describes.")
    return edits


def _package(apparatus: Apparatus) -> list[str]:
    name = apparatus.document_class
    loaded = not apparatus.packages.isdisjoint({"makeidx", *_FOR_SEVERAL})
    # A class that bbi cannot read may have the means, and must if the book prints an index already.
    unread = not _STANDARD.fullmatch(name)
    trusted = unread and apparatus.printed
    if loaded or trusted or _SELF_SUFFICIENT.fullmatch(name) or "printindex" in apparatus.defined:
        return []
    if "see" in apparatus.defined:  # makeidx would refuse to define it again.
        return ["\\providecommand{\\printindex}{\\InputIfFileExists{\\jobname.ind}{}{}}"]
    return [f"\\ifdefined\\printindex\\else{_MAKEIDX}\\fi" if unread and name else _MAKEIDX]


def _environment(apparatus: Apparatus, imakeidx: bool) -> list[str]:
    """makeindex writes a `theindex`, which classes for slides and letters lack."""
    name = apparatus.document_class
    has_it = _WITH_THEINDEX.fullmatch(name) or _SELF_SUFFICIENT.fullmatch(name)
    if has_it or not name or apparatus.printed or "theindex" in apparatus.defined:
        return []
    title = "\\clearpage\\noindent\\textbf{\\indexname}\\par\\medskip" * (name != "beamer")
    option = "\\PassOptionsToPackage{original}{imakeidx}" * imakeidx
    return [
        f"\\ifdefined\\theindex\\else{option}\\providecommand{{\\indexname}}{{Index}}"
        f"\\newenvironment{{theindex}}{{{title}{_ITEMS}}}{{\\par}}\\fi"
    ]


def _reference_macros(apparatus: Apparatus, kinds: Collection[Kind]) -> list[str]:
    """Not every package or class that prints an index can print a cross-reference."""
    if apparatus.packages & _WITH_REFERENCES or _SELF_SUFFICIENT.fullmatch(
        apparatus.document_class
    ):
        return []
    return [
        f"\\providecommand{{\\{word}}}{{{kind.replace('-', ' ')}}}"
        f"\\providecommand{{\\{macro}}}[2]{{\\emph{{\\{word}}} #1}}"
        for kind, (macro, word) in _REFERENCE_MACROS.items()
        if kind in kinds and macro not in apparatus.defined
    ]


def _opening(apparatus: Apparatus, name: str, title: str, memoir: bool) -> str:
    title = spelled([Piece(title or f"Index of {name}")])
    if not name:
        return "\\makeindex"
    if memoir:
        return f"\\makeindex[{name}]"
    if "index" in apparatus.packages:
        stem = "n" if name == "names" else name  # Each index needs files of its own.
        return f"\\newindex{{{name}}}{{{stem}dx}}{{{stem}nd}}{{{title}}}"
    if "splitidx" in apparatus.packages:
        return f"\\newindex[{title.replace(']', '{]}')}]{{{name}}}"
    if "multind" in apparatus.packages:
        return f"\\makeindex{{{name}}}"
    return f"\\makeindex[name={name},title={{{title}}}]"


def _printing(apparatus: Apparatus, name: str, title: str, memoir: bool) -> list[str]:
    if "multind" in apparatus.packages:
        title = title or ("Index" if name == apparatus.subject_index() else f"Index of {name}")
        return [f"\\printindex{{{name}}}{{{spelled([Piece(title)])}}}"]
    if name:
        title = (title or f"Index of {name}") * (memoir or apparatus.document_class == "beamer")
    heading = [f"\\renewcommand{{\\indexname}}{{{spelled([Piece(title)])}}}"] * bool(title)
    line = f"\\printindex[{name}]" if name else "\\printindex"
    if apparatus.document_class == "beamer":
        line = f"\\begin{{frame}}[allowframebreaks]{{\\indexname}}{line}\\end{{frame}}"
    return [*heading, line]


def _on_own_lines(spot: Spot, lines: Sequence[str], below: bool) -> list[Insertion]:
    """Above the spot's line, or below it; if other text shares the line, it is broken."""
    text, newline = spot.source.text, spot.source.newline
    start = max(text.rfind("\n", 0, spot.at), text.rfind("\r", 0, spot.at)) + 1
    if below and (rest := _LINE_REST.match(text, spot.at)):
        at, lead = rest.end(), ""
    elif not below and not text[start : spot.at].strip():
        at, lead = start, ""
    else:
        at, lead = spot.at, newline
    first, *others = (f"{line}{SIGNATURE}{newline}" for line in lines)
    return [Insertion(at, line) for line in (lead + first, *others)]
