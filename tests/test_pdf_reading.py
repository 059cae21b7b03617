"""A PDF alone: its page numbers, its structure, and files that cannot be read."""

import pypdfium2
import pytest
import typst
from tools import needs, run
from typeset import filler, latex_book, typeset

from bbi_filter import Book
from bbi_filter.errors import InputError
from bbi_filter.formats.pdf.proofs import read_proofs
from bbi_filter.model.manuscript import OPAQUE, Role

pytestmark = needs("pdflatex")

LONG = filler("long", 60)
NOTE = filler("note", 25)
BODY = rf"""
\frontmatter\tableofcontents\mainmatter
\chapter{{Finding the Way}}
Poincar\'e's \emph{{gyroscope}} is \textbf{{stiff}}, and \texttt{{spin}} gives $\omega$.\footnote{{A
gimbal holds it.}} {filler(1)}

\begin{{figure}}[t]\rule{{1in}}{{1in}}\caption{{The binnacle}}\end{{figure}}
{LONG}

\section{{Dead Reckoning}}
{filler(2)}\footnote{{{NOTE}}} {filler(3, 20)}
\begin{{itemize}}\item A log line. \item A sand glass.\end{{itemize}}
\begin{{verbatim}}
speed = knots(line)
\end{{verbatim}}
\chapter{{Landfall}}
{filler(4)}
"""


@pytest.fixture(
    scope="module",
    params=[("", ""), ("twocolumn", r"\usepackage[T1]{fontenc}\usepackage{lmodern,hyperref}")],
    ids=["fonts alone", "outline and columns"],
)
def pdf(request, tmp_path_factory):
    return typeset(tmp_path_factory.mktemp("pdf"), latex_book(BODY, *request.param))


@pytest.mark.parametrize(
    "opening",
    [
        r"\lettrine[lines=3]{#1}{\upshape#2}",
        # Word processors and browsers draw the letter as a line of its own.
        r"\par\vbox to0pt{\kern-1pt\hbox{\Huge#1}\vss}\hangindent22pt\hangafter-2\noindent#2",
    ],
)
def test_a_drop_cap_is_part_of_its_word(tmp_path, opening):
    words = ["{N}{elson}", "{A}{\\ignorespaces man}", "{A}{lways}"]
    body = "".join(f"\\chapter{{Sea}}\\opening{each} {filler(1)}" for each in words)
    preamble = rf"\usepackage{{lettrine,lmodern}}\def\opening#1#2{{{opening}}}"
    passages = Book(typeset(tmp_path, latex_book(body, "", preamble))).read()[0].passages
    texts = [passage.text for passage in passages if not passage.role]
    assert texts == [f"{word} {filler(1)}" for word in ("Nelson", "A man", "Always")]


@pytest.mark.parametrize(
    ("words", "elsewhere"),
    [
        (["I|ch", "I|m", "A|ls", "I|van", "I|ran", "O|range", "A| gyroscope"], "It is a ship."),
        (["I| ran", "A| long", "A|vec"], "So I ran a long way, a long way along, avec vec."),
        (["I|ran", "A|long"], "So I ran to Iran, along a road as long as Iran."),
    ],
)
def test_the_books_own_words_say_whether_a_drop_cap_is_a_word(tmp_path, words, elsewhere):
    pairs = (word.replace(" ", "").replace("|", r"}{\upshape ") for word in words)
    body = "".join(rf"\chapter{{Sea}}\lettrine[lines=3]{{{each}}} {filler(1)}" for each in pairs)
    book = latex_book(f"{body}\n\n{elsewhere}", "", r"\usepackage{lettrine,lmodern}")
    passages = Book(typeset(tmp_path, book)).read()[0].passages
    texts = [passage.text for passage in passages if not passage.role]
    assert texts[: len(words)] == [f"{word.replace('|', '')} {filler(1)}" for word in words]


def test_titles_paragraphs_fonts_and_notes_are_recovered(pdf):
    manuscript = Book(pdf).read()[0]
    assert [(s.level, s.number, s.title) for s in manuscript.sections[-3:]] == [
        (1, "1", "Finding the Way"),
        (2, "1.1", "Dead Reckoning"),
        (1, "2", "Landfall"),
    ]
    passages = [each for each in manuscript.passages if each.section > len(manuscript.sections) - 4]
    first = f"Poincaré’s gyroscope is stiff, and spin gives {OPAQUE}. {filler(1)}"
    assert [(each.role, each.text) for each in passages if Role.CAPTION not in each.role] == [
        (Role.TITLE, "Finding the Way"),
        (Role.PLAIN, first),
        (Role.NOTE, "A gimbal holds it."),
        (Role.PLAIN, LONG),
        (Role.TITLE, "Dead Reckoning"),
        (Role.PLAIN, f"{filler(2)} {filler(3, 20)}"),
        (Role.NOTE, NOTE),
        (Role.LIST, "A log line."),
        (Role.LIST, "A sand glass."),
        (Role.TITLE, "Landfall"),
        (Role.PLAIN, filler(4)),
    ]
    runs = next(each.runs for each in passages if each.text == first)
    styled = {first[run.start : run.end]: run.role for run in runs if run.role}
    assert styled == {"gyroscope": Role.EMPHASIS, "stiff": Role.STRONG, "spin": Role.CODE}


def test_decisions_explain_and_review_work_on_it(pdf):
    (pdf.parent / "bbi.toml").write_text('choose = false\ndecisions.add = ["gimbal", "gyroscope"]')
    listed = run("bbi", "index", pdf.name, cwd=pdf.parent)
    assert {"gimbal, 1n1", "gyroscope, 1"} <= set(listed.stdout.splitlines())
    assert not listed.stderr
    assert "holds it" in Book(pdf).explain("gimbal")
    Book(pdf).review().save(pdf.with_name("review.html"))
    assert "1n1" in pdf.with_name("review.html").read_text("utf-8")


def test_ligatures_in_fonts_without_a_map_to_unicode(tmp_path):
    text = "Fifty flags fly, and the first officer finds the staff fit."
    source = latex_book(f"fine. {text}", "", r"\usepackage[T1]{fontenc}\pdfmapfile{}")
    assert Book(typeset(tmp_path, source)).read()[0].passages[0].text == f"fine. {text}"


def test_a_font_with_raised_figures_of_its_own(tmp_path):
    note = "#footnote[Gimbals hold it.]"
    set_up = '#set page("a6", numbering: "1/1")\n#counter(page).update(7)'
    source = f"{set_up}\nIt spun in 1850.{note} {LONG}"
    (tmp_path / "book.typ").write_text(source, "utf-8")
    typst.compile(tmp_path / "book.typ", output=tmp_path / "book.pdf")
    book = Book(tmp_path / "book.pdf", flags={"choose": False, "decisions": {"add": ["Gimbals"]}})
    assert book.read()[0].passages[0].text.startswith("It spun in 1850. Affluent")
    assert "Gimbals, 7n1" in book.index().render()


def labels(pdf, rules=""):
    return " ".join(page.label if page else "-" for page in read_proofs(pdf, rules).pages)


def sheets(*styles):
    return "".join(f"{style} {filler(at)}\\newpage " for at, style in enumerate(styles))


BARE = r"\thispagestyle{empty}"
PLATE = BARE + r"A plate\newpage\addtocounter{page}{-1}"


@pytest.mark.parametrize(
    "preamble", ["", r"\pagestyle{plain}", r"\pdfcatalog{/PageLabels<</Nums[0<</S/D>>]>>}"]
)
def test_folios_count_front_matter_and_skip_plates(tmp_path, preamble):
    body = sheets(r"\pagenumbering{roman}" + BARE, "", "", r"\pagenumbering{arabic}" + BARE)
    pdf = typeset(tmp_path, latex_book(body + sheets("", "", PLATE + BARE, "", ""), "", preamble))
    assert labels(pdf) == "i ii iii 1 2 3 - 4 5 6"
    assert labels(pdf, "2=none, 4=XIV, 6=A-9, 8=100") == "i - - XIV XV A-9 A-10 100 101 102"
    for rules, problem in (("2:5", "give a position"), ("11=1", "has 10 pages")):
        with pytest.raises(InputError, match=problem):
            labels(pdf, rules)


def test_a_folio_that_stands_alone(tmp_path):
    body = sheets(r"\pagenumbering{roman}" + BARE, "", r"\pagenumbering{arabic}", "")
    assert labels(typeset(tmp_path, latex_book(body, "", r"\pagestyle{plain}"))) == "i ii 1 2"
    body = sheets(r"\setcounter{page}{57}")
    assert labels(typeset(tmp_path, latex_book(body, "", r"\pagestyle{plain}"))) == "57"


def test_labels_serve_without_folios_and_else_pages_count_from_one(tmp_path, caplog):
    body = sheets(r"\setcounter{page}{41}", "")
    source = latex_book(body, "", r"\pagestyle{empty}\usepackage{hyperref}")
    assert labels(typeset(tmp_path, source)) == "41 42"
    assert not caplog.text
    assert labels(typeset(tmp_path, latex_book(body, "", r"\pagestyle{empty}"), "bare")) == "1 2"
    assert "shows no page numbers" in caplog.text


def test_files_that_cannot_be_read_say_why(tmp_path):
    whole = typeset(tmp_path, latex_book(filler(1), "", r"\pdfobjcompresslevel=0")).read_bytes()
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"ab" * 32, b"cd" * 32)
    scan = pypdfium2.PdfDocument.new()
    picture = pypdfium2.PdfImage.new(scan)
    picture.set_bitmap(pypdfium2.PdfDocument(whole)[0].render())
    (page := scan.new_page(400, 500)).insert_obj(picture)
    page.gen_content()
    scan.save(path := tmp_path / "given.PDF")
    for data, problem in (
        (path.read_bytes(), "as in a scan"),
        (whole.replace(b"/Root", lock + b"/Root"), "is encrypted"),
        (whole[: len(whole) // 2], "is damaged"),
        (b"", "is damaged"),
    ):
        path.write_bytes(data)
        for book in (Book(path), Book(tmp_path / "proofs.tex", pages=path)):
            with pytest.raises(InputError, match=problem):
                book.index()


def test_short_endnotes_keep_their_own_numbers(tmp_path):
    notes = ["Ibid.", "The gimbal" + " holds it fast" * 4 + ".", "See the binnacle."]
    body = "".join(f"{filler(note)}\\endnote{{{note}}}\n\n" for note in notes)
    pdf = typeset(
        tmp_path, latex_book(body + r"\newpage\theendnotes", "", r"\usepackage{endnotes}")
    )
    flags = {"choose": False, "decisions": {"add": ["gimbal", "binnacle"]}}
    assert {"gimbal, 3n2", "binnacle, 3n3"} <= set(
        Book(pdf, flags=flags).index().render().split("\n")
    )


def test_two_pages_on_a_sheet_are_refused(tmp_path):
    typeset(tmp_path, latex_book(filler(1, 300)), "single")
    pages = r"\includepdf[pages={{},-},nup=2x1,landscape]{single}"
    with pytest.raises(InputError, match="two of the book's pages on each sheet"):
        Book(typeset(tmp_path, latex_book(pages, "", r"\usepackage{pdfpages}"))).read()
