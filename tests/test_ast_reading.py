import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from indexed import AWKWARD, PANDOCS, parsed

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.inlines import find_points
from bbi_filter.formats.pandoc.nodes import bbi_metadata
from bbi_filter.formats.pandoc.spans import parse_span, span_attributes, span_ending
from bbi_filter.model.index import Heading, Kind, Mark, Piece, Place, Style
from bbi_filter.model.manuscript import OPAQUE, Role


def read(markdown, *arguments):
    return read_ast(parsed(markdown, *arguments))


def roles(manuscript):
    """Each run's text, with its own and its passage's role and whether it takes a mark."""
    return {
        passage.text[run.start : run.end].strip(): (run.role | passage.role, run.markable)
        for passage in manuscript.passages
        for run in passage.runs
    }


def entries(manuscript):
    return [
        ("!".join(level.text for level in mark.levels), mark.kind, mark.principal)
        for mark in manuscript.marks
    ]


ROLES = """\
# title

plain *emphasis* **strong** `code` $maths$ [link](u) [dfn]{.dfn} <dfn>tag</dfn> and
[secret]{.no-index} [underlined]{.underline} ~~struck~~^[note]

![caption](a.png)

> quotation

- item

term
:   meaning

| head |
|------|
| cell |

: table caption

::: theorem
## box title
statement
:::

::: {#exm-one}
worked
:::

::: {#refs}
reference
:::
"""


@PANDOCS
def test_text_keeps_its_roles_and_only_safe_text_takes_marks(pandoc):
    manuscript = read(ROLES, pandoc)
    found = roles(manuscript)
    del found[""]
    assert found == {
        "title": (Role.TITLE, False),
        "plain": (Role.PLAIN, True),
        "emphasis": (Role.EMPHASIS, True),
        "strong": (Role.STRONG, True),
        "code": (Role.CODE, True),
        "maths": (Role.MATH, True),
        "link": (Role.LINK, True),
        "dfn": (Role.DEFINED, True),
        "tag": (Role.DEFINED, True),
        "and": (Role.PLAIN, True),
        "secret": (Role.EXCLUDED, False),
        "underlined": (Role.PLAIN, False),
        "struck": (Role.PLAIN, False),
        "note": (Role.NOTE, True),
        "caption": (Role.CAPTION, False),
        "quotation": (Role.QUOTATION, True),
        "item": (Role.LIST, True),
        "term": (Role.DEFINITION | Role.DEFINED, False),
        "meaning": (Role.DEFINITION, True),
        "table caption": (Role.CAPTION, False),
        "head": (Role.TABLE, False),
        "cell": (Role.TABLE, True),
        "box title": (Role.THEOREM | Role.TITLE, False),
        "statement": (Role.THEOREM, True),
        "worked": (Role.EXERCISE, True),
        "reference": (Role.EXCLUDED, False),
    }
    assert [section.title for section in manuscript.sections] == ["", "title"]


def test_what_is_not_prose_is_opaque_or_only_counted():
    text = 'See @key, \\@ref(fig:a), <http://x.org> and "so" $$a + b$$ {#eq:x}\n\n    one two\n'
    [passage] = read(text).passages
    assert passage.text == "See _, _, _ and “so” _".replace("_", OPAQUE)
    assert passage.unread_words == 5


def test_sections_are_nested_and_numbered_from_the_highest_level_in_use():
    manuscript = read(
        "## Preface {-}\n\n# (PART) Sea {-}\n\n## One\n\n### Sub\n\n## Two {#two}\n\n"
        "# (APPENDIX) More {-}\n\n## Tables\n\n### Tides\n"
    )
    assert [(s.title, s.level, s.parent, s.number) for s in manuscript.sections[1:]] == [
        ("Preface", 1, 0, ""),
        ("Sea", 0, 0, ""),
        ("One", 1, 2, "1"),
        ("Sub", 2, 3, "1.1"),
        ("Two", 1, 2, "2"),
        ("More", 0, 0, ""),
        ("Tables", 1, 6, "A"),
        ("Tides", 2, 7, "A.1"),
    ]


def test_a_no_index_heading_excludes_its_section_and_no_more():
    found = roles(read("# A {.no-index}\n\nout\n\n## B\n\nbelow\n\n# C\n\nin\n"))
    assert [found[word][0] for word in ("out", "below", "in")] == [Role.EXCLUDED] * 2 + [Role.PLAIN]


def test_metadata_gives_title_authors_language_and_settings():
    document = parsed(
        "---\ntitle: The *Sea*\nauthor: [Ann Lee, {name: Bo Ek}]\nlang: de\n"
        "bbi: {size: 3, see: false}\nbbi-size: 4\n---\n"
    )
    manuscript = read_ast(document)
    assert (manuscript.title, manuscript.authors) == ("The Sea", ["Ann Lee", "Bo Ek"])
    assert manuscript.language == "de"
    assert bbi_metadata(document) == {"size": "4", "see": False}
    with pytest.raises(InputError, match="must hold settings"):
        bbi_metadata(parsed("---\nbbi: large\n---\n"))


@PANDOCS
def test_marks_leave_the_text_as_it_is_and_know_their_places(pandoc):
    text = (
        "\\index{first}\n\nThe tide\\index{tide|textbf} \\index[names]{a!b|(} ri\\index{in}ses "
        '[*high*]{.index}[]{.index entry="sea" see="tide"}.\n\n\\index{last}\n'
    )
    manuscript = read(text, pandoc)
    assert [passage.text for passage in manuscript.passages] == ["The tide rises high."]
    assert [mark.place.offset for mark in manuscript.marks] == [0, 8, 9, 11, 19, 19, 20]
    assert entries(manuscript)[1:3] == [("tide", Kind.POINT, True), ("a!b", Kind.OPEN, False)]
    _, _, named, _, wrapped, see, _ = manuscript.marks
    assert named.index == "names"
    assert (wrapped.levels, wrapped.length) == ((Heading.of("high", Style.ITALIC),), 4)
    assert (see.kind, see.target) == (Kind.SEE, (Heading.of("tide"),))
    for holder, position, node, _ in manuscript.mark_nodes:
        assert holder.nodes[position] is node


def test_a_macro_that_would_make_marks_is_no_mark():
    assert not read("\\newcommand{\\x}[1]{\\index{#1}}\n\ntext").marks


def test_unknown_elements_are_passed_over_and_nothing_is_changed():
    document = parsed("one two")
    document["blocks"][0]["c"].insert(1, {"t": "Hologram", "c": 3})
    document["blocks"].append({"t": "Carousel"})
    before = copy.deepcopy(document)
    assert [passage.text for passage in read_ast(document).passages] == [f"one{OPAQUE} two"]
    assert document == before


def test_absurd_nesting_is_refused():
    blocks, inlines = [], []
    for _ in range(5000):
        blocks, inlines = [{"t": "BlockQuote", "c": blocks}], [{"t": "Emph", "c": inlines}]
    with pytest.raises(InputError, match="more than 50 deep"):
        read_ast({"meta": {}, "blocks": blocks})
    with pytest.raises(InputError, match="too deeply"):
        read_ast({"meta": {}, "blocks": [{"t": "Para", "c": inlines}]})


def test_places_lead_back_to_their_nodes():
    [passage] = read("e\u0301te\u0301 tides, *high `sea`*").passages
    assert passage.text == "été tides, high sea"
    points = find_points(passage, [3, 9, 15, 19]).values()
    assert [(holder.nodes[0]["c"], point) for holder, point in points] == [
        ("e\u0301te\u0301", (1, 0)),
        ("e\u0301te\u0301", (2, 5)),
        ("high", (1, 0)),
        ("high", (3, 0)),
    ]


@PANDOCS
def test_any_heading_survives_a_span_even_in_a_table(pandoc):
    levels = [Heading.of(text) for text in [*AWKWARD, "&amp;", "!bang", "`a", "潮"]]
    levels += [Heading((Piece("a_b", Style.CODE), Piece(" call"))), Heading.of("x^2", Style.MATH)]
    marks = [Mark((level, level), Place(0, 0)) for level in levels]
    rows = "".join(f"| a[{span_ending(mark)} | b |\n" for mark in marks)
    manuscript = read(f"| h | h |\n|-|-|\n{rows}", pandoc)
    assert [mark.levels for mark in manuscript.marks] == [mark.levels for mark in marks]


TEXTS = st.text("ab!é@*\\|", min_size=1, max_size=4)
HEADINGS = st.builds(Heading.of, TEXTS, st.sampled_from([Style.PLAIN, Style.ITALIC, Style.CODE]))


@given(
    st.lists(HEADINGS, min_size=1, max_size=3),
    st.sampled_from([Kind.POINT, Kind.OPEN, Kind.CLOSE]),
    st.booleans(),
)
def test_span_attributes_say_all_of_a_mark(levels, kind, principal):
    mark = Mark(tuple(levels), Place(0, 0), kind, principal, index="names")
    assert parse_span(span_attributes(mark), Heading.of("shown"), mark.place, 0) == [mark]
