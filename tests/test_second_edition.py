"""`bbi import` reads an old index back, whatever it was printed as."""

import pytest
from tools import needs, run

from bbi_filter import Book
from bbi_filter.config.decisions import Decision
from bbi_filter.errors import InputError
from bbi_filter.tools.importing.term_list import read_term_list

LONG = "instruments of navigation that were carried on long voyages of discovery"
MARKS = ["Apollo 11", "clocks", "clocks!marine", "clocks!of wood", "Cook, James", LONG]
MARKS += [r"Endeavour@\emph{Endeavour} (ship)", r"Rome@\emph{Rome: A History}", "tides"]
REFERENCES = ["watches|see{clocks}", "tides|seealso{clocks, marine}"]
WANTED = {
    *(Decision("add", name.replace("!", " > ")) for name in MARKS if "@" not in name),
    Decision("add", "*Endeavour* (ship)"),
    Decision("add", "*Rome: A History*"),
    Decision("see", "watches", "clocks"),
    Decision("see-also", "tides", "clocks > marine"),
}
UPRIGHT = {each._replace(key=each.key.replace("*", "")) for each in WANTED}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    def page(marks):
        return "Some words" + "".join(f"\\index{{{mark}}}" for mark in marks) + " here.\\newpage\n"

    pages = page(MARKS) + page(REFERENCES) + (page(MARKS[:2]) + page([])) * 12
    (path := tmp_path_factory.mktemp("edition") / "book.tex").write_text(
        "\\documentclass{book}\\usepackage{makeidx}\\makeindex\\usepackage{hyperref}\n"
        f"\\begin{{document}}\\chapter{{Sea}}\n{pages}\\printindex\n\\end{{document}}\n"
    )
    return path


@pytest.fixture(scope="module")
def built(book):
    run("latexmk", "-pdf", "-interaction=nonstopmode", book.name, cwd=book.parent)
    return book


@needs("latexmk")
@pytest.mark.parametrize("suffix", [".ind", ".pdf"])
def test_the_index_that_latex_printed(built, suffix):
    assert set(read_term_list(built.with_suffix(suffix))) == WANTED


@needs("latexmk")
@pytest.mark.parametrize("paged", [False, True])
@pytest.mark.parametrize("layout", ["indented", "run-in"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.tex", "a.json", "a.csv", "a.docx"])
def test_bbis_own_index(built, tmp_path, name, layout, paged):
    to = {"txt": "text", "md": "markdown", "tex": "latex"}.get(name[2:], name[2:])
    indexed = Book(built, flags={"layout": layout, "choose": False}).index()
    indexed.save(tmp_path / name, to, [built.with_suffix(".idx")] * paged)
    wanted = UPRIGHT if to in ("text", "csv") else WANTED
    if (to, layout) == ("text", "run-in"):  # Without italics, the colon looks like a subheading's.
        wanted = {x._replace(key=x.key.replace(": ", " > ")) for x in wanted} | {
            Decision("add", "Rome")
        }
    assert set(read_term_list(tmp_path / name)) == wanted


def keys(tmp_path, text):
    (tmp_path / "old.txt").write_text(text, "utf-8")
    return [decision.key for decision in read_term_list(tmp_path / "old.txt")]


def test_text_that_is_run_in_and_has_turned_lines(tmp_path):
    text = "clocks, 3, 9,\n   12; marine, 4; of\n   wood, 5;\n   wound, 7\ntides: neap, 8\n"
    wanted = ["clocks", "clocks > marine", "clocks > of wood", "clocks > wound"]
    assert keys(tmp_path, text) == [*wanted, "tides", "tides > neap"]


def test_a_name_keeps_its_stops(tmp_path):
    text = "Acme Inc., 3\nKing, M., Jr., 4\nTarn, J. See Acme Inc.\nvitamin C, 5\n"
    assert keys(tmp_path, text) == ["Acme Inc.", "King, M., Jr.", "Tarn, J.", "vitamin C"]


def test_the_whole_list_tells_whether_a_number_is_a_page(tmp_path):
    assert keys(tmp_path, "anchor 12, 15\nkeel 7, 9") == ["anchor", "keel"]
    assert keys(tmp_path, "Psalm 3, 15\nPsalm 23, 90") == ["Psalm 3", "Psalm 23"]
    assert keys(tmp_path, "Apollo 11, 45\nRoute 66, 7") == ["Apollo 11", "Route 66"]
    with pytest.raises(InputError, match="may be a page or part of the heading"):
        keys(tmp_path, "Apollo 11, 45\nRoute 66, 70")


def test_the_new_edition_gets_new_locators_and_lacks_a_heading(tmp_path):
    (tmp_path / "old.txt").write_text("clocks, 300\n  marine, 301\nsundials, 302\n")
    (tmp_path / "new.md").write_text("# Time\n\nWe wind clocks.\n\nWe trust marine clocks.\n")
    assert run("bbi", "import", "old.txt", "new.md", cwd=tmp_path).stdout == "sundials\n"
    assert "marine: Time para. 2" in run("bbi", "index", "new.md", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "text",
    [
        "INDEX\n\nPage numbers in italics refer\nto the pictures.\n\n"
        "“Fog,” 3, 44 passim\nrain, 7, plate 3\n  acid, I: 14, II: 3\nsleet. See rain\n",
        "“Fog” 3, 5\nrain 7-9, 12\n– acid 14\nsleet see rain\n",
        "“Fog”, 14 n. 3, 15nn2–3, 101fig., 103(t)\nrain, 12 (map), 13 and n, 20 et seq.\n"
        "  acid, §2.14–2.16, 3:14\nsleet. See under rain\n",
        "“Fog”\t3\nrain\t7, 9\n\tacid\t14\nsleet\tSee rain\n",
        "“Fog” 3, 5 f.\nrain 7, 12\n– acid 14\nsleet → rain\n",
        "“Fog”, 3\nrain, 7\n  acid, 14\nsleet s. rain\n",
        r"\begin{theindex}\textbf{F}\item ``Fog''\dotfill 3 \indexspace {\Large R}\par"
        r"\item rain\hfill 7 \subitem acid\hspace{1em}14 \item sleet\quad\see{rain}{2}",
    ],
)
def test_the_styles_of_other_houses(tmp_path, text):
    (tmp_path / "old.txt").write_text(text, "utf-8")
    added = [Decision("add", name) for name in ("“Fog”", "rain", "rain > acid")]
    assert read_term_list(tmp_path / "old.txt") == [*added, Decision("see", "sleet", "rain")]


@pytest.mark.parametrize(
    ("heading", "pages"),
    [
        ("Henry, s. of Edward I", ", 12, 14 ff."),
        ("Henry, s. of Edward I", ""),
        ("A → B transition", ", xii"),
        ("ice → rain", ", xii"),
        ("ice → rain", ", 12 ff."),
    ],
)
def test_a_sign_within_a_heading_is_no_reference(tmp_path, heading, pages):
    (tmp_path / "old.txt").write_text(f"fog, 3\n{heading}{pages}\nrain, 7\n", "utf-8")
    added = [Decision("add", name) for name in ("fog", heading, "rain")]
    assert read_term_list(tmp_path / "old.txt") == added
