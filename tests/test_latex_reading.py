"""What bbi reads in LaTeX source."""

import logging
import re
from itertools import pairwise

import pytest
from latex_books import document, read, texts, write

from bbi_filter.config.settings import LatexSettings, Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.latex.reading import read_latex
from bbi_filter.formats.latex.reading.cursor import Cursor
from bbi_filter.formats.sources import source
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import OPAQUE, Role


@pytest.fixture
def book(tmp_path):
    def make(body, preamble="", settings=None):
        return read(write(tmp_path, document(body, preamble)), settings)

    return make


def with_role(book, role):
    passages = book.manuscript.passages
    return [p.text[run.start : run.end] for p in passages for run in p.runs if run.role & role]


@pytest.mark.parametrize(
    ("preamble", "body", "printed"),
    [
        ("", "``G\\\"odel's''---na\\\"\\i ve \\c{c}a~va", "“Gödel’s”—naïve ça va"),
        ("", "one% a comment\n   word, hy\\-phen \\TeX\\ 5\\%", "oneword, hyphen TeX 5%"),
        ("", "see~\\ref{a} \\citep[p.~3]{b}\\label{c}.", f"see {OPAQUE} {OPAQUE}."),
        ("", "so \\[x = 1\\] holds", f"so {OPAQUE} holds"),
        ("", "a\\hskip 2pt plus 1fil b \\stranger[k=v]{some prose}", f"a{OPAQUE} b some prose"),
        ("", "a \\iffalse b \\ifx\\c\\d e\\fi\\else f\\fi", "a f"),
        ("\\newif\\ifdraft\\drafttrue", "\\ifdraft yes\\else no\\fi", "yes"),
        ("", 'long"=distance', "long-distance"),
        ("\\usepackage[ngerman]{babel}", 'B"aren"=Stra"se', "Bären-Straße"),
        ("\\newcommand\\coq{Coq\\xspace}", "\\coq is, \\coq.", "Coq is, Coq."),
        (
            "\\newcommand{\\pair}[2][one]{#1 and #2}",
            "\\pair{b}; \\pair[a]{b}",
            "one and b; a and b",
        ),
        ("\\def\\upto#1.{<#1>}", "\\upto a b. c", "a b c"),
        ("\\newcommand\\hide[1]{}", "a \\hide{secret}b", "a b"),
        ("\\def\\loop{x\\loop}", "\\loop", "x"),
        ("\\acrodef{GPU}{graphics unit}", "\\ac{GPU}, \\acp{GPU}", "graphics unit (GPU), GPUs"),
        ("", "\\href{http://a/%20b}{the site} \\code{a_b%c} on", "the site a_b%c on"),
    ],
)
def test_text_is_read_as_it_prints(book, preamble, body, printed):
    assert texts(book(body, preamble))[0].startswith(printed)


@pytest.mark.parametrize(
    ("preamble", "role"),
    [
        ("\\newcommand{\\x}[1]{\\emph{#1}}", Role.EMPHASIS),
        ("\\def\\y#1{{\\bf #1}}\\newcommand\\x[1]{\\y{#1}}", Role.STRONG),
        ("\\let\\x\\textit", Role.EMPHASIS),
        ("\\newcommand\\x{\\textbf}", Role.STRONG),
        ("\\NewDocumentCommand\\x{s o m}{\\IfValueTF{#2}{#2}{\\texttt{#3}}}", Role.CODE),
        ("\\newcommand\\x{\\lstinline}", Role.CODE),
        ("\\newcommand\\term[1]{#1}\\let\\x\\relax\\def\\x{\\term}", Role.DEFINED),
        ("\\usepackage{house}", Role.EMPHASIS),
    ],
)
def test_roles_are_learned_from_definitions(book, tmp_path, preamble, role):
    write(tmp_path, "\\newcommand\\x[1]{\\@ifdraft\\emph{#1}}", "house.sty")
    assert with_role(book("a \\x{tidal bore} b", preamble), role) == ["tidal bore"]


def test_inline_code_and_maths(book):
    found = book("\\verb|a{%|, |b_c| and $x^{\\text{$y$}}$ or \\(z\\)", "\\MakeShortVerb{\\|}")
    assert with_role(found, Role.CODE) == ["a{%", "b_c"]
    assert with_role(found, Role.MATH) == ["x^{\\text{$y$}}", "z"]


def test_blocks_keep_their_roles(book):
    found = book(
        r"""One\footnote{Note.} two.
        \begin{dfn}[Title] Meaning.\end{dfn} \begin{boxed}Said.\end{boxed}
        \begin{itemize}\item First \item Second\end{itemize}
        \begin{tabular}{ll} left & right \\ \end{tabular} \caption[x]{Shown}
        \begin{shell}rm -rf {\end{shell}
        \begin{thebibliography}{9}\bibitem{k} Cited\end{thebibliography}""",
        r"""\newtheorem{dfn}{Definition}\newenvironment{boxed}{\begin{quote}}{\end{quote}}
        \newenvironment{shell}{\verbatim}{\endverbatim}""",
    )
    assert [(p.text.strip(OPAQUE + " "), p.role) for p in found.manuscript.passages] == [
        ("One two.", Role.PLAIN),
        ("Note.", Role.NOTE),
        ("Title", Role.DEFINITION | Role.TITLE),
        ("Meaning.", Role.DEFINITION),
        ("Said.", Role.QUOTATION),
        ("First", Role.LIST),
        ("Second", Role.LIST),
        ("left", Role.TABLE),
        ("right", Role.TABLE),
        ("Shown", Role.CAPTION),
        ("Cited", Role.EXCLUDED),
    ]
    assert found.manuscript.passages[-2].unread_words == 3


def test_sections(book):
    found = book(
        r"""\frontmatter\chapter{Preface}\mainmatter\part{All}\chapter[s]{Tides}\label{tides}
        \topic{The \emph{Moon}}\section*{Aside}\section{Sun}\appendix\chapter{Tables}""",
        r"\newcommand\topic[1]{\section{#1}}\title{Seas}\author{A. Ross \and B. Lee}"
        r"\usepackage[french,british]{babel}",
    ).manuscript
    assert [(s.title, s.level, s.parent, s.number) for s in found.sections[1:]] == [
        ("Preface", 1, 0, ""),
        ("All", 0, 0, "I"),
        ("Tides", 1, 2, "1"),
        ("The Moon", 2, 3, "1.1"),
        ("Aside", 2, 3, ""),
        ("Sun", 2, 3, "1.2"),
        ("Tables", 1, 2, "A"),
    ]
    assert found.sections[3].identifier == "tides"
    assert (found.title, found.authors, found.language) == ("Seas", ["A. Ross", "B. Lee"], "en-GB")


def test_the_authors_marks(book):
    body = "A tide\\index{tide}.\n\n\\index[names]{Ross}\n\nThe \\key{bore} $x\\index{x}$."
    found = book(body, "\\newcommand\\key[1]{\\emph{#1}\\index{#1|textbf}}")
    assert texts(found) == ["A tide.", "The bore x."]
    assert [(m.levels[0].text, m.place, m.index, m.length) for m in found.manuscript.marks] == [
        ("tide", Place(0, 6), "", 4),
        ("Ross", Place(1, 0), "names", 0),
        ("bore", Place(1, 8), "", 4),
        ("x", Place(1, 8), "", 0),
    ]


def test_the_subject_index_among_several(book):
    preamble = "\\makeindex[name=people]\\makeindex[name=main,title=Subject index]"
    body = "a\\index[main]{a} b\\index[people]{b}"
    assert [m.index for m in book(body, preamble).manuscript.marks] == ["", "people"]
    assert book(body, preamble, Settings(subject_index="people")).subject_index == "people"
    with pytest.raises(InputError, match="people, main"):
        book(body, preamble, Settings(subject_index="mian"))


def test_a_named_index_that_is_never_printed_takes_no_subjects(book):
    preamble = "\\makeindex\\makeindex[name=subjects]"
    assert book("a", preamble).subject_index == "subjects"
    assert book("a\\printindex", preamble).subject_index == ""


def test_settings_name_what_cannot_be_learned(book, tmp_path):
    write(tmp_path, "Included.", "part.tex")
    names = {"emphasis": "hi", "titles": "head", "includes": "pull", "marks": "\\ix"}
    names |= {"verbatim": "raw", "prose": "aside"}
    settings = Settings(latex=LatexSettings(**{key: (name,) for key, name in names.items()}))
    body = r"\head{T}\pull{part}\hi{a}\ix{b}\begin{raw}no\end{raw}\begin{aside}yes\end{aside}"
    found = book(body, settings=settings)
    assert texts(found) == ["T", "Included.", "a", "yes"]
    assert with_role(found, Role.EMPHASIS) == ["a"]
    assert (found.manuscript.sections[1].title, len(found.manuscript.marks)) == ("T", 1)
    assert found.manuscript.passages[-1].runs[0].markable


def test_every_way_to_include_a_file(book, tmp_path):
    for name in ("a", "b", "c", "parts/e", "parts/deep/f", "text/h"):
        write(tmp_path, f"\nFile {name[-1]}.\n\n", f"{name}.tex")
    write(tmp_path, "\\input{e}\\subimport{deep/}{f}\\endinput Not this.", "parts/d.tex")
    write(tmp_path, document("File g.").replace("{book}", "[book]{subfiles}"), "g.tex")
    body = r"\input{a}\input b \include{c}\import{parts/}{d}\subfile{g}\chap{h}"
    found = book(body, r"\def\dir{text}\newcommand\chap[1]{\include{\dir/#1}}")
    assert texts(found) == [f"File {letter}." for letter in "abcefgh"]
    assert (found.manuscript.passages[0].file, found.manuscript.passages[0].line) == (
        str(tmp_path / "a.tex"),
        2,
    )


def test_a_root_among_its_chapters_goes_first(tmp_path):
    paths = [write(tmp_path, f"{name}\n\n", f"{name}.tex") for name in "ab"]
    paths.append(write(tmp_path, document("\\input{b}\\input{a}"), "main.tex"))
    assert texts(read_latex(paths, Settings(project=str(tmp_path)))) == ["b", "a"]


def test_named_files_that_the_root_does_not_include_are_left_out(tmp_path, caplog):
    paths = [
        write(tmp_path, document("A figure.", document_class="standalone"), "figure.tex"),
        write(tmp_path, document("Text \\begin{tikzpicture}\\input{nodes}\\end{tikzpicture}")),
        write(tmp_path, "\\node at (0, 0) {a node};", "nodes.tex"),
    ]
    assert texts(read_latex(paths, Settings(project=str(tmp_path)))) == [f"Text {OPAQUE}"]
    assert "nodes.tex: left out" in caplog.text


def test_a_missing_include_is_a_warning(book, caplog):
    with caplog.at_level(logging.WARNING):
        assert texts(book("One.\n\n\\input{later}Two.")) == ["One.", "Two."]
    assert re.search(r"book.tex:6: cannot find later", caplog.text)


@pytest.mark.parametrize(("option", "codec"), [("latin1", "latin-1"), ("cp1250", "cp1250")])
def test_an_encoding_declared_in_an_included_preamble(tmp_path, option, codec):
    word = "café" if option == "latin1" else "Čapek"
    write(tmp_path, f"\\usepackage[{option}]{{inputenc}}", "head.tex")
    assert texts(read(write(tmp_path, document(word, "\\input{head}").encode(codec)))) == [word]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (document("a\n\\emph{b\n\nc"), r"book.tex:5: this \{ is never closed"),
        (document("\\input{book}"), r"book.tex:4: .* circular"),
        (document("\\begin{verbatim}\na"), r"book.tex:4: \\begin\{verbatim\} is never closed"),
        (document("caf\xe9").encode("latin-1"), r"book.tex:4: byte 0xE9 .* inputenc"),
        (b"%PDF\n\x00\x01", r"book.tex:2: a binary file"),
        ("\\documentclass{book}", r"book.tex: found no \\begin"),
        (document("{" * 9999), r"book.tex:4: over 255 groups"),
        (document("\\emph{" * 999 + "}" * 999), r"book.tex:4: .* nested over 100"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path, content))


@pytest.mark.parametrize(
    ("first", "others"),
    [("{" + "ha " * 999 + "}", "{@@@@@@@@@}"), ("#1{$#1$}", "#1{@{#1#1#1#1#1#1#1#1#1}}")],
    ids=["calls", "arguments"],
)
def test_macros_that_multiply_are_refused(book, first, others):
    names = [f"\\{letter * 3}" for letter in "klmnopqrstuvw"]
    definitions = (f"\\def{b}{others.replace('@', a)}" for a, b in pairwise(names))
    preamble = f"\\def\\kkk{first}" + "".join(definitions)
    with pytest.raises(InputError, match=r"book.tex:4: a macro here multiplies"):
        book("\\www{ha}", preamble)


def test_a_command_may_be_put_aside_and_restored_without_end(book):
    found = book("\\let\\kept\\mbox\\let\\mbox\\kept" * 2000 + "\\mbox{word}")
    assert texts(found) == ["word"]


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_WORDS"])
@pytest.mark.parametrize("word", ["word ", "1\\par"])
def test_a_book_past_the_limit_is_refused(book, monkeypatch, limit, word):
    monkeypatch.setattr(source, limit, 100)
    with pytest.raises(InputError, match="limit"):
        book(word * 101)


def test_unclosed_environments_are_not_each_sought_to_the_end_of_the_file(book, monkeypatch):
    searches, until = [], Cursor.until

    def counted(cursor, pattern, in_files=True):
        searches.append(in_files)
        return until(cursor, pattern, in_files)

    monkeypatch.setattr(Cursor, "until", counted)
    body = "\\end{z0}" + "".join(f"\\begin{{z{n}}}a\n\n" for n in range(300))
    assert texts(book(body + "\\begin{zz}x=y\\end {zz}")) == ["a"] * 300
    assert sum(searches) == 1
