"""`bbi mark` and `bbi unmark` on Word files."""

import json
import random
import re
import zipfile
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tools
from indexed import PANDOC
from tools import needs
from word_files import W, edited_book, field, members, pack, paragraph, run, unpack

from bbi_filter.api import Book, InputError, SafetyError
from bbi_filter.formats.docx import marking
from bbi_filter.model.index import Entry, Heading, Index, Locator, Place
from bbi_filter.model.manuscript import Role
from bbi_filter.tools.mark import read_for_marking

FISH = "salmon trout Rhône perch tench barbel gudgeon loach minnow carp bream chub char grayling"
UNSEEN = ["zander", "dace", "ruffe", "Roach", "Rudd"]
BODY = "word/document.xml"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def decide(terms, more=""):
    Path("bbi.toml").write_text(
        f"choose = false\n[decisions]\nadd = {json.dumps(terms)}\n{more}", "utf-8"
    )


def mark(*names):
    Book(names or "a.docx").plan_marks().save()


def instructions(name="a.docx"):
    """Those of the index fields, as a reader that is not bbi's finds them."""
    found = []
    for part in (xml for path, xml in unpack(name).items() if re.match(r"word/\w+\.xml", path)):
        for element in ElementTree.fromstring(part).iter():
            if element.get(f"{{{W}}}fldCharType") == "begin":
                found.append("")
            elif element.tag == f"{{{W}}}instrText":
                found[-1] += element.text
    return [text.strip() for text in found if re.match(r"\s*(XE|INDEX)", text)]


def rewrite(change, name="a.docx"):
    parts = unpack(name)
    pack(name, parts | {BODY: change(parts[BODY].decode())})


def office(to, *names):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    tools.run("soffice", profile, "--headless", "--convert-to", to, "--outdir", "saved", *names)


@pytest.mark.parametrize("kind", ["drop", "margin"])
def test_a_drop_cap_is_part_of_its_word(kind):
    initial = f'<w:p><w:pPr><w:framePr w:dropCap="{kind}"/></w:pPr>{run("N")}</w:p>'
    original = members(initial + paragraph("elson sailed west.") + initial)
    manuscript, _ = Book(pack(Path("a.docx"), original)).read()
    assert [passage.text for passage in manuscript.passages] == ["Nelson sailed west.", "N"]
    decide(["Nelson"])
    mark()
    assert 'XE "Nelson"' in instructions() and initial.encode() in unpack("a.docx")[BODY]


def test_a_publishers_headings_and_typed_calls():
    two = run("2", '<w:vertAlign w:val="superscript"/>')
    body = paragraph("Rivers", style="CTChapterTitle") + paragraph("Eels", style="A-Head")
    body += paragraph("One eel to a km", two, " says Nelson", two, " now.")
    styles = '<w:style w:styleId="CTChapterTitle"><w:name w:val="CT Chapter Title"/></w:style>'
    manuscript, _ = Book(pack(Path("a.docx"), members(body, styles=styles))).read()
    assert [(each.title, each.level) for each in manuscript.sections[1:]] == [
        ("Rivers", 1),
        ("Eels", 2),
    ]
    assert manuscript.passages[-1].text == "One eel to a km2 says Nelson\ufffc now."


def test_what_is_read():
    manuscript, _ = Book(pack(Path("a.docx"), edited_book())).read()
    texts = {passage.text: passage.role for passage in manuscript.passages}
    assert [(each.title, each.identifier) for each in manuscript.sections[1:]] == [
        ("Rivers", "rivers"),
        ("Lakes", "lakes"),
    ]
    assert "Below the weir a perch lies still and a tench feeds in the mud." in texts
    assert "A grayling, too, is seen." in texts
    assert texts["The loach hides under stones."] == Role.NOTE
    assert not [word for word in UNSEEN if word in " ".join(texts)]
    assert [mark.levels[0].text for mark in manuscript.marks] == ["bait", "salmon"]


def test_marks_are_all_that_is_added_and_all_that_is_taken_out():
    before = unpack(pack("a.docx", edited_book()))
    read = tools.run(PANDOC, "a.docx", "--track-changes=all", "-t", "html", "--wrap=none")
    decide(FISH.split(), '[decisions.sections]\n"rivers" = ["Rivers"]')
    mark()
    after, fields = unpack("a.docx"), instructions()
    assert list(after) == list(before)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {BODY, "word/footnotes.xml", "word/endnotes.xml"}
    assert {re.findall('"(.*?)"', text)[0] for text in fields} >= {*FISH.split(), "bait"}
    assert {r'XE "rivers" \r "_bbi1"', r'INDEX \h "A" \e ", "'} < set(fields)
    assert b"dirty" not in after[BODY]
    for kept in (rb"<w:rPrChange.*?</w:r>", rb"<w:pict>.*?</w:pict>", rb"<w:text/>.*?</w:sdt>"):
        assert re.findall(kept, after[BODY]) == re.findall(kept, before[BODY])
    marked = tools.run(PANDOC, "a.docx", "--track-changes=all", "-t", "html", "--wrap=none")
    spans = r'<span [^>]*class="(indexref|anchor)"[^>]*></span>'
    assert re.sub(spans, "", marked.stdout).split() == re.sub(spans, "", read.stdout).split()
    assert not Book("a.docx").plan_marks().stale
    Book("a.docx").unmark()
    assert unpack("a.docx") == before
    assert not Path("bbi.lock").exists()


def test_diff_check_and_output_folder():
    data = pack(Path("a.docx"), edited_book()).read_bytes()
    decide(["trout"])
    diff = tools.run("bbi", "mark", "a.docx", "--diff", "--check", status=1).stdout
    assert '\n+The salmon & the trout{XE "trout"} swim up' in diff
    assert "F9" in tools.run("bbi", "mark", "a.docx", "--output-dir", "out").stderr
    assert 'XE "trout"' in instructions("out/a.docx")
    assert Path("a.docx").read_bytes() == data
    assert not Path("bbi.lock").exists()


@needs("soffice", "pdftotext")
def test_libreoffice_prints_the_same_pages_and_its_saving_keeps_the_marks_bbis():
    pack("plain.docx", edited_book())
    pack("a.docx", edited_book())
    decide(
        FISH.split(),
        "[decisions.sections]\nrivers = ['Rivers']\n[decisions.see]\nfish = 'trout'\n"
        "[decisions.rename]\ncarp = 'The \"old\" carp: a; b'",
    )
    mark()
    office("pdf", "plain.docx", "a.docx")
    pages = [
        tools.run("pdftotext", "-layout", f"saved/{n}.pdf", "-").stdout for n in ("plain", "a")
    ]
    assert pages[0] == pages[1]
    office("docx", "plain.docx", "a.docx")
    Path("saved/a.docx").replace("a.docx")
    assert len(instructions()) > len(FISH.split())
    Book("a.docx").unmark()
    assert instructions() == instructions("saved/plain.docx")
    assert b"_bbi" not in unpack("a.docx")[BODY]


@needs("soffice")
def test_libreoffice_opens_a_named_index_in_columns():
    pack("a.docx", members(paragraph("Ada", field(' XE "Ada" \\f "n" '), " wrote. Then Ada left.")))
    rewrite(lambda xml: xml.replace("<w:sectPr/>", '<w:sectPr><w:cols w:num="2"/></w:sectPr>'))
    book = Book("a.docx", flags={"layout": "run-in", "choose": "false"})
    marker = read_for_marking(book.files, book.settings)
    marker.plan(Index({"names": [Entry(Heading.of("Byron"), [Locator(Place(0, 3))])]})).save()
    assert {r'XE "Byron" \f "n"', r'INDEX \H "A" \e ", " \R \f "n"'} < set(instructions())
    office("pdf", "a.docx")
    assert Path("saved/a.pdf").exists()


def test_edits_keep_the_marks_bbis_and_a_new_one_is_the_authors(caplog):
    pack("a.docx", edited_book())
    decide(["trout", "perch"])
    mark()
    added = paragraph("Anglers prize it", field(' XE "trout" '), " above all.")
    rewrite(lambda xml: xml.replace("<w:body>", f"<w:body>{added}").replace("pike", "eel"))
    Book("a.docx").unmark()
    assert instructions() == ['XE "trout"', 'XE "bait"', 'XE "bait"', r'XE "salmon" \b']
    assert "cannot tell whether bbi wrote" in caplog.text


@pytest.mark.parametrize("switch", [r"\b", r"\i", r'\t "See eel"', r"\r mine", ""])
def test_a_mark_that_the_author_changes_is_theirs(switch):
    pack("a.docx", edited_book())
    decide(["trout", "perch"], "[decisions.see]\n'fish' = 'perch'")
    mark()
    changed = f'XE "trout" {switch}' if switch else 'XE "trout:brown"'
    rewrite(lambda xml: xml.replace("XE &quot;trout&quot;", changed))
    mark()
    Book("a.docx").unmark()
    assert instructions() == [changed, 'XE "bait"', 'XE "bait"', r'XE "salmon" \b']


def test_an_index_that_word_has_filled_stays_until_it_is_unmarked():
    before = unpack(pack("a.docx", edited_book()))
    decide(["trout"])
    mark()
    lines = f"{run('T')}</w:p>{paragraph('trout, 1')}<w:p>"
    rewrite(lambda xml: re.sub('(INDEX.*"separate"/></w:r>)', rf"\1{lines}", xml))
    decide(["trout", "perch"])
    mark()
    assert unpack("a.docx")[BODY].count(b"trout, 1") == 1
    assert sum(text.startswith("INDEX") for text in instructions()) == 1
    Book("a.docx").unmark()
    assert unpack("a.docx") == before


def test_a_mark_follows_punctuation_and_a_range_stays_in_its_file():
    title = paragraph("Tides", style="Heading1")
    pack("0.docx", members(title + paragraph("Ask Kennedy’s “weir.” It holds.")))
    pack("1.docx", members(paragraph("The same chapter goes on.")))
    decide(["weir"], "[decisions.sections]\ntides = ['Tides']")
    diff = Book(["0.docx", "1.docx"]).plan_marks().diff()
    assert '“weir.”{XE "weir"} It' in diff
    assert '{XE "tides"}' in diff
    assert "_bbi" not in diff


def test_several_files_and_indexes():
    first = paragraph("Ada Lovelace", field(' XE "Lovelace, Ada" \\f "People" '), " saw a tide.")
    second = paragraph("The tide turned.") + paragraph(
        field(' INDEX \\f "People" ', result=run("L"))
    )
    before = [unpack(pack(f"{n}.docx", members(xml))) for n, xml in enumerate((first, second))]
    decide(["tide"], "[decisions.bold-locator]\ntide = ['The tide turned']")
    mark("0.docx", "1.docx")
    assert not [text for text in instructions("0.docx") if text.startswith("INDEX")]
    assert instructions("1.docx") == [
        r'XE "tide" \b',
        r'INDEX \f "People"',
        r'INDEX \h "A" \e ", "',
    ]
    Book(["0.docx", "1.docx"]).unmark()
    assert [unpack("0.docx"), unpack("1.docx")] == before


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(r"\bw([:=])", r"ns0\1", xml),
        lambda xml: xml.replace(W, "http://purl.oclc.org/ooxml/wordprocessingml/main"),
        lambda xml: re.sub("(</w:(?:rPr|t|r|p)>)", r"\1\r\n <!-- <w:t> -->", xml),
        lambda xml: ('<?xml version="1.0" encoding="UTF-16"?>' + xml).encode("utf-16"),
        lambda xml: "\ufeff" + xml.replace("trout", "tr&#111;u&#x74;").replace('"', "'"),
    ],
)
def test_any_spelling_of_the_xml(respell):
    pack("a.docx", edited_book())
    rewrite(respell)
    before = unpack("a.docx")
    decide(FISH.split())
    mark()
    Path("bbi.lock").rename("kept")
    assert {mark.levels[0].text for mark in Book("a.docx").read()[0].marks} > set(FISH.split())
    Path("kept").rename("bbi.lock")
    Book("a.docx").unmark()
    assert unpack("a.docx") == before


@pytest.mark.parametrize("seed", range(10))
def test_runs_cut_anywhere(seed):
    chance, terms = random.Random(seed), ["Rhône", "eel", "R&D", "sea trout"]
    words = [*terms, "Rho\u0302ne", "e\xadel", "<", " ", "\n", "𝛼", ",", "the"]
    body = ""
    for _ in range(8):
        text = " ".join(chance.choices(words, k=20))
        cuts = sorted([0, len(text), *chance.choices(range(len(text)), k=9)])
        runs = (run(text[a:b], chance.choice(["", "", "<w:i/>"])) for a, b in pairwise(cuts))
        body += paragraph("Part", style="Heading1") + paragraph(*runs)
    before = unpack(pack("a.docx", members(body)))
    decide(terms)
    mark()
    assert len(set(instructions())) > len(terms)
    texts = (
        "".join(ElementTree.fromstring(p[BODY]).itertext()) for p in (before, unpack("a.docx"))
    )
    assert next(texts) == re.sub(r' XE "[^"]*"( \\\w( "\w+")?)* | INDEX.*', "", next(texts))
    Book("a.docx").unmark()
    assert unpack("a.docx") == before


def test_a_mark_that_would_print_is_never_written(monkeypatch):
    data = pack(Path("a.docx"), edited_book()).read_bytes()
    decide(["trout"])
    monkeypatch.setattr(marking, "entry_field", lambda *_: run("!") + field(' XE "trout" '))
    with pytest.raises(SafetyError, match="would change"):
        mark()
    assert Path("a.docx").read_bytes() == data


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "has a DTD"),
        ("<a><b></a>", "document.xml is damaged"),
        ("<a>" * 500 + "</a>" * 500, "nests over"),
        ("<workbook/>", "holds no Word document"),
        (members(paragraph(field(" REF x ").rpartition("<w:r>")[0]))[BODY], "“REF x” never ends"),
    ],
)
def test_bad_xml_is_refused(body, problem):
    pack("a.docx", members("") | {BODY: body})
    with pytest.raises(InputError, match=problem):
        mark()


@pytest.mark.parametrize(("size", "limit"), [(2 * 10**8, "100 MB"), (2 * 10**9, "1000 MB")])
def test_an_archive_that_unpacks_to_too_much_is_refused(size, limit):
    with zipfile.ZipFile("a.docx", "w") as archive:
        for name, xml in edited_book().items():
            archive.writestr(name, xml)
        archive.getinfo(BODY).file_size = size
    with pytest.raises(InputError, match=f"unpacks to over bbi's limit of {limit}"):
        mark()


def test_damaged_encrypted_and_signed_files_are_refused():
    decide(["trout"])
    parts = edited_book()
    whole = pack(Path("a.docx"), parts).read_bytes()
    signature = '<Relationship Type="digital-signature/origin" Target="origin.sigs"/></'
    signed = {"_rels/.rels": parts["_rels/.rels"].replace("</", signature), "origin.sigs": ""}
    for data, problem in (
        (whole[:-40], "no Word file, or a damaged one"),
        (whole[:900] + bytes(60) + whole[960:], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
        (pack(Path("b.zip"), {"a.txt": "text"}).read_bytes(), "holds no Word document"),
        (pack(Path("b.zip"), parts | signed).read_bytes(), "digitally signed"),
    ):
        Path("a.docx").write_bytes(data)
        with pytest.raises(InputError, match=problem):
            mark()
        assert Path("a.docx").read_bytes() == data


def test_a_caption_keeps_its_mark_since_the_text_after_it_may_start_a_page():
    label = field(r" SEQ Figure \* ARABIC ", result=run("1"))
    caption = paragraph("Figure ", label, ". A perch at rest", style="Caption")
    pack(Path("a.docx"), members(caption + paragraph("Below the weir it is calm.")))
    decide(["perch"])
    assert 'A perch{XE "perch"} at rest' in Book("a.docx").plan_marks().diff()
