"""The order of headings, in bbi and in programs that get its sort keys."""

import random
import re
import subprocess

import pytest

from bbi_filter.analysis.languages import rules_for
from bbi_filter.composing.sorting import Filer
from bbi_filter.model.index import Entry, Heading, Mark, Place
from bbi_filter.tex.makeindex import format_mark

ORDERS = [
    ("en", "reed|reed (plant)|Reed, Ann|Reed 2|reed beds|reedling"),
    ("en", "Louis (name)|Louis, Joe|Louis I|Louis V|Louis VIII|Louis IX|Louis X, King|Louis XIV"),
    ("en", "factor V|factor VIII|factor IX|factor XL|factor analysis"),
    ("en", "appendix A|appendix I|appendix K|appendix V"),
    ("en", "Smith, John Adam|Smith, John V.|Smith, John Walter"),
    ("en", "Psalm 3|Psalm 23|Psalm 23 (hymn)|Psalm 119"),
    ("en", ".22 rifle|0.5 mm|2|2d sketch|2D view|2.25|2.5|3D|76|735|1,000|1984|1984 (novel)"),
    ("en", "9,999 days|20,000 Leagues|100000|1,000,000.5|12345678901234567890|abacus"),
    ("en", "release 1.2.3|release 1.2.10|release 1.10.1"),
    ("de", "2,25 Meter|2,5 Meter|900 Jahre|1.000 Jahre|Karl IV.|Karl V.|Karl IX. von Schweden"),
]


def filed(language, texts, by_letter):
    entries = [Entry(Heading.of(text)) for text in texts]
    random.Random(1).shuffle(entries)
    Filer(language, rules_for(language), by_letter).sort(entries)
    return [entry.heading for entry in entries]


@pytest.mark.parametrize("by_letter", [False, True])
@pytest.mark.parametrize(("language", "order"), ORDERS)
def test_bbi_and_makeindex_give_the_order(language, order, by_letter):
    texts = order.split("|")
    headings = filed(language, texts, by_letter)
    assert [heading.text for heading in headings] == texts
    marks = (format_mark(Mark((heading,), Place(0, 0))) for heading in reversed(headings))
    idx = "".join(mark.replace("\\index", "\\indexentry") + "{1}\n" for mark in marks)
    ind = subprocess.run(["makeindex", "-q"], input=idx, text=True, capture_output=True).stdout
    assert re.findall(r"\\item (.*), 1$", ind, re.MULTILINE) == texts


def test_a_key_is_the_text_where_that_files_well():
    texts = ["Treaty of 1648", "water wheel"]
    assert [heading.sort for heading in filed("en", texts, False)] == texts
