"""Running pandoc's readers, within limits of time and memory."""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.ast_marks import DOCBOOK_NAMESPACE
from bbi_filter.formats.pandoc.joining import decode
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.sources.source import LINE_END, Sources

# pandoc reads about 500,000 characters a second, but some nestings take it exponential time.
BASE_SECONDS = 10
CHARACTERS_PER_SECOND = 20_000
# At most 8 GB. The rest trade a little time for memory: pandoc would start with a heap of 64 MB.
_HEAP = ("+RTS", "-M8g", "-H1m", "-A4m", "-O16m", "-F1.3", "-RTS")
_CHARACTERS_PER_PROCESS = 100_000
_ZIPPED = ("docx", "epub", "odt")
_MOST_ZIPPED_BYTES = 1_000_000_000
"""Pictures are most of such a file."""
_SCRIPT = Path(__file__).with_name("read_texts.lua")


class Text(NamedTuple):
    file: str
    format: str
    text: str


def read_file(path: Path, input_format: str, sources: Sources) -> Node:
    """A file's AST. pandoc would fetch the frames of a web page, so that is read in a sandbox."""
    if input_format not in _ZIPPED:
        data = LINE_END.sub("\n", sources.load(path).text).encode()
    elif path.stat().st_size > _MOST_ZIPPED_BYTES:
        raise InputError(f"exceeds bbi's limit of {_MOST_ZIPPED_BYTES // 10**6} MB", path)
    else:
        data = path.read_bytes()
    # A zipped book holds about ten characters for each of its bytes, and others may include more.
    size = 10 * len(data)
    if input_format == "docx":
        from bbi_filter.formats.pandoc.word_switches import with_switches_kept

        data = with_switches_kept(data, _MOST_ZIPPED_BYTES)
    if input_format == "docbook" and DOCBOOK_NAMESPACE.encode() not in data:
        # Only in this namespace does pandoc read the words of an `indexterm`.
        data = data.replace(b"<indexterm", f'<indexterm xmlns="{DOCBOOK_NAMESPACE}"'.encode())
    sandbox = ["--sandbox"] if input_format in ("html", "epub", "latex+raw_tex") else []
    arguments = [_pandoc(), f"--from={input_format}", "--to=json", *sandbox]
    return _run(arguments, data, [str(path)], size, path.parent)[0]


def read_texts(texts: Sequence[Text]) -> list[Node]:
    """The AST of each text, read by itself."""
    size = sum(len(text.text) for text in texts)
    count = min(len(texts), os.cpu_count() or 1, 4, size // _CHARACTERS_PER_PROCESS + 1)
    # Dealt out by length, so that the processes end together.
    order = sorted(range(len(texts)), key=lambda number: len(texts[number].text))
    shares = [sorted(order[first::count]) for first in range(count)]
    # Not in the threads: while pypandoc searches, it gives other callers the best so far.
    read = partial(_read_share, _pandoc())
    with ThreadPoolExecutor(count or 1) as pool:
        documents = pool.map(read, ([texts[number] for number in share] for share in shares))
    by_number = dict(zip(chain(*shares), chain(*documents), strict=True))
    return [by_number[number] for number in range(len(texts))]


def _pandoc() -> str:
    import pypandoc

    return str(pypandoc.get_pandoc_path())


def _read_share(pandoc: str, texts: Sequence[Text]) -> list[Node]:
    # Unlike pandoc's command line, `pandoc.read` leaves line ends and tabs to its caller.
    sources = [(text.format, _normal(text.text)) for text in texts]
    size = sum(len(text.text) for text in texts)
    files = [text.file for text in texts]
    arguments = [pandoc, f"--from={_SCRIPT.name}", "--to=plain"]
    return _run(arguments, msgspec.json.encode(sources), files, size, _SCRIPT.parent)


def _normal(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r", "").expandtabs(4)


def _run(
    arguments: list[str], given: bytes, files: list[str], size: int, folder: Path
) -> list[Node]:
    """pandoc prints a line for each file, so the lines tell at which file it stopped."""
    command = [*arguments, *_HEAP]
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
    return [_decoded(line, file) for line, file in zip(lines, files, strict=True)]


def _lines(output: bytes) -> list[bytes]:
    return [line for line in output.splitlines() if line]


def _decoded(line: bytes, file: str) -> Node:
    try:
        return dict(decode(line))
    except RecursionError:
        raise InputError("lists, quotations or Divs are nested too deeply", file) from None
