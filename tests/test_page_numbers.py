"""Pages are merged, ranged and elided by the same rules in Python, TeX and Typst."""

import random
import re

import pytest
import typst
from indexed import convert, lines, mark, pdf_pages
from tools import needs

from bbi_filter.rendering.pages import PageRange, merged


def shown(ranges, elide=False, join_runs=True):
    return ", ".join(each.label(elide) for each in merged(ranges, join_runs))


@pytest.mark.parametrize(
    "label",
    [
        *("3–10", "71–72", "96–117", "100–104", "101–8", "808–33", "321–28", "498–532"),
        *("1100–1113", "1087–89", "1496–500", "xxv–xxviii", "A-11–A-12"),
    ],
)
def test_ranges_are_elided_as_in_the_chicago_manual(label):
    first, short = label.split("–")
    last = first[: -len(short)] + short if first.isdecimal() else short
    assert PageRange(first, last).label(elide=True) == label


def test_order_overlap_and_runs():
    pages = [PageRange(page, page) for page in ("A-2", "10", "9", "ix", "iv", "8", "9", "20", "21")]
    assert shown(pages) == "iv, ix, 8–10, 20, 21, A-2"
    assert shown(pages, join_runs=False) == "iv, ix, 8, 9, 10, 20, 21, A-2"
    assert shown([PageRange("3", "7"), PageRange("5", "9"), PageRange("6", "6")]) == "3–9"


def test_bold_wins_on_a_page_and_text_wins_over_a_note():
    bold, note = PageRange("4", "4", principal=True), PageRange("4", "4", note=True)
    assert merged([note, bold, note]) == [bold]
    assert shown([note, note]) == "4n"


FOLIOS = [98, 99, 100, 101, 102, 103, 104, 109, 110, 111, 198, 199, 200, 201, 1496, 1499, 1500]


def scattered_marks():
    """A book whose pages bear `FOLIOS`, and the pages of each of its entries."""
    chance, texts, entries = random.Random(1), dict.fromkeys(FOLIOS, "Text"), {}
    for number in range(40):
        heading, at = f"term{number}x", chance.randrange(4)
        while at < len(FOLIOS):
            page, kind = FOLIOS[at], chance.choice(["", "", "", "", "bold", "note", "range"])
            end = min(at + chance.randint(1, 4) * (kind == "range"), len(FOLIOS) - 1)
            if end > at:
                texts[page] += " a" + mark(heading, range="open")
                texts[FOLIOS[end]] += " z" + mark(heading, range="close")
            elif kind == "note":
                texts[page] += f" n^[N{mark(heading)}.]"
            else:
                texts[page] += " b" + mark(heading, mention="principal" * (kind == "bold"))
            found = PageRange(str(page), str(FOLIOS[end]), kind == "bold", kind == "note")
            entries.setdefault(heading, []).append(found)
            at = end + chance.choice([0, 1, 1, 1, 2, 5])
    return texts, entries


@needs("pdftotext")
@pytest.mark.parametrize("to", [pytest.param("latex", marks=needs("pdflatex")), "typst"])
def test_the_typesetters_agree_with_python(tmp_path, to):
    texts, entries = scattered_marks()
    start = {
        "latex": "\\clearpage\\setcounter{page}{%d}",
        "typst": "#pagebreak()#counter(page).update(%d)",
    }
    pages = {**texts, 2000: ""}
    markdown = "".join(f"```{{={to}}}\n{start[to] % n}\n```\n\n{pages[n]}\n\n" for n in pages)
    output = "book.pdf" if to == "latex" else "book.typ"
    convert(markdown, to, "-s", "-o", output, cwd=tmp_path, elide="true")
    if to == "typst":
        typst.compile(tmp_path / output, output=tmp_path / "book.pdf")
    printed = " ".join(n for page in pdf_pages(tmp_path / "book.pdf") for n in lines(page)[:-1])
    assert dict(re.findall(r"(term\d+x), ([\d–n, ]*[\dn])", printed)) == {
        heading: shown(ranges, elide=True) for heading, ranges in entries.items()
    }
