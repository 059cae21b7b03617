"""Whatever befalls a marked book, `unmark` gives back the author's text."""

import random
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest
from latex_books import document, write
from tide_book import FIRST, SECOND, snapshot
from tools import needs, run

from bbi_filter import Book, InputError
from bbi_filter.formats.sources.source import Sources
from bbi_filter.tools.mark import unmark as unmark_files

FLAGS = {"choose": False, "language": "en", "decisions.add": ["spring tide", "masters"]}
ONE, TWO = f"# Moon\n\n{FIRST}\n", f"# Quays\n\n{SECOND}\n"
SYNTAXES = ["span", "latex", "anchor"]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(*files, **flags):
    return Book(files, flags=FLAGS | flags).plan_marks()


def mark(*files, **flags):
    plan(*files, **flags).save()


def unmark(*files):
    book = Book(files)
    unmark_files(book.files, book.settings())


def put(files):
    for name, text in files.items():
        write(Path(), text, name)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    put({name: text.replace(old, new)})


def texts():
    files = snapshot(Path()).items()
    return {path.as_posix(): data.decode() for path, data in files if ".git" not in path.parts}


@pytest.mark.parametrize(
    ("marked", "own"),
    [
        ("[spring tide, in $[0,1)$,]", "spring tide, in $[0,1)$,"),
        ("[spring `a[` tide]", "spring `a[` tide"),
        ("[spring [tide]", "spring [tide"),
        ("[spring \\[ tide]", "spring \\[ tide"),
        ("[[spring tide]", "[spring tide"),
        ("[spring [high](a.md) tide]", "spring [high](a.md) tide"),
        ("[spring\ntide]", "spring\ntide"),
        ("[neap tide]", "neap tide"),
        ("tide]", "tide"),
        ("$[0, 1)$ tide]", "$[0, 1)$ tide"),
        ("[0, 1) tide]", None),
        ("[spring (0, 1] tide]", None),
        ("[spring\n\ntide]", "spring\n\ntide"),
        ("[spring\n\nhigh tide]", None),
    ],
)
def test_only_bbis_bracket_goes(marked, own, caplog):
    text = f"# Moon\n\nThe gauge reads [0, 1).\n\n{FIRST}\n"
    put({"a.md": text})
    mark("a.md")
    edit("a.md", "[spring tide]", marked)
    edited = texts()["a.md"]
    unmark("a.md")
    assert texts() == {"a.md": text.replace("spring tide", own) if own else edited}
    assert ("cannot tell" in caplog.text) == (not own)


@pytest.mark.parametrize("syntax", [*SYNTAXES, "tex"])
def test_random_edits_between_runs(syntax):
    """The same edits are made to the marked book and to a twin that has no marks."""
    rng = random.Random(syntax)
    name, flags = ("a.tex", {}) if syntax == "tex" else ("a.md", {"syntax": syntax})
    words = sorted({"".join(rng.choices(ascii_lowercase, k=7)) for _ in range(400)})
    supply = iter(rng.sample(words, len(words)))

    def take():
        return " ".join(next(supply) for _ in range(7))

    sections = [f"Topic {n}\n\n{take()} spring tide {take()}.\n" for n in range(12)]
    plain = "\n".join(f"# {section}" for section in sections)
    if syntax == "tex":
        plain = document(re.sub("# (.*)", r"\\chapter{\1}", plain))
    signs = ["[", "]", "$[0,1)$", "$(0,1]$", "[sic]", "`[`", "\\_", "{x}", "more", "\nmore"]
    for _ in range(3):
        put({name: plain})
        mark(name, **flags)
        marked, lock = texts()[name], texts()["bbi.lock"]
        assert marked != plain
        leads = re.findall(r"(\w+) spring tide", plain)
        for _ in range(30):
            pair = [plain, marked]
            for word in rng.sample([word for word in words if f" {word} " in marked], 12):
                new = rng.choice([f"{word} {rng.choice(signs)}", rng.choice(signs[2:])])
                pair = [text.replace(f" {word} ", f" {new} ") for text in pair]
            inside = rng.choice(["high", "$[0,1)$", "[high]", "[", "`]`", "\n"])
            term = rf"(?<={rng.choice(leads)} )(\[?spring )(?=tide)"
            pair = [re.sub(term, rf"\1{inside} ", text) for text in pair]
            put({name: pair[1], "bbi.lock": lock})
            assert own_text(name) == pair[0]
        plain = pair[0]
        mark(name, **flags)
        unmark(name)
        assert texts() == {name: plain}


def own_text(name):
    return Sources(".").load(Path(name)).text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\\printindex", "% \\printindex"),
        (" tide\\index{spring tide} ", "\n\\index{spring tide}\n"),
        (" tide\\index{spring tide} ", " \\TeX\\index{spring tide}"),
    ],
)
def test_an_insertion_stays_if_the_text_would_read_otherwise_without_it(old, new):
    put({"a.tex": document(FIRST)})
    mark("a.tex")
    edit("a.tex", old, new)
    unmark("a.tex")
    assert new in texts()["a.tex"] and "\n\\end{document}" in texts()["a.tex"]


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("again", [True, False])
@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("ch/1.md ch/2.md", {"bbi.toml": ""}, "ch/1.md ch/2.md"),
        ("ch/1.md ch/2.md", {}, "front/0.md ch/1.md ch/2.md"),
        ("front/0.md ch/1.md ch/2.md", {}, "ch/1.md ch/2.md"),
    ],
)
def test_the_lock_is_found_after_the_project_has_moved(syntax, again, before, new, after):
    put(book := {"front/0.md": "Hello.\n", "ch/1.md": ONE, "ch/2.md": TWO})
    mark(*before.split(), syntax=syntax)
    put(new)
    if again:
        mark(*after.split(), syntax=syntax)
        assert len(list(Path().rglob("bbi.lock"))) == 1
    unmark(*after.split())
    assert texts() == book | new


def test_a_new_first_file_does_not_hide_the_settings():
    put({"0.md": "Hello.\n", "ch/1.md": ONE, "ch/bbi.toml": "size = 7"})
    assert Book(["0.md", "ch/1.md"]).settings().size == 7


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("successor", [False, True])
def test_a_renamed_chapter_that_a_run_misses(syntax, successor):
    put({"1.md": ONE, "2.md": TWO})
    mark("1.md", "2.md", syntax=syntax)
    assert texts()["2.md"] != TWO
    Path("2.md").rename("3.md")
    put(new := {"2.md": "New.\n"} if successor else {})
    mark("1.md", *new, syntax=syntax)
    edit("3.md", "publish", "print")
    unmark("1.md", *new, "3.md")
    assert texts() == {"1.md": ONE, "3.md": TWO.replace("publish", "print")} | new


@pytest.mark.parametrize("returns", [True, False])
def test_a_chapter_that_is_taken_away(returns):
    put({"1.md": ONE, "2.md": TWO})
    mark("1.md", "2.md")
    away = texts()["2.md"]
    Path("2.md").unlink()
    mark("1.md")
    put({"3.md": away} if returns else {})
    unmark(*Path().glob("*.md"))
    assert texts() == {"1.md": ONE} | ({"3.md": TWO} if returns else {})


def test_two_runs_at_once_keep_both_records():
    put(book := {"1.md": ONE, "2.md": TWO})
    for each in [plan("1.md"), plan("2.md")]:
        each.save()
    unmark(*book)
    assert texts() == book


def test_the_later_of_two_runs_on_one_file_writes_nothing():
    put({"1.md": ONE})
    late = plan("1.md", **{"decisions.add": "no such words"})
    mark("1.md")
    marked = texts()
    with pytest.raises(InputError, match="run it again"):
        late.save()
    assert texts() == marked


@needs("git")
@pytest.mark.parametrize("syntax", ["span", "latex"])
@pytest.mark.parametrize("settle", ["", "diff3", "both", "--ours", "--theirs", "--ours commit"])
def test_a_conflict_in_the_lock(syntax, settle):
    def git(*words, status=0):
        run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", *words, status=status)

    def commit(*files, term):
        mark(*files, syntax=syntax, **{"decisions.add": term})
        git("add", ".")
        git("commit", "-m", term)

    put(book := {"0.md": ONE.replace("Sailors", "Fishers"), "1.md": ONE, "2.md": TWO})
    git("init", "-b", "main")
    git("config", "merge.conflictStyle", "diff3" if settle == "diff3" else "merge")
    commit("0.md", term="spring tide")
    git("checkout", "-b", "other")
    commit("1.md", term="full moon")
    git("checkout", "main")
    commit("2.md", term="tables")
    git("merge", "other", status=1)
    if settle == "both":
        put({"bbi.lock": re.sub(r"(?m)^[<=>]{7}.*\n", "", texts()["bbi.lock"])})
    elif settle.startswith("--"):
        git("checkout", settle.split()[0], "bbi.lock")
    if settle.endswith("commit"):
        git("commit", "-am", "Merge")
    unmark(*book)
    assert texts() == book


@pytest.mark.parametrize("target", ["book.tex", "back.tex"])
def test_a_moved_set_up_line_stays_and_is_still_bbis(target):
    back = "\\chapter*{Colophon}\n"
    body = f"{FIRST}\n{back}\\input{{back}}"
    put(book := {"book.tex": document(body), "back.tex": back})
    mark("book.tex")
    edit("book.tex", line := "\\printindex % added by bbi\n", "")
    edit(target, back, line + back)
    assert not plan("book.tex").stale
    mark("book.tex", title="Register")
    assert f"{{Register}} % added by bbi\n{line}{back}" in texts()[target]
    unmark("book.tex")
    assert texts() == book


@pytest.mark.parametrize("end", ["\n", ""])
def test_a_moved_line_of_the_summary(end):
    summary = f"- [Moon](1.md)\n- [Quays](2.md){end}"
    put({"SUMMARY.md": summary, "1.md": ONE, "2.md": TWO})
    mark(".")
    put({"SUMMARY.md": "- [Moon](1.md)\n[Index](book-index.md)\n- [Quays](2.md)\n"})
    assert not plan(".").stale
    unmark(".")
    assert texts() == {"SUMMARY.md": summary.strip() + "\n", "1.md": ONE, "2.md": TWO}


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize("renames", [0, 2])
def test_the_next_run_clears_up_after_a_killed_one(renames):
    put(book := {"1.md": ONE, "ch/2.md": TWO})
    flags = FLAGS | {"decisions.add": ["full moon", "masters"]}
    script = f"""
import os, bbi_filter
plan, steps, rename = bbi_filter.Book({list(book)}, flags={flags}).plan_marks(), [], os.replace
def replace(*paths):
    steps.append(os.kill(os.getpid(), 9) if len(steps) == {renames} else rename(*paths))
os.replace = replace
plan.save()
"""
    run(sys.executable, "-c", script, status=-signal.SIGKILL)
    assert any(name.endswith(".tmp") for name in texts())
    unmark(*book)
    assert texts() == book


@pytest.mark.parametrize("syntax", [*SYNTAXES, "tex"])
def test_a_checkout_with_crlf_is_up_to_date(syntax):
    put({"SUMMARY.md": "- [Moon](1.md)\n", "1.md": ONE, "a.tex": document(FIRST)})
    name, flags = ("a.tex", {}) if syntax == "tex" else (".", {"syntax": syntax})
    plain = texts()
    mark(name, **flags)
    put(converted := {file: text.replace("\n", "\r\n") for file, text in texts().items()})
    assert not plan(name, **flags).stale
    mark(name, **flags)
    assert texts() == converted
    unmark(name)
    assert texts() == {file: text.replace("\n", "\r\n") for file, text in plain.items()}


@needs("patch")
@pytest.mark.parametrize(
    ("codec", "newline"), [("latin-1", "\n"), ("latin-1", "\r\n"), ("utf-8-sig", "\n")]
)
def test_the_patch_applies(codec, newline):
    text = document(f"Émigrés say: {FIRST}", "\\usepackage[latin1]{inputenc}")
    path = write(Path("book"), text.replace("\n", newline).encode(codec), "my book.tex")
    shutil.copytree("book", "copy/book")
    flags = ["--set=choose=false", "--set=decisions.add=spring tide", "--language=en"]
    patch = subprocess.check_output(["bbi", "mark", "--diff", *flags, path])
    subprocess.run(["patch", "-p0"], input=patch, cwd="copy", check=True)
    assert "+Émigrés" in plan(path).diff()
    mark(path)
    assert path.read_bytes() == ("copy" / path).read_bytes()


def test_decisions_reach_the_marks_in_the_filter_after_the_project_has_moved():
    put({"ch/1.md": ONE})
    mark("ch/1.md")
    put({"bbi.toml": 'choose = false\n[decisions]\nadd = ["full moon"]'})
    printed = run("pandoc", "ch/1.md", "--filter", "bbi", "--to", "latex").stdout
    assert "\\index{full moon" in printed and "\\index{spring" not in printed


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("new", ["A remark comes first. The @.", "The @. A remark comes last."])
def test_a_very_short_paragraph_may_grow(syntax, new):
    text = "# Moon\n\nIt is full tonight.\n\nThe @.\n\nSome boats stay in.\n"
    put({"a.md": text.replace("@", "masters")})
    mark("a.md", syntax=syntax)
    marked = re.search(r"The (.*)\.\n\nSome", texts()["a.md"])[1]
    edit("a.md", f"The {marked}.", new.replace("@", marked))
    unmark("a.md")
    assert texts() == {"a.md": text.replace("The @.", new).replace("@", "masters")}
