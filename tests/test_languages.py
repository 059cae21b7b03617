"""Books in other languages than English."""

import pytest
from prose import index_of, outline
from tools import EXAMPLES, PIPELINE, needs_pipeline, run

from bbi_filter.analysis.pipelines import load_pipeline
from bbi_filter.api import Book, InputError

GERMAN = EXAMPLES / "german" / "buch.md"
FRENCH = (
    "Le navigateur qui traverse un océan doit savoir où il se trouve, et pour cela il observe les "
    "étoiles dans le ciel avec un sextant. Il note ensuite la hauteur du soleil sur son journal. "
) * 6


def test_german_needs_no_download_and_is_printed_in_german():
    book = Book(GERMAN).index()
    assert "Gutenberg, Johannes" in outline(book.index)
    assert "Register" in book.render("html")


def test_german_nouns_keep_their_capital_and_umlauts_file_with_their_vowel():
    text = "Der Zins steigt. Das Öl ist teuer. Ein Ofen brennt. Wir kaufen das Papier."
    found = outline(index_of(text, ["Zins", "Öl", "Ofen", "Papier"], language="de"))
    assert list(found) == ["Ofen", "Öl", "Papier", "Zins"]


def test_german_headings_stand_in_the_nominative():
    text = (
        "Wir folgen der präskriptiven Grammatik, denn eine Grammatik hilft. "
        "Der Kopf des Relativsatzes steht vorn. Das gilt für die bilabialen Laute."
    )
    found = index_of(text, ["präskriptive Grammatik", "Relativsatz", "bilabial"], language="de")
    assert list(outline(found)) == ["bilabial", "präskriptive Grammatik", "Relativsatz"]


def test_a_german_book_that_does_not_say_so_is_not_indexed_as_english(tmp_path):
    (book := tmp_path / "buch.md").write_text(
        GERMAN.read_text("utf-8").replace("lang: de\n", ""), "utf-8"
    )
    done = run("bbi", "index", book)
    assert "reads as `de`" in done.stderr
    assert "Gutenberg, Johannes" in done.stdout


@pytest.mark.parametrize("metadata", ["", "---\nlang: fr-CA\n---\n"])
def test_a_missing_pipeline_is_named_with_the_command_that_installs_it(tmp_path, metadata):
    (book := tmp_path / "livre.md").write_text(metadata + FRENCH, "utf-8")
    with pytest.raises(InputError, match="python -m spacy download fr_core_news_sm"):
        Book(book).index()


def test_a_missing_pipeline_that_the_author_names_is_named():
    with pytest.raises(InputError, match="`pipeline` names de_none, which is no folder"):
        Book(GERMAN, flags={"pipeline": "de_none"}).index()


@needs_pipeline
def test_any_language_works_with_a_pipeline_from_a_folder(tmp_path):
    load_pipeline(PIPELINE).to_disk(tmp_path / "tagger")
    (book := tmp_path / "livre.md").write_text("---\nlang: fr\n---\n" + FRENCH, "utf-8")
    index = Book(book, flags={"pipeline": "tagger", "size": 5}).index().index
    assert index.language == "fr"
    assert len(index.subjects) == 5
