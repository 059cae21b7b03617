"""Keep what pandoc's LaTeX reader would lose: the author's marks, or the included chapters."""

import logging
import re
from collections.abc import Collection
from pathlib import Path

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.nodes import Node, meta_value, replace_nodes

# pandoc drops the commands that it does not know, but keeps a link's target as it is spelled.
PRELUDE = r"""\frontispiece{bbi}
\newcommand{\index}[2][]{\hyperlink{bbi:index[#1]{#2}:bbi}{}}
\newcommand{\sindex}[2][]{\index[#1]{#2}}
\newcommand{\printindex}[1][]{\par\hyperlink{bbi:printindex[#1]:bbi}{}\par}
\newcommand{\import}[2]{\input{#1/#2}}
\newcommand{\subimport}[2]{\input{#1/#2}}
"""
_COMMAND = "`bbi prelude | pandoc -f latex - BOOK.tex --filter bbi`"
_CARRIED = re.compile(r"(?:#|\\hyperlink\{)bbi:(\w+)(?:\[\])?(.*?):bbi(?:\}\{\})?", re.DOTALL)
_INCLUDE = re.compile(r'\\(?:input|include|subfile)\s*\{\s*"?([^{}"]+?)"?\s*\}\s*')
_ONLY_MARKDOWN = {"raw_html", "footnotes", "tex_math_dollars"}

log = logging.getLogger(__name__)


def complete(document: Node, extensions: Collection[str], folder: Path) -> None:
    """Mend a document if these are the extensions of pandoc's LaTeX reader."""
    meta = document["meta"]
    if "frontispiece" in meta and meta_value(meta["frontispiece"]) == "bbi":
        del meta["frontispiece"]
    elif "latex_macros" not in extensions or not _ONLY_MARKDOWN.isdisjoint(extensions):
        return
    elif "raw_tex" in extensions:
        lost = "unknown commands and environments, and a chapter's use of the preamble's macros"
        log.warning("bbi: with +raw_tex, pandoc leaves out %s; use %s.", lost, _COMMAND)
    else:
        log.warning("bbi: pandoc has dropped any \\index marks; to keep them, use %s.", _COMMAND)
    replace_nodes(document["blocks"], _restored)
    _include(document["blocks"], folder.resolve(), (), document["pandoc-api-version"] < [1, 23])


def _restored(node: Node) -> list[Node]:
    match node:
        case {"t": "Link", "c": [_, [], [target, _]]} if _CARRIED.fullmatch(target):
            return [{"t": "RawInline", "c": ["latex", _CARRIED.sub(r"\\\1\2", target)]}]
        case {"t": "Math", "c": [kind, tex]} if "bbi:" in tex:
            marks = (f"\\{name}{rest}" for name, rest in _CARRIED.findall(tex))
            raw = ({"t": "RawInline", "c": ["latex", mark]} for mark in marks)
            return [{"t": "Math", "c": [kind, _CARRIED.sub("", tex)]}, *raw]
        case {"t": "Para", "c": [{"t": "RawInline", "c": [_, tex] as raw_tex}]}:
            return [{"t": "RawBlock", "c": raw_tex} if tex.startswith("\\printindex") else node]
    return [node]


def _include(blocks: list[Node], folder: Path, within: tuple[Path, ...], old_api: bool) -> None:
    """With `raw_tex` pandoc follows no `\\input`. A filter cannot tell if it runs in a sandbox."""

    def included(node: Node) -> list[Node]:
        if node["t"] == "Figure" and old_api:
            attributes, (_, caption), content = node["c"]
            return [{"t": "Div", "c": [attributes, content + caption]}]
        if node["t"] != "RawBlock" or not (command := _INCLUDE.fullmatch(node["c"][1])):
            return [node]
        names = (folder / (command[1] + suffix) for suffix in (".tex", ""))
        path = next((name.resolve() for name in names if name.is_file()), None)
        if not path or not path.is_relative_to(folder):
            log.warning("bbi: %s is not in this folder, so it is not indexed.", command[1])
            return [node]
        if path in within:
            raise InputError("includes itself; remove the circular include", path)
        chapter = _chapter(path, folder)
        _include(chapter, folder, (*within, path), old_api)
        return chapter

    replace_nodes(blocks, included)


def _chapter(path: Path, folder: Path) -> list[Node]:
    from bbi_filter.formats.pandoc.files import PandocReader
    from bbi_filter.formats.sources.source import Sources

    reader = PandocReader("latex+raw_tex", sandbox=True)
    return list(reader.parse(path, Sources(folder, [path]))["blocks"])
