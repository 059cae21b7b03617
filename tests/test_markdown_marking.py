import re
import shutil
from collections import Counter

import pytest
from indexed import EXAMPLE, PANDOCS, parsed
from manuscripts import generated, marked, meaning, read, write
from tools import EXAMPLES, run

from bbi_filter.formats.markdown.marking.placing import marked_text, place_marks
from bbi_filter.formats.markdown.marking.proof import Proof
from bbi_filter.formats.sources.edits import Insertion
from bbi_filter.model.index import Heading, Kind, Mark, Place
from bbi_filter.tex.makeindex import format_mark

SYNTAXES = pytest.mark.parametrize("syntax", ["latex", "span", "anchor"])
MARK = re.compile(r'\\index\{x\}|\[?(\]\{\.index entry="x"\})|<a id="bbi-[^>]*></a>')
WIDE = "w" * 80


def tides(tmp_path, text, name="a.md", **settings):
    """The text with `§` for each mark that was asked for after the word `tide`."""
    result = marked(write(tmp_path, {name: text}), r"\btide\b", **settings)[name]
    return re.sub("§+", "§", MARK.sub("§", result))


@pytest.mark.parametrize(
    "expected",
    [
        "The tide§, *tide*§, **tide§ pool**, `tide`§, $tide$§ and tide's§ tide-race§.",
        '"tide"§ and [tide](http://x.org/tide)§ and [tide]{.smallcaps}§.',
        "Note^[tide§] and[^tide].\n\n[^tide]: tide§\n",
        "# tide\n\nFirst§ words, as in [tide] and§ more.",
        "tide\n====\n\nFirst§",
        "![tide](tide.png)\n\nAfter§",
        "---\ntitle: tide\n---\n\n<!-- tide -->\n\n```\ntide\n```\n\n    tide\n\nThe tide§",
        '::: {.tide}\n<img alt="tide"> <http://tide.org> [@tide, tide] \\@ref(tide) tide§\n:::',
        "[tide][key] next§ [tide][undefined] too§\n\n[key]: http://tide.org 'tide'",
        "[tide]{.underline} ~~tide~~ next§",
        "tide   fog\n------ ---\ntide   fog\n\nAfter§",
        "+------+---+\n| tide | a |\n+------+---+\n\nAfter§",
        "| a | b |\n|--|--|\n| tide | narrow |\n\nAfter§",
        f"| a | b |\n|--|--|\n| tide§ | {WIDE} |\n",
        "| tide§\n| verse tide§\n",
        "tide§\n- not a list",
        "$[0, 1)$ tide§ [ @key tide\n\nAfter",
        "{{< tide >}} {% tide %} then§",
        '<a href="u">a tide b</a> <code>a tide b</code> then§ <b>tide§</b>',
        '<h2>tide</h2>\n\nAfter§\n\n<p class="caption">tide</p>\n\nLast§',
        "::: {#fig-a}\n![](a.png)\n\nA tide caption\n:::\n\nAfter§",
        "(ref:a) A tide caption\n\nAfter§",
        '::: {.content-visible when-format="pdf"}\ntide\n:::\n\nAfter§',
        "\\( a tide b \\) next§ \\[ a tide b \\] too§",
    ],
)
def test_marks_stand_only_where_they_do_no_harm(tmp_path, expected):
    text = expected.replace("§", "")
    assert tides(tmp_path, text) == expected


def test_chunks_and_inline_code_of_r_markdown_take_no_mark(tmp_path):
    expected = "```{r tide, x='tide'}\ntide\n\ntide\n```\n\n`r tide` tide§\n"
    assert tides(tmp_path, expected.replace("§", ""), "a.Rmd") == expected


def test_mathjax_in_commonmark_is_no_prose(tmp_path):
    text = "\\\\( a tide b \\\\) and \\\\[\n tide \\\\\\\\ tide\n\\\\] tide§ fog"
    assert tides(tmp_path, text.replace("§", ""), syntax="anchor") == text


def test_a_file_of_metadata_takes_no_mark_and_a_file_named_twice_does(tmp_path):
    paths = write(tmp_path, {"meta.yaml": "title: The tide turns\n", "a.md": "# A\n\ntide"})
    result = marked([*paths, paths[1]], "tide")
    assert result["meta.yaml"] == "title: The tide turns\n"
    assert result["a.md"].endswith("tide\\index{x}")


def test_the_deepest_nesting_allowed_can_be_marked(tmp_path):
    expected = "".join(f"{'  ' * depth}- fog\n\n" for depth in range(48)) + "  " * 48 + "tide§\n"
    assert tides(tmp_path, expected.replace("§", ""), syntax="anchor") == expected


def test_a_span_wraps_its_term_where_the_source_spells_it_plainly(tmp_path):
    paths = write(tmp_path, {"a.md": "A tide, *tide*, `tide` and!tide, Inc. tide, @key tide"})
    expected = "A [tide]§, [*tide*]§, [`tide`]§ and!tide[]§, Inc. tide[]§, @key tide[]§"
    assert marked(paths, "tide", "span")["a.md"] == expected.replace("§", '{.index entry="x"}')


@SYNTAXES
@pytest.mark.parametrize("seed", range(6))
def test_a_mark_after_every_word_changes_nothing_else(tmp_path, seed, syntax):
    text = generated(seed, blocks=20)
    result = marked(write(tmp_path, {"a.md": text}), syntax=syntax)["a.md"]
    reader = "gfm" if syntax == "anchor" else "markdown"
    assert MARK.search(result)
    assert meaning(result, reader) == meaning(text, reader)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("![a](b.png)", "![a](b.png)\\index{x}"),
        ("`a`", "`a\\index{x}`"),
        ("a{b}", "a\\index{x}{b}"),
        ("[a]\n\n[a]: u", "[a\\index{x}]\n\n[a]: u"),
        ("Mr. A", "Mr\\index{x}. A"),
        ("a\n\n# b", "a\n\n\\index{x}\n# b"),
        ("a\n\nb", "a\n\nb\\index{x}"),
        ("a", "a\\index{x}\\index{x}"),
    ],
)
def test_the_proof_rejects_a_mark_that_harms_or_strays(tmp_path, before, after):
    original = parsed(before)
    first = id(original["blocks"][0]["c"])
    proof = Proof(original, parsed(after), Counter([first]))
    assert not proof.same
    assert first not in proof.sound


def placed(tmp_path, text, marks):
    [path] = write(tmp_path, {"a.md": text})

    def spell(mark, gap, _):
        return Insertion(gap.offset, format_mark(mark))

    rows = place_marks(read(path), marks, spell, [str(path)]).get(str(path), [])
    return marked_text(text, rows)


def at(passage, offset, kind=Kind.POINT):
    return Mark((Heading.of("x"),), Place(passage, offset), kind)


def test_a_mark_that_pandoc_rejects_moves_on_and_the_others_stay(tmp_path):
    # The first `tide` in the source is raw TeX, which only pandoc can tell.
    text = "\\foo{tide } *tide* and more\n\nfog\n"
    result = placed(tmp_path, text, [at(0, 4), at(1, 3)])
    assert result == "\\foo{tide } *tide* and\\index{x} more\n\nfog\\index{x}\n"
    text = "<pre>\nthe tide\n</pre>\n\n*tide* and more\n\nfog\n"
    result = placed(tmp_path, text, [at(0, 4), at(1, 3)])
    assert result == text.replace("and", "and\\index{x}").replace("fog", "fog\\index{x}")


def test_a_mark_goes_back_rather_than_into_the_next_section(tmp_path):
    text = "Earlier words\n\n![tide](a.png)\n\n# Next\n\nLater"
    assert placed(tmp_path, text, [at(1, 4)]) == text.replace("words", "words\\index{x}")


def test_a_range_whose_ends_meet_becomes_a_point(tmp_path):
    marks = [at(0, 1, Kind.OPEN), at(0, 3, Kind.CLOSE)]
    assert placed(tmp_path, "[a b] c", marks) == "[a b] c\\index{x}"
    assert placed(tmp_path, "a b", marks) == "a\\index{x|(} b\\index{x|)}"


def test_a_mark_without_any_safe_place_is_reported(tmp_path, caplog):
    assert placed(tmp_path, "\n[tide]", [at(0, 5)]) == "\n[tide]"
    assert "a.md:2: no safe place" in caplog.text


def test_files_outside_the_project_or_printed_twice_take_no_mark(tmp_path):
    includes = "".join(f"{{{{< include {n} >}}}}\n\n" for n in ("../out.qmd", "_b.qmd", "_b.qmd"))
    files = {"book/a.qmd": f"{includes}end", "book/_b.qmd": "tide", "out.qmd": "tide"}
    result = marked(write(tmp_path, files)[:1], "tide")
    assert (result["_b.qmd"], result["out.qmd"]) == ("tide", "tide")
    assert "end\\index{x}" in result["a.qmd"]


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@SYNTAXES
def test_marking_twice_is_marking_once_and_unmarking_restores_each_byte(tmp_path, syntax):
    for path in EXAMPLE[1:3]:
        saved = "\ufeff" + path.read_text("utf-8").replace("\n", "\r\n")
        write(tmp_path, {path.name: saved})
    files, original = sorted(snapshot(tmp_path)), snapshot(tmp_path)
    run("bbi", "mark", "--in-place", "--syntax", syntax, *files, cwd=tmp_path)
    assert all(snapshot(tmp_path)[name] != original[name] for name in files)
    run("bbi", "mark", "--check", "--syntax", syntax, *files, cwd=tmp_path)
    run("bbi", "unmark", *files, cwd=tmp_path)
    assert snapshot(tmp_path) == original


@PANDOCS
def test_spans_in_the_sources_give_the_index_that_the_filter_would_choose(tmp_path, pandoc):
    def index(*arguments):
        text = run(pandoc, "a.md", "-F", "bbi", "-t", "gfm", *arguments, cwd=tmp_path).stdout
        return re.findall(r"(?m)^ *- +(?:<.*?</\w+>)?([^:\n]+)", text.rpartition("# Index")[2])

    shutil.copy(EXAMPLES / "book/04-longitude.md", tmp_path / "a.md")
    chosen = index()
    run("bbi", "mark", "--output-dir", "out", "a.md", cwd=tmp_path)
    shutil.copy(tmp_path / "out/a.md", tmp_path / "a.md")
    assert chosen
    assert index("-M", "bbi-choose=false") == chosen


def test_the_anchor_page_links_every_locator_across_folders(tmp_path):
    files = {
        "SUMMARY.md": "- [A](README.md)\n- [B](in/b%20c.md)",
        "README.md": "# A\n\nThe [tide]{.index} turns.\n",
        "in/b c.md": "# B\n\n{{#include _d.md}}\n",
        "in/_d.md": 'A buoy[]{.index entry="tide!märks"} floats.\n',
    }
    write(tmp_path, files)
    run("bbi", "mark", "--in-place", ".", cwd=tmp_path)
    page = (tmp_path / "book-index.md").read_text("utf-8")
    assert re.findall(r"\]\((\w[^)]*)\)", page) == ["index.md#bbi-tide-1", "in/b%20c.md#bbi-tide-1"]
    assert 'id="bbi-tide-1"' in (tmp_path / "in/_d.md").read_text("utf-8")
    assert (tmp_path / "SUMMARY.md").read_text("utf-8").endswith(")\n\n[Index](book-index.md)\n")
    # Without the lock the anchors are the author's, and they are used again.
    before = snapshot(tmp_path)
    (tmp_path / "bbi.lock").unlink()
    (tmp_path / "book-index.md").unlink()
    run("bbi", "mark", "--in-place", ".", cwd=tmp_path)
    assert snapshot(tmp_path) | {"bbi.lock": b""} == before | {"bbi.lock": b""}
