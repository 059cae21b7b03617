"""The speed benchmark measures what it says. No time is asserted here."""

import sys

import pytest

pytest.importorskip("resource")

from benchmarks.speed.samples import NEW_SENTENCE, Shelf, edit_chapter
from benchmarks.speed.shapes import shapes
from benchmarks.speed.timing import Case, Failure


def python(code, **options):
    return Case((sys.executable, "-c", code), **options)


@pytest.fixture
def shelf(tmp_path):
    files = [tmp_path / f"{name}.md" for name in "abc"]
    for path in files:
        lines = (
            f"In {path.stem}{n} the [tide]{{.index}} turns\\index{{sea}} twice." for n in range(100)
        )
        path.write_text("\n\n".join(lines), "utf-8")
    return Shelf(files, tmp_path / "samples")


def test_a_sample_is_cut_to_length_repeats_nothing_and_has_no_marks(shelf):
    book = shelf.sample("book", 900)
    assert book.length == 900
    assert len(set(book.prose.split("\n\n"))) == 150
    assert "In b49 the tide turns twice." in (book.markdown / "0009.md").read_text("utf-8")
    assert "In b49 the tide turns twice." in (book.latex / "0009.tex").read_text("utf-8")
    assert "index" not in book.json.read_text("utf-8")
    assert book.edited_json.read_text("utf-8") != book.json.read_text("utf-8")
    assert shelf.sample("all", 10**6).length == 1800


def test_a_sample_has_ten_even_chapters_and_an_edit_changes_one(shelf):
    book = shelf.sample("book", 900)
    assert list(map(len, book.chapters)) == [15] * 10
    edit_chapter(files := sorted(book.markdown.iterdir()))
    assert sum(NEW_SENTENCE in path.read_text("utf-8") for path in files) == 1


def test_awkward_shapes_keep_the_length(shelf):
    lengths = {name: sample.length for name, sample in shapes(shelf.sample("book", 1200))}
    names = "One paragraph", "60 sections", "One term 300 times", "3 files"
    assert lengths == dict.fromkeys(names, 1200)


def test_memory_is_the_commands_own():
    ballast = b"x" * 200_000_000
    assert python("pass").run().megabytes < 100 < len(ballast) / 1e6
    assert 150 < python("b'x' * 150_000_000").run().megabytes < 250


def test_each_run_starts_from_the_same_folder(tmp_path):
    (tmp_path / "once").touch()
    case = python("import os; os.remove('once')", folder=tmp_path)
    case.run()
    case.run()
    assert (tmp_path / "once").exists()


def test_a_command_that_fails_gives_no_figure():
    with pytest.raises(Failure, match="exited with 1: no good"):
        python("raise SystemExit('no good')").run()
