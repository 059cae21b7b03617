"""The line on which each key of a TOML file stands, which `tomllib` does not tell."""

import re
import tomllib
from collections.abc import Mapping

Keys = tuple[str, ...]

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = re.compile(rf"({_STRING})|#[^\n]*|[\w-]+|[][{{}}=,\n]", re.DOTALL)


def key_lines(text: str) -> dict[Keys, int]:
    """For valid TOML. A string in an array counts as a key below the array's own."""
    lines: dict[Keys, int] = {}
    table: Keys = ()
    key: Keys = ()
    holders: list[tuple[str, Keys]] = []
    line, in_value = 1, False
    for token in _TOKEN.finditer(text):
        word = token[0]
        in_array = bool(holders) and holders[-1][0] == "["
        base = holders[-1][1] if holders else table
        if word == "\n" and not holders:
            key, in_value = (), False
        elif word == "=":
            in_value = True
        elif word in ("[", "{") and (in_value or holders):
            holders.append((word, base + key))
            key, in_value = (), False
        elif word in ("]", "}") and holders:
            holders.pop()
            in_value = True
        elif word == "[":
            table = ()
        elif word == "]":
            table = key
        elif word == ",":
            key, in_value = (), False
        elif not in_value and word[0] not in "#\n":
            name = tomllib.loads(f"x={word}")["x"] if token[1] else word
            lines.setdefault((*base, *key, name), line)
            key = () if in_array else (*key, name)
        line += word.count("\n")
    return lines


def nearest_line(lines: Mapping[Keys, int], keys: Keys) -> int:
    """The line of these keys, or of the innermost table that holds them; else 0."""
    return next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), 0)
