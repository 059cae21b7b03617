"""The four methods and YAKE on the same books, with their CPU times."""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from dataclasses import replace as copy
from functools import partial
from pathlib import Path
from time import process_time
from typing import get_args
from unittest.mock import patch

from msgspec.structs import replace

from bbi_filter.composing import compose
from bbi_filter.evaluation.books import Trial, find_books
from bbi_filter.evaluation.headings import strict_key
from bbi_filter.evaluation.scores import Mean, Score, Scorer
from bbi_filter.index import Heading, Mark, Place
from bbi_filter.pipeline import read_words
from bbi_filter.ranking import rank
from bbi_filter.settings import Method, Settings
from bbi_filter.terms.languages import rules_for
from bbi_filter.terms.scope import indexable
from bbi_filter.terms.words import Words
from benchmarks.comparison import Tables, length, thesis_size, trials

BOOK_WORDS = 200_000


@dataclass
class Tally:
    """One method's results on one set of books."""

    scores: dict[str, list[Score]] = field(default_factory=lambda: defaultdict(list))
    seconds: float = 0
    words: int = 0

    def add(self, trial: Trial, index_of: Callable[[int | None], list[Mark]]) -> None:
        """`index_of` makes an index of a given size, or of the method's own."""
        scorer, real = Scorer(trial.manuscript), trial.real
        size = len(scorer.main_headings(real)) if trial.located else thesis_size(trial)
        started = process_time()
        made = index_of(size)
        self.seconds += process_time() - started
        self.words += length(trial)
        self.scores["headings"].append(
            scorer.headings(made, real, None if trial.located else strict_key)
        )
        if trial.located and any(mark.length for mark in made):
            self.scores["locators"].append(scorer.locators(made, real))
            own = index_of(None)
            self.scores["own headings"].append(scorer.headings(own, real))
            self.scores["own locators"].append(scorer.locators(own, real))

    def row(self, name: str, folder: str) -> list[object]:
        headings, seconds = Mean.of(self.scores["headings"]), self.seconds * BOOK_WORDS / self.words
        if folder == "thesis":
            return [
                name,
                headings.precision,
                headings.recall,
                headings.f_of_means,
                headings.f,
                seconds,
            ]
        others = (self.scores[measure] for measure in ("locators", "own headings", "own locators"))
        return [name, headings.f, *(Mean.of(s).f if s else "–" for s in others), seconds]


def methods(corpus: Path) -> Tables:
    tables = {}
    for folder in ("dev", "thesis"):
        tallies = {method: Tally() for method in get_args(Method)}
        for trial in trials(corpus / folder):
            with _empty_cache():
                started = process_time()
                words = read_words(trial.manuscript, trial.settings)
                tagging = process_time() - started
                for method, tally in tallies.items():
                    tally.seconds += tagging
                    tally.add(trial, partial(_index, words, replace(trial.settings, method=method)))
        tables[folder] = [tally.row(f"`{method}`", folder) for method, tally in tallies.items()]
    return tables


def yake(corpus: Path) -> Tables:
    tables = {}
    for folder in ("dev", "thesis"):
        tally = Tally()
        for trial in trials(corpus / folder):
            tally.add(trial, partial(_keywords, trial))
        tables[folder] = [tally.row("YAKE", folder)]
    return tables


def whole_command(corpus: Path) -> Tables:
    """`bbi index` from start to end, on the book that is nearest to 200,000 words."""
    lengths = {trial.name: length(trial) for trial in trials(corpus / "dev")}
    book = min(find_books([corpus / "dev"]), key=lambda book: abs(lengths[book.name] - BOOK_WORDS))
    rows: list[list[object]] = []
    for method in get_args(Method):
        bbi = Path(sys.executable).with_name("bbi")
        command = [str(bbi), "index", *map(str, book.files), "--method", method]
        with _empty_cache():
            before = os.times()
            subprocess.run(command, check=True, capture_output=True)
            spent = [now - then for now, then in zip(os.times(), before, strict=True)]
        rows.append([f"`{method}`", f"{lengths[book.name]:,}", spent[2] + spent[3]])
    return {"time": rows}


def _index(words: Words, settings: Settings, size: int | None) -> list[Mark]:
    """On a copy of `words`, so that no method finds another's work done."""
    settings = replace(settings, size=size)
    return compose(words.manuscript, rank(copy(words), settings), settings).new_marks()


def _keywords(trial: Trial, size: int | None) -> list[Mark]:
    from yake import KeywordExtractor

    passages = trial.manuscript.passages
    text = "\n\n".join(passages[n].text for n in indexable(trial.manuscript, rules_for("en")))
    found = KeywordExtractor(lan="en", n=2, top=size).extract_keywords(text)
    return [Mark((Heading.of(keyword),), Place(0, 0)) for keyword, _ in found]


@contextmanager
def _empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, BBI_CACHE_DIR=folder):
        yield
