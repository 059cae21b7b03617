"""Which passages are the book's own text, and which its apparatus."""

import pytest
from manuscripts import read, write
from tools import run

from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.scope import indexable

CHAPTER = "# Weirs\n\n" + "A weir holds the river back, and the eels must climb it at night. " * 60
REVIEW = [
    "The parish kept a toll book from 1688, and it is our best witness for the eel trade.",
    "Marsh (1994) reads the tolls as a tax on the poor. Others have doubted it (Okoro, 2003).",
    "However, Marsh never saw the second volume, which came to light in 2011.",
]
CITATIONS = {
    "apa": "Marsh, E. (1994). The toll on eels in the lower valley. Rural Past, 12(3), 1–19.",
    "ieee": "E. Marsh and T. Okoro, “On the passage of eels over weirs,” Hydr., vol. 2, 2003.",
    "vancouver": "Marsh E, Okoro T. How the eels of the valley pass over a weir. Fish. 2003;4:1-9.",
    "old": "Marsh, The toll on eels in the lower valley, London, 1894.",
    "note": "Edith Marsh, Eels and the Poor (Leeds: Aire Press, 1994).",
    "annotated": "Marsh, Edith. Eels. 1994. This is the best account that we have of the trade, "
    "and it is also a pleasure to read from the first page to the last.",
    "web": "The history of the weirs of the valley, https://example.org/weirs",
}


def kept(tmp_path, *blocks, language="en"):
    manuscript = read(*write(tmp_path, {"a.md": "\n\n".join(blocks)})).manuscript
    texts = [manuscript.passages[n].text for n in indexable(manuscript, rules_for(language))]
    return [text for text in texts if not text.startswith(("Weirs", "A weir"))]


@pytest.mark.parametrize(
    "title", ["Sources", "Literature", "2. References", "Authorities", "Notes"]
)
def test_a_chapter_of_prose_that_names_years_is_no_bibliography(tmp_path, title):
    assert kept(tmp_path, CHAPTER, f"# {title}", *REVIEW) == [title, *REVIEW]


def test_german_prose_is_known_despite_its_capitals(tmp_path):
    text = "Das Zollbuch der Gemeinde beginnt im Jahr 1688 und nennt jeden Fischer am Wehr."
    assert kept(tmp_path, CHAPTER, "# Quellen", text, language="de") == ["Quellen", text]


@pytest.mark.parametrize("title", ["# Sources", "**References**"])
@pytest.mark.parametrize("style", CITATIONS)
def test_a_list_of_works_is_left_out(tmp_path, title, style):
    assert kept(tmp_path, CHAPTER, title, *[CITATIONS[style]] * 2) == []


@pytest.mark.parametrize("title", ["Also by Martha Quill", "Other Books from Weir Press"])
def test_a_publishers_list_is_left_out(tmp_path, title):
    assert kept(tmp_path, CHAPTER * 9, f"# {title}", "The Eel Year") == []


def test_a_review_keeps_its_prose_and_loses_its_closing_list(tmp_path):
    blocks = [CHAPTER, "# Literature", *REVIEW * 2, *[CITATIONS["apa"]] * 3]
    assert kept(tmp_path, *blocks) == ["Literature", *REVIEW * 2]


@pytest.mark.parametrize("title", ["**{}**", "# {}", "# {} {{-}}"])
def test_the_front_matter_of_a_thesis_is_left_out_but_for_its_preface(tmp_path, title):
    preface = "This study began on a wet night beside the river, when I first saw the eels."
    blocks = [
        title.format("Eels of the Aire"),
        "Nora Vale",
        "A thesis submitted to the University of Leeds for the degree of Doctor of Philosophy.",
        title.format("Declaration"),
        "The work in these pages is my own, and no part of it has been examined before.",
        title.format("Preface"),
        preface,
        title.format("Abstract"),
        "We count the eels that pass three weirs, and find that most of them do so in May.",
        title.format("Acknowledgements"),
        "Tom Okoro held the lamp.",
    ]
    assert kept(tmp_path, *blocks, CHAPTER) == ["Preface", preface]


def test_front_matter_without_any_markup_is_left_out(tmp_path):
    blocks = ["Eels of the Aire", "Nora Vale", "Leeds, 2020", "DEDICATION", "For Tom Okoro."]
    assert kept(tmp_path, *blocks, CHAPTER) == []


def test_an_untitled_opening_and_a_later_section_on_declarations_are_indexed(tmp_path):
    blocks = ["The eels come in May.", CHAPTER, "# Declaration", "Each catch is declared."]
    assert kept(tmp_path, *blocks) == [blocks[0], "Declaration", blocks[-1]]


@pytest.mark.parametrize("title", ["Declaration of Independence", "Problem statement"])
def test_a_first_chapter_is_not_taken_for_a_candidates_declaration(tmp_path, title):
    assert kept(tmp_path, f"# {title}", REVIEW[0], CHAPTER) == [title, REVIEW[0]]


def test_a_bold_line_before_the_first_heading_names_its_locators(tmp_path):
    text = f"**Preface**\n\nI saw an elver.\n\n{CHAPTER}"
    write(tmp_path, {"a.md": text, "bbi.toml": 'choose = false\ndecisions.add = ["elver"]'})
    run("pandoc", "a.md", "-o", "a.docx", cwd=tmp_path)
    assert "elver: Preface" in run("bbi", "index", "a.docx", cwd=tmp_path).stdout
