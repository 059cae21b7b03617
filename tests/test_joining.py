"""Words joined into one Str: it saves memory, and shows in no result."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexed import parsed

from bbi_filter.api import index_document
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.joining import JoinedJson
from bbi_filter.formats.pandoc.nodes import node

WORDS = ["tide", "ebb,", "", "a b", "a\nb", "Mr.\xa0Tarn", "e\u0301", "so\xadft", "{#x}", "(ref:a)"]
LEAVES = [node("Str", word) for word in WORDS] + [{"t": "SoftBreak"}, {"t": "LineBreak"}]
PAIRS = st.sampled_from(LEAVES).map(lambda leaf: [leaf, {"t": "Space"}])
SINGLES = st.sampled_from(LEAVES).map(lambda leaf: [leaf])
INLINES = st.recursive(
    st.lists(PAIRS | SINGLES).map(lambda parts: [leaf for part in parts for leaf in part]),
    lambda inner: st.tuples(inner, inner, inner).map(
        lambda x: [*x[0], node("Emph", x[1]), node("Note", [node("Para", x[2])]), *x[0]]
    ),
    max_leaves=4,
)
TEXT = """# Tides

The spring tide follows the new
moon, and the neap
tide the *half moon*.[^1] A tide\\index{100% tide} table, "of the spring tide", helps.

> - No spring tide lasts; the half moon wanes.

[^1]: See the new moon and the spring tide.
"""


@given(INLINES)
@settings(derandomize=True, deadline=None, max_examples=200)
def test_any_paragraph_reads_alike_and_comes_back_as_it_was(inlines):
    blocks = [node("BulletList", [[node("Plain", inlines)]])]
    document = {"pandoc-api-version": [1, 23], "meta": {}, "blocks": blocks}
    joined = JoinedJson(json.dumps(document).encode())
    assert _passages(joined.document) == _passages(document)
    assert json.loads(joined.encode()) == document
    for each in joined.document, document:
        each["blocks"][0]["c"].append([])
    assert json.loads(joined.encode()) == document


def _passages(document):
    passages = read_ast(document).passages
    return [(each.text, [(run.start, run.end, run.role) for run in each.runs]) for each in passages]


def test_plain_prose_is_one_node():
    document = JoinedJson(json.dumps(parsed("The tide\nis out, at last.")).encode()).document
    assert [inline["c"] for inline in document["blocks"][0]["c"]] == ["The tide\nis out, at last."]


@pytest.mark.parametrize("writer", ["html", "latex", "docx", "rst"])
def test_marks_go_where_they_would_among_single_words(writer, tmp_path):
    terms = '"spring tide", "new moon", "neap tide", "half moon", "tide table"'
    (tmp_path / "bbi.toml").write_text(f"choose = false\n[decisions]\nadd = [{terms}]\n", "utf-8")
    document = parsed(TEXT)
    joined = JoinedJson(json.dumps(document).encode())
    expected = json.dumps(index_document(document, writer, tmp_path))
    assert expected.count("neap tide") > TEXT.count("neap tide")
    index_document(joined.document, writer, tmp_path)
    assert json.loads(joined.encode()) == json.loads(expected)
