"""The cache of readings and tags, and the workers, change only the time."""

import json
import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from indexed import parsed
from prose import manuscript_of
from tools import EXAMPLES, PIPELINE, needs_pipeline, run

from bbi_filter import Book
from bbi_filter.analysis import cache, pipelines, tagging
from bbi_filter.analysis.languages import rules_for
from bbi_filter.formats.pandoc import running

CHAPTER = EXAMPLES / "book" / "04-longitude.md"
BY_SPACY = ("--set", f"pipeline={PIPELINE}")


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("BBI_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "analysis.sqlite"


def shout(texts, analyser=b"one"):
    """The answers, and the texts that had to be analysed."""
    asked = []

    def analyse(new):
        asked.extend(new)
        return [text.upper().encode() for text in new]

    return cache.cached(texts, analyser, analyse), asked


@needs_pipeline
def test_cold_warm_and_edited_runs_give_the_same_bytes(database, tmp_path):
    (book := tmp_path / "book.md").write_text(CHAPTER.read_text("utf-8"), "utf-8")
    command = ("bbi", "index", book, "--to", "json", *BY_SPACY)
    assert run(*command).stdout == run(*command).stdout
    book.write_text(book.read_text("utf-8").replace("longitude", "the longitude", 3), "utf-8")
    edited = run(*command).stdout
    database.unlink()
    assert run(*command).stdout == edited


def imports_spacy(**flags):
    script = f"import sys, bbi_filter; bbi_filter.Book(sys.argv[1], flags={flags}).index()\n"
    script += "print('spacy' in sys.modules)"
    return run(sys.executable, "-c", script, CHAPTER).stdout == "True\n"


@needs_pipeline
def test_a_warm_run_does_not_import_spacy(database):
    assert [imports_spacy(pipeline=PIPELINE) for _ in range(2)] == [True, False]


def test_the_shipped_tagger_needs_no_spacy(database):
    assert not imports_spacy()


def test_an_edit_is_tagged_anew_with_few_other_passages(database, monkeypatch):
    def columns(text):
        manuscript = manuscript_of(text)
        words = tagging.analyse(manuscript, list(range(len(manuscript.passages))), rules_for("en"))
        parts = words.passage, words.start, words.end, words.role, words.form, words.tag
        return words.forms, [part.tolist() for part in parts]

    def noting(manuscript, numbers, rules):
        tagged.extend(numbers)
        return tag_batch(manuscript, numbers, rules)

    text = "".join(f"The `ship` no. {n} sails, and *{n % 7}* stay… [@log]\n\n" for n in range(200))
    edited = text.replace("`ship` no. 100 ", "ship no. 100 ")
    in_one_batch, tagged, tag_batch = columns(edited), [], tagging._tag_batch
    database.unlink()
    monkeypatch.setattr(tagging, "_USUAL_BATCH", 400)
    columns(text)
    monkeypatch.setattr(tagging, "_tag_batch", noting)
    assert columns(edited) == in_one_batch
    assert 100 in tagged
    assert len(tagged) < 50


def test_the_filter_gives_the_same_bytes_with_any_cache(database):
    document = json.dumps(parsed(CHAPTER.read_text("utf-8")))
    edited = document.replace('"longitude"', '"latitude"', 1)
    cold = run("bbi", "html", stdin=edited).stdout
    database.unlink()
    assert run("bbi", "html", stdin=document).stdout != cold
    assert run("bbi", "html", stdin=edited).stdout == cold


@pytest.fixture
def runs(monkeypatch):
    """The files that each run of pandoc reads."""
    files, run_pandoc = [], running.run_pandoc

    def noting(options, given, names, *rest):
        files.append([Path(name).name for name in names])
        return run_pandoc(options, given, names, *rest)

    monkeypatch.setattr(running, "run_pandoc", noting)
    return files


def test_only_an_edited_chapter_is_read_and_proved_again(database, tmp_path, runs):
    files = [tmp_path / f"{name}.md" for name in "abc"]
    for path in files:
        path.write_text(f"# Part {path.stem}\n\nThe tide turns, and the tide falls.\n", "utf-8")
    (tmp_path / "bbi.toml").write_text('choose = false\n[decisions]\nadd = ["tide"]\n', "utf-8")
    book = Book(files)
    cold = book.plan_marks().diff()
    assert "{.index" in cold
    runs.clear()
    assert book.plan_marks().diff() == cold
    assert not runs
    files[1].write_text(files[1].read_text("utf-8").replace("falls", "ebbs"), "utf-8")
    edited = book.plan_marks().diff()
    assert runs == [["b.md"], ["b.md"]]
    database.write_bytes(b"rubbish" * 1000)
    assert book.plan_marks().diff() == edited != cold


def test_a_reading_follows_the_dialect_and_the_users_abbreviations(database, tmp_path, monkeypatch):
    def words(dialect):
        [document] = running.read_texts([running.Text("a.md", dialect, "Adm. ^Byng^")])
        return [inline["t"] for inline in document["blocks"][0]["c"]]

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "pandoc").mkdir()
    assert words("gfm") == ["Str"]
    assert words("markdown") == ["Str", "Space", "Superscript"]
    (tmp_path / "pandoc" / "abbreviations").write_text("Adm.\n", "utf-8")
    assert words("markdown") == ["Str", "Superscript"]


def test_a_cached_reading_depends_on_no_other_file(database, tmp_path):
    (other := tmp_path / "other.rst").write_text("Elsewhere.\n", "utf-8")
    [document] = running.read_texts([running.Text("a.rst", "rst", f".. include:: {other}\n")])
    assert "Elsewhere" not in str(document)


@pytest.mark.parametrize(("beside_book", "count"), [(True, 1), (False, 3)])
def test_memory_limits_the_pandocs_on_many_cores(database, monkeypatch, runs, beside_book, count):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(running, "_CHARACTERS_PER_PROCESS", 1)
    texts = [running.Text(f"{n}.md", "markdown", f"Chapter {n}") for n in range(12)]
    assert len(list(running.read_texts(texts, beside_book))) == 12
    assert len(runs) == count


def test_only_new_texts_and_new_analysers_are_asked(database):
    assert shout(["a", "b", "a"]) == ([b"A", b"B", b"A"], ["a", "b"])
    assert shout(["b", "c"]) == ([b"B", b"C"], ["c"])
    assert shout(["b"], b"other") == ([b"B"], ["b"])


def test_the_cache_is_private_and_its_keys_are_hashes(database):
    cache.cached(["a secret plot"], b"one", lambda new: [b"tags"])
    assert b"secret" not in database.read_bytes()
    if os.name == "posix":
        assert stat.S_IMODE(database.stat().st_mode) == 0o600
        assert stat.S_IMODE(database.parent.stat().st_mode) == 0o700


def test_a_damaged_file_or_row_is_a_miss_and_is_mended(database):
    shout(["a"])
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE answers SET answer = x'00'")
    assert shout(["a"]) == ([b"A"], ["a"])
    database.write_bytes(b"rubbish" * 1000)
    assert shout(["a"]) == ([b"A"], ["a"])
    assert shout(["a"]) == ([b"A"], [])


def test_a_cache_that_cannot_be_written_is_no_error(database):
    database.parent.write_text("a file in the folder's place")
    assert shout(["a"]) == shout(["a"]) == ([b"A"], ["a"])


def test_the_oldest_answers_go_when_the_cache_is_full(database, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100_000)
    texts = [f"{number} " * 300 for number in range(400)]
    for start in range(0, len(texts), 20):
        shout(texts[start : start + 20])
    assert database.stat().st_size < 2 * cache.MOST_BYTES
    assert shout([texts[0], texts[-1]])[1] == [texts[0]]


@needs_pipeline
def test_parallel_builds_share_the_cache(database):
    def build(_):
        return subprocess.check_output(["bbi", "index", CHAPTER, *BY_SPACY])

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(build, range(3)))) == 1


@needs_pipeline
def test_workers_tag_as_one_process_does(database, monkeypatch):
    passages = manuscript_of(CHAPTER.read_text("utf-8")).passages
    alone = pipelines.tag_passages(passages, PIPELINE)
    database.unlink()
    monkeypatch.setattr(pipelines, "_WORTH_A_PROCESS", 1000)
    monkeypatch.setattr(pipelines, "_HEAD_START", 500)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    shared = pipelines.tag_passages(passages, PIPELINE)
    assert [column.tolist() for column in shared] == [column.tolist() for column in alone]
