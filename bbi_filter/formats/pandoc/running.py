"""Running pandoc's readers, within limits of time and memory."""

import ctypes
import gc
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from bbi_filter.analysis.cache import cached
from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.joining import joined_json, joiner
from bbi_filter.formats.pandoc.nodes import Node

# pandoc reads about 500,000 characters a second, but some nestings take it exponential time.
BASE_SECONDS = 30
CHARACTERS_PER_SECOND = 20_000
# At most 8 GB. The rest trade a little time for memory: pandoc would start with a heap of 64 MB.
_HEAP = ("+RTS", "-M8g", "-H1m", "-A4m", "-O16m", "-F1.3", "-RTS")
_CHARACTERS_PER_PROCESS = 100_000
_CHARACTERS_WORTH_RELEASING = 400_000
_BYTES_FOR_PANDOCS, _BYTES_BESIDE_BOOK = 400_000_000, 200_000_000
# One pandoc's memory, as measured on Markdown books.
_BYTES_TO_START, _BYTES_PER_CHARACTER = 115_000_000, 70
_SCRIPT = Path(__file__).with_name("read_texts.lua")

Result = TypeVar("Result")


class Text(NamedTuple):
    file: str
    format: str
    text: str


def read_texts(texts: Sequence[Text], beside_book: bool = False) -> Iterator[Node]:
    """The AST of each text, with its words joined, read by itself and decoded when asked for.

    Those that are not in the cache are shared out among as many pandocs as memory allows, which
    is fewer once bbi holds the book and its index.
    """
    if not texts:
        return
    keys = [f"{text.format}\n{text.text}" for text in texts]
    by_key = dict(zip(keys, texts, strict=True))
    lines = cached(keys, _reader(), lambda new: _read([by_key[key] for key in new], beside_book))
    for line, text in zip(lines, texts, strict=True):
        yield decoded(line, text.file)


def _read(texts: Sequence[Text], beside_book: bool) -> list[bytes]:
    room = _BYTES_BESIDE_BOOK if beside_book else _BYTES_FOR_PANDOCS
    sizes = [len(text.text) for text in texts]
    fitting = room // (_BYTES_TO_START + _BYTES_PER_CHARACTER * max(sizes))
    if beside_book and sum(sizes) > _CHARACTERS_WORTH_RELEASING:
        _release_memory()
    count = min(os.cpu_count() or 1, fitting or 1, sum(sizes) // _CHARACTERS_PER_PROCESS + 1)
    step = ceil(len(texts) / count)
    shares = [texts[at : at + step] for at in range(0, len(texts), step)]
    with ThreadPoolExecutor(count) as pool:
        return [line for share in pool.map(_read_share, shares) for line in share]


def _release_memory() -> None:
    """What the ranking has left is a third of bbi's memory, and glibc keeps it even when freed."""
    gc.collect()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


def _pandoc() -> str:
    import pypandoc

    return str(pypandoc.get_pandoc_path())


def _reader() -> bytes:
    """Changes whenever pandoc's reading could: with its version, or the user's abbreviations."""
    about = subprocess.run([_pandoc(), "--version"], capture_output=True, check=True).stdout
    digest = hashlib.blake2b(about + _SCRIPT.read_bytes() + joiner())
    for folder in re.findall(rb"User data directory: ([^\r\n]+)", about):
        with suppress(OSError):
            digest.update(Path(os.fsdecode(folder), "abbreviations").read_bytes())
    return digest.digest()


def _read_share(texts: Sequence[Text]) -> list[bytes]:
    # Unlike pandoc's command line, `pandoc.read` leaves line ends and tabs to its caller.
    sources = [(text.format, _normal(text.text)) for text in texts]
    size = sum(len(text.text) for text in texts)
    files = [text.file for text in texts]
    options = [f"--from={_SCRIPT.name}", "--to=plain"]
    lines = run_pandoc(options, msgspec.json.encode(sources), files, size, _SCRIPT.parent)
    return [_converted(joined_json, *pair) for pair in zip(lines, files, strict=True)]


def _normal(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r", "").expandtabs(4)


def run_pandoc(
    options: list[str], given: bytes, files: list[str], size: int, folder: Path
) -> list[bytes]:
    """The JSON of each file. pandoc prints one line for each, which shows where it stopped."""
    command = [_pandoc(), *options, *_HEAP]
    seconds = BASE_SECONDS + size // CHARACTERS_PER_SECOND
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, timeout=seconds, cwd=folder
        )
    except subprocess.TimeoutExpired as late:
        raise InputError(
            f"pandoc did not finish reading this in {seconds} s; look for brackets, Divs or "
            "HTML tags that are never closed, or a note that cites itself",
            files[min(len(_lines(late.stdout or b"")), len(files) - 1)],
        ) from None
    lines = _lines(done.stdout)
    if done.returncode:
        reason = done.stderr.decode("utf-8", "replace").split("stack traceback")[0]
        file = files[min(len(lines), len(files) - 1)]
        raise InputError(f"pandoc cannot read this: {' '.join(reason.split())}", file)
    return lines


def _lines(output: bytes) -> list[bytes]:
    return [line for line in output.splitlines() if line]


def decoded(line: bytes, file: str) -> Node:
    return dict(_converted(msgspec.json.decode, line, file))


def _converted(convert: Callable[[bytes], Result], line: bytes, file: str) -> Result:
    try:
        return convert(line)
    except RecursionError:
        raise InputError("lists, quotations or Divs are nested too deeply", file) from None
