"""Runs of words are joined while bbi works, and nothing outside can tell."""

import json

import msgspec
import pypandoc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tools import EXAMPLES, run

from bbi_filter import index_document
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.joining import JOINT, decode, encode

GAP = '"},{"t":"Space"},{"t":"Str","c":"'
TEXT = st.sampled_from(
    ["tide", "é", "a b", '"', "\\", '"}', GAP, "Space", "\xad", JOINT, "\\u007f"]
)
LEAF = st.one_of(
    *[st.just({"t": "Space"})] * 3,
    st.sampled_from([{"t": "SoftBreak"}, {"t": "LineBreak"}]),
    *[TEXT.map(lambda text: {"t": "Str", "c": text})] * 4,
    TEXT.map(lambda text: {"t": "Code", "c": [["", [], []], text]}),
)
INLINES = st.lists(LEAF | st.lists(LEAF).map(lambda inner: {"t": "Emph", "c": inner}))


def document_of(inlines):
    return {"pandoc-api-version": [1, 23], "meta": {}, "blocks": [{"t": "Para", "c": inlines}]}


@settings(derandomize=True, max_examples=400, deadline=None)
@given(INLINES)
def test_any_paragraph_reads_the_same_and_comes_back_the_same(inlines):
    data = msgspec.json.encode(document := document_of(inlines))
    assert encode(decode(data)) == data
    texts = ([p.text for p in read_ast(each).passages] for each in (document, decode(data)))
    assert next(texts) == next(texts)


def test_a_run_of_words_is_one_node():
    words = [{"t": "Str", "c": "high"}, {"t": "Space"}, {"t": "Str", "c": "tide"}]
    [paragraph] = decode(msgspec.json.encode(document_of(words)))["blocks"]
    assert paragraph["c"] == [{"t": "Str", "c": f"high{JOINT}tide"}]


def test_a_joint_written_as_an_escape_stays_text():
    data = json.dumps(document := document_of([{"t": "Str", "c": f"a{JOINT}b"}])).encode()
    assert json.loads(encode(decode(data.replace(JOINT.encode(), b"\\u007F")))) == document


@pytest.mark.parametrize("to", ["html", "latex", "markdown", "docx", "rst", "asciidoc"])
def test_the_filter_gives_what_the_api_gives_on_separate_words(to):

    given = pypandoc.convert_file(EXAMPLES / "book" / "04-longitude.md", "json")
    expected = index_document(json.loads(given), to)
    assert json.loads(run("bbi", to, stdin=given).stdout) == expected


@pytest.mark.parametrize("to", ["html", "latex", "markdown", "typst", "docx", "docbook5", "plain"])
def test_a_joint_in_a_heading_does_not_break_the_document(to, tmp_path):

    (tmp_path / "bbi.toml").write_text(
        'title = "In\\u007Fdex"\n[decisions.rename]\nlongitude = "long\\u007Fitude"\n'
    )
    given = pypandoc.convert_file(EXAMPLES / "book" / "04-longitude.md", "json")
    expected = index_document(json.loads(given), to, tmp_path)
    assert json.loads(run("bbi", to, stdin=given, cwd=tmp_path).stdout) == expected
