"""The shipped models, on the example books."""

from dataclasses import replace

import numpy as np
import pytest
from prose import manuscript_of, odd_texts, outline
from tools import EXAMPLES

from bbi_filter.api import Book
from bbi_filter.config.settings import Settings
from bbi_filter.models import MODELS, VERSION, ModelError
from bbi_filter.models.trees import Trees
from bbi_filter.pipeline import build_index, rank_terms
from bbi_filter.ranking import learned
from bbi_filter.ranking.learned.mentions import MentionModels
from bbi_filter.ranking.learned.model import Ranker
from bbi_filter.tools.check import lint_index

BOOK = [EXAMPLES / "book" / "metadata.yaml", *sorted((EXAMPLES / "book").glob("*.md"))]
LATEX, GERMAN = EXAMPLES / "latex" / "main.tex", EXAMPLES / "german" / "buch.md"


@pytest.fixture(scope="module")
def indexed():
    return Book(BOOK).index()


def test_the_example_gets_its_main_subjects_and_none_of_its_apparatus(indexed):
    found = set(outline(indexed.index))
    assert {"dead reckoning", "Harrison, John", "Maskelyne, Nevil", "longitude", "sextant"} <= found
    assert not any("Sobel" in name or "Monmonier" in name for name in found)


@pytest.mark.parametrize("files", [BOOK, LATEX, GERMAN])
@pytest.mark.parametrize("size", [None, 250])
def test_the_rules_of_professional_indexers_hold(files, size):
    book = Book(files, flags={"size": size} if size else {}).index()
    assert len(book.index.subjects) >= 8
    assert lint_index(book.index, book.manuscript) == []


@pytest.mark.parametrize("size", [1, 20, 150])
def test_size_counts_main_headings(size):
    assert len(Book(BOOK, flags={"size": size}).index().index.subjects) == size


def test_each_locator_of_a_main_heading_stands_at_a_mention(indexed):
    entry = next(e for e in indexed.index.subjects if e.heading.text == "dead reckoning")
    for locator in entry.locators:
        passage, offset = locator.place
        text = indexed.manuscript.passages[passage].text[offset - locator.length : offset]
        assert text.lower() == "dead reckoning" or not locator.length
    assert any(locator.length for locator in entry.locators)


def test_a_longer_index_gives_its_headings_more_locators():
    def counts(size):
        entries = Book(BOOK, flags={"size": size, "subheadings": False}).index().index.subjects
        return {entry.heading.text: len(entry.locators) for entry in entries}

    short, long = counts(60), counts(400)
    assert sum(long.get(heading, 0) for heading in short) > sum(short.values())


def test_reasons_tell_a_good_term_from_a_poor_one(indexed):
    ranking = rank_terms(indexed.manuscript, indexed.settings)
    (good,), (poor,) = ranking.entities.find("dead reckoning"), ranking.entities.find("day")
    assert ranking.scores[good] > ranking.scores[poor]
    assert ranking.reasons(good)[0].startswith("For it")
    assert any(reason.startswith("Against it") for reason in ranking.reasons(poor))


@pytest.mark.parametrize("language", ["en", "de"])
def test_any_text_gets_an_index_that_breaks_no_rule(language):
    """Repeated, so that there are enough words to choose from."""
    for words in odd_texts(30):
        manuscript = manuscript_of((" ".join(words) + " ") * (120 // len(words) + 1))
        index = build_index(manuscript, Settings(language=language, size=8))
        assert len(index.subjects) <= 8, words
        assert lint_index(index, manuscript) == [], words


def test_trees_follow_their_splits():
    trees = Trees(
        features=["x", "y"],
        feature=np.array([[0, 1, 1], [1, 0, 0]]),
        threshold=np.array([[0.5, 0.5, 2.0], [9.0, 0.5, 0.5]]),
        leaf=np.array([[1.0, 2.0, 3.0, 4.0], [10.0, 20.0, 30.0, 40.0]]),
    )
    rows = np.array([[0.0, 0.0], [0.5, 1.0], [1.0, 1.0], [1.0, 10.0]])
    assert trees.predict(rows).tolist() == [11, 12, 23, 44]


def test_a_model_is_saved_whole(tmp_path):
    model = Ranker.load(MODELS / "en" / "ranker.npz")
    model.save(tmp_path / "again.npz")
    with np.load(MODELS / "en" / "ranker.npz") as before, np.load(tmp_path / "again.npz") as after:
        assert sorted(before) == sorted(after)
        assert all((before[name] == after[name]).all() for name in before)


def test_a_model_of_another_version_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", version=VERSION - 1)
    with pytest.raises(ModelError, match=f"version {VERSION - 1}, not {VERSION}"):
        Ranker.load(tmp_path / "old.npz")


@pytest.mark.parametrize("part", ["screen", "headings", "soundness", *MentionModels._fields])
def test_a_model_of_other_features_is_refused(indexed, monkeypatch, part):
    ranker = Ranker.load(MODELS / "en" / "ranker.npz")
    holder = ranker.mentions if part in MentionModels._fields else ranker
    model = getattr(holder, part)
    changed = {part: model._replace(features=["gone", *model.features[1:]])}
    if holder is not ranker:
        changed = {"mentions": holder._replace(**changed)}
    other = replace(ranker, **changed)
    monkeypatch.setattr(learned, "shipped_ranker", lambda language: other)
    with pytest.raises(ModelError, match="gone"):
        rank_terms(indexed.manuscript, indexed.settings)
