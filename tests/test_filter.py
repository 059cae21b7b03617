"""The filter: bad input, where the index goes, what else changes, and other filters beside it."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from indexed import EXAMPLE, PANDOC, PANDOCS, book, convert, filtered, parsed, written
from tools import EXAMPLES, needs, run

import bbi_filter
from bbi_filter.api import index_document
from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.writers import target_for
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.other import WITHOUT_ANCHORS
from bbi_filter.model.index import Entry, Heading, Index, Locator, Place

TEXT = "# One\n\nA [cloud]{.index}.\n\n"


def headings(markdown, **settings):
    html = convert(markdown, "html", "--wrap=none", **settings)
    return re.findall(r"<h1[^>]*>(.*?)</h1>|(?=<section class=\"bbi-index)", html)


@PANDOCS
@pytest.mark.parametrize("text", ["", "# Title\n\nToo few words."])
def test_a_tiny_document_passes_through_with_one_line(pandoc, text):
    done = run(pandoc, "--filter", "bbi", stdin=text)
    assert done.stdout == run(pandoc, stdin=text).stdout
    assert done.stderr == "bbi: nothing to index in this document, so it is unchanged.\n"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "no document came in"),
        ("# Markdown", "not pandoc's JSON"),
        ('{"blocks": []}', "not pandoc's JSON"),
        ("[1, 2]", "not pandoc's JSON"),
        ('{"pandoc-api-version": [1, 23], "meta": {}, "blocks": [1]}', "not pandoc's JSON"),
        ('{"pandoc-api-version": [1, 23], "meta": {}, "blocks": [{}]}', "not pandoc's JSON"),
        ('{"pandoc-api-version": [1, 17], "meta": {}, "blocks": []}', "too old"),
        pytest.param('{"blocks": ' + "[" * 100_000, "too deeply", id="deep"),
    ],
)
def test_input_that_is_no_document(given, message):
    done = run("bbi", "html", stdin=given, status=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_elements_of_a_future_pandoc_pass_through():
    document = parsed(TEXT)
    block, inline = {"t": "Hologram", "c": [1, {"x": 2}]}, {"t": "Sparkle"}
    document["blocks"][1]["c"].append(inline)
    document["blocks"].insert(1, block)
    result = json.loads(run("bbi", "html", stdin=json.dumps(document)).stdout)
    assert (result["blocks"][1], result["blocks"][2]["c"][-1]) == (block, inline)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("# Two", ["One", "Two", "Index", ""]),
        ("::: {#index}\n:::\n\n# Two", ["One", "Index", "", "Two"]),
        ("\\printindex\n\n# Two\n\nText.\n\n\\printindex", ["One", "Index", "", "Two"]),
        ("\\backmatter\n\\printindex\n\\clearpage\n\n# Two", ["One", "Index", "", "Two"]),
        ("# Finder\n\n::: {#index}\n:::\n\n# Two", ["One", "Finder", "", "Two"]),
        ("::: outer\n::: {#index}\n# Finder\n:::\n:::\n\n# Two", ["One", "Finder", "", "Two"]),
        ("# Index", ["One", "Index", ""]),
        ("# Index\n\n<!-- the end -->", ["One", "Index", ""]),
        ("# Index\n\nA chapter on databases.", ["One", "Index", "Index", ""]),
        ("```{=latex}\n% \\printindex\n```\n\n# Two", ["One", "Two", "Index", ""]),
        (
            "[Howard]{.index index=names}\n\n::: {#index-names}\n:::\n\n# Two",
            ["One", "Index of Names", "", "Two", "Index", ""],
        ),
    ],
)
def test_where_the_index_goes(rest, expected):
    """An empty string stands for the entries."""
    assert headings(TEXT + rest) == expected


def test_a_headnote_and_links_to_the_index_are_kept():
    html = convert(
        TEXT + "[Look](#index).\n\n::: {#index}\nBold marks the main place.\n:::", "html"
    )
    assert html.count('id="index"') == 1
    assert html.index("Bold marks") < html.index("<section")


def test_title_and_language():
    assert headings(TEXT, title="Finder") == ["One", "Finder", ""]
    assert "<em>Voir</em>" in convert("---\nlang: fr-CA\n---\n" + book().split("---")[2], "html")


@pytest.mark.parametrize("to", ["markdown", "html"])
@pytest.mark.parametrize("ending", ["", "# Index\n\n::: {#index}\nBold marks the main place.\n:::"])
def test_its_own_output_gets_one_index_again(to, ending):
    once = convert(TEXT + ending, to)
    document = parsed(f'<p><span class="index">rain</span></p>\n\n{once}', reader=to)
    twice = written(index_document(document, "html", flags={"choose": "false"}), "html")
    assert twice.count("bbi-index no-index") == twice.count("Index</h1>") == 1
    assert twice.count("Bold marks") == bool(ending)
    assert 'bbi-heading">rain' in twice
    names = re.findall(r'id="([^"]+)"', twice)
    assert len(names) == len(set(names))


def test_comments_that_end_the_document_stay_last():
    assert convert(TEXT + "<!--chapter:end-->", "html").endswith("</section>\n<!--chapter:end-->\n")


def without_marks(content):
    """Undo what the filter does to the text."""
    if isinstance(content, dict):
        return {key: without_marks(value) for key, value in content.items()}
    if not isinstance(content, list):
        return content
    result = []
    for item in map(without_marks, content):
        kind = item.get("t") if isinstance(item, dict) else None
        if kind == "RawInline" and "bbi" in item["c"][1]:
            continue
        for each in item["c"][1] if kind == "Span" and "bbi-term" in item["c"][0][1] else [item]:
            texts = all(isinstance(n, dict) and n.get("t") == "Str" for n in [each, *result[-1:]])
            if result and texts:
                each = {"t": "Str", "c": result.pop()["c"] + each["c"]}
            result.append(each)
    return result


@pytest.mark.parametrize("to", ["html", "latex", "typst", "docx", "odt", "org"])
def test_marks_at_any_place_change_nothing_else(to):
    chance = random.Random(to)
    pieces = ["word", "two-part", "*em phasis*", "**a *b* c**,", "`code`", "$x$", '"quo ted"']
    pieces += [
        "[li nk](u)",
        "end.^[A note here.]",
        "e\u0301te\u0301",
        "a—b",
        "<b>raw</b>",
        "[@key]",
        "soft\xadly",
        "\\@ref(fig:a)",
        "line\nend",
    ]
    markdown = "\n\n".join(" ".join(chance.choices(pieces, k=12)) for _ in range(40))
    document = parsed(markdown)
    before = json.dumps(document, separators=(",", ":"))
    manuscript = read_ast(document)
    places = {
        manuscript.markable_place(Place(number, chance.randint(1, len(passage.text))))
        for number, passage in enumerate(manuscript.passages)
        for _ in range(8)
    }
    locators = [Locator(at, chance.randint(0, at.offset)) for at in sorted(places - {None})]
    index = Index({"": [Entry(Heading.of("term"), locators)]})
    target_for(to).add_marks(Job(document, manuscript, index, to, Settings()))
    after = json.dumps(document, separators=(",", ":"))
    assert '{"t":"Str","c":""}' not in after
    assert len(re.findall(r"(?<!bbirank\{)bbi[-_]\d+[-_]\d+", after)) == len(locators)
    assert without_marks(json.loads(after)) == json.loads(before)


def test_the_example_keeps_its_text_and_metadata():
    plain = json.loads(run(PANDOC, *EXAMPLE, "-t", "json").stdout)
    outputs = [run("bbi", "html", stdin=json.dumps(plain)).stdout for _ in range(2)]
    assert outputs[0] == outputs[1]
    indexed = json.loads(outputs[0])
    assert indexed["meta"] == plain["meta"]
    assert without_marks(indexed["blocks"][:-2]) == plain["blocks"]


def test_the_anchor_wraps_the_term():
    document = parsed("Of the (hidden `Markov` model's) states.")
    manuscript = read_ast(document)
    locator = Locator(Place(0, len("Of the (hidden Markov model")), len("hidden Markov model"))
    index = Index({"": [Entry(Heading.of("x"), [locator])]})
    target_for("html").add_marks(Job(document, manuscript, index, "html", Settings()))
    wrapped = 'class="bbi-term">hidden <code>Markov</code> model</span>’s)'
    assert wrapped in written(document, "html", "--wrap=none")


OTHER_WRITERS = "beamer djot ipynb jats jira mediawiki muse org xwiki"


@pytest.mark.parametrize("to", sorted({*OTHER_WRITERS.split(), *WITHOUT_ANCHORS} - {"pptx"}))
def test_any_other_writer_gets_the_entries_and_no_dead_link(to):
    output = written(filtered(TEXT + "The [cirrus]{.index entry='cloud!high'}.", to), to)
    assert "high" in output
    assert len(re.findall(r"bbi\W*1\W*7", output)) >= 2 or to in WITHOUT_ANCHORS
    assert "bbi-1-7" not in output or to not in WITHOUT_ANCHORS


@PANDOCS
def test_latex_input_loses_neither_marks_nor_chapters_unawares(pandoc, tmp_path):
    (tmp_path / "two.tex").write_text(
        "\\section{Two}Hail\\index{hail!50\\% ice} falls.\n\n\\input{more}\n\n"
        "\\begin{figure}\\includegraphics{a}\\caption{Frost}\\end{figure}"
    )
    (tmp_path / "more.tex").write_text("Sleet $x\\index{sleet}$ too.")
    (tmp_path / "book.tex").write_text(
        "\\documentclass{article}\\newcommand\\ix[1]{#1\\index{#1!cirrus}}\\begin{document}"
        "\\section{One}A \\ix{cloud}.\n\n\\include{two}\n\n\\printindex"
        "\\section{Last}\\end{document}"
    )
    prelude = run("bbi", "prelude").stdout
    whole = run(pandoc, "-f", "latex", "-", "book.tex", "-F", "bbi", stdin=prelude, cwd=tmp_path)
    assert not whole.stderr and "bbi:" not in whole.stdout
    assert whole.stdout.index(">sleet</span>") < whole.stdout.index("Last")
    raw, plain = (
        run(pandoc, "-f", reader, "book.tex", "-F", "bbi", cwd=tmp_path)
        for reader in ("latex+raw_tex", "latex")
    )
    for output in (" ".join(done.stdout.split()) for done in (whole, raw)):
        assert all(text in output for text in (">cirrus<", ">50% ice<", "Sleet", "Frost"))
    assert "bbi prelude" in raw.stderr and "bbi prelude" in plain.stderr
    assert "prelude" not in run(pandoc, "-F", "bbi", stdin="A cloud\\index{cloud}.").stderr


def test_org_links_name_targets():
    org = convert("# One [1]\n\nA [cloud]{.index}.", "org")
    assert "cloud.<<bbi-1-7>>" in org
    assert "- cloud: [[bbi-1-7][One [1] ¶1]]" in org


def test_marks_that_bbi_wrote_yield_to_a_decision(tmp_path):
    source = tmp_path / "book.md"
    source.write_text("\n".join(path.read_text("utf-8") for path in EXAMPLE[:3]), "utf-8")
    run("bbi", "mark", "--in-place", source)
    source.write_text(source.read_text("utf-8") + "\nA [whale]{.index}.\n", "utf-8")

    def entries(*arguments):
        html = run(PANDOC, source, "-F", "bbi", *arguments, cwd=tmp_path).stdout
        return re.findall(r'class="bbi-heading"[^>]*>(.*?)</span>', html)

    assert len(entries()) > 3
    assert entries("-Mbbi-choose=false") == ["whale"]


CITING = """---
references: [{id: luke, type: book, title: Modifications, author: [{family: Howard}]}]
---

# One

A [cloud]{.index} [@luke].

"""


@PANDOCS
@pytest.mark.parametrize("to", ["html", "latex"])
@pytest.mark.parametrize(
    "ending", ["", "# Works cited", "---\nreference-section-title: Works cited\n---"]
)
def test_citeproc_in_either_order(pandoc, to, ending):
    """The same words in the same order, and the bibliography before the index."""
    orders = (["--citeproc", "-F", "bbi"], ["-F", "bbi", "--citeproc"])
    first, second = (
        run(pandoc, *order, "-t", to, stdin=CITING + ending).stdout for order in orders
    )
    assert sorted(first.splitlines()) == sorted(second.splitlines())
    assert first == second or to == "latex"
    assert "\\AtEndDocument" in first or first.index("Modifications") < first.index("bbi-index")


@needs("pandoc-crossref")
@pytest.mark.parametrize("order", [("bbi", "pandoc-crossref"), ("pandoc-crossref", "bbi")])
def test_pandoc_crossref_in_either_order(order):
    # pandoc-crossref works only with the pandoc that it was built for.
    pandoc = Path(shutil.which("pandoc-crossref")).resolve().with_name("pandoc")
    text = EXAMPLE[1].read_text("utf-8") + (
        "\n\n# Clouds {#sec:clouds}\n\n$$x = 1$$ {#eq:latitude}\n\n"
        "![A [cloud]{.index}](cloud.png){#fig:cloud}\n\nSee @eq:latitude and @fig:cloud.\n"
    )
    arguments = [f"--filter={name}" for name in order]
    html = run(pandoc if pandoc.exists() else PANDOC, *arguments, "--wrap=none", stdin=text).stdout
    assert re.search(r"See eq.\s1 and fig.\s1", html)
    assert "{#" not in html
    assert all(f'id="{name}"' in html for name in re.findall(r'href="#(bbi[^"]+)', html))
    assert ">cloud</span>: <a" in html


@pytest.mark.parametrize("to", ["html", "latex"])
def test_panfl_gives_what_the_filter_gives(monkeypatch, to):
    # An editable install is not on the path that panfl searches.
    monkeypatch.setenv("PYTHONPATH", str(Path(bbi_filter.__file__).parent.parent))
    arguments = ["-t", to, "-Mpanflute-filters=bbi_filter.panfl", "-Mbbi-choose=false"]
    outputs = [
        run(PANDOC, *arguments, "-F", name, stdin=book()).stdout for name in ("panfl", "bbi")
    ]
    assert "fractus" in outputs[0]
    assert outputs[0] == outputs[1]


@PANDOCS
def test_the_defaults_file(tmp_path, pandoc):
    run(pandoc, "--defaults", "book.yaml", "-o", tmp_path / "book.html", cwd=EXAMPLES / "pandoc")
    html = (tmp_path / "book.html").read_text("utf-8")
    assert html.index('id="ref-') < html.index('<section class="bbi-index')
