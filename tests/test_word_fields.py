"""The author's own `XE` fields in a Word file."""

import pytest
from word_files import TRACKED, field, members, pack, paragraph

from bbi_filter.config.heading_names import plain_name
from bbi_filter.config.settings import Settings
from bbi_filter.formats.book import read_book


def marks_of(folder, xml):
    return read_book([pack(folder / "a.docx", members(xml))], Settings()).manuscript.marks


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


def test_sort_keys_simple_fields_and_deleted_ones(tmp_path):
    deleted = field(' XE "gone" ').replace("instrText", "delInstrText")
    xml = paragraph(
        "Text",
        field(r' XE "The Hague;Hague:3\:2" '),
        '<w:fldSimple w:instr="xe \\b tides"/>',
        f'<w:del w:id="1" {TRACKED}>{deleted}</w:del>',
        field(' XE "say "hi": " '),
    )
    assert [[(h.text, h.sort) for h in mark.levels] for mark in marks_of(tmp_path, xml)] == [
        [("The Hague", "Hague"), ("3:2", "")],
        [("tides", "")],
        [('say "hi"', "")],
    ]
