"""What `bbi check` says of marks, against what LaTeX and makeindex do with them."""

import random
import re

from latex_books import document, read, typeset, write
from tools import needs, run

from bbi_filter.tex.makeindex import rejection
from bbi_filter.tools.check import lint_marks

pytestmark = needs("pdflatex", "makeindex")

SPELLINGS = [
    ["a b", "a~b", "a  b", "a b ", " a b", "a b@a b", "x@a b", "a\\string~b", '"a b'],
    ["k@\\emph{b}", "k@\\emph {b}", "k@\\emph  {b}", "k@\\string\\emph{b}", "k@\\protect\\emph{b}"],
    ["k@\\texttt{b}", "k@\\texttt  {b}", "k@{\\ttfamily b}"],
    ["k@é", "k@\\'e", "k@\\'{e}"],
    ["k@$\\alpha$", "k@$\\alpha $", "k@$\\string\\alpha$"],
    ["R\\&D", "R\\&D"],
]


def subjects(path, rule):
    return {found.subject for found in lint_marks(read(path).manuscript) if found.rule == rule}


def test_the_same_marks_are_rejected(tmp_path):
    rng = random.Random(2)
    signs = ["a", "b", "a", "!", "!", "@", "|", '"', " ", "\\\\", '\\"o', "{c}"]
    entries = sorted({"".join(rng.choices(signs, k=rng.randint(0, 7))) for _ in range(3000)})
    # After some faults makeindex passes over the next line too.
    lines = (f"\\indexentry{{{entry}}}{{1}}\n\\indexentry{{z}}{{1}}\n" for entry in entries)
    write(tmp_path, "".join(lines), "a.idx")
    run("makeindex", "a", cwd=tmp_path)
    log = (tmp_path / "a.ilg").read_text()
    numbers = re.findall(r"Input index error \(file = a.idx, line = (\d+)", log)
    rejected = {entries[(int(number) - 1) // 2] for number in numbers}
    assert len(rejected) > 500
    assert sorted(rejected ^ set(filter(rejection, entries)), key=len)[:20] == []


def test_the_same_entries_print_twice(tmp_path):
    rng, body = random.Random(4), []
    for number in range(250):
        for spelling in rng.choices(rng.choice(SPELLINGS), k=2):
            place = rng.choice(["A%s", "A\\footnote{B%s}", "\\textbf{A%s}"])
            body.append(place % f"\\index{{n{number}!{spelling}}}")
    path = write(tmp_path, document("\n\n".join(body), "\\makeindex"))
    typeset(path), run("makeindex", "book", cwd=tmp_path)
    items = path.with_suffix(".ind").read_text().split("\\item ")[1:]
    twice = {item.split()[0] for item in items if item.count("\\subitem") > 1}
    assert 50 < len(twice) < 200
    differing = twice ^ {subject.split()[0] for subject in subjects(path, "split-entry")}
    assert [line for line in body if re.search(r"n\d+", line)[0] in differing] == []


def test_the_same_pages_print_twice(tmp_path):
    shapes = [["", "textbf"], ["textbf", "textbf"], ["(", "textbf", ")"], ["(textbf", "", ")"]]
    shapes += [["(", ")", "textbf"], ["main", ""], ["", ""]]
    marks = (
        "".join(f"\\index{{n{number}{'|' * bool(encap)}{encap}}}" for encap in shape)
        for number, shape in enumerate(shapes)
    )
    path = write(tmp_path, document("A" + " a".join(marks), "\\makeindex"))
    typeset(path), run("makeindex", "book", cwd=tmp_path)
    items = path.with_suffix(".ind").read_text().split("\\item ")[1:]
    twice = {item[:2] for item in items if item[2:].count("1") > 1}
    assert twice and subjects(path, "mixed-formats") == twice


def test_a_mark_that_names_nothing_is_reported(tmp_path):
    path = write(tmp_path, document("A word\\index{} and\\index{@home}."))
    assert subjects(path, "rejected-mark") == {"", "home"}
