"""The Python API gives what the commands give."""

import json
import re
import shutil
import sys

import pypandoc
import pytest
from tools import EXAMPLES, run

import bbi_filter
from bbi_filter import Book, InputError, index_document

TEXT = "# Weather\n\nThe [tide]{.index} turns under a [cloud]{.index}.\n"
CHAPTER = EXAMPLES / "book/01-latitude.md"


def headings(book):
    return [entry.heading.text for entry in book.index().index.subjects]


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.md"
    path.write_text(TEXT, "utf-8")
    return path


def test_files_are_one_or_many_strings_or_paths(note):
    for files in (note, str(note), [str(note)], note.parent.glob("*.md")):
        assert headings(Book(files)) == ["cloud", "tide"]


def test_the_index_is_that_of_the_command():
    indexed = Book(CHAPTER, flags={"size": 8, "see-also": False}).index()
    printed = run("bbi", "index", CHAPTER, "--size=8", "--set=see-also=no", "--to=json").stdout
    assert indexed.index.subjects
    assert indexed.render("json") == printed


def test_the_document_is_that_of_the_filter(tmp_path):
    given = pypandoc.convert_text(TEXT, "json", "markdown")
    document = json.loads(given)
    assert index_document(document, "html", str(tmp_path)) is document
    assert document != json.loads(given)
    assert document == json.loads(run("bbi", "html", stdin=given, cwd=tmp_path).stdout)


def test_flags_override_the_document_which_overrides_the_file(note):
    config = note.with_name("other.toml")
    config.write_text('title = "File"\n', "utf-8")
    assert Book(note, str(config)).index().render().startswith("File")
    note.write_text(f"---\nbbi: {{title: Document}}\n---\n\n{TEXT}", "utf-8")
    assert Book(note, config).index().render().startswith("Document")
    assert Book(note, config, {"title": "Flag"}).index().render().startswith("Flag")


def test_a_plan_writes_nothing_until_it_is_saved(tmp_path):
    chapter = shutil.copy(CHAPTER, tmp_path / "one.md")
    plan = Book(chapter).plan_marks()
    assert "{.index" in plan.diff()
    assert list(tmp_path.iterdir()) == [chapter]
    assert chapter.read_bytes() == CHAPTER.read_bytes()
    plan.save()
    assert chapter.read_bytes() != CHAPTER.read_bytes()
    assert not Book(chapter).plan_marks().stale
    Book(chapter).unmark()
    assert chapter.read_bytes() == CHAPTER.read_bytes()


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ([], {}, "at least one file"),
        ("nowhere.md", {}, "nowhere.md: there is no such file"),
        (CHAPTER, {"sise": 3}, "Did you mean `size`"),
        (CHAPTER, {"size": 0}, "`size`"),
    ],
)
def test_bad_input_raises_input_error(files, flags, message):
    with pytest.raises(InputError, match=message):
        Book(files, flags=flags).index()


def test_every_exported_name_exists_and_no_other():
    assert all(callable(getattr(bbi_filter, name)) for name in bbi_filter.__all__)
    assert not hasattr(bbi_filter, "load_settings")


def test_the_examples_in_the_manual_run(tmp_path):
    shutil.copytree(EXAMPLES / "book", tmp_path / "examples/book")
    page = (EXAMPLES.parent / "docs/api.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout
    assert "sextant" in (tmp_path / "review.html").read_text("utf-8")
    assert '"sextant"' in (tmp_path / "examples/book/bbi.toml").read_text("utf-8")
    assert "bbi-index" in (tmp_path / "chapter.html").read_text("utf-8")
    assert "{.index" in next((tmp_path / "marked").rglob("01-*.md")).read_text("utf-8")


def test_the_commands_import_only_the_api_and_each_other():
    for path in (EXAMPLES.parent / "bbi_filter/commands").glob("*.py"):
        if path.stem not in ("main", "filter"):  # These start before any option is parsed.
            imported = re.findall(r"from bbi_filter\.(\w+)", path.read_text("utf-8"))
            assert set(imported) <= {"api", "commands"}, path


def test_links_in_the_manual_lead_to_files_and_titles():
    for page in (*EXAMPLES.parent.glob("*.md"), *EXAMPLES.parent.glob("docs/*.md")):
        for link, anchor in re.findall(r"\]\(([^)#:\s]*)(?:#(.*?))?\)", page.read_text("utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), (page, link)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page, link, anchor)
