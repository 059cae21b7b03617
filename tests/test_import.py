"""Term lists as people really save them."""

import pytest
from tools import run

from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import parse_name
from bbi_filter.config.loading import load_settings
from bbi_filter.errors import InputError
from bbi_filter.tools.importing.term_list import read_term_list

WANTED = {
    Decision("add", "Harrison, John"),
    Decision("add", "équateur"),
    Decision("add", "clocks > marine"),
    Decision("see", "watches", "clocks"),
}
SHEET = 'Term,Subheading,See\n"Harrison, John",,\néquateur,,\nclocks,marine,\nwatches,,clocks\n'
SEMICOLONS = SHEET.replace('"', "").replace(",", ";").replace("; ", ", ")


def read(tmp_path, name, content, **options):
    (path := tmp_path / name).write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_term_list(path, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# mine\nHarrison, John\n\néquateur \nclocks:marine\nwatches, see clocks\n"),
        ("a.txt", "- Harrison, John\r- équateur\r- clocks > marine\r- watches. See clocks."),
        ("a.csv", SHEET),
        ("a.CSV", SHEET.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", SHEET.encode("cp1252")),
        ("a.csv", f"My index,,\n,,\n{SHEET.upper()[:20]}{SHEET[20:]},,\n"),
        ("a.csv", SEMICOLONS),
        ("a.txt", SHEET),
        ("a.csv", f"sep=;\n{SEMICOLONS}"),
        ("a.txt", SEMICOLONS.replace(";", "\t").encode("utf-16")),
    ],
)
def test_one_list_saved_in_many_ways(tmp_path, name, content):
    assert set(read(tmp_path, name, content)) == WANTED


def test_indented_lines_are_subheadings(tmp_path):
    assert read(tmp_path, "a.txt", "clocks\n  marine\n  See also time; tides\nstd::map\n") == [
        Decision("add", "clocks"),
        Decision("add", "clocks > marine"),
        Decision("see-also", "clocks", "time"),
        Decision("see-also", "clocks", "tides"),
        Decision("add", "std::map"),
    ]


@pytest.mark.parametrize(
    ("name", "between", "pairs"),
    [("a.txt", "\t", None), ("a.csv", ",", None), ("a.txt", ";", None), ("a.txt", "\n", True)],
)
def test_a_word_concordance(tmp_path, name, between, pairs):
    rows = [("tide", "tide"), ("H4", "clocks:Harrison’s"), ("ebb", "tide"), ("1:2", r"scale 1\:2")]
    assert read(tmp_path, name, "\n".join(map(between.join, rows)), pairs=pairs) == [
        Decision("add", "tide"),
        Decision("phrases", "clocks > Harrison’s", "H4"),
        Decision("phrases", "tide", "ebb"),
        Decision("phrases", "scale 1:2", "1:2"),
    ]


def test_one_column_keeps_its_commas_and_a_title_is_no_term(tmp_path):
    names = read(tmp_path, "a.csv", "Harrison, John\nfog\n")
    assert names == [Decision("add", "Harrison, John"), Decision("add", "fog")]
    assert read(tmp_path, "a.csv", "My list,\n,\nebb,tide\n") == [
        Decision("phrases", "tide", "ebb")
    ]


def test_a_term_is_never_markup_or_a_formula(tmp_path):
    found = read(tmp_path, "a.csv", "term\n'=SUM(A1)\nUS$ or A$\n*args and *kwargs*\n")
    texts = [parse_name(decision.key)[0].text for decision in found]
    assert texts == ["=SUM(A1)", "US$ or A$", "*args and *kwargs*"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "tide\ntide\nfog\nweather:fog\n", "--pairs"),
        ("a.csv", "Cook, James\nHalley, Edmond\n", "sep=, or sep=;"),
        ("a.csv", "a,b,c\n", "a.csv:1: there are over two columns"),
        ("a.csv", "term,see\nfog,\nKing, Martin,x\n", "a.csv:3: this row has too many cells"),
        ("a.csv", "Begriff,Seite\nDeich,12\nSiel,14\n", "a.csv:2: a column holds page numbers"),
        ("a.csv", "dyke,of clay,12\nsluice,oak,14\n", "page numbers"),
        ("a.xlsx", b"PK\3\4\0\0", "not plain text"),
        ("a.txt", "\n\n", "no terms"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_importing_twice_adds_once_and_keeps_comments(tmp_path):
    (tmp_path / "terms.csv").write_text(SHEET, "utf-8")
    (tmp_path / "bbi.toml").write_text("size = 9  # mine\n")
    assert "4 of the list's 4" in run("bbi", "import", "terms.csv", cwd=tmp_path).stderr
    assert "0 of the list's 4" in run("bbi", "import", "terms.csv", cwd=tmp_path).stderr
    assert set(load_settings(tmp_path).decisions.all()) == WANTED
    assert (tmp_path / "bbi.toml").read_text("utf-8").startswith("size = 9  # mine\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Apollo 11,12\r\n"Cook, James","14, 20-22"\r\nsalt,xii,7\r\n'),
        ("a.csv", "Apollo 11;12;\nCook, James;14;15\nsalt;3;\n"),
        ("a.csv", 'term,pages\nApollo 11,12\n"Cook, James",14\nsalt,3\n'),
        ("a.txt", "Apollo 11\t12\nCook, James\t14, 20n\nsalt\t3 ff.\n"),
        ("a.txt", "Index\n\nA\nApollo 11, 12\n\nC\nCook, James, *14*, 20–22\n\nS\nsalt, iv, 3.\n"),
        ("a.txt", "Apollo 11 .... 12\nCook, James  14\nsalt . . . 3, 9\n"),
        ("a.txt", "Apollo 11 12\nCook, James 14\nsalt 3, 9\n"),
        ("a.txt", "Index\n\nA\nApollo 11: Moon\n\nC\nCook, James: Sea; Land\n\nS\nsalt: Sea\n"),
    ],
)
def test_page_numbers_are_no_headings(tmp_path, name, content):
    wanted = [Decision("add", term) for term in ("Apollo 11", "Cook, James", "salt")]
    assert read(tmp_path, name, content) == wanted


def test_a_term_keeps_its_number_where_a_comma_parts_the_pages(tmp_path):
    found = read(tmp_path, "a.txt", "anchor, 12, 15\nApollo 11, 45\nkeel, 7\nRoute 66")
    assert [one.key for one in found] == ["anchor", "Apollo 11", "keel", "Route 66"]


def test_an_old_index_keeps_its_structure_and_a_list_keeps_its_numbers(tmp_path):
    assert read(tmp_path, "a.txt", "Boot, siehe Schiff\nSchiff, 3. See also Floß\n\tKiel, 4\n") == [
        Decision("see", "Boot", "Schiff"),
        Decision("add", "Schiff"),
        Decision("see-also", "Schiff", "Floß"),
        Decision("add", "Schiff > Kiel"),
    ]
    for terms in (["Psalm 3", "Psalm 23", "1984"], ["Paris, 1919", "fog", "tide"], ["1,000"]):
        assert [one.key for one in read(tmp_path, "a.txt", "\n".join(terms))] == terms


@pytest.mark.parametrize(
    "text", ["Müller\ncafé", "crème\nEspaña", "Halley’s comet", "Straße\nØresund", "Qxéz"]
)
def test_western_text_is_read_as_windows_wrote_it(tmp_path, text):
    found = read(tmp_path, "a.txt", text.encode("cp1252"))
    assert [decision.key for decision in found] == text.splitlines()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Müller\ncafé", "mac-roman"),
        ("Köln", "mac-roman"),
        ("España", "mac-roman"),
        ("Dvořák\nřeka", "cp1250"),
        ("Łódź", "cp1250"),
        ("Erdős", "cp1250"),
        ("Москва", "cp1251"),
        ("dağ", "cp1254"),
        ("Müller", "cp850"),
        ("東京", "shift-jis"),
    ],
)
def test_another_encoding_has_to_be_named(tmp_path, text, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path, "a.txt", text.encode(encoding))
    found = read(tmp_path, "a.txt", text.encode(encoding), encoding=encoding)
    assert [decision.key for decision in found] == text.splitlines()


def test_commands_print_any_term_whatever_the_code_page(tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text("Dvořák λόγος\n", "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "Dvořák λόγος" in run("bbi", "import", "--dry-run", "a.md", cwd=tmp_path).stdout
    assert "λόγος" in run("bbi", "explain", "λόγος", "a.md", cwd=tmp_path).stdout
    wrong = run("bbi", "import", "--encoding=morse", "a.md", cwd=tmp_path, status=2)
    assert "no encoding" in wrong.stderr
