"""Lines for the preamble without which some of bbi's marks would not print as they should."""

# ruff: noqa: E501

import re
from collections.abc import Collection, Iterator

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading.book import LatexBook
from bbi_filter.formats.latex.reading.cursor import uncommented
from bbi_filter.tex.makeindex import BOLD, BOLD_NOTE, NOTE

# makeindex passes "1, 2" as one argument, and hyperref wraps that in a macro of its own.
_NOTE = [
    r"\providecommand{\bbinote}[1]{{\let\HyOrg@hyperpage\@firstofone\protected@edef\bbi@all{#1}\relax",
    r"  \def\bbi@gap{\def\bbi@gap{, }}\@for\bbi@page:=\bbi@all\do{\bbi@gap\expandafter\bbi@n\bbi@page\relax}}}",
    r"\def\bbi@n#1#2\relax{\ifdefined\bbi@link\expandafter\bbi@link\fi{#1#2}n}",
    r"\AtBeginDocument{\ifdefined\hyperpage\let\bbi@link\hyperpage\fi}",
]
_DEFINITIONS = {
    BOLD: [r"\providecommand{\bbibold}[1]{\textbf{\ifdefined\hyperpage\expandafter\hyperpage\fi{#1}}}"],
    NOTE: _NOTE,
    BOLD_NOTE: [*_NOTE, r"\providecommand{\bbiboldnote}[1]{\textbf{\bbinote{#1}}}"],
}  # fmt: skip
# xindy takes hyperref's wrapper round a page format for a cross-reference, and drops the page.
# So the format goes unwrapped, and a bold page gets its link as the index is printed.
# hyperref's macro takes the index's name too where a package offers several.
_FOR_XINDY = [
    r"\def\bbi@encap#1#2\\{|#1#2\ifx\relax#2\relax hyperpage\fi}",
    r"\def\bbi@unwrapped#1#2\\{\protected@write\@indexfile{}{\string\indexentry{#1\bbi@encap#2\\}{\thepage}}}",
    r"\def\bbi@named#1#2#3\\{\HyInd@org@wrindex{#1}{#2\bbi@encap#3\\}}",
    r"\def\bbi@linked#1{\bbi@textbf{\if\relax\detokenize\expandafter",
    r"  {\romannumeral-0\detokenize{#1}}\relax\expandafter\hyperpage\fi{#1}}}",
    r"\AtBeginDocument{\ifdefined\HyInd@@@wrindex\let\HyInd@@@wrindex\bbi@unwrapped",
    r"  \ifdefined\HyInd@org@wrindex\let\HyInd@@@wrindex\bbi@named\fi",
    r"  \AddToHook{env/theindex/begin}{\NewCommandCopy\bbi@textbf\textbf\let\textbf\bbi@linked}\fi}",
]
_PAGE_NUMBER = re.compile(
    r"\\(?:renewcommand\*?|g?def)\s*\{?\\thepage\}?\s*\{[^\n]*?"
    r"([-.:/]+)\s*\\(?:arabic|roman|Roman|alph|Alph)\s*\{page\}"
    r"|\\(?:number|counter)within\s*\{page\}"
)


def preamble_lines(book: LatexBook, names: Collection[str], formats: Collection[str]) -> list[str]:
    """For marks in the indexes of these names, with these page formats."""
    lines = [line for name, needed in _DEFINITIONS.items() if name in formats for line in needed]
    if any(book.apparatus.processor(name).is_xindy for name in names):
        lines += _FOR_XINDY
    if "splitidx" in book.apparatus.packages:
        lines += _split_files([name for name in names if name])
    lines += _styles(book, names)
    # Marked copies keep the lines, though no lock says that they are bbi's.
    preamble = book.apparatus.begin.source.text if book.apparatus.begin else ""
    lines = [line for line in lines if line not in preamble]
    return [r"\makeatletter", *dict.fromkeys(lines), r"\makeatother"] if lines else []


def _split_files(names: list[str]) -> Iterator[str]:
    """Write the files that splitindex would, and announce them so that latexmk sorts them."""
    for name in names:
        stream = rf"\csname bbi@idx@{name}\endcsname"
        yield r"\let\bbi@wrsindex\@@@wrsindex\def\@@@wrsindex#1#2{\bbi@wrsindex{#1}{#2}\ifcsname bbi@idx@#1\endcsname"
        yield r"  \expandafter\protected@write\csname bbi@idx@#1\endcsname{}{\string\indexentry#2}\fi}"
        yield rf"\if@splitidx\else\expandafter\newwrite{stream}\immediate\openout{stream}=\jobname-{name}.idx\fi"
        yield rf"\typeout{{Writing index file \jobname-{name}.idx}}"


def _styles(book: LatexBook, names: Collection[str]) -> Iterator[str]:
    """makeindex rejects a page such as 2.14 unless a style names the full stop."""
    texts = (uncommented(source.text) for source in book.sources.loaded.values())
    signs = sorted({found[1] or "." for text in texts for found in _PAGE_NUMBER.finditer(text)})
    for name in names if signs not in ([], ["-"]) else ():
        processor, sign = book.apparatus.processor(name), signs[-1]
        if processor.is_xindy:
            continue
        if signs[1:]:
            problem = f"page numbers are parted by {' and by '.join(signs)}"
            raise InputError(f"{problem}, but makeindex reads only one; choose one", book.paths[0])
        if processor.style and processor.compositor != sign:
            problem = f"makeindex would reject pages such as 2{sign}14"
            raise InputError(f'{problem}; add page_compositor "{sign}" to {processor.style}')
        # makeindex reads the style that has the name of its input, if it is given no other.
        stem = name or r"\jobname"
        file = rf"\jobname-{name}" if name and "splitidx" in book.apparatus.packages else stem
        yield r"\newwrite\bbi@style"
        yield (
            rf"\IfFileExists{{{file}.mst}}{{}}{{\immediate\openout\bbi@style={file}.mst\relax"
            rf"\immediate\write\bbi@style{{\detokenize{{page_compositor "
            rf'"{sign}"}}}}\immediate\closeout\bbi@style}}'
        )
