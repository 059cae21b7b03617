"""Locators where a book has no pages, and reading them back."""

import re

import pytest
from indexed import manuscript_and_index
from manuscripts import write
from tools import run

from bbi_filter.config.settings import Settings
from bbi_filter.rendering.printed import printed_indexes
from bbi_filter.rendering.render import render_index
from bbi_filter.rendering.spelling import as_text
from bbi_filter.tools.evaluate.books import read_list
from bbi_filter.tools.importing.term_list import read_term_list

TIDE = "\n\nA [tide]{.index} runs.\n\n"


def locators(markdown, link=lambda place: "#"):
    manuscript, index = manuscript_and_index(markdown)
    [printed] = printed_indexes(index, manuscript, Settings(), link)
    return printed.groups[0].entries[0].locators


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["# III. The Long Coast", "## 1914", "# Rain"], "III. The Long Coast ¶1, ¶2; Rain ¶1"),
        (["# A\n\n## Summary", "# B\n\n## Summary"], "A ¶1; B ¶1"),
        (["# 1914", "# 1914–18"], "“1914” ¶1; “1914–18” ¶1"),
        (["# The book\n\n## A", "## B"], "A ¶1; B ¶1"),
        (["# Part I\n\n## One", "# Part II\n\n## One"], "Part I › One ¶1; Part II › One ¶1"),
        (["# Notes", "# Notes"], "Notes ¶1; Notes (2) ¶1"),
        (["# Signals: radio, radar and satellites", "# Q: A"], "Signals ¶1; Q – A ¶1"),
        (["# CHAPTER IV. In which we go to sea", "# B"], "CHAPTER IV ¶1; B ¶1"),
        (["# How the sailors found their way home", "# B"], "How the sailors found… ¶1; B ¶1"),
        (
            ["# The long reign of Henry the Fifth", "# The long reign of Henry the Sixth"],
            "The long reign of Henry the Fifth ¶1; The long reign of Henry the Sixth ¶1",
        ),
    ],
)
def test_labels_say_which_chapter_and_tell_passages_apart(headings, expected):
    found = locators(TIDE.join(headings) + TIDE)
    assert "".join(each.before + as_text(each.label) for each in found) == f": {expected}"


def test_without_a_link_a_label_names_the_section_too():
    text = f"# The `a` flag\n\nOne.\n\n## Summary{TIDE}# Rain\n\n## Summary\n\nOne.{TIDE}"
    labels = [each.label for each in locators(text, None)]
    assert list(map(as_text, labels)) == ["The a flag › Summary ¶1", "Rain › Summary ¶2"]
    assert labels[0][1] == ("a", "code")


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("It ended. Then the [tide]{.index} rose. We left.", "Then the tide rose."),
        (
            "When all the boats had come home, the [tide]{.index} rose and covered the whole quay.",
            "…had come home, the tide rose and covered the…",
        ),
        ("At $\\alpha$ the [tide]{.index} rose.", "At α the tide rose."),
        ("## Spring tides\\index{tide}\n\nThe moon is full.", "Spring tides"),
        ("Text.\n\n## Spring tides\n\nThe[]{.index entry=tide} moon is full.", "Spring tides"),
        ("## Cause\n\nThe[]{.index entry=tide} moon is full.", "Sea › Cause"),
    ],
)
def test_context(text, context):
    assert [each.context for each in locators(f"# Sea\n\n{text}")] == [context]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_import_and_evaluate_read_the_text_index(tmp_path, newline):
    manuscript, index = manuscript_and_index(
        "# War: 1914; or, peace\n\n“See: the [tide]{.index}”; see ¶4, 12.\n\n"
        "A [tide]{.index}\\index{tide!neap}\\index{tide|seealso{moon}}\\index{ebb|see{tide}}.\n\n"
        "# 1918\n\nHe said “[moon]{.index}”. See also this\\index{moon|seealso{tide}}.\n"
    )
    path = tmp_path / "index.txt"
    path.write_text(render_index(index, manuscript, Settings()), "utf-8", newline=newline)
    marks = [(*(h.text for h in m.levels), *(h.text for h in m.target)) for m in read_list(path)]
    assert marks == [("ebb", "tide"), ("moon", "tide"), ("tide", "moon"), ("tide", "neap")]
    plain = tmp_path / "plain.txt"
    plain.write_text("ebb. See tide\nmoon. See also tide\ntide. See also moon\n    neap\n")
    assert read_term_list(path) == read_term_list(plain)


def test_the_text_index_of_the_first_release_is_read_too(tmp_path):
    path = tmp_path / "index.txt"
    path.write_text("Index\n\nT\ntide: *Sea*; Rain / Summary\n    neap: Sea (note)\n", "utf-8")
    chapters = "# Sea\n\n## Summary\n\nA.\n\n# Rain\n\n## Summary\n\nB."
    marks = read_list(path, manuscript_and_index(chapters)[0])
    assert [mark.levels[-1].text for mark in marks] == ["tide", "neap"]
    assert [decision.key for decision in read_term_list(path)] == ["tide", "tide > neap"]


@pytest.mark.parametrize("own", [None, "<meta name=x>\r\n<meta name=y>"])
def test_the_head_of_a_marked_mdbook_is_only_added_to(tmp_path, own):
    config = '[output.html]\ntheme = "look"\n'
    write(tmp_path, {"book.toml": config, "src/SUMMARY.md": "[A](a.md)\n", "src/a.md": TIDE})
    head = tmp_path / "look/head.hbs"
    if own:
        head.parent.mkdir()
        head.write_bytes(own.encode())
    run("bbi", "mark", "--in-place", ".", cwd=tmp_path)
    run("bbi", "mark", "--check", ".", cwd=tmp_path)
    assert re.search(r"\.bbi-term:target.*<script>", head.read_text("utf-8"))
    run("bbi", "unmark", ".", cwd=tmp_path)
    assert head.read_bytes() == own.encode() if own else not head.parent.exists()
