"""A manuscript aligned with its proofs gets the pages that TeX itself wrote down."""

import json
import random
import re
import zipfile

import numpy as np
import pypandoc
import pytest
from tools import needs, run
from typeset import filler, latex_book, sentences, typeset

from bbi_filter import Book
from bbi_filter.errors import InputError
from bbi_filter.formats.aligning.matching import UNMATCHED, Matcher
from bbi_filter.model.pages import Page
from bbi_filter.rendering.pages import PageRange, merged
from bbi_filter.tools.review.actions import OnHeading, perform
from bbi_filter.tools.review.session import Session
from bbi_filter.tools.review.view import View

pytestmark = needs("pdflatex")
MARKS_ONLY = {"choose": False}
CUT = "The abandoned semaphore\\index{semaphore} on the cliff was sold for firewood that winter."


def chapter(number):
    """With a mark of its own in each sentence, note and caption."""
    parts = [f"\\chapter{{Voyage {'abc'[number] * 3}}}"]
    for at in range(14):
        name, words = f"c{number}p{at}", sentences(100 * number + at, 5)
        marked = (
            re.sub(r"^(\S+ \S+ \w+ \w\w+)", rf"\1\\index{{{name}s{n}}}", s)
            for n, s in enumerate(words)
        )
        text = " ".join(marked)
        if at % 4 == 1:
            text += f"\\footnote{{See there\\index{{{name}note}}. {filler(name, 1)}}}"
        if at % 4 == 2:
            text += f"\\footnote{{Ibid\\index{{{name}note}}., p. {at}.}}"
        if at % 6 == 3:
            caption = f"\\caption{{Drawn here\\index{{{name}figure}} {filler(name + 'f', 1)}}}"
            text += f"\n\n\\begin{{figure}}[tp]\\rule{{1in}}{{3in}}{caption}\\end{{figure}}"
        parts.append(text)
    return "\n\n".join(parts)


BODY = "\n\n".join(
    [
        f"\\frontmatter\\tableofcontents\\chapter{{Foreword}}Here\\index{{roman}} {filler(1, 30)}",
        "\\mainmatter",
        *map(chapter, range(3)),
    ]
)


def copy_edited(source):
    chance = random.Random(3)
    return re.sub(
        r"(?<= )[a-z]+(?= )",
        lambda word: chance.choice(["", "amended"]) if chance.random() < 0.03 else word[0],
        source,
    )


def pages_of(book):
    entries = json.loads(book.index().render("json"))["indexes"][0]["entries"]
    return {entry["heading"]: entry["locators"][0].get("page") for entry in entries}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs")
    body = BODY.replace("\\chapter{Voyage bbb}", f"{CUT}\n\n\\chapter{{Voyage bbb}}")
    (folder / "book.tex").write_text(latex_book(body), "utf-8")
    typeset(folder, latex_book(BODY))
    return folder


@pytest.mark.parametrize(
    ("options", "preamble"),
    [
        ("", ""),
        ("", r"\usepackage{pdflscape}\AtBeginDocument{\landscape}\AtEndDocument{\endlandscape}"),
        ("", "\\usepackage{lineno,draftwatermark}\\linenumbers\\usepackage[a4,cam,center]{crop}"),
        ("twocolumn", "\\usepackage[T1]{fontenc}\\usepackage{lmodern}\\usepackage{hyperref}"),
        ("12pt,openany", "\\usepackage{mathptmx}\\pagestyle{plain}\\pdfgentounicode=0"),
    ],
)
def test_every_mark_gets_the_page_that_tex_gave_it(tmp_path, options, preamble):
    (tmp_path / "book.tex").write_text(latex_book(BODY), "utf-8")
    proofs = typeset(tmp_path, latex_book(copy_edited(BODY), options, preamble))
    built = re.findall(r"\{(\w+)(?:\|\w+)?\}\{(\w+)\}", proofs.with_suffix(".idx").read_text())
    assert len(built) > 200
    assert pages_of(Book(tmp_path / "book.tex", flags=MARKS_ONLY, pages=proofs)) == dict(built)


def test_notes_have_their_numbers_and_a_cut_passage_is_reported(folder):
    done = run("bbi", "index", "book.tex", "--pages", "proofs.pdf", "--set=choose=no", cwd=folder)
    notes = re.findall(r"c1p(\d+)note, \d+n(\d+)$", done.stdout, re.MULTILINE)
    assert [int(n) for _, n in sorted(notes, key=lambda pair: int(pair[0]))] == [*range(1, 8)]
    assert "semaphore" not in done.stdout
    first, second = done.stderr.splitlines()
    assert re.match(r"book.tex:\d+: found no page for “The abandoned semaphore on", first)
    assert "“semaphore” has no page" in second


def test_check_lists_what_has_no_page(folder):
    report = Book(folder / "book.tex", flags=MARKS_ONLY, pages=folder / "proofs.pdf").check()
    assert len([one for one in report.findings if one.rule == "unplaced"]) == 2


def test_review_shows_exact_pages_for_new_entries_too(folder, tmp_path):
    files, proofs = [folder / "book.tex"], folder / "proofs.pdf"
    session = Session(files, tmp_path / "bbi.toml", MARKS_ONLY, proofs)
    view = View(session)
    perform(OnHeading("accept", "Drawn here"), session)
    rows = [row for group in view.state()["indexes"][0]["groups"] for row in group["entries"]]
    shown = {row["name"]: row["locators"][0][1][0].text for row in rows}
    assert (shown["roman"], shown["semaphore"]) == ("iii", "?")
    assert shown["Drawn here"] in {page for name, page in shown.items() if "figure" in name}


def test_ranges_and_bold(tmp_path):
    body = (
        f"Tides\\index{{tide|(}} rise\\index{{sea|textbf}}. {filler(1)}\\newpage {filler(2)}"
        f"\\newpage They fall\\index{{tide|)}}\\index{{sea}}. {filler(3)}"
    )
    proofs = typeset(tmp_path, latex_book(body))
    flags = MARKS_ONLY | {"page-numbers": "1=321", "elide": True}
    text = Book(tmp_path / "proofs.tex", flags=flags, pages=proofs).index().render()
    assert {"sea, *321*, 323", "tide, 321–23"} <= set(text.splitlines())


def test_notes_on_one_page_are_joined():
    notes = [PageRange.of(Page("12", note=note)) for note in "4637"]
    assert [each.label() for each in merged(notes[:3])] == ["12nn3–4, 12n6"]
    assert [each.label() for each in merged([*notes, PageRange("12", "12")])] == ["12"]


def test_endnotes_and_a_moved_paragraph(tmp_path):
    one, two = (f"Then came\\index{{{name}}} {filler(name)}" for name in ("early", "late"))
    text = "\n\n".join(
        f"{filler(n)}\\footnote{{As told\\index{{n{n}}} {filler(-n, 1)}}}" for n in (11, 12)
    )
    (tmp_path / "book.tex").write_text(latex_book(f"{one}\n\n{text}\n\n{two}"), "utf-8")
    body = f"{two}\n\n{text}\\newpage {one}\\newpage\\theendnotes"
    preamble = "\\usepackage{endnotes}\\let\\footnote\\endnote"
    proofs = typeset(tmp_path, latex_book(body, "", preamble))
    text = Book(tmp_path / "book.tex", flags=MARKS_ONLY, pages=proofs).index().render()
    assert {"early, 3", "late, 1", "n11, 4n1", "n12, 4n2"} <= set(text.splitlines())


def test_proofs_of_another_book_and_proofs_as_output_are_refused(folder, tmp_path):
    (tmp_path / "other.md").write_text("Bread wants flour, water, salt and patience.\n" * 9)
    with pytest.raises(InputError, match="name this book's proofs"):
        Book(tmp_path / "other.md", pages=folder / "proofs.pdf").index()
    indexed = Book(folder / "book.tex", flags=MARKS_ONLY, pages=folder / "proofs.pdf").index()
    with pytest.raises(InputError, match="one of the book's own files"):
        indexed.save(folder / "proofs.pdf")
    with pytest.raises(InputError, match="either proofs or --idx"):
        indexed.render(idx=[folder / "proofs.idx"])


def test_text_that_repeats_is_matched_in_order():
    verse = np.random.default_rng(0).integers(0, 500, 700)
    text = np.tile(verse, 4)
    printed = np.delete(text, np.arange(50, len(text), 100))
    owners = np.zeros(len(text), int)
    where = Matcher(text, owners, printed).placed(np.zeros(len(printed), int))
    assert UNMATCHED not in where
    assert np.abs(where - np.arange(len(text)) * 0.99).max() < 3


@pytest.mark.parametrize("kind", ["page-list", "page breaks"])
def test_an_epub_gives_its_print_pages(tmp_path, kind):
    def turn(label):
        name = f'epub:type="pagebreak" title="{label}"' if kind == "page breaks" else ""
        return f'<span id="at-{label}" {name}></span>'

    text = (
        f"# One\n\n{turn('ix')}An oar. {filler(1)} {turn(12)}A keel. {filler(2)}\n\n"
        f"{turn(13)}{filler(3)} A mast.\n"
    )
    (tmp_path / "book.md").write_text(text, "utf-8")
    pypandoc.convert_file(
        tmp_path / "book.md", "epub3", outputfile=tmp_path / "bare.epub", extra_args=["-Mtitle=T"]
    )
    links = "".join(f'<li><a href="text/ch001.xhtml#at-{n}">{n}</a></li>' for n in ("ix", 12, 13))
    nav = f'<nav epub:type="page-list"><ol>{links}</ol></nav>' * (kind == "page-list")
    epub = tmp_path / "book.epub"
    with zipfile.ZipFile(tmp_path / "bare.epub") as bare, zipfile.ZipFile(epub, "w") as listed:
        for name in bare.namelist():
            end = (nav * name.endswith("nav.xhtml") + "</body>").encode()
            listed.writestr(name, bare.read(name).replace(b"</body>", end))
    flags = MARKS_ONLY | {"decisions": {"add": ["oar", "keel", "mast"]}}
    for book in (Book(epub, flags=flags), Book(tmp_path / "book.md", flags=flags, pages=epub)):
        assert pages_of(book) == {"oar": "ix", "keel": "12", "mast": "13"}


@pytest.mark.parametrize("suffix", ["tex", "md", "txt"])
def test_a_caption_is_not_placed_in_the_list_of_figures(tmp_path, suffix):
    captions = {"buoy": "The buoy", "skiff": "A skiff at her moorings, drawn from life that spring"}
    tables = (
        f"{filler(name, 30)}\n\n\\begin{{table}}[p]\\begin{{tabular}}{{l}}One\\end{{tabular}}"
        f"\\caption{{{text}\\index{{{name}}}}}\\end{{table}}\n\n"
        for name, text in captions.items()
    )
    body = "".join(tables) + filler(1, 30)
    listed = f"\\frontmatter\\listoftables\\mainmatter {body}"
    proofs = typeset(tmp_path, latex_book(listed))
    body = re.sub(r"\\index\{\w+\}", "", body)
    book = tmp_path / f"book.{suffix}"
    if suffix == "txt":  # as an author types them for a publisher
        body = re.sub(r"\\begin\{table.*?caption\{(.*?)\}.*", r"Table 1. \1", body)
    book.write_text(body if suffix == "tex" else pypandoc.convert_text(body, "markdown", "latex"))
    built = re.findall(r"\{(\w+)\}\{(\d+)\}", proofs.with_suffix(".idx").read_text())
    flags = MARKS_ONLY | {"decisions": {"add": [*captions]}}
    assert len(built) == 2
    assert pages_of(Book(book, flags=flags, pages=proofs)) == dict(built)
