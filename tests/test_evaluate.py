"""The scorer, on indexes made by hand, and `bbi evaluate`."""

import json
import re

import pytest
from pytest import approx
from tagged import manuscript_of
from tools import EXAMPLES, run

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.model.index import Kind, Place
from bbi_filter.tex.makeindex import parse_mark
from bbi_filter.tools.evaluate.books import ReferenceBook, find_books, read_list
from bbi_filter.tools.evaluate.comparison import evaluate
from bbi_filter.tools.evaluate.headings import coarse_key, strict_key
from bbi_filter.tools.evaluate.scores import Mean, Score, Scorer

CHAPTER = (EXAMPLES / "book/01-latitude.md").read_text("utf-8")
BOOK = manuscript_of("abc " * 5000)


def marks(*entries):
    """`entry:word` is a mark after that many words."""
    parts = (entry.partition(":") for entry in entries)
    return [parse_mark(text, Place(0, 4 * int(word or 1) - 1)) for text, _, word in parts]


@pytest.mark.parametrize(
    ("one", "other", "loosely", "strictly"),
    [
        ("token sequence", "Token-sequence", True, True),  # the thesis's three examples
        ("cannon", "cannons", True, True),
        ("Henry's", "Henry", True, True),
        ("Gödel, Kurt", "godel", True, True),
        ("set (mathematics)", "sets", True, True),
        ("matrices", "matrix", True, False),
        ("lines of position", "line of position", True, False),
        ("C++", "C", False, False),
        ("line", "line of position", False, False),
    ],
)
def test_matching(one, other, loosely, strictly):
    assert (coarse_key(one) == coarse_key(other)) == loosely
    assert (strict_key(one) == strict_key(other)) == strictly


def test_a_locator_of_a_person_needs_the_right_forename():
    real = marks("Orrell, Jane:100", "Orrell, James:2000", "Dunn, Peter:4000", "tides:100")
    made = marks("Orrell, J.:2000", "Orrell, Mary:100", "Dunn, Peter:4000", "Gault, Hugh:100")
    score = Scorer(BOOK).people(made, real)
    assert (score.precision, score.recall) == approx((200 / 3, 200 / 3))


def test_headings_count_once_each():
    score = Scorer(BOOK).headings(marks("hull", "hulls!oak", "star"), marks("Hull", "a", "b", "c"))
    assert score == Score(hits=1, made=2, real=4)
    assert (score.precision, score.recall, score.f) == approx((50, 25, 100 / 3))


def test_the_two_ways_to_average_f():
    mean = Mean.of([Score(1, 1, 4), Score(1, 4, 1)])
    assert (mean.f, mean.f_of_means) == approx((40, 62.5))


@pytest.mark.parametrize(
    ("made", "real", "expected"),
    [
        (["a:1200"], ["a:1000"], (1, 1, 1)),
        (["a:1201"], ["a:1000"], (0, 1, 1)),
        (["b:1000"], ["a:1000"], (0, 1, 1)),
        (["a:850", "a:1150"], ["a:1000"], (1, 2, 1)),
        (["a:1000", "a!b:1100"], ["a:1000", "a:1200", "a:3000"], (1, 1, 2)),
        (["a:2000"], ["a|(:1000", "a|):3000"], (1, 1, 1)),
        (["a|(:1000", "a|):3000"], ["a:2000"], (0, 1, 1)),
        (["a|see{b}:1000"], ["a:1000"], (0, 0, 1)),
    ],
)
def test_locators(made, real, expected):
    assert Scorer(BOOK).locators(marks(*made), marks(*real)) == Score(*expected)


def test_a_listing_puts_distance_between_marks():
    book = manuscript_of("One.", "Two.")
    made, real = ([parse_mark("a", Place(passage, 3))] for passage in (0, 1))
    assert Scorer(book).locators(made, real).hits == 1
    book.passages[0].unread_words = 300
    assert Scorer(book).locators(made, real).hits == 0


def test_subheadings_and_cross_references():
    made = marks("ships!of the line", "ships!oak", "vessel|see{ship}", "a|see{b}")
    real = marks("ship!Lines, in", "ships|seealso{vessels; boats}")
    assert Scorer(BOOK).subheadings(made, real) == Score(1, 2, 1)
    assert Scorer(BOOK).cross_references(made, real) == Score(1, 2, 2)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_a_list_as_people_write_it(encoding, end, tmp_path):
    lines = [
        "Ærø, 3, 14–16, 20n",
        "  harbour of, 4",
        "  see also Fyn",
        "",
        "ships\toak",
        "Holy See",
    ]
    lines += ["boats.\xa0See\xa0ships", "Apollo 11"]
    (tmp_path / "list.txt").write_bytes(end.join(lines).encode(encoding))
    found = [
        ([level.text for level in (*mark.levels, *mark.target)], mark.kind)
        for mark in read_list(tmp_path / "list.txt")
    ]
    assert found == [
        (["Ærø"], Kind.POINT),
        (["Ærø", "harbour of"], Kind.POINT),
        (["Ærø", "Fyn"], Kind.SEE_ALSO),
        (["ships", "oak"], Kind.POINT),
        (["Holy See"], Kind.POINT),
        (["boats", "ships"], Kind.SEE),
        (["Apollo 11"], Kind.POINT),
    ]


def marked_book(folder, *entries):
    """The chapter, with these marks and no others."""
    folder.mkdir(exist_ok=True)
    text = re.sub(r"\\index\{.*?\}|\{\.index.*?\}", "", CHAPTER)
    ending = "".join(rf"\index{{{entry}}}" for entry in entries)
    (folder / "book.md").write_text(f"{text}\n\nThe end.{ending}\n", "utf-8")
    (folder / "book.json").write_text('{"main": ["book.md"]}')
    return folder / "book.md"


def test_bbi_does_not_see_the_real_index(tmp_path):
    def compared(*entries):
        book = ReferenceBook("book", [marked_book(tmp_path, *entries)])
        return evaluate(book.read(lambda _: Settings(method="segments")), real_size=True)

    blind = compared("zebra", "yak")
    assert (blind.missed, blind.scores["headings"]) == (["yak", "zebra"], Score(0, 2, 2))
    assert compared(*blind.extra).scores["headings (exact)"].f == 100


def test_books_that_cannot_be_evaluated(tmp_path):
    with pytest.raises(InputError, match="no index to compare with"):
        ReferenceBook("book", [marked_book(tmp_path)]).read(lambda _: Settings())
    (tmp_path / "book.json").write_text('{"main": []}')
    with pytest.raises(InputError, match=r"book\.json"):
        find_books([tmp_path])


def test_one_book_against_a_list_as_a_table(tmp_path):
    (tmp_path / "list.txt").write_text("Polaris\nzebra\n")
    options = ("--against", tmp_path / "list.txt", "--method", "segments", "--size", "40")
    table = run("bbi", "evaluate", marked_book(tmp_path), *options).stdout
    assert re.search(r"headings +2\.5 +50\.0 +4\.8 +1 +40 +2\n", table)
    assert "Missed (1):\n  zebra\n\nExtra (39):" in table
    assert "locators" not in table


def test_a_folder_of_books_as_json(tmp_path):
    marked_book(tmp_path / "listed")
    (tmp_path / "listed/headings.txt").write_text("zebra\n")
    marked_book(tmp_path / "marked", "Polaris")
    options = ("--to", "json", "--method", "segments", "--size", "40")
    report = json.loads(run("bbi", "evaluate", tmp_path, *options).stdout)
    missed = {book["book"]: book["missed"] for book in report["books"]}
    assert missed == {"listed": ["zebra"], "marked": []}
    assert report["mean"]["headings"]["recall"] == 50
    assert report["mean"]["locators"]["books"] == 1


OWN_INDEX = r"""# Mills: an outline

A\index{tide} b\index{tide!ebb|textbf} c\index{tide!flood} d\index{C} e\index{76} f\index{Holy See}
g\index{boats|see{ships (large)}} h\index{ships (large)} i\index{tide|seealso{C}}
j\index{tide|seealso{76}} k\index{mill!pond} l\index{mill!race|see{tide}} m\index{salt|(}

# Salt, and more

N\index{tide} o\index{salt|)} p\index[names]{Wren, Tobias}^[Q\index{mill!wheel}]
"""


@pytest.mark.parametrize("settings", [[], ["--set=layout=run-in"], ["--language=de"]])
def test_bbis_own_text_index_is_read_as_the_marks_that_made_it(tmp_path, settings):
    (book := tmp_path / "book.md").write_text(OWN_INDEX, "utf-8")
    run("bbi", "index", "--set=choose=false", *settings, book, "-o", tmp_path / "index.txt")
    said = [
        {(mark.levels, mark.target) for mark in marks if mark.target or len(mark.levels) > 1}
        | {mark.levels[0] for mark in marks}
        for listed in (None, tmp_path / "index.txt")
        if (marks := ReferenceBook("", [book], listed).read(lambda given: Settings()).real)
    ]
    assert said[0] == said[1]


def test_pages_titles_and_letters_are_no_headings(tmp_path):
    text = "Index\n\nS\nships, xii, *3*, 14–16; oak for, 20n; pine, 4\n\nT\ntar, 7ff.\n"
    (tmp_path / "list.txt").write_text(text, "utf-8")
    found = [[level.text for level in mark.levels] for mark in read_list(tmp_path / "list.txt")]
    assert found == [["ships"], ["ships", "oak for"], ["ships", "pine"], ["tar"]]
