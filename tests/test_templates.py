"""A book's own templates, and the words that an index prints."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest
from indexed import book, convert, filtered, manuscript_and_index
from tools import run

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.model.index import Entry, Heading, Index, Locator, Place, Reference
from bbi_filter.rendering.locators import PrintedLocator
from bbi_filter.rendering.printed import lay_out
from bbi_filter.rendering.render import render_index
from bbi_filter.rendering.words import words_for

MANUAL = Path(__file__).parent.parent / "docs/templates.md"


@pytest.fixture(scope="module")
def indexed():
    return manuscript_and_index(book())


def rendered(indexed, folder, to="text"):
    manuscript, index = indexed
    return render_index(index, manuscript, Settings(templates=str(folder)), to)


def test_the_examples_in_the_manual_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index-style").mkdir()
    examples = re.findall(
        r"`([\w./-]+)`:\n\n```\w+\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL
    )
    for name, text in examples:
        (tmp_path / name).write_text(text, "utf-8")
    html = convert(book(), "html", "--wrap=none")
    assert "columns: 18em" in html
    assert ".bbi-letters { display: flex" in html
    assert "<b>a &lt; b &amp; c</b>" in html
    assert 'href="#bbi-1-7"' in html


def test_a_template_as_windows_saves_it(tmp_path, indexed):
    text = "{% for group in index.groups %}\n{{ group.letter }}\n{% endfor %}\n"
    (tmp_path / "index.txt.j2").write_text(text, "utf-8-sig", newline="\r\n")
    assert rendered(indexed, tmp_path).startswith("Symbols\nA\nB\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"fine\n{% for %}", r"index\.txt\.j2:2: .*TemplateSyntaxError"),
        (b"fine\n\n{{ index.gruops }}", r"index\.txt\.j2:3: .*gruops"),
        (b"{% include 'gone' %}", r"index\.txt\.j2:1: .*gone"),
        (b"{{ index.__class__.__init__.__globals__ }}", r"index\.txt\.j2:1: .*SecurityError"),
        (b"caf\xe9", r"index\.txt\.j2: .*utf-8"),
    ],
)
def test_a_faulty_template_is_named_with_its_line(tmp_path, indexed, text, message):
    (tmp_path / "index.txt.j2").write_bytes(text)
    with pytest.raises(InputError, match=message):
        rendered(indexed, tmp_path)


def test_a_folder_that_would_change_nothing_is_refused(tmp_path, indexed):
    with pytest.raises(InputError, match="not there"):
        rendered(indexed, tmp_path / "gone")
    (tmp_path / "index.html").write_text("")
    with pytest.raises(InputError, match=r"index\.html\.j2"):
        rendered(indexed, tmp_path)


@pytest.mark.parametrize("to", ["html", "epub3", "latex", "typst", "docx", "odt", "gfm", "org"])
def test_bbis_own_templates_work_as_a_books_own(tmp_path, to):
    """A book's templates run in a sandbox."""
    (tmp_path / "page.html.j2").write_text("")
    assert filtered(book(), to, templates=str(tmp_path)) == filtered(book(), to)


def test_each_language_has_every_word(caplog):
    table = tomllib.loads(files("bbi_filter.templates").joinpath("words.toml").read_text("utf-8"))
    assert all(all(words_for(f"{code.upper()}-x-test")) for code in table)
    assert not caplog.text
    assert words_for("tlh") == words_for("en")
    assert "no translation" in caplog.text


@pytest.mark.parametrize(
    ("target", "meant"), [("list", "list"), ("List", "List"), ("Ships", "ship")]
)
def test_a_cross_reference_links_to_the_heading_spelt_alike_or_else_to_its_variant(target, meant):
    here = Place(0, 0)
    entries = [Entry(Heading.of(text), [Locator(here)]) for text in ("List", "list", "ship")]
    entries.append(Entry(Heading.of("vessel"), see=[Reference((Heading.of(target),), here)]))
    [index] = lay_out(Index({"": entries}), Settings(), lambda *_: [PrintedLocator(())])
    *others, source = index.groups[0].entries
    [linked] = [entry for entry in others if entry.anchor]
    assert linked.heading[0].text == meant
    assert source.references[0].targets[0].target == linked.anchor


@pytest.mark.parametrize(("language", "label"), [("en", "Beginning"), ("de", "Anfang")])
def test_text_before_any_title_is_named_in_the_books_language(tmp_path, language, label):
    (tmp_path / "a.md").write_text("Ebbe\\index{Ebbe}.\n\n# Flut\n\nFlut.\n")
    listed = run("bbi", "index", "a.md", "--language", language, cwd=tmp_path).stdout
    sign = "para. " if language == "en" else "¶"
    assert f"Ebbe: {label} {sign}1" in listed
