"""MyST's directives and roles, put into the Markdown that pandoc reads."""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from bbi_filter.formats.markdown.includes import Include, myst_part
from bbi_filter.formats.markdown.myst_roles import index_spans, translate_roles, without_roles
from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.pandoc.ast import MOST_DEPTH

_PROSE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|todo"
    r"|topic|sidebar|margin|aside|epigraph|highlights|pull-quote|blockquote|rubric|compound"
    r"|container|div|dropdown|toggle|card(-carousel)?|grid(-item(-card)?)?|tab(-set|-item|bed)?"
    r"|figure(-md)?|glue:figure|table|list-table|glossary|only|ifconfig|hlist|panels"
    r"|version(added|changed)|deprecated|exercise|solution|proof|(prf|proof):\w+"
)
_CODE = re.compile(
    r"(source)?code(-\w+)?|literalinclude|math|raw|eval-rst|mermaid|graphviz|image|iframe|embed"
    r"|toc(tree)?|tableofcontents|contents|(foot)?bibliography|show-index|csv-table|myst|auto\w+"
)
"""Any other directive is prose between colons and code between backticks, as MyST advises."""
_UNTITLED = re.compile(r"(glue:)?figure(-md)?|container|div|only|ifconfig|grid|solution|version\w+")
_CLASSES = {"figure": "caption", "glue:figure": "caption", "figure-md": "caption"}
_DIRECTIVE = re.compile(r"\s*\{([\w:+-]+)[^{}]*\}\s*(.*)")
_OPTIONS = re.compile(r"-{3,}\n(?s:.*?)^-{3,}\n|(?:[ \t]*:(?!::).*\n)*", re.MULTILINE)
_OPTION = re.compile(r"(?m)^[ \t]*:?([\w-]+):[ \t]*(.*)")
_RST_INDEX = re.compile(r"(?m)^\.\. +index::(.*(?:\n[ \t]+[^:\s].*)*)")
_LABELS = ("name", "label")
_LITERAL = frozenset({"literal", "code", "lang", "language"})
_SILENT = ("myst_line_comment", "myst_block_break", "myst_target")
_MATHS = ("amsmath", "math_block", "math_block_label")

_PARSER = MarkdownIt().enable("table").disable("inline")
_PARSER.use(front_matter_plugin).use(colon_fence_plugin).use(myst_block_plugin).use(amsmath_plugin)
_PARSER.use(dollarmath_plugin).use(footnote_plugin, move_to_end=False)


class _TranslatedLine(NamedTuple):
    written: str | None
    """For pandoc."""
    prose: str
    """The source's own line, with spaces for what is not prose."""


class Translation:
    """`stand_in` notes an include, and gives the paragraph that holds its place."""

    def __init__(self, text: str, flavour: Flavour, stand_in: Callable[[Include], str]) -> None:
        self._flavour, self._stand_in = flavour, stand_in
        self._source = text.split("\n")
        self._lines = [_TranslatedLine(line, line) for line in self._source]
        self._blocks(text, 0, 0)
        self.text = "\n".join(line.written for line in self._lines if line.written is not None)
        self.prose = "\n".join(line.prose for line in self._lines)

    def _blocks(self, text: str, first: int, depth: int) -> None:
        for token in _PARSER.parse(text):
            if not token.map:
                continue
            lines = range(first + token.map[0], min(first + token.map[1], len(self._lines)))
            if token.type in ("paragraph_open", "heading_open", "tr_open"):
                self._inline(lines)
            elif token.type in _SILENT + _MATHS:
                self._replace(lines, r"[%($\\]|\+ ?\+", [])
            elif token.type in ("fence", "colon_fence") and depth < MOST_DEPTH:
                self._fence(token, lines, depth)

    def _inline(self, lines: range) -> None:
        source = "\n".join(self._source[lines.start : lines.stop])
        written, prose = translate_roles(source, self._flavour), without_roles(source)
        # A role may take a line's end with it, so the first line holds the whole paragraph.
        for number, line in zip(lines, prose.split("\n"), strict=True):
            self._lines[number] = _TranslatedLine(written if number == lines.start else None, line)

    def _fence(self, token: Token, lines: range, depth: int) -> None:
        found, colons = _DIRECTIVE.match(token.info), token.type == "colon_fence"
        if not (found or colons):
            return
        name, argument = (found[1].lower(), found[2].strip()) if found else ("div", "")
        head = found and _OPTIONS.match(token.content)
        head_text = head[0] if head else ""
        options = {key: value.strip() for key, value in _OPTION.findall(head_text)}
        body, start = token.content[len(head_text) :], re.escape(token.markup)
        if name == "index":
            typed = (f"{key}: {value}" for key, value in options.items() if key not in _LABELS)
            entries = [argument, *typed, *body.splitlines()]
            self._replace(lines, start, [index_spans(entries, self._flavour)])
        elif name == "eval-rst":
            entries = "\n".join(_RST_INDEX.findall(token.content)).splitlines()
            self._replace(lines, start, [index_spans(entries, self._flavour)])
        elif name == "include" and _LITERAL.isdisjoint(options):
            include = Include(argument, lines.start + 1, myst_part(options))
            self._replace(lines, start, [self._stand_in(include)])
        elif _PROSE.fullmatch(name) or (colons and not _CODE.fullmatch(name)):
            inside = lines.start + 1 + head_text.count("\n")
            end = min(inside + body.count("\n") + (body[-1:] not in "\n"), lines.stop)
            self._box(name, argument, options, token.markup, lines, range(inside, end), depth)
            if name == "glossary":
                self._glossary(body, inside)
            else:
                self._blocks(body, inside, depth + 1)
        else:
            self._replace(lines, start, ["````", " ".join(body.replace("`", "").split()), "````"])

    def _box(
        self,
        name: str,
        title: str,
        options: dict[str, str],
        markup: str,
        lines: range,
        body: range,
        depth: int,
    ) -> None:
        """A Div. pandoc closes the outermost one whose fence is short enough."""
        fence = ":" * (MOST_DEPTH + 4 - depth)
        classes = ["note", _CLASSES.get(name, name.rpartition(":")[2]), options.get("class", "")]
        names = re.findall(r"[a-zA-Z][\w-]*", " ".join(classes), re.ASCII)
        opening = [f"{fence} {{.{' .'.join(names)}}}"]
        if title and not _UNTITLED.fullmatch(name):
            kind = "caption" if name.endswith("table") else "title"
            opening += [f"::: {kind}", translate_roles(title, self._flavour), ":::"]
        indent = self._replace(range(lines.start, body.start), re.escape(markup), opening)
        if body.stop < lines.stop:
            self._lines[body.stop] = _TranslatedLine(
                indent + fence, " " * len(self._source[body.stop])
            )

    def _glossary(self, body: str, first: int) -> None:
        """A term stands at the margin, and is the name by which `{term}` finds it."""
        for number, line in enumerate(body.splitlines(), first):
            self._inline(range(number, number + 1))
            source, words = self._source[number].rstrip("\r"), line.lstrip(" \t:")
            indent = source[: max(len(source) - len(line), 0)]
            written = translate_roles(words, self._flavour)
            if words and words == line:
                written = f"\n{indent}".join(["::: title", f"[{written}]{{.dfn}}", ":::"])
            self._lines[number] = self._lines[number]._replace(written=indent + written)

    def _replace(self, lines: range, start: str, written: list[str]) -> str:
        """Put a block in the place of these lines, within the same lists and quotations."""
        prefix = re.split(start, self._source[lines.start], maxsplit=1)[0].lstrip("\ufeff")
        indent = re.sub(r"[^>\s]", " ", prefix)
        for number in lines:
            self._lines[number] = _TranslatedLine(indent, " " * len(self._source[number]))
        # The comment parts the block from a paragraph before it.
        block = prefix + f"\n{indent}".join(["<!-- -->", *written, ""])
        self._lines[lines.start] = self._lines[lines.start]._replace(written=block)
        return indent
