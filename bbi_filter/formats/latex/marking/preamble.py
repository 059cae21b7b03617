"""Lines for the preamble without which some of bbi's marks would not print as they should."""

# ruff: noqa: E501

import re
from collections.abc import Collection, Iterator

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading.book import LatexBook
from bbi_filter.formats.latex.reading.cursor import uncommented
from bbi_filter.model.index import Kind, Mark
from bbi_filter.tex.makeindex import BOLD, NOTE, SPARE, encap_of

# makeindex passes "1, 2" as one argument, and hyperref wraps that in a macro of its own.
_NOTE = (
    r"\providecommand{\bbinote}[1]{{\let\HyOrg@hyperpage\@firstofone\protected@edef\bbi@all{#1}\relax"
    r"\def\bbi@gap{\def\bbi@gap{, }}\@for\bbi@page:=\bbi@all\do{\bbi@gap\expandafter\bbi@n\bbi@page\relax}}}"
    r"\def\bbi@n#1#2\relax{\ifdefined\bbi@link\expandafter\bbi@link\fi{#1#2}n}"
    r"\AtBeginDocument{\ifdefined\hyperpage\let\bbi@link\hyperpage\fi}"
    r"\AtBeginDocument{\providecommand{\default}{\bbinote}"
    r"\ifdefined\AddToHook\AddToHook{env/theindex/begin}{\let\default\bbinote}\fi}"
)
_PAGES = r"((\w[-.])?\d+|[ivxlc]+|[-.]|,\s)+\Z"
# memoir and splitidx leave a bold page without its link, and so does `_UNWRAPPED`.
# It gets one as the index is printed.
_BOLD = (
    r"\protected\def\bbi@bold#1{\csname regex_match:nnTF\endcsname{\A" + _PAGES + "}{#1}"
    r"{\bbi@textbf{\hyperpage{#1}}}{\bbi@textbf{#1}}}"
    r"\AtBeginDocument{\ifdefined\hyperpage\ifdefined\AddToHook"
    r"\AddToHook{env/theindex/begin}{\NewCommandCopy\bbi@textbf\textbf\let\textbf\bbi@bold}\fi\fi}"
)
# In the index, italic pages are notes. They are bbi's own format, so `_UNWRAPPED` must know them.
_SPARE = (
    r"\protected\def\bbi@spare#1{\csname regex_match:nnTF\endcsname{\A(\c{HyOrg@hyperpage}|"
    + _PAGES
    + ")}{#1}"
    r"{{FONT\bbinote{#1}}}{\bbi@textit{#1}}}"
    r"\AtBeginDocument{\def\bbi@ifown#1{\bbi@if{#1}{default,textit,textbf,(textbf,)textbf}}\ifdefined\AddToHook"
    r"\AddToHook{env/theindex/begin}{\NewCommandCopy\bbi@textit\textit\let\textit\bbi@spare}\fi}"
)
# A mark after a listing would hide the space below it from the next title, which then adds its own.
_AFTER_DISPLAY = (
    r"\newskip\bbi@skip\@namedef{bbiunskip}{\par\bbi@skip\lastskip\nobreak\vskip-\bbi@skip}"
    r"\@namedef{bbireskip}{\nobreak\vskip\bbi@skip}"
)
# xindy takes hyperref's wrapper round a page format for a cross-reference, and drops the page.
# So bbi's formats go unwrapped. Where there can be several indexes, hyperref's macro takes a name
# too, and leaves the end of a plain range without the format of its start, which xindy needs.
_UNWRAPPED = (
    r"\def\bbi@if#1#2{\@expandtwoargs\in@{,\detokenize{#1},}{,\detokenize{#2},}\ifin@"
    r"\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}"
    r"\def\bbi@ifown#1{\bbi@if{#1}{default,textbf,(textbf,)textbf}}"
    r"\def\bbi@entry#1#2\\{\bbi@ifown{#2}"
    r"{\protected@write\@indexfile{}{\string\indexentry{#1\string|#2}{\thepage}}}{\bbi@wrap{#1}#2\\}}"
    r"\def\bbi@bare#1#2#3{\edef\bbi@next{\noexpand\HyInd@org@wrindex{#1}{\unexpanded{#2}\string|#3}}\bbi@next}"
    r"\def\bbi@named#1#2#3\\{\edef\bbi@key{bbi@open#1!\detokenize{#2}}\bbi@if{#3}{(}{\global\@namedef\bbi@key{}}{}\bbi@if"
    r"{#3}{)}{\@ifundefined\bbi@key{\bbi@wrap{#1}{#2})\\}{\global\expandafter\let\csname\bbi@key\endcsname\relax"
    r"\bbi@bare{#1}{#2}{)hyperpage}}}"
    r"{\bbi@ifown{#3}{\bbi@bare{#1}{#2}{#3}}{\bbi@wrap{#1}{#2}#3\\}}}"
    r"\AtBeginDocument{\let\bbi@wrap\HyInd@@@wrindex\ifdefined\HyInd@@wrindex\let\HyInd@@@wrindex\bbi@named"
    r"\else\ifx\bbi@wrap\@undefined\else\let\HyInd@@@wrindex\bbi@entry\fi\fi}"
)
_PAGE_NUMBER = re.compile(
    r"\\(?:renewcommand\*?|g?def)\s*\{?\\thepage\}?\s*\{[^\n]*?"
    r"([-.:/]+)\s*\\(?:arabic|roman|Roman|alph|Alph)\s*\{page\}"
    r"|\\(?:number|counter)within\s*\{page\}"
)


def preamble_lines(book: LatexBook, names: Collection[str], marks: Collection[Mark]) -> list[str]:
    """For these new marks, in the indexes of these names: a line for each purpose."""
    formats = {mark.page_format for mark in marks}
    # The author may have copied a note's mark from bbi.
    formats |= {NOTE} & {encap_of(mark.written) for mark in book.manuscript.marks}
    lines = [_NOTE] * bool(formats & {NOTE, SPARE}) + [_BOLD] * (BOLD in formats)
    if spared := [mark for mark in marks if mark.page_format == SPARE]:
        lines.append(_SPARE.replace("FONT", r"\bfseries" * all(m.principal for m in spared)))
    ranges = "hyperref" in book.apparatus.packages and any(m.kind is Kind.OPEN for m in marks)
    # A style shows that makeindex sorts the index, and may have another sign for the bar.
    if (lines or ranges) and not any(book.apparatus.processor(name).style for name in names):
        lines.append(_UNWRAPPED)
    if any(book.manuscript.after_display(mark.place) for mark in marks):
        lines.append(_AFTER_DISPLAY)
    if "splitidx" in book.apparatus.packages:
        lines += _split_files([name for name in names if name])
    lines += _styles(book, names)
    # Marked copies keep the lines, though no lock says that they are bbi's.
    preamble = book.apparatus.begin.source.text if book.apparatus.begin else ""
    wanted = (line for line in dict.fromkeys(lines) if line not in preamble)
    return [rf"\makeatletter{line}\makeatother" for line in wanted]


def _split_files(names: list[str]) -> Iterator[str]:
    """Write the files that splitindex would, and announce them so that latexmk sorts them."""
    for name in names:
        stream = rf"\csname bbi@idx@{name}\endcsname"
        yield (
            r"\let\bbi@wrsindex\@@@wrsindex\def\@@@wrsindex#1#2{\bbi@wrsindex{#1}{#2}\ifcsname bbi@idx@#1\endcsname"
            r"\expandafter\protected@write\csname bbi@idx@#1\endcsname{}{\string\indexentry#2}\fi}"
        )
        yield (
            rf"\if@splitidx\else\expandafter\newwrite{stream}\immediate\openout{stream}=\jobname-{name}.idx\fi"
            rf"\typeout{{Writing index file \jobname-{name}.idx}}"
        )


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
        yield (
            r"\ifdefined\bbi@style\else\csname newwrite\endcsname\bbi@style\fi"
            rf"\IfFileExists{{{file}.mst}}{{}}{{\immediate\openout\bbi@style={file}.mst\relax"
            rf"\immediate\write\bbi@style{{\detokenize{{page_compositor "
            rf'"{sign}"}}}}\immediate\closeout\bbi@style}}'
        )
