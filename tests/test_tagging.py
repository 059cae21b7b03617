"""Cutting text into words, and bbi's own tagger."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import manuscript_of
from tagged import manuscript_of as plain_manuscript
from tools import EXAMPLES

from bbi_filter import Book
from bbi_filter.analysis import tagger
from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.tagging import analyse
from bbi_filter.analysis.tags import Tag
from bbi_filter.model.manuscript import Manuscript, Passage, Section


def words_of(manuscript, language="en"):
    return analyse(manuscript, list(range(len(manuscript.passages))), rules_for(language))


def forms(words):
    return [words.forms[form] for form in words.form]


@pytest.mark.parametrize(
    "cut",
    [
        "Mr. |J. |R. |O'Brien|'s |well-known |U.S. |tour|.",
        "TCP/IP|, |Navier–Stokes|, |and|/|or|; |read/write |R&D |costs |3.14 |or |1,000|...",
        "C++|, |C#|, |.NET |and |B♭ |read_csv|(|x|)",
        "Literature|.|—|Draper|’s |“|boys|’ |club|”|, |pre- |or |post-war",
        "See |https://example.org/a-b?c=d|. |Don't |stop|.|Go",
    ],
)
def test_text_is_cut_as_a_reader_would(cut):
    found = forms(words_of(plain_manuscript(cut.replace("|", ""))))
    assert found == [word.strip() for word in cut.split("|")]


def test_code_and_maths_are_single_words_that_keep_no_full_stop():
    words = words_of(manuscript_of("An $n$-gram of `a, b()` is $x$. Then stop."))
    assert forms(words) == ["An", "n-gram", "of", "a, b()", "is", "x", ".", "Then", "stop", "."]
    assert words.tag[[3, 5]].tolist() == [Tag.CODE, Tag.MATH]


@settings(max_examples=150)
@given(st.lists(st.text("aAs1 .-'’/+#:_&é语😀\0\xa0\u0301", min_size=1), max_size=4))
def test_words_cover_the_text_once_and_equal_texts_share_a_form(texts):
    words = words_of(Manuscript([Section("", 0)], [Passage(text, [], 0) for text in texts]))
    assert forms(words) == [words.text(at, at) for at in range(len(words))]
    assert "".join(forms(words)) == "".join("".join(texts).split())
    assert len(set(words.forms)) == len(words.forms)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        (
            "en",
            "The/DETERMINER old/ADJECTIVE ships/PLURAL sailed/VERB with/PREPOSITION "
            "James/PERSON Cook/PERSON to/PREPOSITION France/PLACE",
        ),
        ("en", "We/PRONOUN record/VERB a/DETERMINER record/NOUN"),
        ("en", "A/DETERMINER glorpish/ADJECTIVE snarfation/NOUN was/AUXILIARY blicked/PARTICIPLE"),
        ("de", "Der/DETERMINER kurze/ADJECTIVE Satz/NOUN enthält/VERB zwei/NUMBER Wörter/PLURAL"),
    ],
)
def test_tags_follow_from_spelling_and_neighbours(language, sentence):
    text, tags = zip(*(word.split("/") for word in sentence.split()), strict=True)
    words = words_of(plain_manuscript(" ".join(text) + "."), language)
    assert tuple(Tag(tag).name for tag in words.tag[:-1]) == tags


def test_batches_do_not_change_the_tags(monkeypatch):
    manuscript = Book(sorted((EXAMPLES / "book").glob("0*.md"))).read()[0]
    whole = words_of(manuscript)
    monkeypatch.setattr(tagger, "_WORDS_AT_ONCE", 128)
    parted = words_of(manuscript)
    assert (forms(parted), parted.tag.tolist()) == (forms(whole), whole.tag.tolist())


def test_a_passage_is_tagged_alike_whatever_stands_beside_it():
    tags = (
        words_of(plain_manuscript(before, "record flies", after))
        for before, after in (("We will", "well"), ("This is the", "are"))
    )
    assert len({tuple(words.tag[words.passage == 1]) for words in tags}) == 1


def test_a_tagger_is_saved_whole(tmp_path):
    shipped = tagger.shipped_tagger("en")
    shipped.save(tmp_path / "again.npz")
    again = tagger.Tagger.load(tmp_path / "again.npz")
    assert again.abbreviations == shipped.abbreviations
    assert (again.keys == shipped.keys).all()
    assert all((again.weights[name] == weight).all() for name, weight in shipped.weights.items())
