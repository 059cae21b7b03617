"""All of training, end to end, on a corpus made of the example book's chapters."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bbi_filter import Book
from bbi_filter.analysis.lemmas import replace_ending
from bbi_filter.model.pagination import Pagination
from training.boosting import as_arrays, train_booster
from training.corpus import find_books
from training.lemmas import as_endings
from training.mlp import Examples
from training.usage import AuthorCounts

ROOT = Path(__file__).parents[2]
WORDNET = os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")
TEACHER = "en_core_web_sm"


def run(folder, *arguments):
    """In a copy of the project, so that the shipped models stay as they are."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def write_book(folder, text, language):
    """Its real index is the one that bbi makes today, plus "Y, X of" and some references."""
    folder.mkdir(parents=True)
    (folder / "book.md").write_text(text, "utf-8")
    flags = {"syntax": "latex", "language": language, "size": 60}
    Book(folder / "book.md", flags=flags).plan_marks().save(folder / "marked")
    marked = (folder / "marked" / "book.md").read_text("utf-8")
    aspect = r"(?<= )([a-z]+ of) (?:the )?([a-z]+)(?=[ ,.\\])"
    marked = re.sub(r" ([a-z]+) and ([a-z]+)(?= )", r"\g<0>\\index{\1|seealso{\2}}", marked)
    (folder / "book.md").write_text(re.sub(aspect, r"\g<0>\\index{\2!\1}", marked), "utf-8")
    facts = {"id": folder.name, "title": folder.name.title(), "authors": ["A. Writer"]}
    facts |= {"licence": "CC-BY-NC-4.0", "family": folder.name, "genre": "history"}
    facts |= {"language": language, "main": ["book.md"]}
    (folder / "book.json").write_text(json.dumps(facts))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name in ("bbi_filter", "training"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(ROOT / "templates", folder / "bbi_filter" / "templates")
    chapters = [path.read_text("utf-8") for path in sorted(ROOT.glob("examples/book/0[1-7]*.md"))]
    tables = {
        name: ["book\tline\tverdict"]
        for name in ("headings", "subheadings", "locators", "twins", "mentions")
    }
    mains, subheadings, locators, twins, mentions = tables.values()
    for number in range(3):
        book = folder / "english" / f"book{number}"
        write_book(book, "\n\n".join(chapters[number : number + 5]), "en")
        marks = re.findall(r"\\index\{([\w ]+)(?:!([\w ]+))?\}", (book / "book.md").read_text())
        for main, below in sorted(set(marks)):
            verdict = "sound" if len(main + below) % 2 else "trivial"
            if below:
                subheadings += [f"{book.name}\t{main} > {below} @{n}\t{verdict}" for n in range(9)]
            else:
                mains.append(f"{book.name}\t{main}\t{verdict}")
                pair = f"{main} | {min(marks)[0]}"
                twins.append(f"{book.name}\t{pair}\t{'twins' if len(main) % 2 else 'related'}")
        manuscript = Book(book / "book.md").read()[0]
        position = Pagination(manuscript).position
        for at, mark in enumerate(manuscript.marks):
            line = f"{mark.levels[0].text} @{position(mark.place)}"
            locators.append(f"{book.name}\t{line}\t{('sound', 'passing', 'wrong')[at % 3]}")
            mentions.append(f"{book.name}\t{line}\t{('same', 'other')[at % 2]}")
    write_book(folder / "german" / "buch", (ROOT / "examples/german/buch.md").read_text(), "de")
    for name, rows in tables.items():
        (folder / "training" / "data" / f"{name}.tsv").write_text("\n".join(rows), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BBI_CACHE_DIR", str(folder / "cache"))
        yield folder


def test_every_step_makes_a_model_that_bbi_can_index_with(project):
    models = project / "bbi_filter" / "models"
    steps = {
        "names.npz": ["names", "english", "german", "--wordnet", WORDNET],
        "en/ranker.npz": ["english", "english"],
        "ranker.npz": ["general", "english", "german"],
        "pairs.npz": ["pairs", "english"],
        "en/subheadings.npz": ["subheadings", "english", "--wordnet", WORDNET],
        "en/frequencies.npz": ["frequencies", "english"],
        "en/tagger.npz": ["tagger", "english", "--language", "en", "--teacher", TEACHER],
    }
    for model, arguments in steps.items():
        shipped = (models / model).read_bytes()
        run(project, "-m", "training", *arguments)
        assert (models / model).read_bytes() != shipped
    script = (
        "import sys, bbi_filter; print(bbi_filter.__file__);"
        "print(bbi_filter.Book(sys.argv[1], flags={'size': 20}).index().render('csv'))"
    )
    for book in ("book/04-longitude.md", "german/buch.md"):
        module, *index = run(project, "-c", script, ROOT / "examples" / book).splitlines()
        assert Path(module).is_relative_to(project)
        assert len(index) > 20


def test_the_notice_names_each_book_with_its_licence(project):
    run(project, "-m", "training", "notice", "english", "german")
    notice = (project / "bbi_filter/models/NOTICE.md").read_text("utf-8")
    assert notice.count("| A. Writer | CC-BY-NC-4.0 |") == 4
    assert "WordNet 3.0 Copyright" in notice


def test_a_book_is_read_once_until_it_changes(project, monkeypatch):
    book = find_books(project / "english", "en")[0]
    first = book.read()
    with monkeypatch.context() as patch:
        patch.setattr(Book, "read", lambda self: pytest.fail("read again"))
        assert book.read() == first
    with book.files[0].open("a", encoding="utf-8") as file:
        file.write("\n\nOne more paragraph.\n")
    assert len(book.read().passages) == len(first.passages) + 1


def test_exported_trees_predict_as_lightgbm_does():
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 6)).astype(np.float32)
    rows[:, 1] = rows[:, 1].round()
    labels = rows[:, 0] * rows[:, 1] + random.normal(size=3000) > rows[:, 2]
    booster = train_booster([Examples(rows, labels, np.zeros(3000), np.ones(3000))], 30)
    trees = as_arrays(booster, list("abcdef"))
    # Rows that lie just on the thresholds show any error of rounding.
    # LightGBM alone takes anything as small as its threshold for zero, 1e-35, to be zero.
    edges = np.repeat(trees.threshold[abs(trees.threshold) > 1e-30].reshape(-1, 1), 6, axis=1)
    for each in (rows, edges, np.nextafter(edges, np.float32(np.inf))):
        expected = booster.predict(each.astype(np.float64), raw_score=True)
        assert trees.predict(each) == pytest.approx(expected, abs=1e-4)


def test_counts_of_many_authors_do_not_overflow():
    key = np.array([7 << 40], np.uint64)
    counts = AuthorCounts(((f"author {n}", [key]) for n in range(300)), lambda c: c[:, 0] > 0)
    assert counts.table().get(key).tolist() == [[300]]
    assert counts.table(without="author 5").get(key).tolist() == [[299]]


def test_a_table_of_endings_gives_every_lemma_and_follows_them_for_new_words():
    lemmas = {"cats": "cat", "dogs": "dog", "rats": "rat", "cities": "city", "gas": "gas"}
    endings = as_endings(lemmas)
    assert {word: replace_ending(word, endings) for word in lemmas} == lemmas
    assert [replace_ending(word, endings) for word in ("bats", "parties")] == ["bat", "party"]
