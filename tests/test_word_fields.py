"""The `XE` fields of a Word file, read through pandoc."""

from html import escape

import pytest
from indexed import PANDOC
from tools import run

from bbi_filter.config.heading_names import plain_name
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import read_book


def field(*instructions):
    """Word often cuts an instruction into several runs."""
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "end"))
    runs = (
        f'<w:r><w:instrText xml:space="preserve">{escape(text)}</w:instrText></w:r>'
        for text in instructions
    )
    return begin + "".join(runs) + end


def paragraph(text, after=""):
    return f"<w:p><w:pPr/><w:r><w:t>{text}</w:t></w:r>{after}</w:p>"


def marks_of(folder, xml):
    run(PANDOC, "-o", folder / "a.docx", stdin=f"```{{=openxml}}\n{xml}\n```")
    return read_book([folder / "a.docx"], Settings()).manuscript.marks


def test_references_in_any_language_and_named_indexes(tmp_path):
    fields = [
        field(r' XE "Boot" \t "Siehe Schiff"'),
        field(r' XE "Kahn" \t "siehe auch Floß; Fähre" \f "i"'),
        field(r' XE "Jolle" \t "s. a. Seeboot"'),
        field(r' XE "nef" \t "Voir aussi navire"'),
        field(r' XE "lake" \t "Seeland"'),
        field(' XE "Kant, I', 'mmanuel" \\', 'f "n" \\b'),
        field(r' XE "Ems \\f x & Co" \f Orte'),
    ]
    marks = marks_of(tmp_path, paragraph("Text", "".join(fields)))
    assert {(plain_name(m.levels), m.kind, plain_name(m.target), m.index) for m in marks} == {
        ("Boot", "see", "Schiff", ""),
        ("Kahn", "see-also", "Floß", ""),
        ("Kahn", "see-also", "Fähre", ""),
        ("Jolle", "see-also", "Seeboot", ""),
        ("nef", "see-also", "navire", ""),
        ("lake", "see", "Seeland", ""),
        ("Kant, Immanuel", "point", "", "names"),
        ("Ems \\f x & Co", "point", "", "orte"),
    }
    assert [mark.index for mark in marks if mark.principal] == ["names"]


@pytest.mark.parametrize("inside", [True, False])
def test_a_range_runs_over_its_bookmark(tmp_path, inside):
    start, end = '<w:bookmarkStart w:id="7" w:name="Tides"/>', '<w:bookmarkEnd w:id="7"/>'
    mark = field(r' XE "tide" \r "tides"') + field(r' XE "ebb" \r "gone"')
    if inside:
        xml = paragraph("One", start) + paragraph("Two") + paragraph("Three", end + mark)
    else:
        xml = start + paragraph("One") + paragraph("Two") + paragraph("Three", mark) + end
    found = {(plain_name(m.levels), m.kind, m.place.passage) for m in marks_of(tmp_path, xml)}
    assert found == {("tide", "open", 0), ("tide", "close", 2), ("ebb", "point", 2)}


def test_a_damaged_file_is_refused(tmp_path):
    (tmp_path / "a.docx").write_bytes(b"PK\3\4 no zip")
    with pytest.raises(InputError, match="pandoc cannot read"):
        read_book([tmp_path / "a.docx"], Settings())
