"""Work on several cores gives what one core would."""

import gc
import os
import weakref
from functools import partial

import numpy as np
import pytest
from tools import EXAMPLES

from bbi_filter import Book
from bbi_filter.analysis.threads import in_parts, together
from bbi_filter.composing import compose
from bbi_filter.pipeline import rank_terms

BOOK = Book(sorted((EXAMPLES / "book").glob("0*.md")))


def test_results_come_in_order_and_each_job_runs_once():
    done = []

    def job(number):
        done.append(number)
        return number

    assert together(*(partial(job, number) for number in range(200))) == list(range(200))
    assert sorted(done) == list(range(200))


@pytest.mark.parametrize("failing", [0, 1])
def test_a_failure_in_any_job_reaches_the_caller(failing):
    with pytest.raises(ZeroDivisionError):
        together(*(partial(divmod, 1, number != failing) for number in range(2)))


@pytest.mark.parametrize("rows", [0, 1, 8, 9])
def test_parts_cover_all_rows(rows):
    values = np.arange(rows)
    assert in_parts(values.__getitem__, rows, 4).tolist() == values.tolist()


def test_the_number_of_cores_does_not_change_the_index(monkeypatch):
    indexes = set()
    for cores in (1, 2, 8):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        indexes.add(BOOK.index().render("json"))
    assert len(indexes) == 1


def test_nothing_keeps_a_book_once_it_is_indexed():
    manuscript, settings = BOOK.read()
    ranking = rank_terms(manuscript, settings)
    words = weakref.ref(ranking.candidates.words)
    compose(manuscript, ranking, settings)
    del ranking
    gc.collect()
    assert words() is None
