"""A `sections` range covers the listing, table or figure that closes its section."""

import re
import zipfile

import pytest
from latex_books import document, layout, printed_index, typeset, write
from tools import needs, run
from typeset import filler, sentences

pytestmark = needs("pdflatex", "makeindex", "pdftotext")

DECISIONS = 'choose = false\n[decisions.sections]\nrigging = ["Ropes"]\n'
LINES = "knot\n" * 110
ROWS = "knot & bend\\\\\n" * 110
SIDEWAYS_END = "\\end{verbatim}\n\\end{landscape}\n"
NEXT = "\\section{Oars}\nAn oar."


@pytest.mark.parametrize(
    ("package", "ending"),
    [
        ("array", f"\\begin{{verbatim}}\n{LINES}\\end{{verbatim}}\n{NEXT}"),
        ("verbatim", f"\\subsection{{Code}}\n\\verbatiminput{{knots.txt}}\n\n\\clearpage{NEXT}"),
        ("listings", f"\\begin{{lstlisting}}\n{LINES}\\end{{lstlisting}} % the last"),
        ("longtable", f"\\begin{{longtable}}{{ll}}\n{ROWS}\\end{{longtable}}\n\n{NEXT}"),
        ("lscape", f"\\begin{{landscape}}\\begin{{verbatim}}\n{LINES[:200]}{SIDEWAYS_END}{NEXT}"),
        ("array", "\n\\begin{center}\n\\rule{1cm}{19cm}\n\n\\rule{1cm}{9cm}\n\\end{center}"),
    ],
    ids=["verbatim", "file", "listings", "table", "landscape", "figure"],
)
def test_in_latex_sources(tmp_path, package, ending):
    start = "\\section{Ropes}\nA rope.\\footnote{Hemp.}\n"
    text = document(start + ending, f"\\usepackage{{{package}}}", "article")
    path = write(tmp_path, text)
    write(tmp_path, LINES, "knots.txt")
    write(tmp_path, DECISIONS, "bbi.toml")
    typeset(path)
    before = layout(path)
    run("bbi", "mark", "--in-place", path.name, cwd=tmp_path)
    run("bbi", "mark", "--check", path.name, cwd=tmp_path)
    assert "rigging, 1–3" in printed_index(path)
    assert layout(path)[: len(before)] == before
    run("bbi", "unmark", path.name, cwd=tmp_path)
    assert path.read_text() == text


def markdown(folder, ending):
    write(folder, DECISIONS, "bbi.toml")
    write(folder, f"# Ropes\n\nA rope.^[Hemp.]\n\n{ending}\n# Oars\n\nAn oar.\n", "a.md")


@pytest.mark.parametrize(
    "ending", [f"```\n{LINES}```\n", "| a |\n|---|\n" + "| `-` |\n" * 110], ids=["code", "table"]
)
def test_through_the_filter(tmp_path, ending):
    markdown(tmp_path, ending)
    run("pandoc", "a.md", "-o", "plain.pdf", cwd=tmp_path)
    run("pandoc", "a.md", "--filter", "bbi", "-o", "a.pdf", cwd=tmp_path)
    assert "rigging, 1–3" in run("pdftotext", "a.pdf", "-", cwd=tmp_path).stdout
    assert layout(tmp_path / "a.pdf")[:3] == layout(tmp_path / "plain.pdf")


def test_in_proofs(tmp_path):
    code = "".join(f"{line[:40]}\n" for line in sentences(1, 110))
    markdown(tmp_path, f"{filler(2)}\n\n```\n{code}```\n\n\\newpage\n")
    run("pandoc", "a.md", "-o", "a.pdf", cwd=tmp_path)
    listed = run("bbi", "index", "a.md", "--pages", "a.pdf", cwd=tmp_path)
    assert "rigging, 1–3\n" in listed.stdout


def test_words_bookmark_ends_after_the_listing(tmp_path):
    markdown(tmp_path, "```\nknot\n```\n")
    run("pandoc", "a.md", "--filter", "bbi", "-o", "a.docx", cwd=tmp_path)
    xml = zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml").decode()
    number = re.search(r'w:id="(\d+)" w:name="bbirange1"', xml)[1]
    assert xml.index("knot") < xml.index(f'bookmarkEnd w:id="{number}"') < xml.index("Oars")


def test_marks_in_markdown_sources_end_at_the_last_word(tmp_path):
    markdown(tmp_path, "More rope.\n\n## Code\n\n```\nknot\n```\n")
    run("bbi", "mark", "--in-place", "a.md", cwd=tmp_path)
    assert re.search(r'More .*range="close"', (tmp_path / "a.md").read_text())
