"""Each kind of decision, and that it outlasts edits to the book."""

import json
import random
import re
from pathlib import Path

import pytest
from harbour import CHAPTERS, TERMS, decided, decider_for, lines
from hypothesis import given, settings
from hypothesis import strategies as st
from tools import EXAMPLES, run

from bbi_filter.api import Book
from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.decisions.freezing import snapshot
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.config.loading import settings_from
from bbi_filter.errors import InputError
from bbi_filter.model.index import Heading, Style
from bbi_filter.pipeline import rank_terms
from bbi_filter.tools.check import lint_index
from bbi_filter.tools.editing import Change, changed_text

DRAFT = {"anchor": "p3 p7", "beacon": "p6 p8", "buoy": "p2 p5", "pilot": "p1 p6", "tide": "p2 p4"}
PATH = Path("bbi.toml")

# What each decision changes in the draft; None for an entry that goes.
CASES = {
    'add = ["fog"]': {"fog": "p8"},
    'add = ["soft mud"]': {"soft mud": "p3"},
    'add = ["Tides"]': {"tide": None, "Tides": "p2 p4"},
    'add = ["buoy > bell"]': {"buoy": "p2", "buoy > bell": "p5"},
    'add = ["tide > at low water"]': {"tide": "p2", "tide > at low water": "p4"},
    'add = ["weather > fog"]': {"weather": "", "weather > fog": "p8"},
    'remove = ["Anchors"]': {"anchor": None},
    'remove = ["fog"]': {},
    'phrases.mistakes = ["careless slip", "sleeps badly"]': {"mistakes": "p6 p8"},
    'phrases.pilot = "hands"': {"pilot": "p1 p6 p7"},
    'sections.departure = ["#leaving"]': {"departure": "p7-p9"},
    'sections.anchor = ["arriving"]': {"anchor": "p1-p3 p7"},
    'rename.pilot = "harbour *pilots*"': {"pilot": None, "harbour pilots": "p1 p6"},
    'rename.fog = "mist"': {"mist": "p8"},
    'rename.beacon = "buoy"': {"beacon": None, "buoy": "p2 p5 p6 p8"},
    'rename = {beacon = "buoy", buoy = "beacon"}': {"beacon": "p2 p5", "buoy": "p6 p8"},
    'merge.beacon = "pilot"': {"beacon": None, "pilot": "p1 p6 p8"},
    'merge.tides = "tide"': {},
    'merge = {beacon = "buoy", buoy = "marks"}': {
        "beacon": None,
        "buoy": None,
        "marks": "p2 p5 p6 p8",
    },
    'under.buoy = "sea aids"': {"buoy": None, "sea aids": "", "sea aids > buoy": "p2 p5"},
    'under."bell buoy" = "buoy"': {"buoy > bell": "p5"},
    'see.beacon = "buoy"': {"beacon": "see buoy", "buoy": "p2 p5 p6 p8"},
    'see.lighthouse = "beacon"': {"lighthouse": "see beacon"},
    'see.buoys = "buoy"': {"buoys": "see buoy"},
    'see = {light = "beacon", beacon = "buoy"}': {
        "light": "see buoy",
        "beacon": "see buoy",
        "buoy": "p2 p5 p6 p8",
    },
    'see-also.beacon = ["fog"]': {"beacon": "p6 p8 also fog", "fog": "p8"},
    'see-also.buoy = ["beacon"]\nrename.beacon = "light"': {
        "buoy": "p2 p5 also light",
        "beacon": None,
        "light": "p6 p8",
    },
    'see.light = "beacon"\nsee-also.buoy = "beacon"\nremove = "beacon"': {"beacon": None},
    'see-also.buoy = "beacon"\ndrop-see-also.buoy = "beacon"': {},
    'drop-locator.tide = ["at low water, the TIDE leaves"]': {"tide": "p2"},
    'add-locator.tide = ["we note the tide once more"]': {"tide": "p2 p4 p9"},
    'add-locator.crew = ["six strong hands"]': {"crew": "p7"},
    'bold-locator.tide = ["the tide runs hard"]': {"tide": "*p2 p4"},
    'bold-locator.tide = ["note the tide"]': {"tide": "p2 p4 *p9"},
    'bold-locator.beacon = "Fog hides the beacon"\nmerge.beacon = "buoy"': {
        "beacon": None,
        "buoy": "p2 p5 p6 *p8",
    },
    'rename.tide = "tides"\ndrop-locator.tides = "the tide leaves"': {"tide": None, "tides": "p2"},
    'leave-out = ["Lying alongside"]': {"beacon": "p8", "buoy": "p2", "pilot": "p1", "tide": "p2"},
}


def expected(changes):
    return {name: line for name, line in (DRAFT | changes).items() if line is not None}


@pytest.mark.parametrize(("toml", "changes"), CASES.items())
def test_a_decision_changes_what_it_names_and_nothing_else(toml, changes):
    result = decided(f"[decisions]\n{toml}")
    assert (lines(result), result.stale) == (expected(changes), [])


@pytest.mark.parametrize(("toml", "changes"), CASES.items())
def test_a_decision_outlasts_reordering_and_new_text(toml, changes):
    chapters = {"Preamble": ["p0 Nothing much happens here."], **dict(reversed(CHAPTERS.items()))}
    result = decided(f"[decisions]\n{toml}", chapters=chapters)
    unordered = [
        {name: sorted(line.split()) for name, line in one.items()}
        for one in (lines(result), expected(changes))
    ]
    assert (unordered[0], result.stale) == (unordered[1], [])


def test_a_heading_that_the_author_worked_on_stays_when_it_falls_below_the_cut():
    toml = 'size = 1\n[decisions]\nrename.pilot = "pilots"\nbold-locator.buoy = "A red buoy"'
    assert lines(decided(toml)) == {"buoy": "*p2 p5", "pilots": "p1 p6", "tide": "p2 p4"}


def test_review_starts_from_the_index_that_a_build_without_decisions_has():
    manuscript, chosen = Book(sorted((EXAMPLES / "book").glob("*.md"))).read()
    draft = make_draft(manuscript, rank_terms(manuscript, chosen), chosen)
    assert Decider(draft).decide(chosen).index.new_marks() == draft.index.new_marks()
    assert len(draft.index.subjects) > 20


def test_a_term_list_alone_makes_an_index():
    toml = 'choose = false\n[decisions]\nadd = ["quay", "anchor"]'
    assert lines(decided(toml)) == {"anchor": "p3 p7", "quay": "p5"}


def test_a_sort_key_files_the_heading():
    [first, *_] = decided('decisions.sort.tide = "aaa"').index.subjects
    assert (first.heading.text, first.letter) == ("tide", "A")


def test_a_quotation_outlasts_light_rewording_but_not_a_new_sentence():
    toml = 'decisions.drop-locator.tide = "At low water the tide leaves every small boat"'
    for text, line, stale in (
        ("p4 At dead low water the tide strands every small boat there.", "p2", 0),
        ("p4 Twice a day the tide turns.", "p2 p4", 1),
    ):
        result = decided(toml, chapters=CHAPTERS | {"Lying alongside": [text]})
        assert (lines(result)["tide"], len(result.stale)) == (line, stale)


def test_a_quotation_of_a_locator_finds_only_that_locator():
    twice = "In every harbour that we know of the tide turns at a fixed hour, as at "
    decider, _ = decider_for(chapters={"Tides": [f"p1 {twice}Hull.", f"p2 {twice}Leith."]})
    for locator in decider.draft.index.subjects[0].locators:
        [found] = decider.quotes.find(decider.quotes.quote(locator.place, locator.length))
        assert found.passage == locator.place.passage


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        ('add = ["kraken"]', "nothing for “kraken”"),
        ('remove = ["kraken"]', "no longer has"),
        ('rename.kraken = "squid"', "nothing for “kraken”"),
        ('merge.kraken = "tide"', "no longer has"),
        ('see.squid = "kraken"', "nothing for “kraken”"),
        ('see-also.tide = "kraken"', "nothing for “kraken”"),
        ('phrases.tide = "ebb and flow"', "does not have this phrase"),
        ('sections.tide = "Tides"', "no section"),
        ('leave-out = "Preface"', "no section"),
        ('drop-locator.tide = "never written"', "no longer has these words"),
        ('under.tide = "tide"', "under itself"),
        ('see.tide = "tides"', "back to itself"),
    ],
)
def test_a_decision_that_does_not_match_is_reported_with_its_line(toml, problem, tmp_path):
    path = tmp_path / "bbi.toml"
    path.write_text(text := f"# mine\n[decisions]\n{toml}\n", "utf-8")
    result = decided(text, path=path)
    [stale] = result.stale
    assert problem in stale.message
    assert (stale.file, stale.line, lines(result)) == (str(path), 3, DRAFT)


@pytest.mark.parametrize(
    "toml",
    [
        'remove = "mole"',
        'rename.mole = "pier"',
        'merge.mole = "tide"',
        'drop-locator.mole = "mole"',
    ],
)
def test_the_authors_own_marks_are_never_changed(toml):
    result = decided(f"[decisions]\n{toml}", marks=[("mole", "p3")])
    assert lines(result)["mole"] == "p3"
    assert "book.md:4" in result.stale[0].message


def frozen(toml, **options):
    change = Change(snapshot(decided(toml, **options).tree), settings={"freeze": True})
    return changed_text(toml, change, PATH)


@pytest.mark.parametrize("toml", CASES)
def test_freezing_changes_nothing_by_itself(toml):
    toml = f"[decisions]\n{toml}\n"
    result = decided(frozen(toml))
    assert (lines(result), result.stale) == (lines(decided(toml)), [])


def test_frozen_headings_stay_while_locators_move():
    toml = frozen('[decisions]\nadd = ["buoy > bell"]\n')
    chapters = CHAPTERS | {
        "Leaving": ["p7 New fog.", "p8 Tides and tides.", "p9 A bell on a buoy."]
    }
    result = decided(toml, chapters=chapters, terms=TERMS[::-1])
    assert list(lines(result)) == ["anchor", "beacon", "buoy", "buoy > bell", "pilot", "tide"]
    assert (lines(result)["tide"], lines(result)["anchor"]) == ("p2 p4 p8", "p3")


def test_a_frozen_heading_that_the_book_has_lost_is_reported():
    result = decided(frozen(""), chapters={"Lying alongside": CHAPTERS["Lying alongside"]})
    assert [stale.decision for stale in result.stale] == [Decision("frozen", "anchor")]


def test_freeze_without_a_record_says_how_to_make_one():
    with pytest.raises(InputError, match="bbi review --freeze"):
        decided("freeze = true")


def test_no_mix_of_decisions_crashes_or_leaves_a_bad_reference():
    chance, (decider, _) = random.Random(6), decider_for()
    names = [*TERMS, "kraken", "buoy > bell", "tides"]
    kinds = ["add", "remove", "rename", "merge", "under", "see", "see-also"]
    for _ in range(300):
        made = [
            Decision(kind, chance.choice(names), chance.choice(names) * (kind not in kinds[:2]))
            for kind in chance.choices(kinds, k=6)
        ]
        toml = changed_text("", Change(made), PATH)
        index = decider.decide(settings_from(toml, PATH)).index
        rules = {finding.rule for finding in lint_index(index, decider.draft.manuscript)}
        assert not rules & {"blind-reference", "circular-reference", "chained-reference"}, toml
        walked = [levels for _, levels, _ in index.walk()]
        assert len(walked) == len(set(walked)), toml
    assert lines(decider.decide(settings_from("", PATH))) == DRAFT


@settings(max_examples=200)
@given(st.lists(st.tuples(st.text("a*`$\\> ", min_size=1), st.sampled_from(Style)), max_size=3))
def test_any_heading_can_be_named(parts):
    levels = tuple(
        Heading.of(" ".join(text.split()), style) for text, style in parts if text.strip()
    )
    assert parse_name(format_name(levels)) == levels


ODD_TEXTS = {
    "Yahoo!": "We asked Yahoo! about it",
    "50% off": "It went for 50 % off that day",
    "read/write head": "Both read/write heads broke",
    '"Driftwood"': "She read “Driftwood,” then slept",
    "Eats, Shoots & Leaves": "He lent me Eats, Shoots & Leaves once",
    "C++": "It is written in C++ today",
    "C": "It was written in C before",
    ".NET": "It runs on .NET too",
    "IT": "Ask the IT desk. Net gains are few",
    "2.5 mm": "The gap is 2.5 mm wide",
    "5 mm": "The pin is 5 mm long",
    "1914-18": "The war of 1914–18 came",
    "東京": "彼は東京都に住む",
    "Monte Carlo": "They sailed to Monte Carlo at last",
    "tide, spring": "A spring tide came in",
    "bank (river)": "We sat on the bank",
    "bank (finance)": "We sat on the bank",
    "one and two and three and four and five and six and seven": (
        "Count one and two and three and four and five and six and seven aloud"
    ),
}


def test_add_finds_any_text_and_keeps_its_spelling():
    labels = {text: f"p{number}" for number, text in enumerate(dict.fromkeys(ODD_TEXTS.values()))}
    chapters = CHAPTERS | {"Oddments": [f"{label} {text}." for text, label in labels.items()]}
    toml = f"choose = false\ndecisions.add = {json.dumps(list(ODD_TEXTS))}"
    result = decided(toml, chapters=chapters)
    assert lines(result) == {name: labels[text] for name, text in ODD_TEXTS.items()}


def indexed(folder, markdown, decisions):
    (folder / "book.md").write_text(markdown, "utf-8")
    (folder / "bbi.toml").write_text(f"choose = false\n[decisions]\n{decisions}", "utf-8")
    printed = run("bbi", "index", "book.md", cwd=folder).stdout
    short = re.sub(r" para\. \d+ “.*”", "", printed).replace("\n  · ", "; ")
    return {
        re.sub("[:;] ", ": ", line, count=1)
        for line in short.splitlines()
        if re.search("[:;] ", line)
    }


def test_add_tells_maths_from_words_and_respells_no_name(tmp_path):
    text = (
        "# One\n\nIt is a fact that John Harrison used $\\Gamma$ and the $x + y$ rule.\n\n"
        "# Two\n\nThe Global Positioning System (GPS) needs $a$ and $\\gamma$.\n"
    )
    names = r"add = ['$a$', '$\Gamma$', '$\gamma$', '$x+y$ rule', 'John Harrison', 'GPS']"
    wanted = {"a: Two", "Γ: One", "γ: Two", "x+y rule: One", "John Harrison: One", "GPS: Two"}
    assert indexed(tmp_path, text, names) == wanted


@pytest.mark.parametrize("after", ["The night was clear.", ""])
def test_a_locator_is_dropped_by_the_words_of_its_caption(tmp_path, after):
    text = (
        f"# One\n\nWe set out early.\n\n![Sold at 50% off](a.png)\n\n{after}\n\n"
        f"# Two\n\n{'We went on and on. ' * 200}\n\nIt was 50% off again.\n"
    )
    assert indexed(tmp_path, text, 'add = ["50% off"]') == {"50% off: One; Two"}
    dropped = 'add = ["50% off"]\ndrop-locator."50% off" = "Sold at"'
    assert indexed(tmp_path, text, dropped) == {"50% off: Two"}


LISTING = "```\n" + "x = y + z\n" * 150 + "```"
FIGURE = "![A kraken](a.png)"
OTTERS = "otter      beast\n" * 100


def marked(folder, *blocks):
    """The marked lines of a chapter of these blocks, and what bbi said."""
    (folder / "book.md").write_text("\n\n".join(["# One", *blocks]) + "\n", "utf-8")
    (folder / "bbi.toml").write_text("choose = false\ndecisions.add = ['kraken']", "utf-8")
    said = run("bbi", "mark", "--in-place", "book.md", cwd=folder).stderr
    text = (folder / "book.md").read_text("utf-8")
    return [line.split("[")[0] for line in text.splitlines() if ".index" in line], said


def table(before, after):
    return f"Name       Kind\n---------- --------\n{before}kraken     beast\n{after}"


@pytest.mark.parametrize(
    "blocks", [(FIGURE, LISTING), (table("", OTTERS * 2),)], ids=["caption", "table"]
)
def test_a_mark_moves_back_if_the_text_after_its_word_is_far(tmp_path, blocks):
    assert marked(tmp_path, "Before.", *blocks, "After.")[0] == ["Before"]


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ((LISTING, FIGURE), "only where no mark can stand"),
        ((LISTING, FIGURE, LISTING, "After."), "only where no mark can stand"),
        ((table(OTTERS * 2, OTTERS * 2), "After."), "no safe place"),
    ],
    ids=["after a listing", "between listings", "in a table"],
)
def test_a_term_far_from_any_place_for_a_mark_is_reported(tmp_path, blocks, reason):
    lines, said = marked(tmp_path, "Before.", *blocks)
    assert not lines
    assert reason in said


def test_a_section_of_one_paragraph_is_a_range_to_its_last_word():
    text = "p0 It goes on for pages"
    result = decided('decisions.sections.length = "Keels"', chapters=CHAPTERS | {"Keels": [text]})
    [[locator]] = (e.locators for e in result.index.subjects if e.heading.text == "length")
    assert (locator.place.offset, locator.until.offset) == (2, len(text))


def test_a_sort_key_files_as_a_heading_of_that_text_would():
    toml = 'decisions.rename = {buoy = "Psalm 3", pilot = "Psalm 119"}\n'
    result = decided(f'{toml}decisions.sort.tide = "Psalm 23"')
    keys = [entry.heading.sort for entry in result.index.subjects if entry.letter == "P"]
    assert keys == sorted(keys) == ["Psalm 0003", "Psalm 0023", "Psalm 0119"]
