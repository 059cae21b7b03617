import pytest
from manuscripts import read, write
from tools import needs, run

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc import running as pandoc
from bbi_filter.model.manuscript import OPAQUE


def book_in(folder, files):
    write(folder, files)
    return read(folder)


def texts(book):
    return [passage.text for passage in book.manuscript.passages]


def outline(book):
    return [(s.number, s.title, s.level) for s in book.manuscript.sections[1:]]


def test_a_quarto_book_follows_its_list_and_its_includes(tmp_path):
    book = book_in(
        tmp_path,
        {
            "_quarto.yml": "book:\n  title: Sea\n  author: [{name: Ann Lee}]\n  chapters:\n"
            "    - part: part.qmd\n      chapters: [{href: in/one.qmd}]\n"
            "    - part: Words only\n      chapters: [two.qmd]\n"
            "  appendices: [end.qmd]\nlang: no\nbbi: {size: 7}\n",
            "part.qmd": "# Coasts\n",
            "in/one.qmd": "---\ntitle: One\n---\n::: note\n{{< include _a.qmd >}}\n:::\n",
            "in/_a.qmd": "near\n\n{{< include /_b.qmd >}}\n",
            "_b.qmd": "far {{< meta x >}} `{python} 1`\n",
            "two.qmd": "# Two\n\n```{python}\n# no title\n\n{{< include _b.qmd >}}\n```\n",
            "end.qmd": "# End\n",
        },
    )
    assert texts(book) == ["Coasts", "One", "near", f"far {OPAQUE} {OPAQUE}", "Two", "End"]
    assert outline(book) == [("", "Coasts", 0), ("1", "One", 1), ("2", "Two", 1), ("A", "End", 1)]
    manuscript = book.manuscript
    assert (manuscript.title, manuscript.authors, manuscript.language) == ("Sea", ["Ann Lee"], "no")
    assert book.metadata == {"size": "7"}
    assert book.files[str(tmp_path / "_b.qmd")].chapter == tmp_path / "in/one.qmd"


def test_a_bookdown_book_starts_with_its_index_file_and_follows_children(tmp_path):
    book = book_in(
        tmp_path,
        {
            "_bookdown.yml": "book_filename: merged\n",
            "index.Rmd": "---\ntitle: Sea\n---\nfirst `r 1 + 1`\n",
            "01.Rmd": "text\n```{r a, fig.cap='`x`'}\n# comment\n\nx <- 1\n```\n"
            "```{r, child=c('_a.Rmd', \"_b.Rmd\")}\n```\n\n```{r}\n#| child: _c.Rmd\n```\n",
            "_a.Rmd": "a",
            "_b.Rmd": "b",
            "_c.Rmd": "c",
            "merged.Rmd": "left over",
        },
    )
    assert texts(book) == [f"first {OPAQUE}", "text", "a", "b", "c"]
    assert book.manuscript.title == "Sea"


def test_an_mdbook_is_nested_and_numbered_by_its_summary(tmp_path):
    book = book_in(
        tmp_path,
        {
            "book.toml": '[book]\nsrc = "text"\nauthors = ["Ann Lee"]\n'
            '[preprocessor.bbi]\ncommand = "bbi mdbook"\nsize = 7\n',
            "text/SUMMARY.md": "[Pre](pre.md)\r\r- [A](a%20b.md)\r\n  - [B](<in/b (1).md>)\n"
            "- [Draft]()\n<!-- - [Old](old.md) -->\n\n[Index](book-index.md)\n",
            "text/pre.md": "# Pre\n\n```rust\n{{#include a.rs}}\n```\n",
            "text/a b.md": "# A\n\n## Within\n\ntide\\index{tide} `\\index{code}`\n",
            "text/in/b (1).md": "# B\n\n{{#include c.md}}\n",
            "text/in/c.md": "included\n",
            "text/old.md": "# Old\n",
            "text/book-index.md": "# Index\n",
        },
    )
    assert outline(book) == [("", "Pre", 1), ("1", "A", 1), ("", "Within", 2), ("1.1", "B", 2)]
    assert texts(book)[3:] == ["tide \\index{code}", "B", "included"]
    assert [mark.levels[0].text for mark in book.manuscript.marks] == ["tide"]
    assert (book.manuscript.authors, book.metadata) == (["Ann Lee"], {"size": 7})


def test_chapters_share_their_notes_and_link_targets_but_keep_their_own_first(tmp_path):
    files = {
        "a.md": "[tide][key][^1][^far]\n\n[^1]: own\n",
        "b.md": "fog[^1]\n\n[^1]: other\n\n[^far]: lent\n\n[key]: http://x.org\n",
    }
    assert texts(read(*write(tmp_path, files))) == ["tide", "own", "lent", "fog", "other"]


@pytest.mark.parametrize("saved", ["\n", "\r\n", "\r"])
def test_passages_know_their_file_and_line(tmp_path, saved):
    text = (
        "\ufeff---\ntitle: tide\n---\n\n# tide\n\n```{r}\ntide\n```\n\n<!-- tide -->\n\n"
        "[a](tide)[^1]\n\ntide\n\n[^1]: the *note*\n"
    )
    book = read(*write(tmp_path, {"a.md": "first\n", "b.md": text.replace("\n", saved)}))
    assert [(p.text, p.file[-4:], p.line) for p in book.manuscript.passages] == [
        ("first", "a.md", 1),
        ("tide", "b.md", 5),
        ("a", "b.md", 13),
        ("the note", "b.md", 17),
        ("tide", "b.md", 15),
    ]


def test_a_missing_file_is_a_warning_and_the_rest_is_read(tmp_path, caplog):
    files = {
        "_quarto.yml": "book: {chapters: [gone.qmd, a.qmd]}",
        "a.qmd": "one\n\n{{< include _x.qmd >}}\n\ntwo\n",
    }
    assert texts(book_in(tmp_path, files)) == ["one", "two"]
    assert "gone.qmd is missing" in caplog.text
    assert "a.qmd:3: _x.qmd is missing" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"SUMMARY.md": "[A](a.md)", "a.md": "{{#include b.md}}", "b.md": "\n{{#include a.md}}"},
            r"b\.md:2: a\.md includes itself",
        ),
        (
            {"SUMMARY.md": "[A](0.md)"}
            | {f"{n}.md": f"{{{{#include {n + 1}.md}}}}" for n in range(23)},
            "includes nest over 20 deep",
        ),
        ({"_quarto.yml": "book:\n  a: [\n"}, r"_quarto\.yml:3: not valid YAML"),
        ({"_quarto.yml": "project: {type: website}"}, "lists no chapters"),
        ({"SUMMARY.md": "[A](a.md)", "a.md": ">" * 60 + " a"}, r"a\.md: .* more than 50 deep"),
        ({"book.toml": "[book"}, "not valid TOML"),
        ({"SUMMARY.md": "# Summary"}, "no chapters to index"),
        ({"notes.md": "text"}, "name the chapters in order"),
        ({"_bookdown.yml": "", "a.Rmd": "a", "b.Rmd": "---\na: [\n---\n"}, r"b\.Rmd: .*YAML"),
        ({"_bookdown.yml": "", "a.Rmd": "a\n\0"}, r"a\.Rmd:2: a binary file"),
    ],
)
def test_a_broken_project_is_refused_with_its_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        book_in(tmp_path, files)


def test_a_file_on_which_pandoc_hangs_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(pandoc, "BASE_SECONDS", 8)
    with pytest.raises(InputError, match=r"slow\.md: pandoc did not finish"):
        read(*write(tmp_path, {"fine.md": "text", "slow.md": "[" * 60 + "a"}))


def test_a_summary_may_have_numbers_titles_and_references_and_include_a_part(tmp_path):
    summary = '# S\n\n1. [A](a.md "Title")\n   1. [B][b]\n2. [C]\n\n[b]: b.md\n[c]: c.md\n'
    files = {"SUMMARY.md": summary, "a.md": "# A", "b.md": "# B", "c.md": "{{#include d.md:2}}"}
    book = book_in(tmp_path, files | {"d.md": "one\ntwo\nthree"})
    assert texts(book) == ["A", "B", "two"]
    assert outline(book) == [("1", "A", 1), ("1.1", "B", 2)]


def test_bookdown_adds_subfolders_to_its_list_and_has_prose_in_theorems(tmp_path):
    config = "rmd_files: [z.Rmd]\nrmd_subdir: [in]\ninclude_md: true\n"
    files = {"z.Rmd": "```{theorem}\nz\n```\n", "y.Rmd": "y", "in/a.md": "a", "in/B.Rmd": "b"}
    assert texts(book_in(tmp_path, files | {"_bookdown.yml": config})) == ["z", "a", "b"]


def test_bookdown_reads_the_chapters_of_every_format(tmp_path):
    config = "rmd_files:\n  html: [a.Rmd, c.Rmd]\n  latex: [a.Rmd, b.Rmd, d.Rmd]\n"
    files = {f"{name}.Rmd": name for name in "abcde"}
    assert texts(book_in(tmp_path, files | {"_bookdown.yml": config})) == [*"abdc"]


@needs("quarto")
def test_quarto_tells_the_chapters_of_profiles_and_metadata_files(tmp_path):
    files = {
        "_quarto.yml": "project: {type: book}\nmetadata-files: [../m.yml]\nprofile: {default: all}",
        "../m.yml": "book: {chapters: [index.qmd]}",
        "_quarto-all.yml": "book: {chapters: [part/b.qmd]}",
        "index.qmd": "a",
        "part/b.qmd": "b",
    }
    assert texts(book_in(tmp_path / "book", files)) == ["a", "b"]
    left = {path.name for path in tmp_path.rglob("*")}
    assert left == {"book", "part", *(name.split("/")[-1] for name in files)}


def test_the_authors_macro_and_a_mark_with_a_percent_sign_reach_the_index(tmp_path):
    text = "# One\n\nA sale\\index{50% off} began\\idx{sales}.\n"
    write(tmp_path, {"a.md": text, "bbi.toml": 'latex.marks = ["idx"]'})
    printed = run("pandoc", "a.md", "--filter", "bbi", "-t", "plain", cwd=tmp_path)
    assert "A sale began." in printed.stdout
    assert "bare %" in printed.stderr
    for output in (printed.stdout, run("bbi", "index", "a.md", cwd=tmp_path).stdout):
        assert "50% off: One" in output
        assert "sales: One" in output
    assert "bare %" in run("bbi", "check", "--own-marks", "a.md", cwd=tmp_path, status=1).stdout
