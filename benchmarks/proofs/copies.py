"""A book's manuscript, and a copy-edited text in which each locator's word is a link.

poppler lists the page of each link, which gives the true pages without any code of bbi's.
"""

import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pypandoc
from msgspec.json import decode, encode

from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.inlines import find_points
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.clearing import clear_marks
from bbi_filter.model.index import Place

ALTERED = 0.01
_URL = "https://example.org/"


def write_manuscript(files: Sequence[Path], path: Path) -> None:
    """The book in one Markdown file, without its author's index marks."""
    document = _read(files)
    clear_marks(read_ast(document).mark_nodes)
    path.write_text(pypandoc.convert_text(encode(document), "markdown", "json"), "utf-8")


def edited_copy(manuscript: Path, places: Sequence[Place]) -> Node:
    """A link's address names its place. Words are then replaced, dropped and added at random."""
    document = _read([manuscript])
    passages, linked = read_ast(document).passages, defaultdict(list)
    for number, offset in places:
        holder, (position, inside) = find_points(passages[number], [offset])[offset]
        word = holder.nodes[position if inside else position - 1]
        linked[id(word)].append((word, f"{number}-{offset}"))
    for pairs in linked.values():
        word, address = pairs[0][0], _URL + "/".join(name for _, name in pairs)
        word.update(t="Link", c=[["", [], []], [dict(word)], [address, ""]])
    words, chance = list(_words(document["blocks"])), random.Random(0)
    for word in chance.sample(words, round(ALTERED * len(words))):
        other = chance.choice(words)["c"]
        word["c"] = chance.choice([other, "", f"{other} {word['c']}"])
    return document


def true_sheets(pdf: Path) -> dict[Place, set[int]]:
    """Each place's position in the file, from 1. A word that is hyphenated may have two."""
    listed = subprocess.run(["pdfinfo", "-url", pdf], capture_output=True, text=True, check=True)
    sheets = defaultdict(set)
    for sheet, names in re.findall(rf"(\d+) +Annotation +{_URL}([-/\d]+)", listed.stdout):
        for name in names.split("/"):
            sheets[Place(*map(int, name.split("-")))].add(int(sheet))
    return sheets


def _read(files: Sequence[Path]) -> Node:
    """Each file by itself, since chapters may use the same labels for their notes."""
    texts = (path.read_text("utf-8") for path in files)
    parts: list[Node] = [decode(pypandoc.convert_text(text, "json", "markdown")) for text in texts]
    return parts[0] | {"blocks": [block for part in parts for block in part["blocks"]]}


def _words(value: Any) -> Iterator[Node]:
    if isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif isinstance(value, dict):
        yield from [value] if value.get("t") == "Str" else _words(value.get("c"))
