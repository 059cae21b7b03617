"""`bbi mark` and `bbi unmark` as commands: bbi.lock, and edits between runs."""

import codecs
import json
import random
import re
import shutil
from string import ascii_lowercase

import pytest
from latex_books import document, mark, planned, read, unmark, write
from tide_book import FIRST, MARK, SECOND, TEXT, snapshot, tides
from tools import EXAMPLES, needs, run

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, SafetyError
from bbi_filter.formats.sources.changes import plan_changes
from bbi_filter.formats.sources.edits import Edits, Insertion
from bbi_filter.formats.sources.ownership import own_marks
from bbi_filter.formats.sources.saving import save_in_place
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Heading, Mark, Place
from bbi_filter.tools.mark import plan_marks


@pytest.mark.parametrize(
    ("bom", "codec", "newline"),
    [
        (b"", "utf-8", "\r\n"),
        (codecs.BOM_UTF8, "utf-8", "\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r"),
    ],
)
def test_encoding_bom_and_line_ends_are_kept(tmp_path, bom, codec, newline):
    def saved(text):
        return bom + text.replace("\n", newline).encode(codec)

    text = TEXT.replace("Sailors", "Émigrés").rstrip()
    expected = mark(write(tmp_path / "plain", text), tides)
    path = write(tmp_path, saved(text))
    mark(path, tides)
    assert path.read_bytes() == saved(expected)
    unmark(path)
    assert path.read_bytes() == saved(text)
    assert not (tmp_path / "bbi.lock").exists()


def test_a_document_on_one_line(tmp_path):
    text = "\\documentclass{book}\\begin{document}A spring tide.\\end{document}"
    path = write(tmp_path, text)
    assert "\n\\makeindex % added by bbi\n" in mark(path, tides)
    assert unmark(path) == text


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("Sailors", "A new paragraph.\n\nSailors"),
        lambda text: text.replace("Sailors expect the", "Everybody dreads a"),
        lambda text: text.replace("shortly after every full moon", "twice a month"),
        lambda text: text.replace("spring tide", "spring\n   tide"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\n".join(text.split("\n\n")[::2] + text.split("\n\n")[1::2]),
    ],
)
def test_unmark_after_edits(root, edit):
    write(root.parent, edit(mark(root, tides)))
    assert "\\index" not in (text := unmark(root)) and "bbi" not in text
    assert sorted(text.split()) == sorted(edit(TEXT).split())


def test_the_authors_like_marks_stay(root, caplog):
    own = f"Long ago{MARK} it was known.\n\n"
    write(root.parent, TEXT.replace("Sailors", own + "Sailors"))
    later = f"Newton explained this{MARK} too.\n\n"
    write(root.parent, mark(root, tides).replace("Harbour", later + "Harbour"))
    expected = TEXT.replace("Sailors", own + "Sailors").replace("Harbour", later + "Harbour")
    assert unmark(root) == expected
    assert [record.message.partition(" cannot")[0] for record in caplog.records] == [f"{root}:10:"]


def test_a_mark_typed_in_place_of_a_deleted_one_is_the_authors(root):
    own = f"Nothing like the spring tide{MARK} that was here."
    write(root.parent, mark(root, tides).replace(FIRST.replace("tide", f"tide{MARK}"), own))
    assert unmark(root) == TEXT.replace(FIRST, own)


def test_a_short_paragraph_keeps_its_mark_between_rewritten_ones(root):
    write(root.parent, TEXT.replace("Harbour", "A spring tide.\n\nHarbour"))
    _, short, _ = mark(root, tides).split("\n\n")[-3:]
    write(root.parent, document(f"New.\n\n{short}\n\nNewer."))
    assert unmark(root) == document("New.\n\nA spring tide.\n\nNewer.")


@pytest.mark.parametrize("seed", range(30))
def test_unmark_gives_what_the_same_edits_make_of_the_unmarked_book(tmp_path, seed):
    rng = random.Random(seed)
    vocabulary = ["".join(rng.choices(ascii_lowercase, k=rng.randint(2, 9))) for _ in range(300)]

    def paragraph(ending):
        return " ".join([*rng.choices(vocabulary, k=12), ending, *rng.choices(vocabulary, k=12)])

    endings = ["spring tide", "spring tide", f"neap{MARK}"]
    plain = [paragraph(rng.choice(endings)) for _ in range(12)]
    path = write(tmp_path, document("\n\n".join(plain), "\\usepackage{makeidx}\\makeindex"))
    head, body, tail = re.split(r"(?<=begin\{document\})\n|\n(?=\\printindex)", mark(path, tides))
    pairs = list(zip(plain, body.split("\n\n"), strict=True))
    pairs = rng.sample(pairs, 9) + [(paragraph(f"own{MARK}"),) * 2 for _ in range(3)]
    rng.shuffle(pairs)
    for word in rng.sample(vocabulary, 30):
        new = rng.choice(["other", f"\n{word}", f"{word} more"])
        pairs = [[text.replace(f" {word} ", f" {new} ") for text in pair] for pair in pairs]
    expected, edited = ("\n\n".join(texts) for texts in zip(*pairs, strict=True))
    write(tmp_path, f"{head}\n{edited}\n{tail}")
    assert unmark(path) == f"{head}\n{expected}\n\\end{{document}}\n"


def test_marks_follow_a_renamed_file(chapters, tmp_path):
    write(tmp_path, mark(chapters, tides).replace("{two}", "{last}"))
    (tmp_path / "two.tex").rename(tmp_path / "last.tex")
    unmark(chapters)
    assert (tmp_path / "last.tex").read_text() == f"{SECOND}\n"
    assert not (tmp_path / "bbi.lock").exists()


def test_a_chapter_left_out_for_a_while_keeps_its_records(chapters, tmp_path):
    marked = mark(chapters, tides)
    write(tmp_path, marked.replace("\\include{two}", ""))
    mark(chapters, tides)
    write(tmp_path, marked)
    unmark(chapters)
    assert (tmp_path / "two.tex").read_text() == f"{SECOND}\n"


def test_marking_again_changes_only_what_the_edit_calls_for(root):
    write(
        root.parent,
        mark(root, tides).replace("\n\nHarbour", "\n\nOne spring tide more.\n\nHarbour"),
    )
    changed = [line for line in planned(root, tides).diff().splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-One spring tide more.", f"+One spring tide{MARK} more."]


def test_the_filter_can_tell_bbis_marks_from_the_authors(root):
    write(root.parent, TEXT.replace("Sailors", f"Long ago{MARK} it was known.\n\nSailors"))
    as_pandoc_sees_it = read(write(root.parent / "copy", mark(root, tides))).manuscript
    assert own_marks(as_pandoc_sees_it, root.parent) == {1, 2}


def test_spans_and_whole_files_are_undone(tmp_path):
    path = write(tmp_path, "A [linked] spring [high] tide came in today.\n", "a.md")
    sources = Sources(tmp_path)
    wrap = Insertion(29, "]{.index}", Mark((Heading.of("tide"),), Place(0, 0)), opens_at=11)
    save_in_place(
        plan_changes(sources, Edits({sources.load(path): [wrap]}, {tmp_path / "i.md": "I"}))
    )
    assert path.read_text() == "A [linked] [spring [high] tide]{.index} came in today.\n"
    sources = Sources(tmp_path)
    sources.load(path)
    save_in_place(plan_changes(sources, Edits()))
    assert snapshot(tmp_path) == {path: b"A [linked] spring [high] tide came in today.\n"}


def test_a_file_that_bbi_did_not_write_is_not_overwritten(tmp_path):
    page = write(tmp_path, "My own.", "index.md")
    with pytest.raises(InputError, match="overwrite"):
        plan_changes(Sources(tmp_path), Edits(created={page: "bbi's"}))


def test_insertions_that_cannot_be_undone_are_refused(root):
    sources = Sources(root.parent)
    unopened = Insertion(5, "not a bracket", opens_at=2)
    with pytest.raises(SafetyError, match="would not restore"):
        plan_changes(sources, Edits({sources.load(root): [unopened]}))


@pytest.mark.parametrize(
    ("lock", "message"), [('{"version": 99, "files": 1}', "newer bbi"), ("<<<<<<< HEAD", "damaged")]
)
def test_a_lock_that_cannot_be_read_stops_everything(root, lock, message):
    write(root.parent, lock, "bbi.lock")
    with pytest.raises(InputError, match=message):
        mark(root, tides)


@pytest.mark.parametrize("name", ["works.bib", "Makefile", "chapter.Rnw"])
def test_a_file_of_another_kind_is_not_marked_as_markdown(tmp_path, name):
    files = [write(tmp_path, FIRST, "book.md"), write(tmp_path, SECOND, name)]
    with pytest.raises(InputError, match=f"{name}: is not named like"):
        plan_marks(files, Settings(project=str(tmp_path)))


def test_a_mode_must_be_chosen(root):
    assert "Choose one of" in run("bbi", "mark", root, status=2).stderr


@needs("patch")
def test_every_mode_on_the_example(tmp_path):
    book = shutil.copytree(EXAMPLES / "latex", tmp_path / "book")
    original = snapshot(book)

    def bbi(*arguments, status=0):
        return run("bbi", *arguments, "main.tex", cwd=book, status=status)

    bbi("mark", "--output-dir", tmp_path / "out")
    diff = bbi("mark", "--diff", "--check", status=1).stdout
    assert snapshot(book) == original
    patched = shutil.copytree(book, tmp_path / "patched")
    run("patch", "-p0", cwd=patched, stdin=diff)

    assert "latexmk" in bbi("mark", "--in-place").stderr
    assert json.loads((book / "bbi.lock").read_text("utf-8"))["version"] == 1
    for path in book.glob("*.tex"):
        assert original[path] != path.read_bytes() == (patched / path.name).read_bytes()
        assert path.read_bytes() == (tmp_path / "out" / path.name).read_bytes()
    bbi("mark", "--check")
    bbi("unmark")
    assert snapshot(book) == original


def test_without_choosing_only_the_set_up_is_added_to_the_authors_marks(tmp_path):
    book = shutil.copytree(EXAMPLES / "latex", tmp_path / "book")
    plan = plan_marks([book / "main.tex"], Settings(choose=False, project=str(book)))
    assert "Königsberg" in [entry.heading.text for entry in plan.index.subjects]
    assert plan.stale == [book / "main.tex"]
    assert re.findall(r"(?m)^\+(.*) % added", plan.diff())[1:] == ["\\makeindex", "\\printindex"]
