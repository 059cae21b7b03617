"""Marked LaTeX under each package, program and style that may print its index."""

import re

import pytest
from latex_books import document, entry, mark, unmark, write
from tools import needs, run

from bbi_filter import Book
from bbi_filter.errors import InputError
from bbi_filter.formats.latex.idx import read_pages
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index, Locator, Place, Reference

pytestmark = needs("latexmk", "pdflatex", "makeindex", "pdftotext")

FONTS = "\\usepackage[T1]{fontenc}\\usepackage{lmodern}"
LINKS = "\\usepackage{hyperref}"
HOUSE = "% level '?'\nactual '='\nquote '!'\nlevel '>'\n"


def built(path):
    """The lines of the PDF, and the page numbers in it that are bold links."""
    run("latexmk", "-pdf", "-interaction=nonstopmode", path.name, cwd=path.parent)
    xml = run("pdftohtml", "-xml", "-stdout", path.with_suffix(".pdf")).stdout
    text = run("pdftotext", "-raw", path.with_suffix(".pdf"), "-").stdout
    return text.splitlines(), re.findall(r'<a href="book.html#(\d+)"><b>\1', xml)


def decided(folder, *terms):
    write(folder, f"choose = false\n[decisions]\nadd = {list(terms)}", "bbi.toml")


@pytest.mark.parametrize(
    ("document_class", "preamble", "ending"),
    [
        ("article", "", ""),
        ("memoir", "", ""),
        ("article", "\\usepackage{splitidx}\\makeindex\\newindex[Subjects]{sub}", "\\printindex*"),
        ("article", "\\usepackage[split]{splitidx}\\makeindex\\newindex[Subjects]{sub}", ""),
    ],
)
def test_bold_pages_are_links_and_notes_have_their_n(tmp_path, document_class, preamble, ending):
    body = "A tide.\\footnote{An oar.}\\newpage A sail.\\footnote{An oar, sail and keel.}"
    text = document(body + ending, FONTS + preamble + LINKS, document_class)
    path = write(tmp_path, text)

    def entries(book):
        bold = [entry(book, term, principal=True) for term in ("tide", "keel")]
        return [*bold, entry(book, "oar"), entry(book, "sail")]

    marked = mark(path, entries)
    lines, links = built(path)
    assert {"keel, 2n", "oar, 1n, 2n", "sail, 2", "tide, 1"} <= set(lines)
    assert links == ["2", "1"]
    assert mark(path, entries) == marked
    assert unmark(path) == text


@needs("texindy")
@pytest.mark.parametrize("package", ["", "\\usepackage[xindy,noautomatic]{imakeidx}"])
def test_xindy_keeps_bold_pages_ranges_and_references_under_hyperref(tmp_path, package):
    write(tmp_path, "$makeindex = 'texindy -C utf8 -L english %O -o %D %S';", "latexmkrc")
    body = "A\\index{sea|(} tide.\\footnote{An oar.}\\newpage B\\newpage C\\index{sea|)}"
    path = write(tmp_path, document(body, FONTS + package + LINKS, "article"))
    ebb = Entry(Heading.of("ebb"), see=[Reference((Heading.of("tide"),), Place(0, 1))])
    mark(path, lambda book: [ebb, entry(book, "oar"), entry(book, "tide", principal=True)])
    lines, links = built(path)
    assert {"ebb, see tide", "oar, 1n", "sea, 1–3", "tide, 1"} <= set(lines)
    assert links == ["1"]


@pytest.mark.parametrize(
    ("document_class", "preamble"),
    [
        ("article", ""),
        ("article", LINKS),
        ("memoir", LINKS),
        ("article", "\\usepackage{imakeidx}\\makeindex[options=-s house.ist]" + LINKS),
    ],
)
def test_a_bold_note_has_its_n(tmp_path, document_class, preamble):
    write(tmp_path, "headings_flag 0", "house.ist")
    body = "A\\index{Argo@\\textit{Argo}}.\\footnote{An oar.}\\newpage B.\\footnote{An oar.}"
    path = write(tmp_path, document(body, FONTS + preamble, document_class))
    mark(path, lambda book: [entry(book, "oar", principal=True)])
    assert "Argo, 1 oar, 1n, 2n" in " ".join(built(path)[0])
    xml = run("pdftohtml", "-xml", "-stdout", "book.pdf", cwd=tmp_path).stdout
    assert "<i>Argo</i>" in xml and "<b>1" in xml and "<i>1" not in xml


@pytest.mark.parametrize("own", ["hull|textit", "1984@\\textit{1984}"])
def test_the_authors_italics_never_become_a_note(tmp_path, own):
    path = write(tmp_path, document(f"A\\index{{{own}}}.\\footnote{{An oar.}}"))
    assert "\\index{oar|textbf}" in mark(path, lambda book: [entry(book, "oar", principal=True)])


@needs("texindy")
@pytest.mark.parametrize(
    ("document_class", "preamble"),
    [
        ("article", "\\newcommand{\\default}{usual}"),
        ("article", LINKS),
        ("article", "\\usepackage[noautomatic]{imakeidx}" + LINKS),
        ("article", "\\usepackage{index}\\makeindex" + LINKS),
        ("memoir", LINKS),
    ],
)
def test_no_page_is_lost_whichever_program_is_run_by_hand(tmp_path, document_class, preamble):
    front = "\\pagenumbering{roman}A tide.\\footnote{An oar.}\\newpage"
    body = front + "\\pagenumbering{arabic}\\setcounter{page}{12}A sail."
    path = write(tmp_path, document(body, FONTS + preamble, document_class))
    mark(path, lambda book: [entry(book, t, principal=t != "oar") for t in ("oar", "sail", "tide")])
    latex = ("pdflatex", "-interaction=nonstopmode", path.name)
    run(*latex, cwd=tmp_path)
    for program, note in ((["makeindex"], "in"), (["texindy", "-C", "utf8", "-L", "english"], "i")):
        run(*program, "book.idx", cwd=tmp_path)
        run(*latex, cwd=tmp_path)
        text = run("pdftotext", "-raw", "book.pdf", "-", cwd=tmp_path).stdout
        assert {f"oar, {note}", "sail, 12", "tide, i"} <= set(text.splitlines())
        xml = run("pdftohtml", "-xml", "-stdout", "book.pdf", cwd=tmp_path).stdout
        links = re.findall(r'<a href="book.html#(\d+)"><b>(\w+)', xml)
        assert links == [("2", "12"), ("1", "i")] * (LINKS in preamble)


@pytest.mark.parametrize(
    ("preamble", "files"),
    [
        ("\\usepackage{imakeidx}\\makeindex[options=-s house.ist]", {"house.ist": HOUSE}),
        ("", {"book.mst": HOUSE}),
        (
            "",
            {"house.ist": HOUSE, ".latexmkrc": "$makeindex = 'makeindex -g -s house %O -o %D %S';"},
        ),
    ],
)
def test_a_style_with_other_special_characters(tmp_path, preamble, files):
    for name, text in files.items():
        write(tmp_path, text, name)
    body = (
        "Boats\\index{boats>small}, an \\'eclair, Yahoo! and G\\\"odel: a=b or me@home, the hull."
    )
    path = write(tmp_path, document(body, FONTS + preamble, "article"))

    def entries(book):
        boats = Entry(book.manuscript.marks[0].levels[0], subentries=[entry(book, "hull")])
        return [boats, *(entry(book, t) for t in ("éclair", "Yahoo!", "Gödel", "a=b", "me@home"))]

    mark(path, entries)
    lines = built(path)[0]
    assert lines[lines.index("a=b, 1") :][:8] == [
        *("a=b, 1", "boats", "hull, 1", "small, 1", "éclair, 1", "Gödel, 1", "me@home, 1"),
        "Yahoo!, 1",
    ]
    decided(tmp_path, "éclair", "Yahoo!")
    listed = run("bbi", "index", path.name, "--idx", "book.idx", cwd=tmp_path).stdout
    assert re.search(r"boats\n +small, 1", listed) and "éclair, 1" in listed


@pytest.mark.parametrize("sign", [".", "--"])
def test_composite_page_numbers(tmp_path, sign):
    pages = f"\\renewcommand{{\\thepage}}{{\\thechapter{sign}\\arabic{{page}}}}"
    path = write(tmp_path, document("\\chapter{One} A tide.", pages, "report"))
    marked = mark(path, lambda book: [entry(book, "tide")])
    assert f"tide, 1{sign.replace('--', '–')}1" in built(path)[0]
    assert mark(path, lambda book: [entry(book, "tide")]) == marked


def test_a_style_that_would_reject_the_pages_is_refused(tmp_path):
    write(tmp_path, "headings_flag 1", "book.mst")
    path = write(tmp_path, document("A tide.", "\\counterwithin{page}{chapter}"))
    with pytest.raises(InputError, match=r'add page_compositor "\." to book\.mst'):
        mark(path, lambda book: [entry(book, "tide")])


def test_makeindex_sorts_as_bbi_does(tmp_path):
    terms = [
        *(
            "2.5 rule",
            "2.75 rule",
            "50%",
            "900 club",
            "1,000 club",
            "Louis V",
            "Louis IX",
            "Louis XIV",
        ),
        *("Psalm 3", "Psalm 23", "Psalm 119", "Reed, Ann", "reed beds"),
    ]
    body = "; ".join(reversed(terms)).replace("Reed, Ann", "Ann Reed").replace("%", "\\%")
    path = write(tmp_path, document(body + " and so on" * 40, FONTS))
    decided(tmp_path, *terms)
    run("bbi", "mark", "--in-place", path.name, cwd=tmp_path)
    assert [line[:-3] for line in built(path)[0] if line.endswith(", 1")] == terms


def test_a_notes_mark_reads_back_as_a_plain_note(tmp_path):
    write(tmp_path, "\\indexentry{oar|default}{4}\n", "book.idx")
    write(tmp_path, document("A.\\footnote{An oar\\index{oar|default}.}"))
    assert "oar, 4n\n" in run("bbi", "index", "book.tex", "--idx", "book.idx", cwd=tmp_path).stdout


def test_a_note_under_xindy_reads_back_as_a_note(tmp_path):
    write(tmp_path, "\\indexentry{oar|textit}{4}\n", "book.idx")
    write(tmp_path, document("A.\\footnote{An oar.}" + " and so on" * 40))
    decided(tmp_path, "oar")
    assert "oar, 4n\n" in run("bbi", "index", "book.tex", "--idx", "book.idx", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("preamble", "formats"),
    [
        (r"\usepackage[xindy]{imakeidx}\makeindex", ("textbf", "textit")),
        ("", ("textit", "default")),
    ],
)
def test_a_plain_note_stays_plain_beside_a_bold_note(tmp_path, preamble, formats):
    rows = (rf"\indexentry{{oar|{each}}}{{{4 + 3 * at}}}" for at, each in enumerate(formats))
    idx = write(tmp_path, "\n".join(rows), "book.idx")
    path = write(tmp_path, document(r"A.\footnote{An oar.} B.\footnote{An oar.}", preamble))
    manuscript = Book(path).read()[0]
    first, second = (at for at, each in enumerate(manuscript.passages) if "oar" in each.text)
    locators = [Locator(Place(first, 3), principal=True), Locator(Place(second, 3))]
    index = Index({SUBJECTS: [Entry(Heading.of("oar"), locators=locators)]})
    (pages,) = read_pages([idx], index, manuscript).built.values()
    assert [page.principal for page in pages] == [True, False]


def test_pages_from_a_build_stand_in_the_order_of_the_book(tmp_path):
    pages = ["ii", "1", "2", "3", "9.1", "10.1", "i", "ii"]
    write(tmp_path, "".join(f"\\indexentry{{oar}}{{{page}}}\n" for page in pages), "book.idx")
    write(tmp_path, document("An oar\\index{oar}."))
    listed = run("bbi", "index", "book.tex", "--idx", "book.idx", cwd=tmp_path).stdout
    assert "oar, ii, 1–3, 9.1, 10.1, i, ii\n" in listed
