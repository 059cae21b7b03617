"""Where marks go in LaTeX source."""

import random
import re

import pytest
from generated_latex import PREAMBLE, generated
from latex_books import (
    document,
    entry,
    mark,
    places,
    planned,
    read,
    texts,
    unmark,
    write,
)

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading.book import LatexBook
from bbi_filter.model.index import Entry, Heading, Locator


def body_of(text):
    return text.partition("\\begin{document}\n")[2].partition("\n\\printindex")[0]


@pytest.mark.parametrize(
    "tex",
    [
        r"\label{no no} \ref{no no} \cite[no no]{no no} \includegraphics[a = b]{no no}",
        r"\figref{no no} \url{no no} \href{no no}{no no}",
        r"\stranger{no no} {no no} \stranger[no no]{no no}",
        r"\verb|no no| \lstinline{no no} \lstinline!no no! \mintinline{c}{no no}",
        "\\begin{verbatim}\nno no\n\\end{verbatim} \\begin{session}\nno no\n\\end{session}",
        r"\begin{stranger} no no \end{stranger}",
        r"$no no$ \(no no\) $$no no$$ \[no no\] \be no no \ee \begin{align*}no no\end{align*}",
        r"\begin{tikzpicture} no no \end{tikzpicture} \begin{sketch} no no \end{sketch}",
        r"\begin{forest} [no no] \end{forest} \Tree [.no no no ]",
        "\\gll no no \\\\\n no no \\\\",
        "% no no\n\\iffalse no no \\fi \\begin{comment}\nno no\n\\end{comment}",
        r"\newcommand{\x}{no no} \def\y{no no} \x{} \y{}",
        r"\section{no no} \caption{no no} \twice{no no} \MakeUppercase{no no}",
        r"\begin{theorem}[no no]\end{theorem} \begin{itemize}\item[no no]\end{itemize}",
        r"\begin{tabular}{>{$}l<{$}} no no \end{tabular}",
        r"{\catcode`\\=12 no no }",
        r"\csname no no\endcsname \ExplSyntaxOn \no_no:n { no no } \ExplSyntaxOff",
        r"\tikz[no no] \draw (0, 0) node {no; no no}; \tikzstyle{no}=[no no, no] \xy no no \endxy",
        "\\exg. no no \\\\\n no no \\\\\n\n\\begingl \\gla no no // \\endgl",
        r"\begin{tabular}{l} \\ [1no] \hline \end{tabular}",
        r"\begin{theorem}{no no}{no no}\end{theorem}",
    ],
)
def test_where_a_mark_must_never_go(tmp_path, tex):
    text = document(f"Yes.\n\n{tex}\n\nYes.", f"{PREAMBLE}\\title{{no no}}") + "no no"
    marked = mark(write(tmp_path, text))
    assert not re.search(r"no\\index", marked)
    assert marked.count("Yes.\\index{M}") == 2


@pytest.mark.parametrize(
    ("tex", "term", "marked"),
    [
        (r"a tide, b", "tide", r"a tide,@ b"),
        (r"a \emph{tide}. b", "tide", r"a \emph{tide}.@ b"),
        (r"\term{spring tide} b c", "tide", r"\term{spring tide} b@ c"),
        (r"a \term{spring tide}", "tide", r"a \term{spring tide}@"),
        (r"\texttt{tide} b", "tide", r"\texttt{tide}@ b"),
        (r"\emph{tide table}", "tide", r"\emph{tide@ table}"),
        (r"B\"ar\-en b", "Bä", r"B\"ar\-en@ b"),
        (r'tide"=table b', "tide", r'tide"=table@ b'),
        (r"\section{Tide} The sea", "Tide", r"\section{Tide} The@ sea"),
        (r"\stranger{tide} is high", "tide", r"\stranger{tide} is@ high"),
        (r"\Tide is high", "Tide", r"\Tide is@ high"),
        (r"\both a b c", "a", r"\both a b c@"),
        (r"a\aside{The tide turns}", "tide", r"a\aside{The tide\index{M|default} turns}"),
        (r"\verb|tide| b", "tide", r"\verb|tide|@ b"),
        (r"tide\footnote{x} b", "tide", r"tide@\footnote{x} b"),
        ("tide%\nway b", "tide", "tide%\nway@ b"),
        (r"\section{Tide}\hbox to \hsize{a} b c", "Tide", r"\section{Tide}\hbox to \hsize{a} b@ c"),
        (
            r"\section{Tide}\font\x=cmr10 at 9pt b c",
            "Tide",
            r"\section{Tide}\font\x=cmr10 at 9pt b@ c",
        ),
        (r"\multicolumn{2}{c}{tide} b c", "tide", r"\multicolumn{2}{c}{tide} b@ c"),
        ("x " * 3000 + "tide b", "tide", "x " * 3000 + "tide@ b"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mark_stands_before_the_next_space(tmp_path, tex, term, marked):
    text = mark(write(tmp_path, document(tex, PREAMBLE)), lambda book: [entry(book, "M", term)])
    assert body_of(text) == marked.replace("@", "\\index{M}")


def test_a_spot_that_the_second_reading_faults_is_not_used(tmp_path, monkeypatch):
    path = write(tmp_path, document("A \\emph{tide}.\n\nNext one."))
    slot = LatexBook.slot

    def inside_the_command(book, place):
        found = slot(book, place)
        return found if place.passage else found._replace(at=found.source.text.index("mph"))

    monkeypatch.setattr(LatexBook, "slot", inside_the_command)
    text = mark(path, lambda book: [entry(book, "tide")])
    assert body_of(text) == "A \\emph{tide}.\n\nNext\\index{tide} one."


def test_marks_that_move_to_one_spot_are_written_once(tmp_path):
    path = write(tmp_path, document("\\section{Tide and tide} The sea"))
    assert mark(path, lambda book: [entry(book, "tide", "[Tt]ide")]).count("\\index") == 1


def test_overlapping_ranges_of_one_entry_do_not_nest(tmp_path):
    def entries(book):
        a, b, c, d = places(book, r"\w")
        return [Entry(Heading.of("M"), [Locator(a, until=c), Locator(b, until=d)])]

    text = mark(write(tmp_path, document("a b c d")), entries)
    assert re.findall(r"\|([()])", text) == ["(", ")"]


def test_files_that_are_listed_or_read_twice_get_no_mark(tmp_path):
    parts = [write(tmp_path, "Some words.\n", name) for name in ("shown.tex", "twice.tex")]
    body = r"Text \input{shown}\verbatiminput{shown.tex}\input{twice}\input{twice}"
    mark(write(tmp_path, document(body)))
    assert [part.read_text() for part in parts] == ["Some words.\n"] * 2


@pytest.mark.parametrize(
    ("document_class", "preamble", "ending", "added"),
    [
        ("book", "", "", ["\\usepackage{makeidx}", "\\makeindex", "\\printindex"]),
        ("book", "%\\makeindex\n\\usepackage{imakeidx}", "", ["\\makeindex", "\\printindex"]),
        ("book", "\\usepackage{makeidx}\\makeindex", "\\printindex", []),
        ("memoir", "", "", ["\\makeindex", "\\printindex"]),
        ("house", "\\makeindex", "\\printindex", []),
        (
            "house",
            "\\makeindex",
            "",
            ["\\ifdefined\\printindex\\else\\usepackage{makeidx}\\fi", "\\printindex"],
        ),
    ],
)
def test_only_missing_set_up_lines_are_added(tmp_path, document_class, preamble, ending, added):
    text = mark(write(tmp_path, document(f"Tide.\n{ending}", preamble, document_class)))
    assert re.findall(r"(?m)^(?!.*theindex)(.*) % added by bbi$", text) == added


@pytest.mark.parametrize(
    ("preamble", "name"),
    [
        ("\\makeindex{authors}\\makeindex{main}", "main"),
        ("\\makeindex{main}\\makeindex{topics}", "topics"),
        ("", "subjects"),
    ],
)
def test_multind_has_no_unnamed_index(tmp_path, preamble, name):
    text = mark(write(tmp_path, document("Tide.", f"\\usepackage{{multind}}{preamble}")))
    assert text.count(f"\\makeindex{{{name}}}") == 1
    assert f"Tide.\\index{{{name}}}{{M}}\n\\printindex{{{name}}}{{Index}} %" in text


@pytest.mark.parametrize("seed", range(25))
def test_the_promise_on_generated_books(tmp_path, seed):
    text = generated(seed, 12).replace("\n", ["\n", "\r\n", "\r"][seed % 3])
    path = write(tmp_path, text)
    before = texts(read(path))
    marked = mark(path)
    assert marked.count("\\index{M}") > 10
    assert planned(path).stale == []
    assert texts(read(write(tmp_path / "copy", marked))) == before
    assert unmark(path) == text


@pytest.mark.parametrize("seed", range(150))
def test_damaged_books_are_marked_safely_or_refused(tmp_path, seed):
    rng = random.Random(seed)
    tokens = re.findall(r"\\[a-zA-Z]+|\w+|.", generated(seed, 3), re.DOTALL)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.randint(0, 2)] = rng.choices(tokens, k=rng.randint(0, 2))
    text = "".join(tokens)
    try:
        (change,) = planned(write(tmp_path, text)).files
    except InputError as error:
        assert str(error).startswith(str(tmp_path / "book.tex"))
    else:
        letters = iter(change.new.decode())
        assert all(letter in letters for letter in text)


@pytest.mark.parametrize(
    "tex",
    [
        "\\MakeShortVerb{\\|} a | b",
        "\\emph{e %}",
        "\\emph{a \\}",
        "\\def0s\n\ne",
        "\\newcommand\\y{x\\NewDocumentEnvironment}\\y{}",
        "\\verb x\\bibitem ba",
        "\\lstinline\\epigraph ent",
    ],
)
def test_broken_tex_costs_only_the_marks_near_it(tmp_path, tex):
    text = f"First.\n\nSecond.\n\n{tex}"
    assert mark(path := write(tmp_path, text)).startswith("First.\\index{M}\n")
    assert unmark(path) == text
