"""What bbi 0.1.0 wrote opens whole."""

import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest
import requests

from bbi_filter import Book
from bbi_filter.config.loading import load_settings
from bbi_filter.ranking.wu.answers import ask_about
from bbi_filter.rendering.stored import StoredBook
from bbi_filter.tools.mark import unmark

RELEASED = Path(__file__).with_name("released")


def within(old, new):
    """Whether all of the old data is in the new, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_every_setting_and_decision():
    written = tomllib.loads((RELEASED / "settings/bbi.toml").read_text("utf-8"))
    del written["version"]
    assert within(written, msgspec.to_builtins(load_settings(RELEASED / "settings")))


@pytest.mark.parametrize("then", ["unmark", "mark again", "edit", "convert line ends"])
@pytest.mark.parametrize(
    ("syntax", "name"),
    [("span", "bees.md"), ("latex", "bees.md"), ("anchor", "."), ("tex", "bees.tex")],
)
def test_marked_books(tmp_path, caplog, syntax, name, then):
    changes = {"edit": (b"forty", b"$[0, 40)$"), "convert line ends": (b"\n", b"\r\n")}
    old, new = changes.get(then, (b"", b""))
    folder = shutil.copytree(RELEASED / syntax, tmp_path / "book")
    expected = {}
    for path in folder.iterdir():
        if (plain := RELEASED / "plain" / path.name).exists():
            assert path.read_bytes() != plain.read_bytes()
            expected[path.name] = plain.read_bytes().replace(old, new)
            path.write_bytes(path.read_bytes().replace(old, new))
    book = Book(folder / name)
    if then == "mark again":
        book.plan_marks().save()
    unmark(book.files, book.settings())
    (folder / "bbi.toml").unlink()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == expected
    assert "cannot tell" not in caplog.text


def test_the_json_index():
    data = (RELEASED / "index.json").read_bytes()
    assert within(json.loads(data), msgspec.to_builtins(msgspec.json.decode(data, type=StoredBook)))


def test_wiki_answers_are_used_without_asking_again(monkeypatch):
    monkeypatch.delattr(requests, "Session")
    lines = (RELEASED / "wiki/bbi-wiki.jsonl").read_text("utf-8").splitlines()
    rows = list(map(json.loads, lines[1:]))
    settings = load_settings(RELEASED / "wiki", flags={"knowledge": rows[0]["wiki"]})
    answers = ask_about(["queen bee", "café"], "en", settings)
    assert within({row["term"]: row["answer"] for row in rows}, msgspec.to_builtins(answers))
