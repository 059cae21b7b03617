"""Remember each text's parse or analysis between runs. Any trouble here costs only time."""

import hashlib
import logging
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

log = logging.getLogger(__name__)

MOST_BYTES = 200_000_000
_KEYS_PER_QUERY = 900

Given = TypeVar("Given")


def _encoded(text: Any) -> bytes:
    return str(text).encode(errors="surrogatepass")


def cached(
    texts: Sequence[Given],
    analyser: bytes,
    analyse: Callable[[Sequence[Given]], Iterable[bytes]],
    content: Callable[[Given], bytes] = _encoded,
) -> list[bytes]:
    """`analyse`'s answer for each text. `analyser` identifies it; the keys are hashes.

    `content` gives all that a text's answer depends on.
    """
    keys = [hashlib.blake2b(content(text), key=analyser, digest_size=16).digest() for text in texts]
    answers = _fetch(keys)
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in answers}:
        fresh = dict(zip(new, analyse(list(new.values())), strict=True))
        _store(fresh)
        answers |= fresh
    log.debug("bbi: %d of %d texts were not in the cache", len(new), len(texts))
    return [answers[key] for key in keys]


def digest_of(*files: Path | str) -> bytes:
    """Identifies an analyser by the files that make it up, so that any upgrade is noticed."""
    return hashlib.blake2b(b"".join(Path(file).read_bytes() for file in files)).digest()


def cache_folder() -> Path:
    return Path(os.environ.get("BBI_CACHE_DIR") or platformdirs.user_cache_dir("bbi"))


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "analysis.sqlite"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path, timeout=2)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS answers (key UNIQUE, answer, checksum)")
            yield database
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # damaged, not busy or read-only
            path.unlink()
        raise


def _fetch(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    answers = {}
    with suppress(OSError, sqlite3.Error), _database() as database:
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            query = f"SELECT * FROM answers WHERE key IN ({','.join('?' * len(batch))})"
            for key, answer, checksum in database.execute(query, batch):
                if isinstance(answer, bytes) and _checksum(key, answer) == checksum:
                    answers[key] = answer
    return answers


def _store(answers: dict[bytes, bytes]) -> None:
    rows = ((key, answer, _checksum(key, answer)) for key, answer in answers.items())
    with suppress(OSError, sqlite3.Error), _database() as database:
        database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)
        while _bytes_used(database) > MOST_BYTES:
            database.execute(
                "DELETE FROM answers"
                " WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM answers)"
            )


def _checksum(key: bytes, answer: bytes) -> int:
    return zlib.crc32(answer, zlib.crc32(key))


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
