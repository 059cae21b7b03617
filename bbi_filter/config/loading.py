"""Layer defaults, `bbi.toml`, the document's metadata and flags into one `Settings`."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from bbi_filter.config.settings import Settings
from bbi_filter.config.toml_lines import key_lines, nearest_line
from bbi_filter.config.validation import BadSetting, checked
from bbi_filter.errors import InputError

FILE_NAME = "bbi.toml"
VERSION = 1
TRUSTED = (
    "knowledge",
    "pipeline",
    "templates",
    "index-page",
    "bibliography",
    "segments.collection",
    "wu.contact",
    "wu.requests-per-minute",
    "wu.shortlist",
)
"""These send text away, load code or name files, so a manuscript may not set them."""

_MENDS = {
    "Invalid value": 'Put text in quotes, as in title = "Index", and write true in lower case.',
    "Cannot overwrite": "This key is set twice; keep one.",
    "Cannot declare": "This table is opened twice; move its lines under the first.",
    "Expected '='": 'Write key = value, and quote a key that has spaces: "dead reckoning" = "…".',
    "Invalid statement": 'Write key = value, with straight quotes (") round a key in any script.',
    "Unclosed array": "Put a comma after each item and a ] after the last.",
    "Unclosed inline": "Put a comma between the items and a } after the last.",
    "Unescaped": "Write each backslash twice, or use 'single quotes'.",
    "Invalid hex": "Write each backslash twice, or use 'single quotes'.",
    "Illegal character": "Close the quotes on this line.",
    "Unterminated": "Close the quotes.",
    "Expected ']'": "Close the table's name with ].",
    "Expected newline": "Put one setting on a line, and text in quotes.",
}


def load_settings(
    folder: Path = Path(),
    config: Path | None = None,
    metadata: Mapping[str, Any] | None = None,
    flags: Mapping[str, Any] | None = None,
) -> Settings:
    """`folder` holds the book. Keys are spelled as in `bbi.toml`, with dots for its tables."""
    path = find_config(folder, config)
    return settings_from(read_config(path), path, metadata, flags)


def settings_from(
    text: str,
    path: Path,
    metadata: Mapping[str, Any] | None = None,
    flags: Mapping[str, Any] | None = None,
) -> Settings:
    """The settings that hold if the file at `path` says `text`."""
    values = _file_layer(text, path)
    document = _layer(metadata or {}, "the document's bbi metadata")
    for key in TRUSTED:
        table, _, name = key.rpartition(".")
        if name in (document.get(table, {}) if table else document):
            raise InputError(
                f"a document may not set `{key}`, which sends text away or names a file. "
                f"Set it in {FILE_NAME}."
            )
    for layer in (document, _layer(flags or {}, "the command line")):
        values = _merged(values, layer)
    found = {"project": str(path.parent), "decisions": {"file": str(path)}}
    return msgspec.convert(_merged(values, found), Settings)


def find_config(folder: Path = Path(), config: Path | None = None) -> Path:
    """The book's `bbi.toml`, or where it would be.

    The search climbs no higher than the working folder or the book's repository, so that a
    stranger's file in a shared folder above is never obeyed.
    """
    if named := config or os.environ.get("BBI_CONFIG"):
        if not Path(named).is_file():
            raise InputError("there is no such settings file.", named)
        return Path(named)
    for steps, above in enumerate(folders_above(folder)):
        if (above / FILE_NAME).is_file():
            return (above if steps else folder) / FILE_NAME
    return folder / FILE_NAME


def folders_above(folder: Path) -> list[Path]:
    """A folder and its parents, as far as the working folder or the book's repository."""
    start = folder.resolve()
    chain = [start, *start.parents]
    repository = next((n for n, up in enumerate(chain) if (up / ".git").exists()), 0)
    here = Path.cwd()
    working = chain.index(here) if here in chain else 0
    return chain[: max(repository, working) + 1]


def book_folder(files: Sequence[Path]) -> Path:
    """The first of the files' folders with a `bbi.toml`, since a preface may lie elsewhere."""
    folders = list(dict.fromkeys(path if path.is_dir() else path.parent for path in files))
    settled = (f for f in folders if any((up / FILE_NAME).is_file() for up in folders_above(f)))
    return next(settled, folders[0])


def read_config(path: Path) -> str:
    """The file's text with its own line ends; empty if there is no file."""
    try:
        return path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8. Save the file as UTF-8.", path, line) from None


def _file_layer(text: str, path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, spot = str(error).partition(" (at ")
        number = re.search(r"\d+", spot)
        line = int(number[0]) if number else text.rstrip().count("\n") + 1
        mends = (mend for start, mend in _MENDS.items() if problem.startswith(start))
        mend = next(mends, "Write key = value.")
        if re.search("\N{NO-BREAK SPACE}|\r(?!$)", text.split("\n")[line - 1]):
            mend = "Use plain spaces, not no-break spaces, and end lines with LF or CRLF."
        raise InputError(f"{problem}. {mend}", path, line) from None
    except RecursionError:
        raise InputError("brackets are nested too deeply. Take some out.", path) from None
    try:
        _check_version(values.pop("version", VERSION))
        return dict(checked(values, Settings, typed=True))
    except BadSetting as error:
        raise InputError(error.problem, path, nearest_line(key_lines(text), error.keys)) from None


def _check_version(version: object) -> None:
    if type(version) is int and version > VERSION:
        problem = f"this file has version {version}, and this bbi reads {VERSION}. Upgrade bbi."
        raise BadSetting(("version",), problem)
    if version != VERSION:
        raise BadSetting(("version",), f"`version` cannot be {version!r}. Write {VERSION}.")


def _layer(values: Mapping[str, Any], source: str) -> dict[str, Any]:
    layer: dict[str, Any] = {}
    try:
        for key, value in values.items():
            layer = _merged(layer, checked({key: value}, Settings, typed=False))
    except BadSetting as error:
        raise InputError(f"in {source}, {error.problem}") from None
    return layer


def _merged(lower: Any, upper: Any, adding: bool = False) -> Any:
    """Tables merge key by key. Lists of decisions add up, so that no layer hides another's."""
    if isinstance(lower, dict):
        return lower | {
            key: _merged(lower.get(key), value, adding or key == "decisions")
            for key, value in upper.items()
        }
    return lower + upper if adding and isinstance(lower, tuple) else upper
