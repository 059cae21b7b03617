"""`bbi index`: each format, where it writes, and page numbers from a build."""

import csv
import io
import json
import zipfile
from xml.etree import ElementTree

import pytest
from click import UsageError
from click.testing import CliRunner
from indexed import AWKWARD, PANDOC, book, convert, lines, mark, pdf_pages
from tools import needs, run

from bbi_filter.commands.index import index as command
from bbi_filter.errors import InputError

FEATURES = """
cloud. See also storm
  · *Clouds para. 1* “A cloud is water.”
  · Clouds para. 1 (2) “…high, and a second cloud is low.”
  · Wind para. 1 “One more cloud passes.”
    cirrus: Clouds para. 1 “"""
IDX = r"""\indexentry{cloud|hyperindexformat{\textbf}}{iv}
\indexentry{storm|(hyperpage}{321}
\indexentry{storm|)}{328}
\indexentry{mercury|hyperpage}{330}
\indexentry{cloud|hyperpage}{331}
\indexentry{fog|hyperindexformat{\see{cloud}}}{331}
"""
PAGED = r"""# One

A [cloud]{.index mention=principal} and a storm\index{storm|(}.

It ends\index{storm|)}.^[Of [mercury]{.index}.]

A [cloud]{.index}\index{fog|see{cloud}}.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.md").write_text(book("λόγος"), "utf-8")
    (tmp_path / "paged.md").write_text(PAGED, "utf-8")
    (tmp_path / "paged.idx").write_text(IDX, "utf-8")
    return tmp_path


def index(*arguments, of="book.md"):
    given = [of, "--set", "choose=false", *arguments]
    done = CliRunner().invoke(command, given, standalone_mode=False, catch_exceptions=False)
    return done.stdout_bytes.decode()


def test_text():
    text = index()
    assert FEATURES in text
    assert {"fog. See cloud", "mercury: Rain para. 1 (note) “It held mercury.”"} <= set(lines(text))
    assert "Index of Names\n\nH\nHoward, Luke: Rain para. 1 “It was Howard" in text


def test_run_in_text():
    text = index("--set", "layout=run-in")
    assert "\n    stratus: Rain para. 1; fractus: Rain para. 1\n" in text


@pytest.mark.parametrize("to", ["markdown", "html", "docx"])
def test_pandoc_reads_each_heading_back_as_the_same_text(to):
    index("-o", "out", "--to", to)
    text = run(PANDOC, "-f", to, "-t", "plain", "--wrap=none", "out").stdout
    shown = {line.removeprefix("- ").partition(" ¶")[0] for line in lines(text)}
    assert {f"{heading}: Rain" for heading in [*AWKWARD, "λόγος", "Howard, Luke"]} <= shown


@needs("pdflatex", "pdftotext")
def test_the_latex_file_needs_no_package(folder):
    index("--idx", "paged.idx", "-o", "paged.ind", of="paged.md")
    tex = r"\documentclass{book}\begin{document}\input{paged.ind}\end{document}"
    (folder / "main.tex").write_text(tex)
    run("pdflatex", "-interaction=nonstopmode", "main")
    assert {"Index", "cloud, iv, 331", "storm, 321–328"} <= set(lines(pdf_pages("main.pdf")[0]))


def test_json():
    stored = json.loads(index("--to", "json", "--idx", "paged.idx", of="paged.md"))
    assert [stored[key] for key in ("format", "version", "language")] == ["bbi-index", 1, "en"]
    cloud, fog, mercury, storm = stored["indexes"][0]["entries"]
    place = {"section": "One", "number": "1", "identifier": "one", "file": "paged.md"}
    assert cloud["locators"][0].items() >= {**place, "page": "iv", "principal": True}.items()
    assert fog == {"heading": "fog", "letter": "F", "see": [["cloud"]]}
    assert mercury["locators"][0]["note"]
    assert storm["locators"][0]["until"]["page"] == "328"


def test_json_keeps_styles_and_levels():
    entries = {e["heading"]: e for e in json.loads(index("-t", "json"))["indexes"][0]["entries"]}
    assert entries["\\alpha"]["pieces"] == [{"text": "\\alpha", "style": "math"}]
    assert entries["cloud"]["subentries"][1]["subentries"][0]["heading"] == "fractus"
    assert entries.keys() >= set(AWKWARD)


def test_csv_holds_no_formula_and_tells_excel_its_encoding(folder):
    index("-o", "index.CSV")
    saved = (folder / "index.CSV").read_bytes().decode()
    assert saved == "\ufeff" + index("--to", "csv")
    rows = list(csv.reader(io.StringIO(saved)))
    assert [
        "cloud",
        "",
        "",
        "Clouds ¶1; Clouds ¶1 (2); Wind ¶1",
        "Clouds ¶1",
        "",
        "storm",
        "",
    ] in rows
    assert ["cloud", "stratus", "fractus", "Rain ¶1", "", "", "", ""] in rows
    assert {"'=1; --n", "'@home *now*", 'say "hi"'} <= {row[0] for row in rows}


def test_the_word_file_has_pages_and_the_same_bytes_each_time(folder):
    for name in ("a.docx", "b.docx"):
        index("--idx", "paged.idx", "--set", "elide=true", "-o", name, of="paged.md")
    assert (folder / "a.docx").read_bytes() == (folder / "b.docx").read_bytes()
    text = lines(run(PANDOC, "a.docx", "-t", "gfm").stdout.replace("> ", ""))
    assert {"cloud, **iv**, 331", "mercury, 330n", "storm, 321–28", "fog. *See* cloud"} <= set(text)
    body = ElementTree.fromstring(zipfile.ZipFile("a.docx").read("word/document.xml"))
    assert body.find(".//{*}fldChar") is None


@needs("pdflatex", "pdftotext")
def test_the_pages_of_a_real_build_are_those_of_its_own_index(folder):
    (folder / "book.md").write_text(book(), "utf-8")
    convert(book(), "latex", "-s", "-Vheader-includes=\\makeindex", "-o", "book.tex")
    for _ in range(2):
        run("pdflatex", "-interaction=nonstopmode", "book")
    paged = [line for line in lines(index("--idx", "book.idx")) if ", " in line]
    assert len(paged) > 20
    printed = lines("\n".join(pdf_pages("book.pdf")))
    assert [line.replace("*1*", "1") for line in paged] == [
        line for line in printed[printed.index("Index") :] if ", " in line
    ]


def test_an_idx_file_as_windows_saves_it(folder):
    clean = index("--idx", "paged.idx", of="paged.md")
    (folder / "paged.idx").write_text(IDX, "utf-8-sig", newline="\r\n")
    assert index("--idx", "paged.idx", of="paged.md") == clean


def test_a_stale_idx_file_is_reported(folder, caplog):
    (folder / "paged.md").write_text(PAGED.replace("mercury", "quicksilver"), "utf-8")
    index("--idx", "paged.idx", of="paged.md")
    assert "no page for 1 of 3 entries, such as 'quicksilver'" in caplog.text
    assert "such as 'mercury', are not in the sources" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o book.md", "one of the book's own files"),
        ("--summary book.md", "one of the book's own files"),
        ("--idx paged.idx -o paged.idx -t text", "one of the book's own files"),
        ("-o a.md --summary ./a.md", "a file of their own"),
        ("-o nowhere/index.txt", "no such folder"),
        ("-o index.pdf", "cannot tell a format"),
        ("--to docx", "needs a name"),
        ("--idx paged.idx -o index.txt", "paged.idx: no page for"),
        ("--idx paged.md", r"paged.md:1: expected \\indexentry"),
    ],
)
def test_bad_usage_names_its_cause_and_writes_nothing(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises((InputError, UsageError), match=message):
        index(*arguments.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("heading", ["1984", "- a", "iv", "# a", "> a", "<b>", "[a](b)", "a~b^c^"])
@pytest.mark.parametrize("reader", ["markdown", "gfm"])
def test_markdown_makes_no_markup_of_a_heading(folder, heading, reader):
    (folder / "book.md").write_text(f"Word{mark(heading, see='x')}.", "utf-8")
    page = run(PANDOC, "-f", reader, stdin=index("-t", "markdown")).stdout
    [item] = ElementTree.fromstring(f"<body>{page}</body>").iter("li")
    assert (item.text, [child.tag for child in item]) == (f"{heading}. ", ["em"])
