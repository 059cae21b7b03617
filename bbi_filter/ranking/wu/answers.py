"""A wiki's answers, kept with the book so that no term is sent twice.

The file is JSON Lines: a version, then one answer a line. Lines are only ever added.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

import msgspec
import requests
from msgspec import Struct

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.progress import progress
from bbi_filter.ranking.wu.connection import Connection, without_secrets
from bbi_filter.ranking.wu.mediawiki import Answer, MediaWiki, wiki_address

log = logging.getLogger(__name__)

FILE_NAME = "bbi-wiki.jsonl"
VERSION = 1


class _Header(Struct):
    version: int


class _Row(Struct):
    term: str
    wiki: str
    asked: int
    """How many snippets were asked for."""
    answer: Answer


def ask_about(terms: Sequence[str], language: str, settings: Settings) -> dict[str, Answer]:
    """An answer for each term. The wiki is contacted only for those that the file lacks."""
    address = wiki_address(settings.knowledge, language)
    wiki, wanted = without_secrets(address), settings.wu.snippets
    path = Path(settings.project, FILE_NAME)
    rows, whole = _read(path)
    # Of two answers the first holds, so that adding lines never changes an index.
    known = {row.term: row.answer for row in rows[::-1] if row.wiki == wiki and row.asked >= wanted}
    if missing := [term for term in dict.fromkeys(terms) if term not in known]:
        log.info("bbi: asking %s about %d terms; the answers go to %s.", wiki, len(missing), path)
        with path.open("ab", buffering=0) as file, requests.Session() as session:
            file.truncate(whole)
            if not whole:
                file.write(msgspec.json.encode(_Header(VERSION)) + b"\n")
            elif not path.read_bytes().endswith(b"\n"):
                file.write(b"\n")
            connection = Connection(session, address, settings.wu)
            answers = MediaWiki(address, connection).look_up(missing, wanted)
            for term, answer in progress(answers, "Asking the wiki", len(missing)):
                file.write(msgspec.json.encode(_Row(term, wiki, wanted, answer)) + b"\n")
                known[term] = answer
    return known


def _read(path: Path) -> tuple[list[_Row], int]:
    """The answers, and how many bytes they fill: an interruption can leave half a line more."""
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    rows, whole = [], 0
    for number, line in enumerate(lines, 1):
        try:
            text = line.decode("utf-8-sig")
            if number == 1:
                _check_version(msgspec.json.decode(text, type=_Header).version, path)
            elif text.strip():
                rows.append(msgspec.json.decode(text, type=_Row))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if line.startswith(b"{") and not line.endswith((b"\n", b"\r")):
                break
            mend = "Delete the line" if number > 1 else f'It must be {{"version":{VERSION}}}'
            problem = f"this line is not as bbi wrote it ({error}). {mend}."
            raise InputError(problem, path, number) from None
        whole += len(line)
    return rows, whole


def _check_version(version: int, path: Path) -> None:
    if version != VERSION:
        problem = f"this file has version {version}, and this bbi reads {VERSION}. Upgrade bbi."
        raise InputError(problem, path, 1)
