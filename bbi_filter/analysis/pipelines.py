"""Tag passages with a spaCy pipeline: for other languages, or where the author names one."""

from __future__ import annotations

import functools
import gc
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from itertools import accumulate, chain, pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import msgpack

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.cache import cached
from bbi_filter.analysis.masking import masked
from bbi_filter.analysis.tags import Tag, tag_of
from bbi_filter.errors import InputError
from bbi_filter.model.manuscript import Passage
from bbi_filter.progress import progress

if TYPE_CHECKING:
    from spacy.language import Language

# Pieces of bounded size keep memory flat on a huge paragraph, and offsets within 16 bits.
_PIECE = re.compile(r".{1,4000}$|.{1,4000} |.{1,4000}", re.DOTALL)
# In characters: the least that repays a worker, and what this process tags while one starts.
_WORTH_A_PROCESS = 250_000
_HEAD_START = 120_000
_MOST_PROCESSES = 2
"""Each takes about 200 MB, even with a small pipeline."""


def tag_passages(passages: Sequence[Passage], pipeline: str) -> Ints:
    """Three rows: each token's start, its end and its `Tag`."""
    return ask(passages, fingerprint(pipeline), lambda new: _tag_in_parallel(new, pipeline), 3)


def ask(
    passages: Sequence[Passage],
    analyser: bytes,
    analyse: Callable[[Sequence[str]], Iterable[bytes]],
    width: int,
) -> Ints:
    """The spans that `analyse` finds, through the cache: rows of starts, ends and other facts.

    Offsets count through the passages, joined by spaces.
    """
    bases = accumulate((len(passage.text) + 1 for passage in passages), initial=0)
    pieces = [
        (base + found.start(), found[0])
        for base, passage in zip(bases, passages, strict=False)
        for found in _PIECE.finditer(masked(passage))
    ]
    answers = cached([text for _, text in pieces], analyser, analyse)
    spans = np.frombuffer(b"".join(answers), "<u2").reshape(-1, width).T.astype(np.int64)
    counts = [len(answer) // (2 * width) for answer in answers]
    spans[:2] += np.array([offset for offset, _ in pieces], np.int64).repeat(counts)
    return spans


@functools.cache
def load_pipeline(pipeline: str) -> Language:
    """A pipeline by its package's name or its folder."""
    import spacy

    try:
        return spacy.load(pipeline)
    except (OSError, ValueError) as error:
        raise InputError(f"the spaCy pipeline {pipeline} cannot be loaded: {error}") from error


def fingerprint(pipeline: str) -> bytes:
    """Changes whenever the pipeline's answers could. Needs no import of spaCy."""
    digest = hashlib.blake2b(f"{metadata.version('spacy')} spans {list(Tag)}".encode())
    if not Path(pipeline).is_dir():
        digest.update(f"{pipeline} {metadata.version(pipeline)}".encode())
    # By content, so that a cache that CI keeps still serves a fresh install.
    for path in sorted(filter(Path.is_file, Path(pipeline).rglob("*"))):
        digest.update(path.read_bytes())
    return digest.digest()


def _tag_in_parallel(texts: Sequence[str], pipeline: str) -> list[bytes]:
    """Workers are plain subprocesses: multiprocessing would run a caller's script again."""
    ends = np.cumsum([len(text) for text in texts])
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, int(ends[-1]) // _WORTH_A_PROCESS + 1)
    cuts = ends.searchsorted(np.linspace(_HEAD_START, ends[-1], count + 1)[1:-1]).tolist()
    own, *others = (texts[start:end] for start, end in pairwise([0, *cuts, len(texts)]))
    with ThreadPoolExecutor() as pool:
        later = pool.map(_ask_worker, others, repeat(pipeline))
        return [*progress(_tag(own, pipeline), "Reading", len(own)), *chain(*later)]


def _ask_worker(texts: Sequence[str], pipeline: str) -> list[bytes]:
    # -P keeps the book's folder, and any Python file in it, off the worker's path.
    command = [sys.executable, "-P", "-m", __name__, pipeline]
    done = subprocess.run(
        command, input=json.dumps(texts).encode(), capture_output=True, check=True
    )
    return msgpack.decode(done.stdout, type=list[bytes])


def _tag(texts: Sequence[str], pipeline: str) -> Iterator[bytes]:
    nlp = load_pipeline(pipeline)
    unused = [name for name in ("parser", "lemmatizer") if name in nlp.pipe_names]
    for doc in nlp.pipe(texts, batch_size=16, disable=unused):
        rows = [(t.idx, t.idx + len(t), tag_of(t)) for t in doc if not t.is_space]
        yield np.array(rows, "<u2").tobytes()


if __name__ == "__main__":
    gc.set_threshold(1_000_000)
    sys.stdout.buffer.write(msgpack.encode(list(_tag(json.load(sys.stdin), sys.argv[1]))))
