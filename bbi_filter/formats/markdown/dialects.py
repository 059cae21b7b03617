"""A source as pandoc should see it: with what knitr, Quarto or mdBook do first accounted for."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bbi_filter.formats.markdown.includes import Include, mdbook_part
from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.pandoc.broken_marks import BARE_PERCENT
from bbi_filter.formats.pandoc.spans import quoted
from bbi_filter.formats.sources.splicing import Splice, spliced
from bbi_filter.model.manuscript import OPAQUE
from bbi_filter.tex.makeindex import Command, find_commands

INCLUDE = "\ue000"
"""A paragraph of this character and a number stands where that include of the file stood."""

_LONGEST_MARK = 1000
_COMMONMARK = "gfm+smart+attributes+bracketed_spans+fenced_divs-emoji"
READERS = {
    Flavour.PANDOC: "markdown",
    Flavour.BOOKDOWN: "markdown+autolink_bare_uris+tex_math_single_backslash",
    Flavour.QUARTO: "markdown",
    Flavour.GFM: _COMMONMARK,
    Flavour.MDBOOK: _COMMONMARK,
    Flavour.SPHINX: f"{_COMMONMARK}+definition_lists",
    Flavour.MYST: f"{_COMMONMARK}+definition_lists",
}

# Unlike a plain fence's, a chunk's first line may hold backticks.
_FENCE = re.compile(
    r"(?m)^\ufeff?((?:[ \t>]|[-*+] |\d+[.)] )*+)(`{3,}+(?=[^`\n]*$| *\{.*\}\s*$)|~{3,})(.*)"
)
_CHUNK = re.compile(r"\s*\{+\s*[a-zA-Z]")
_CHILD_OPTION = re.compile(r"""\bchild\s*=\s*(c\([^)]*\)|"[^"]*"|'[^']*')""")
_CHILD_COMMENT = re.compile(r"(?m)^[ \t]*#\|\s*child\s*[:=](.*(?:\n[ \t]*#\|\s*- .*)*)")
_CHILD_NAME = re.compile(r"""["']([^"']+)["']|([^\s"',\[\]()]+\.\w+)""")
_DIRECTIVE = re.compile(
    r"""(?m)^([ \t]*)\{\{(?:<[ \t]*include[ \t]+["']?([^\n>]+?)["']?[ \t]*>"""
    r"""|[ \t]*\#include[ \t]+([^\s:}]+\.(?i:md|markdown))(?::([\w:-]*))?[ \t]*)\}\}[ \t]*\r?$"""
)
CODE_SPAN = (
    r"(?<![`\\])(?P<ticks>`++)"
    r"(?:[^`\n]|\n(?![ \t\r]*\n)|(?!(?P=ticks)(?!`))`++){1,2000}+(?P=ticks)(?!`)"
)
SHORTCODE = (
    r"\{\{(?:<[^\n>]{0,500}>|\#[^\n}]{0,500})\}\}"
    r"|\\\\[(\[](?:[^\n\\]|\n(?![ \t\r]*\n)|\\(?!\\[][()])){1,2000}+\\\\[)\]]"
)
"""What another program fills in: Quarto's and mdBook's directives, and mdBook's MathJax."""
# A look at the first character spares trying each alternative at every letter.
_INLINE = re.compile(
    rf"(?=[`{{\\])(?:{CODE_SPAN}|(?P<shortcode>{SHORTCODE})|(?P<mark>\\index[\[{{])|\\.)"
)
_PROSE_CHUNK = re.compile(
    r"\s*\{(theorem|lemma|corollary|proposition|conjecture|definition|example|exercise"
    r"|hypothesis|proof|remark|solution|block2?|asis)\b(?!.*\b(?:echo|include)\s*=\s*F)"
)
_MYST_DIRECTIVE = re.compile(
    r"\{(?:index|note|admonition|warning|tip|hint|important|caution|seealso|figure|margin|epigraph"
    r"|glossary|dropdown|toctree|code-cell|code-block|eval-rst|include|list-table|prf:\w+)\}"
)
_MYST_INLINE = re.compile(
    rf"(?P<myst>(?m:^ *:::+ ?){_MYST_DIRECTIVE.pattern}"
    rf"|\{{(?:index|term|ref|numref|doc|eq|math|cite(?::\w+)?)\}}`)|{CODE_SPAN}"
)
INLINE_CHUNK = re.compile(r"`(?:r[ #]|\{(?:r|python|julia|ojs)\} )")


class Fence(NamedTuple):
    """A fenced code block, from the start of its first line to the end of its last."""

    start: int
    end: int
    prefix: str
    ticks: str
    info: str


class Prepared(NamedTuple):
    text: str
    """With chunks as plain code, other computed parts opaque and includes numbered."""
    includes: list[Include]
    prose: str
    """The source at its own length, without the fences that hold prose."""


def fences(text: str) -> Iterator[Fence]:
    opening = None
    for line in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opening is None:
            opening = line
        elif _closes(line, opening):
            yield Fence(opening.start(), line.end(), opening[1], opening[2], opening[3])
            opening = None


def _closes(line: re.Match[str], opening: re.Match[str]) -> bool:
    """A fence that is indented four columns further is a line of the code."""
    level = len(line[1].expandtabs(4)) < len(opening[1].expandtabs(4)) + 4
    return level and line[2].startswith(opening[2]) and not line[3].strip()


def prose_stretches(text: str) -> list[tuple[int, int]]:
    """The start and end of each part of the text between fenced blocks."""
    edges = [0, *(edge for fence in fences(text) for edge in fence[:2]), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def index_command(text: str, start: int) -> Command | None:
    """The `\\index` command that starts exactly here."""
    command = next(find_commands(text[start : start + _LONGEST_MARK]), None)
    if not command or command.start:
        return None
    return command._replace(start=start, end=start + command.end)


def looks_like_myst(text: str) -> bool:
    """Whether a directive or a role stands outside code."""
    if "}`" not in text and not _MYST_DIRECTIVE.search(text):
        return False
    inline = (each for part in prose_stretches(text) for each in _MYST_INLINE.finditer(text, *part))
    directives = (_MYST_DIRECTIVE.match(fence.info) for fence in fences(text))
    return any(directives) or any(found["myst"] for found in inline)


def prepare(text: str, flavour: Flavour) -> Prepared:
    includes: list[Include] = []

    def stand_in(include: Include) -> str:
        includes.append(include)
        return f"{INCLUDE}{len(includes) - 1}"

    if flavour.is_myst:
        from bbi_filter.formats.markdown.myst import Translation

        translation = Translation(text, flavour, stand_in)
        return Prepared(translation.text, includes, translation.prose)
    if flavour is Flavour.BOOKDOWN:
        text = spliced(text, _prose_chunks_as_divs(text))
    return Prepared(_knitted(text, flavour, stand_in), includes, text)


def _prose_chunks_as_divs(text: str) -> Iterator[Splice]:
    """bookdown's theorems and blocks as Divs, at the same length."""
    for fence in fences(text):
        if (found := _PROSE_CHUNK.match(fence.info)) and not fence.prefix:
            first, *body, last = text[fence.start : fence.end].split("\n")
            lines = [f"::: {found[1]}".ljust(len(first)), *body, ":::".ljust(len(last))]
            yield fence.start, fence.end, "\n".join(lines)


def _knitted(text: str, flavour: Flavour, stand_in: Callable[[Include], str]) -> str:
    parts: list[str] = []
    has_directives = "{{" in text

    def include(indent: str, name: str, offset: int, limits: str = "") -> None:
        line = text.count("\n", 0, offset) + 1
        parts.append(f"\n{indent}{stand_in(Include(name, line, mdbook_part(limits)))}\n")

    def add_prose(start: int, end: int) -> None:
        for found in _DIRECTIVE.finditer(text, start, end) if has_directives else ():
            parts.append(_inline(text[start : found.start()], flavour))
            include(found[1], found[2] or found[3], found.start(), found[4])
            start = found.end()
        parts.append(_inline(text[start:end], flavour))

    at = 0
    for fence in fences(text):
        add_prose(at, fence.start)
        at, block = fence.end, text[fence.start : fence.end]
        if _CHUNK.match(fence.info):
            # As knitr does: set the chunk off, and indent all of it like its first line.
            body, indent = block.split("\n")[1:-1], re.sub(r"[^>\s]", " ", fence.prefix)
            lines = [fence.ticks, *(line.lstrip("> \t") for line in body), fence.ticks, ""]
            parts.append(f"{indent}\n" if indent == fence.prefix else "")
            parts.append(fence.prefix + f"\n{indent}".join(lines))
            for name in _children(fence.info, "\n".join(body)):
                include(indent, name, fence.start)
        else:
            parts.append(block)
    add_prose(at, len(text))
    return "".join(parts)


def _children(header: str, body: str) -> list[str]:
    if option := _CHILD_OPTION.search(header) or _CHILD_COMMENT.search(body):
        return [quoted_name or bare for quoted_name, bare in _CHILD_NAME.findall(option[1])]
    return []


def _inline(prose: str, flavour: Flavour) -> str:
    return spliced(prose, _inline_stand_ins(prose, flavour))


def _inline_stand_ins(prose: str, flavour: Flavour) -> Iterator[Splice]:
    at, runs_code = 0, flavour in (Flavour.BOOKDOWN, Flavour.QUARTO)
    if not (runs_code or "{{" in prose or "\\\\" in prose or "\\index" in prose):
        return
    while found := _INLINE.search(prose, at):
        start, at = found.span()
        if found["shortcode"] or (runs_code and INLINE_CHUNK.match(found[0])):
            # The same width keeps the columns of a table.
            yield start, at, re.sub(r"[^\n]", OPAQUE, found[0])
        command = index_command(prose, start) if found["mark"] else None
        # CommonMark has no raw TeX, and pandoc's ends at a `%`. A span can carry the entry.
        if command and (flavour.is_commonmark or BARE_PERCENT.search(command.entry)):
            at, pairs = command.end, f"tex={quoted(command.entry)} index={quoted(command.index)}"
            yield start, at, f"[]{{.index {pairs}}}"
