"""Environments, classes and redefinitions that bbi does not know."""

import re
import time

import pytest
from latex_books import (
    document,
    entry,
    layout,
    mark,
    printed_index,
    read,
    texts,
    typeset,
    unmark,
    write,
)
from tools import needs, run

from bbi_filter.errors import InputError
from bbi_filter.model.index import SUBJECTS, Index

PROSE = "The keel lies along the bottom of the hull."
needs_tex = needs("pdflatex", "makeindex", "pdftotext")


def keels(book):
    return [entry(book, "keel")]


def pages(path):
    """Those of the marks, as TeX records them."""
    typeset(path)
    return re.findall(r"\{(\d+)\}$", path.with_suffix(".idx").read_text(), re.MULTILINE)


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "opening"),
    [
        (r"\usepackage{lineno}", r"{linenumbers}"),
        (r"\usepackage{lineno}", r"{linenumbers*}[5]"),
        (r"\usepackage{color}", r"{color}{red}"),
        (r"\usepackage{ragged2e}", r"{FlushRight}"),
        (r"\usepackage{ragged2e}\newenvironment{ours}{\FlushRight}{\endFlushRight}", r"{ours}"),
        ("", r"{tiny}"),
        ("", r"{sloppy}"),
    ],
)
def test_prose_in_any_environment_is_marked_on_its_page(tmp_path, preamble, opening):
    end = opening.partition("}")[0] + "}"
    body = f"\\begin{opening}\n{PROSE}\\newpage Calm.\\newpage {PROSE}\n\\end{end}\\newpage Calm."
    plain, path = (write(tmp_path / name, document(body, preamble)) for name in "ab")
    mark(path, keels), typeset(plain)
    assert pages(path) == ["1", "3"]
    assert layout(path) == layout(plain)


@pytest.mark.parametrize("inner", [r"\input{part_1}", r"\include{part_1}", r"\input part_1 "])
@pytest.mark.parametrize("opening", ["{CJK}{UTF8}{gbsn}", "{stranger}{a=1}(2, 3)"])
def test_an_environment_around_the_chapters_hides_none(tmp_path, opening, inner):
    part = write(tmp_path, PROSE, "part_1.tex")
    end = opening.partition("}")[0] + "}"
    path = write(tmp_path, document(f"\\begin{opening}{inner}\\end{end}"))
    assert texts(read(path)) == [PROSE]
    mark(path, keels)
    assert "keel\\index{keel}" in part.read_text()


@pytest.mark.parametrize(
    "tex",
    [
        f"\\begin{{transcript}}\n{PROSE}\n\\end{{transcript}}",
        f"\\def\\shown{{\\verbatim}}\\begin{{shown}}\n{PROSE}\n\\end{{shown}}",
        "\\begin{stranger}\nkeel = hull(); x_1 = 2 # see to the keel now.\n\\end{stranger}",
        f"\\begin{{stranger}}\n{PROSE} & 1 \\\\\n\\end{{stranger}}",
        f"\\begin{{stranger}}\n{{{PROSE}}}\\end{{stranger}}",
    ],
)
def test_what_may_be_no_prose_takes_no_mark(tmp_path, tex):
    assert "\\index" not in mark(write(tmp_path, document(tex)), keels)


@pytest.mark.parametrize("between", [r"\newpage", r"\clearpage", "\n\n" + "calm " * 200])
def test_a_mark_does_not_move_to_another_page(tmp_path, between):
    body = f"\\begin{{tabbing}}The keel{between}\\end{{tabbing}} Later words."
    assert "\\index" not in mark(write(tmp_path, document(body)), keels)


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "name"),
    [
        ("", "figure"),
        (r"\newenvironment{plate}[1][]{\begin{figure}[#1]}{\end{figure}}", "plate"),
        (r"\usepackage{float}\newfloat{plate}{p}{lop}", "plate"),
    ],
)
def test_marks_stay_in_their_float_or_out_of_it(tmp_path, preamble, name):
    inside = "[p]\\centering\\rule{1cm}{1cm}\n\\caption{The keel}\n"
    body = f"\\section{{Hull}}\\begin{{{name}}}{inside}\\end{{{name}}} Calm.\\newpage Calm."
    plain, path = (write(tmp_path / each, document(body, preamble)) for each in "ab")
    text = mark(path, lambda book: [entry(book, "keel"), entry(book, "Hull")])
    assert f"{{The keel}}\\index{{keel}}\n\\end{{{name}}} Calm.\\index{{Hull}}" in text
    typeset(plain)
    assert pages(path) == ["1", "3"]
    assert layout(path) == layout(plain)


PICTURE = r"\rule{3cm}{1cm}"
PLATE = r"\newcommand\plate[2]{\begin{figure}[p]\rule{3cm}{1cm}\caption[#1]{#1: #2}\end{figure}}"


def floating(inside, name="figure"):
    return f"\\begin{{{name}}}[p]\n{inside}\n\\end{{{name}}}"


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("subfig", floating(rf"\subfloat[Bow]{{{PICTURE}}} \subfloat[a][A keel]{{{PICTURE}}}")),
        ("subcaption", floating(rf"\subcaptionbox{{A keel}}[4cm]{{{PICTURE}}}\caption{{Bow}}")),
        ("floatrow", floating(rf"\ffigbox{{\caption{{A keel}}}}{{{PICTURE}}}")),
        ("caption", floating(rf"\begin{{center}}{PICTURE}\caption{{A keel}}\end{{center}}")),
        (
            "algorithm,algpseudocode",
            floating(r"\caption{A keel}\begin{algorithmic}\State x\end{algorithmic}", "algorithm"),
        ),
        ("algorithm2e", floating(r"\While{no keel}{x\;}\caption{A keel}", "algorithm")),
        ("afterpage", r"\afterpage{\newpage A keel.\newpage}"),
        ("hyperref", r"\plate{A keel}{from the side}"),
        ("caption", r"\begin{titled}{A keel}\rule{3cm}{1cm}\end{titled}"),
    ],
)
def test_a_term_that_only_a_float_holds_gets_the_floats_page(tmp_path, preamble, body):
    own = PLATE + r"\newenvironment{titled}[1]{\begin{figure}[p]\caption{#1}}{\end{figure}}"
    around = rf"\listoffigures\newpage Calm. {body} Calm.\newpage Calm."
    text = document(around, rf"\usepackage{{{preamble}}}{own}", "article")
    plain, path = (write(tmp_path / each, text) for each in "ab")
    mark(path, keels)
    typeset(plain), typeset(plain), typeset(path)
    (page,) = map(int, pages(path))
    assert layout(path) == layout(plain)
    assert page > 2 and ">keel" in layout(path)[page - 1]


@needs_tex
def test_the_floats_of_tufte_books_stay_as_they_were(tmp_path):
    inside = rf"\begin{{center}}{PICTURE}\caption[a][1cm]{{A keel}}\end{{center}}"
    body = rf"""Calm. \plate{{A keel}}{{aft}} \begin{{figure}}[h][1cm] {inside}\end{{figure}}
\begin{{marginfigure}} {inside.replace("[a][1cm]", "")}\end{{marginfigure}}"""
    plain, path = (write(tmp_path / each, document(body, PLATE, "tufte-book")) for each in "ab")
    mark(path, keels), typeset(plain)
    (page,) = map(int, pages(path))
    assert layout(path) == layout(plain)
    assert ">keel" in layout(path)[page - 1]


@pytest.mark.parametrize(
    ("definition", "name", "takes_marks"),
    [
        (r"\NewEnviron{aside}{\begin{quote}\BODY\end{quote}}", "aside", True),
        (r"\NewDocumentEnvironment{aside}{o +b}{#1\itshape#2}{}", "aside", True),
        (r"\newtheorem{algorithm}{Algorithm}", "algorithm", True),
        (r"\NewEnviron{aside}{\MakeLowercase{\BODY}}", "aside", False),
        (r"\NewEnviron{aside}{\begin{multline}\BODY\end{multline}}", "aside", False),
        (r"\NewEnviron{aside}[1]{#1}", "aside", False),
    ],
)
def test_an_environment_is_known_by_its_definition(tmp_path, definition, name, takes_marks):
    path = write(tmp_path, document(f"\\begin{{{name}}}{PROSE}\\end{{{name}}}", definition))
    assert ("keel\\index{keel}" in mark(path, keels)) == takes_marks


def test_a_file_is_found_beside_the_current_one(tmp_path):
    write(tmp_path, "Other.", "keel.tex"), write(tmp_path, PROSE, "hull/keel.tex")
    write(tmp_path, r"\input{\currfiledir keel}", "hull/all.tex")
    assert texts(read(write(tmp_path, document(r"\input{hull/all}")))) == [PROSE]


def test_a_named_index_has_no_mark_in_a_caption(tmp_path):
    path = write(tmp_path, document(r"Calm.\plate{A keel}{from the side}", PLATE))
    assert "{keel}" not in mark(path, lambda book: Index({"names": keels(book)}))


@needs_tex
def test_a_long_box_takes_marks(tmp_path):
    body = rf"\fcolorbox{{red}}{{white}}{{\parbox{{9cm}}{{{PROSE}{' Calm.' * 200}}}}}"
    plain, path = (write(tmp_path / each, document(body, r"\usepackage{xcolor}")) for each in "ab")
    mark(path, keels), typeset(plain)
    assert pages(path) == ["1"]
    assert layout(path) == layout(plain)


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        (r"\foreach \n in {1,...,3}{\input{c\n}\par}", "1 2 3"),
        (r"\foreach\i in {1, 3, ..., 5, 2} {\include{c\i.tex}}", "1 3 5 2"),
        (r"\foreach \c [count=\k] in {3,...,2}{\load{\c}}", "3 2"),
        (r"\def\all{c2,c1}\foreach \c in \all {\include{\c}}", "2 1"),
        (r"\foreach \f/\t in {c1/{Bow, stern}, c2/Keel}{\chapter{\t}\input{\f}}", "B 1 K 2"),
        (r"\foreach \x in {a,...,c}{\draw (\x);}", ""),
    ],
)
def test_files_are_followed_through_a_loop(tmp_path, loop, expected):
    files = [write(tmp_path, f"{number} keel", f"c{number}.tex") for number in range(1, 6)]
    path = write(tmp_path, document(loop, r"\newcommand\load[1]{\include{c#1}}"))
    assert [text[0] for text in texts(read(path)) if text[0].isalnum()] == expected.split()
    mark(path, keels)
    marked = [file.stem[1] for file in files if "\\index{keel}" in file.read_text()]
    assert marked == sorted(filter(str.isdigit, expected))


@pytest.mark.parametrize("name", ["tiny", "stranger", "tikzpicture", "array"])
def test_an_environment_may_hold_itself(tmp_path, name):
    begin, end = f"\\begin{{{name}}}", f"\\end{{{name}}}"
    body = f"{begin}\\mbox{{{begin}a{end}}}% {end}\n{end}\n\n{PROSE}"
    assert "keel\\index{keel}" in mark(write(tmp_path, document(body)), keels)


@needs_tex
@pytest.mark.parametrize("indexes", [[SUBJECTS], [SUBJECTS, "names"]])
def test_slides_get_an_index(tmp_path, indexes):
    body = r"""\begin{frame}<1>[t]{The keel}
{Sub title} Long and low. \end{frame}
\begin{frame}{A keel alone}\end{frame}
\begin{frame}[fragile]\frametitle{Two}\begin{itemize}\item<1-| alert@1> A \textbf<1>{keel} again
\end{itemize}
\end{frame}
\frame{\begin{block}<1->{Three}\only<1>{One more keel here}\end{block}}"""
    path = write(tmp_path, text := document(body, "", "beamer"))
    mark(path, lambda book: Index({name: keels(book) for name in indexes}))
    assert "keel, 1, 3, 4" in printed_index(path)
    assert unmark(path) == text


@needs_tex
@pytest.mark.parametrize("document_class", ["letter", "minimal", "scrlttr2"])
def test_a_class_without_an_index_gets_one(tmp_path, document_class):
    mark(path := write(tmp_path, document(PROSE, "", document_class)), keels)
    assert "keel, 1" in printed_index(path)


@pytest.mark.parametrize(
    "definition",
    [
        r"\renewcommand{\index}[1]{\textbf{#1}}",
        r"\def\index#1{#1}",
        r"\let\index\textit",
        r"\let\old\index\renewcommand\index[1]{#1\old{#1}}",
        r"\def\index{}\def\index{ }\def\index{\relax}",
    ],
)
def test_a_book_with_its_own_index_macro_is_read_but_not_marked(tmp_path, definition):
    path = write(tmp_path, text := document(r"The \index{keel} lies low.", definition))
    assert texts(read(path)) == ["The keel lies low."]
    with pytest.raises(InputError, match=r"book.tex:2: the book has its own \\index"):
        mark(path, keels)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "definition",
    [
        r"\makeindex\let\old\index\renewcommand\index[1]{\old{#1|textbf}}",
        r"\renewcommand\index[1]{}",
        r"\def\index#1{#1}\makeindex",
        r"\let\old\index\def\index#1{#1}\let\index\old",
    ],
)
def test_a_redefined_index_that_prints_nothing_is_a_mark(tmp_path, definition):
    assert "keel\\index{keel}" in mark(write(tmp_path, document(PROSE, definition)), keels)


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\input@path{{none/}{./parts/}}",
        r"\def\here{parts}\providecommand*{\input@path}{}\edef\input@path{{\here/}\input@path}",
        r"\g@addto@macro\input@path{{parts/}}",
    ],
)
def test_files_are_found_on_the_input_path(tmp_path, definition):
    write(tmp_path, PROSE, "parts/keels.tex")
    text = document(r"\input{keels}", f"\\makeatletter{definition}\\makeatother")
    assert texts(read(write(tmp_path, text))) == [PROSE]


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        (r"\let\old\gls\renewcommand\gls[1]{\ifglsentryexists{#1}{\old{#1}}{??}}", "gls"),
        (r"\NewCommandCopy\old\gls\renewcommand\gls[1]{\linked{a}{\old{#1}}}", "gls"),
        (r"\newcommand\once[1]{\ifglsused{#1}{\gls{#1}}{\emph{\gls{#1}}}}", "once"),
    ],
)
def test_a_wrapped_glossary_command_is_read(tmp_path, definition, name):
    preamble = r"\newacronym{wl}{WL}{water line}" + definition
    book = read(write(tmp_path, document(f"A \\{name}{{wl}}, a \\{name}{{wl}}.", preamble)))
    assert texts(book) == ["A water line (WL), a WL."]


@needs_tex
@pytest.mark.parametrize("definition", ["", r"\let\emph\so", r"\renewcommand\emph[1]{\so{#1}}"])
def test_marks_leave_letterspacing_as_it_was(tmp_path, definition):
    body = r"A \so{long keel} lies \caps{low} and \textls{very flat} in \emph{the mud} now."
    text = document(body, r"\usepackage{soul,microtype}" + definition)
    plain, path = (write(tmp_path / name, text) for name in "ab")
    mark(path)
    typeset(plain), typeset(path)
    assert layout(path) == layout(plain)


def test_section_labels_show_no_macros(tmp_path):
    preamble = r"\newcommand\R{\ensuremath{\mathbb{R}}}\newcommand\twice[1]{2#1}"
    body = r"\section{On $\R$ and $\twice\pi$ in $\Set$ \cite{a}} A keel\index{keel}."
    path = write(tmp_path, document(body, preamble))
    assert (
        "keel: On ℝ and 2π in Set para. 1"
        in run("bbi", "index", "--set", "choose=false", path).stdout
    )


def test_marks_that_hold_a_comment_take_linear_time(tmp_path):
    def seconds(count):
        path = write(tmp_path, document("A \\index{a%{\n}" * count))
        start = time.process_time()
        assert len(read(path).manuscript.marks) == count
        return time.process_time() - start

    # Linear is 30 times, and quadratic 900.
    assert seconds(6000) < 300 * seconds(200)


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("endnotes", rf"Calm.\endnote{{{PROSE}}}\newpage\theendnotes"),
        ("color", rf"Calm.\newpage\textcolor{{red}}{{{PROSE} {'Calm. ' * 200}}}"),
    ],
    ids=["endnote", "colour"],
)
def test_a_mark_goes_inside_an_argument_that_may_print_far_away(tmp_path, preamble, body):
    path = write(tmp_path, document(body, rf"\usepackage{{{preamble}}}"))
    mark(path, keels)
    assert pages(path) == ["2"]


def test_deleted_text_is_not_read_and_other_glossary_entries_are(tmp_path):
    preamble = r"\newacro{a}[AP]{aft peak}\longnewglossaryentry{b}{name=bilge}{Low.}"
    body = r"The \deleted[id=x]{old }\replaced{new}{worn} \acl{a} \added{and} \gls{b}."
    assert texts(read(write(tmp_path, document(body, preamble)))) == ["The new aft peak and bilge."]
