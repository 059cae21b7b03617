"""makeindex's syntax, and what makeindex and LaTeX make of bbi's entries."""

import random

import pytest
from latex_books import document, entry, mark, places, printed_index, write
from tools import needs, run

from bbi_filter.model.index import (
    Entry,
    Heading,
    Kind,
    Locator,
    Mark,
    Piece,
    Place,
    Reference,
    Style,
)
from bbi_filter.tex.makeindex import find_commands, format_mark, parse_mark

START = Place(0, 0)
with_tex = needs("pdflatex", "makeindex", "pdftotext")
FONTS = "\\usepackage[T1]{fontenc}\\usepackage{lmodern}"
AWKWARD = [
    "Yahoo!", "@property", "a|b", 'say "when"', "50%", "read_csv", "R&D", "C#", "US$", "~user",
    "x^y", "back\\slash", "{", "}", "a<b>c", "--force",
]  # fmt: skip


def parsed(text):
    (command,) = find_commands(text)
    return parse_mark(command.entry, START, command.index)


@pytest.mark.parametrize(
    ("written", "levels", "kind", "principal"),
    [
        ("a!b!c", ["a", "b", "c"], Kind.POINT, False),
        ('Godel@G\\"odel, Kurt|textbf', ["Gödel, Kurt"], Kind.POINT, True),
        ('Yahoo"!|(', ["Yahoo!"], Kind.OPEN, False),
        ('a"|b"@c|)textbf', ["a|b@c"], Kind.CLOSE, True),
        ("Euler's  rule\n (the first)|textit", ["Euler’s rule (the first)"], Kind.POINT, False),
        ("\\c{c}a, \\ss{} \\'\\i", ["ça, ß í"], Kind.POINT, False),
        ("!", [], Kind.POINT, False),
    ],
)
def test_parts_of_a_mark(written, levels, kind, principal):
    found = parse_mark(written, START)
    assert ([level.text for level in found.levels], found.kind) == (levels, kind)
    assert found.principal == principal


def test_styles_references_and_named_indexes():
    found = parsed("\\index[names]{x@\\texttt{x\\_y} of $n$ {\\em too}|seealso{a!b}}")
    assert found.levels[0].pieces == (
        Piece("x_y", Style.CODE),
        Piece(" of "),
        Piece("n", Style.MATH),
        Piece(" "),
        Piece("too", Style.ITALIC),
    )
    assert (found.index, found.kind, found.levels[0].sort) == ("names", Kind.SEE_ALSO, "x")
    assert format_mark(found) == "\\index[names]{x@\\texttt{x\\_y} of $n$ {\\em too}|seealso{a, b}}"


def test_commands_in_comments_and_longer_names_are_no_marks():
    tex = "\\indexname{a} % \\index{b}\n5\\% \\index {c{d}} \\\\index{e}"
    assert [command.entry for command in find_commands(tex)] == ["c{d}"]


@pytest.mark.parametrize(
    ("heading", "written"),
    [
        (Heading.of("éclair"), "eclair@éclair"),
        (Heading.of("“free” will"), "free will@``free'' will"),
        (Heading.of("\\alpha", Style.MATH), "alpha@$\\alpha$"),
        (Heading((Piece("The Hague"),), sort="Hague"), "Hague@The Hague"),
        (Heading((Piece("x"),), sort="y", written="own@x"), "own@x"),
    ],
)
def test_sort_keys(heading, written):
    assert format_mark(Mark((heading,), START)) == f"\\index{{{written}}}"


def test_a_fourth_level_joins_the_third():
    assert format_mark(Mark(tuple(map(Heading.of, "abcd")), START)) == "\\index{a!b!c, d}"


def test_any_heading_reads_back_as_it_was_written():
    rng = random.Random(3)
    for _ in range(1500):
        words = (
            "".join(rng.choices('ab!@|"%_&#$~^\\{}<>-éß,(', k=rng.randint(1, 4))) for _ in "ab"
        )
        levels = tuple(
            Heading.of(word, rng.choice([Style.PLAIN, Style.CODE, Style.ITALIC])) for word in words
        )
        kind = rng.choice([Kind.POINT, Kind.OPEN, Kind.CLOSE, Kind.SEE])
        wanted = Mark(levels, START, kind, target=levels[1:] if kind is Kind.SEE else ())
        assert parsed(format_mark(wanted)) == wanted


@with_tex
@pytest.mark.parametrize("preamble", ["", "\\usepackage{hyperref}"])
def test_awkward_terms_make_one_entry_from_text_note_and_table(tmp_path, preamble):
    body = "spot one\\footnote{spot two}\n\n\\begin{tabularx}{9cm}{X}spot three\\end{tabularx}"
    path = write(tmp_path, document(body, f"{FONTS}\\usepackage{{tabularx}}{preamble}"))
    headings = [Heading.of(term, style) for term in AWKWARD for style in (Style.PLAIN, Style.CODE)]
    headings += [Heading.of("Čapek’s ß", Style.ITALIC), Heading.of("\\alpha|n!\\!\\{", Style.MATH)]
    mark(path, lambda book: [entry(book, heading, "spot") for heading in headings])
    lines = printed_index(path).splitlines()
    assert path.with_suffix(".idx").read_text().count("\n") == 3 * len(headings)
    assert path.with_suffix(".ind").read_text().count("\\item") == len(headings)
    assert [term for term in AWKWARD if lines.count(f"{term}, 1") != 2] == []


@with_tex
def test_accented_terms_file_under_their_letter(tmp_path):
    path = write(tmp_path, document("zebra, \\'eclair, dove and fig", FONTS))
    mark(path, lambda book: [entry(book, term) for term in ("zebra", "éclair", "dove", "fig")])
    assert printed_index(path).split()[:8:2] == ["dove,", "éclair,", "fig,", "zebra,"]


@with_tex
@pytest.mark.parametrize(
    "body",
    [
        "\\code{open} it\\newpage spot\\footnote{spot}",
        "it\\footnote{a\\index{open@\\texttt{open}}}\\newpage spot\\footnote{spot}",
        "it\\index{open@\\texttt{open}}\\newpage spot\\footnote{spot}",
    ],
)
def test_a_new_mark_joins_the_authors_entry_however_that_reaches_the_file(tmp_path, body):
    path = write(tmp_path, document(body, "\\def\\code#1{\\texttt{#1}\\index{#1@\\texttt{#1}}}"))
    mark(path, lambda book: [entry(book, book.manuscript.marks[0].levels[0], "spot")])
    assert printed_index(path).split()[:3] == ["open,", "1,", "2"]
    assert path.with_suffix(".ind").read_text().count("\\item") == 1


@with_tex
def test_ranges_bold_and_references(tmp_path):
    pages = ["tide first, then tide again", "short start stop", "long start\\footnote{aside}"]
    pages += ["filler text " * 200, "long stop, and tide once more", "the end"]
    body = "\\newpage\n".join(pages)
    path = write(tmp_path, document(body, f"{FONTS}\\usepackage{{hyperref}}"))

    def entries(book):
        def at(pattern):
            return places(book, pattern)[0]

        see_also = [Reference((Heading.of(t),), at("first")) for t in ("long", "short")]
        target = Heading.of("long"), Heading.of("Yahoo!")
        tides = [Locator(at("first")), Locator(at("again"), principal=True), Locator(at("more"))]
        return [
            Entry(Heading.of("tide"), tides, see_also=see_also),
            Entry(Heading.of("short"), [Locator(at("short"), until=at("stop"))]),
            Entry(
                Heading.of("long"), [Locator(at("aside"), until=at("long stop"), principal=True)]
            ),
            Entry(Heading.of("ebb"), see=[Reference(target, at("first"))]),
        ]

    mark(path, entries)
    lines = printed_index(path).strip().splitlines()
    assert lines[:3] == ["ebb, see long, Yahoo!", "long, 4–5", "short, 2"]
    assert lines[3] == "tide, 1, see also long; short"
    # The package, \makeindex, \printindex, and a line for each of two sets of macros.
    assert path.read_text().count("% added by bbi") == 5


@needs("makeindex")
def test_makeindex_accepts_any_heading(tmp_path):
    rng = random.Random(5)
    terms = {"".join(rng.choices('ab!@|"%_&\\{} é', k=6)).strip() or "a" for _ in range(500)}
    marks = (format_mark(Mark((Heading.of(term),), START)) for term in terms)
    write(tmp_path, "".join(f"\\indexentry{text[6:]}{{1}}\n" for text in marks), "a.idx")
    assert (
        f"{len(terms)} entries accepted, 0 rejected" in run("makeindex", "a", cwd=tmp_path).stderr
    )


def test_an_entry_of_hundreds_of_levels_is_indexed(tmp_path):
    path = write(tmp_path, f"A word\\index{{{'a!' * 400}z}}.", "deep.md")
    assert "a, a, z" in run("bbi", "index", path).stdout
