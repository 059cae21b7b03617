"""The four methods and YAKE on the same books, with their CPU times."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from msgspec.structs import replace

from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Method
from bbi_filter.formats.book import read_book
from bbi_filter.model.index import Heading, Mark, Place
from bbi_filter.pipeline import read_words
from bbi_filter.tools.evaluate.headings import strict_key
from bbi_filter.tools.evaluate.scores import Mean
from benchmarks.comparison import (
    ENGLISH,
    Measurements,
    Results,
    Specimen,
    Tables,
    cpu_seconds,
    index_marks,
)

BOOK_WORDS = 200_000
_CHAPTER = Path(__file__).parents[2] / "examples" / "book" / "01-latitude.md"


def warm_up() -> None:
    """Import and load everything, so that the first book's times are like the others'."""
    words = read_words(read_book([_CHAPTER], ENGLISH).manuscript, ENGLISH)
    for method in get_args(Method):
        _index(words, method, None)


def methods(specimen: Specimen) -> Measurements:
    for method in get_args(Method):
        name, index_of = f"`{method}`", partial(_index, specimen.words, method)
        yield from _at_given_size(specimen, name, index_of, specimen.tagging_seconds)
        if specimen.trial.located:
            made, real, folder = index_of(None), specimen.trial.real, specimen.folder.name
            yield (folder, name, "own headings"), specimen.scorer.headings(made, real)
            yield (folder, name, "own locators"), specimen.scorer.locators(made, real)


def yake(specimen: Specimen) -> Measurements:
    """On the passages that bbi reads."""
    from yake import KeywordExtractor

    passages = specimen.trial.manuscript.passages
    text = "\n\n".join(passages[number].text for number in np.unique(specimen.words.passage))

    def keywords(size: int) -> list[Mark]:
        found = KeywordExtractor(lan="en", n=2, top=size).extract_keywords(text)
        return [Mark((Heading.of(keyword),), Place(0, 0)) for keyword, _ in found]

    return _at_given_size(specimen, "YAKE", keywords, 0)


def _index(words: Words, method: Method, size: int | None) -> list[Mark]:
    return index_marks(words, replace(ENGLISH, method=method, size=size))


def _at_given_size(
    specimen: Specimen, name: str, index_of: Callable[[int], list[Mark]], spent: float
) -> Measurements:
    trial, scorer, row = specimen.trial, specimen.scorer, (specimen.folder.name, name)
    size, started = specimen.size, cpu_seconds()
    made = index_of(size)
    yield (*row, "time"), (spent + cpu_seconds() - started, specimen.length)
    key = None if trial.located else strict_key
    yield (*row, "headings"), scorer.headings(made, trial.real, key)
    if trial.located and name != "YAKE":
        yield (*row, "locators"), scorer.locators(made, trial.real)


def tables(results: Results) -> Tables:
    found: Tables = {"dev": [], "thesis": []}
    for folder, name in dict.fromkeys(key[:2] for key in results):
        mean = Mean.of(results[folder, name, "headings"])
        figures: list[object] = [mean.precision, mean.recall, mean.f_of_means, mean.f]
        if folder == "dev":
            measures = ("headings", "locators", "own headings", "own locators")
            scores = (results.get((folder, name, measure)) for measure in measures)
            figures = [Mean.of(each).f if each else "–" for each in scores]
        seconds, words = np.sum(results[folder, name, "time"], axis=0)
        found[folder].append([name, *figures, seconds * BOOK_WORDS / words])
    return found


def whole_command(specimen: Specimen) -> Measurements:
    """`bbi index` from start to end, on a book of about 200,000 words."""
    if abs(specimen.length - BOOK_WORDS) > BOOK_WORDS / 20:
        return
    bbi = Path(sys.executable).with_name("bbi")
    for method in get_args(Method):
        started = cpu_seconds()
        command: list[Path | str] = [bbi, "index", *specimen.book.files, "--method", method]
        subprocess.run(command, check=True, capture_output=True)
        yield method, (specimen.length, cpu_seconds() - started)


def time_table(results: Results) -> Tables:
    slowest = {method: max(runs, key=lambda run: run[1]) for method, runs in results.items()}
    return {"time": [[f"`{name}`", f"{n:,}", seconds] for name, (n, seconds) in slowest.items()]}
