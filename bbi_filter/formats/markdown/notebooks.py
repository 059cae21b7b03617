"""A Jupyter notebook as one Markdown text, and the way back from that text to its JSON."""

import json
import re
from bisect import bisect_right
from itertools import islice
from pathlib import Path

from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.values import listed

_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?')
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\u....|\\u....|\\.|.")
_HIDDEN = {"remove-cell", "remove_cell"}


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


class Notebook:
    def __init__(self, saved: str, path: Path) -> None:
        self._saved = saved
        self._starts: list[int] = []
        """Of each JSON string that is part of `text`; `_origins` has its start in the file."""
        self._origins: list[int] = []
        self._parts: list[str] = []
        self._length = 0
        # Python's parser tells no positions, so each string is first swapped for its own.
        located = _STRING.sub(lambda found: found[0] if found[2] else str(found.start()), saved)
        try:
            cells = zip(json.loads(saved)["cells"], json.loads(located)["cells"], strict=True)
            for number, (cell, origins) in enumerate(cells):
                lines = listed(cell["source"])
                front = cell["cell_type"] == "raw" and not number and "".join(lines)[:3] == "---"
                shown = _HIDDEN.isdisjoint(cell.get("metadata", {}).get("tags", ()))
                if shown and (front or cell["cell_type"] == "markdown"):
                    self._add_cell(lines, listed(origins["source"]))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"not a Jupyter notebook of version 4: {error}", path) from None
        self.text = "".join(self._parts)

    def _add_cell(self, lines: list[str], origins: list[int]) -> None:
        for line, origin in zip(lines, origins, strict=False):
            self._starts.append(self._length)
            self._origins.append(origin + 1)
            self._parts.append(line)
            self._length += len(line)
        self._parts.append("\n\n")
        self._length += 2

    def saved_offset(self, offset: int) -> int:
        line = bisect_right(self._starts, offset) - 1
        characters = _CHARACTER.finditer(self._saved, self._origins[line])
        return next(islice(characters, offset - self._starts[line], None)).start()
