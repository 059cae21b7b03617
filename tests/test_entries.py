"""From chosen terms to entries that follow an indexer's rules."""

import pytest
from prose import PAGES, entities_of, index_of, outline

from bbi_filter.composing import topics
from bbi_filter.entities.twins import Twins


def headings(markdown, terms, **settings):
    return [entry.heading.text for entry in index_of(markdown, terms, **settings).subjects]


@pytest.mark.parametrize(
    ("text", "term", "heading"),
    [
        (
            "Charles Darwin sailed. Mr. Darwin wrote. Later Darwin rested.",
            "Darwin",
            "Darwin, Charles",
        ),
        ("A book by Simone de Beauvoir came out.", "Beauvoir", "Beauvoir, Simone de"),
        ("They heard Martin Luther King, Jr. speak.", "King", "King, Martin Luther, Jr."),
        (
            "We admire Leonardo da Vinci, for Leonardo drew.",
            "Leonardo da Vinci",
            "Leonardo da Vinci",
        ),
        ("They climbed Mount Kenya in May.", "Mount Kenya", "Kenya, Mount"),
        ("We crossed the Chang La, the Doya La and the Tang La.", "Doya La", "Doya La"),
        ("It pleased Charles II greatly.", "Charles II", "Charles II"),
        ("They sailed to New York in winter.", "New York", "New York"),
        (
            "Barnacles cling. We scraped a barnacle off, then more barnacles.",
            "barnacle",
            "barnacles",
        ),
        ("# Dead Reckoning\n\nWe sail by dead reckoning.", "dead reckoning", "dead reckoning"),
        (
            "The read/write head moves. A read/write head is small.",
            "read/write head",
            "read/write head",
        ),
        ("# Commerce and Trade\n\nThe trade grew, as commerce and trade do.", "trade", "trade"),
        ("They slept at the “Maid’s Head,” as all maids do.", "Maid’s Head", "Maid’s Head"),
        ("We grew it. *Cassia corymbosa* is tender.", "Cassia corymbosa", "Cassia corymbosa"),
        (
            "1. *Crawling Position.* We start by crawling, and hold that position.",
            "crawling position",
            "crawling position",
        ),
        (
            "We saw the Wenlow river, and crossed the Tarn and Wenlow rivers.",
            "Wenlow river",
            "Wenlow river",
        ),
        ("TypeError is raised here. A TypeError is common.", "TypeError", "TypeError"),
    ],
)
def test_headings_take_their_proper_form(text, term, heading):
    assert headings(text, [term]) == [heading]


def test_forms_follow_the_settings():
    text = "Charles Darwin liked barnacles. He kept a barnacle in a jar."
    found = headings(text, ["Darwin", "barnacle"], invert_names=False, plurals=False)
    assert found == ["barnacle", "Charles Darwin"]


def test_code_and_titles_keep_their_type():
    text = "Call `read_csv` now. They read *Bleak House* aloud, and *Bleak House* is long."
    index = index_of(text, ["read_csv", "Bleak House"])
    assert [entry.heading.pieces for entry in index.subjects] == [
        (("Bleak House", "italic"),),
        (("read_csv", "code"),),
    ]


def test_two_people_with_one_surname_are_two_entries():
    text = PAGES.join(["John Harrison built a clock.", "His son William Harrison took it to sea."])
    assert outline(index_of(text, ["Harrison"])) == {"Harrison, John": 1, "Harrison, William": 1}


def test_a_place_gets_a_gloss_beside_a_person_of_its_name():
    text = "Abraham Lincoln spoke." + PAGES + "They lived in Lincoln, and traded in Lincoln. " * 4
    assert headings(text, ["Lincoln"]) == ["Lincoln (place)", "Lincoln, Abraham"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("An alias is a second name. Such aliasing is risky.", ["alias", "aliasing"]),
        (
            "We like graph theory. The theory of graphs is old.",
            ["graph theory", "theory of graphs"],
        ),
        (
            "Try round robin. Such round robin scheduling is fair. A round robin scheduler runs.",
            ["round robin scheduling", "round robin scheduler", "round robin"],
        ),
    ],
)
def test_two_wordings_of_one_subject_are_one_entry(text, terms):
    assert headings(text, terms) == terms[:1]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Each organ serves the organism.", ["organ", "organism"]),
        ("The mean is five." + PAGES + "The meaning is plain.", ["mean", "meaning"]),
    ],
)
def test_words_that_only_share_a_stem_are_two_entries(text, terms):
    assert headings(text, terms) == terms


@pytest.mark.parametrize(
    "terms", [["Level One effects", "Level Two effects"], ["type 1 error", "type 2 error"]]
)
def test_terms_that_differ_in_a_number_or_an_inner_word_are_no_twins(terms):
    text = "We compare *{}* with *{}* here. ".format(*terms) * 3
    assert len(headings(text, terms)) == 2


def test_of_two_spellings_of_a_name_only_the_better_is_printed():
    said = (f"In that year Prince {n} wrote a letter." for n in ("Menshikoff", "Menshikof"))
    text = PAGES.join(said)
    assert outline(index_of(text, ["Menshikoff", "Menshikof"])) == {"Menshikoff, Prince": 1}


@pytest.mark.parametrize(
    "names",
    [
        ("Henry VII", "Henry VIII"),
        ("Francis Orrell", "Frances Orrell"),
        ("Jon Dunn", "Jan Dunn"),
        ("John Brown", "John Browne"),
        ("Mrs. Orrell", "Miss Orrell"),
        ("Hugh Lorne, Jr.,", "Hugh Lorne, Sr.,"),
    ],
)
def test_people_whose_names_only_look_alike_are_both_printed(names):
    text = PAGES.join(f"In that year {name} wrote a long letter." for name in names * 3)
    terms = [name if name.startswith("Henry") else name.split()[1].rstrip(",") for name in names]
    assert len(headings(text, terms)) == 2


def test_a_surname_that_far_outnumbers_its_namesake_keeps_its_entry():
    said = "Then Pardoux painted the river, and Pardoux said that he had never done better."
    text = PAGES.join([*[said] * 12, "His son Lucien Pardoux, a printer, kept the house."])
    assert "Pardoux" in headings(text, ["Pardoux"])


def test_a_noun_that_is_not_counted_stays_singular():
    text = "They seek truth. We speak of truth. Some truths hurt. A lamp burns. The lamps are lit."
    assert sorted(headings(text, ["truth", "lamp"])) == ["lamps", "truth"]


def test_an_acronym_keeps_its_capitals_where_the_book_mostly_has_none():
    text = "We use depth-first search (DFS). " + "The call dfs visits a node. " * 5
    assert "depth-first search (DFS)" in headings(text, ["depth-first search"])


def test_a_wifes_title_is_not_given_to_her_husband():
    text = "Then Ashby Orrell spoke. " * 4 + "Once Mrs. Ashby Orrell came."
    assert "Orrell, Ashby" in headings(text, ["Orrell"])


def test_the_italics_of_a_definition_are_not_a_title():
    index = index_of("This is called a *Markov chain*, or the *Tidal Stream*.", ["Markov chain"])
    assert index.subjects[0].heading.pieces == (("Markov chain", "plain"),)


def test_a_town_is_not_the_painter_who_is_named_after_it():
    text = "The painter Peter van Ghent was born there. " + "They traded in Ghent for years. " * 4
    assert "Ghent (place)" in headings(text, ["Ghent"])


def test_people_can_have_an_index_of_their_own():
    index = index_of("Charles Darwin liked barnacles.", ["Darwin", "barnacle"], names_index=True)
    assert [(name, levels[0].text) for name, levels, _ in index.walk()] == [
        ("", "barnacles"),
        ("names", "Darwin, Charles"),
    ]


def test_an_acronym_leads_to_its_long_form():
    text = "We fit hidden Markov models (HMMs) to speech." + PAGES + "Such HMMs are small."
    assert outline(index_of(text, ["HMM"])) == {
        "hidden Markov models (HMMs)": 2,
        "HMMs": "hidden Markov models",
    }
    assert outline(index_of(text, ["HMM"], acronyms=False)) == {"HMMs": 2}


def test_an_acronym_that_stands_near_its_long_form_needs_no_brackets():
    near = "Try stochastic gradient descent. With SGD it is quick."
    terms = ["stochastic gradient descent", "SGD"]
    assert outline(index_of(near, terms))["SGD"] == "stochastic gradient descent"
    assert outline(index_of(near.replace(" With", PAGES + "With"), terms))["SGD"] == 1


def test_a_synonym_is_referred_on_unless_the_entry_is_short():
    text = "A *rhumb line*, also called a *loxodrome*, is a course."
    assert outline(index_of(text, ["rhumb line"])) == {"loxodrome": 1, "rhumb line": 1}
    text += PAGES + "We steer the rhumb line home."
    assert outline(index_of(text, ["rhumb line"])) == {"loxodrome": "rhumb line", "rhumb line": 2}


def test_variant_spellings_are_one_entry():
    text = PAGES.join(
        [
            "The oestrogen rises. We keep the hashtable here.",
            "Then the estrogen falls. The hash table is large.",
        ]
    )
    found = outline(index_of(text, ["oestrogen", "estrogen", "hashtable", "hash table"]))
    assert found == {"estrogen": "oestrogen", "hashtable": 2, "oestrogen": 2}
    found = outline(index_of(text, ["oestrogen", "estrogen", "hashtable", "hash table"], see=False))
    assert found == {"hashtable": 2, "oestrogen": 2}


def test_a_family_gathers_under_its_head_noun():
    text = PAGES.join(
        [
            "A wallet holds your keys.",
            "A hardware wallet is a small device.",
            "We bought a hardware wallet.",
            "A *paper wallet* can burn. Keep the paper wallet dry.",
        ]
    )
    terms = ["wallet", "hardware wallet", "paper wallet"]
    found = outline(index_of(text, terms))
    assert found["wallet > hardware"] == "hardware wallet"
    assert found["wallet > paper"] == found["paper wallet"] == 1
    assert not any(">" in name for name in outline(index_of(text, terms, families=False)))


def test_a_name_is_no_member_of_a_family():
    said = [
        "A navy is dear, and each navy needs ships.",
        "So the Royal Navy grew.",
        "Any navy rots.",
    ]
    assert not [
        n
        for n in outline(index_of(PAGES.join(said), ["navy", "Royal Navy"]))
        if "oyal" in n and ">" in n
    ]


def test_terms_that_go_together_refer_to_each_other():
    text = PAGES.join(
        [
            "We need latitude and longitude.",
            "Give the latitude and longitude.",
            "Both latitude and longitude are angles.",
            "The longitude is hard.",
            "The latitude is easy.",
        ]
    )
    index = index_of(text, ["latitude", "longitude"])
    assert [entry.see_also[0].target[0].text for entry in index.subjects] == [
        "longitude",
        "latitude",
    ]
    index = index_of(text, ["latitude", "longitude"], see_also=False)
    assert not any(entry.see_also for entry in index.subjects)


def test_a_sustained_discussion_is_a_range_and_the_definition_is_bold():
    paragraph = "The sextant is held up. " + "It is then slowly turned and read again. " * 15
    text = "A *sextant* measures angles." + PAGES + "\n\n".join([paragraph] * 9)
    bold, ranged = index_of(text, ["sextant"]).subjects[0].locators
    assert bold.principal
    assert not bold.until
    assert ranged.until.passage - ranged.place.passage == 8
    plain = index_of(text, ["sextant"], ranges=False, bold=False).subjects[0].locators
    assert not any(locator.until or locator.principal for locator in plain)


def test_the_books_own_subject_gets_no_entry():
    assert headings("% Bees\n\nMany bees make honey.", ["bee", "honey"]) == ["honey"]


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("word", ["éclair", "New, Arthur", "New Deal", "newborn", "zebra"]),
        ("letter", ["éclair", "New, Arthur", "newborn", "New Deal", "zebra"]),
    ],
)
def test_entries_are_filed_word_by_word_or_letter_by_letter(sort, order):
    marks = "".join(rf"\index{{{heading}}}" for heading in sorted(order))
    assert headings(f"Some words{marks} here.", [], sort=sort) == order


def test_code_with_the_noun_for_its_kind_is_one_entry_with_the_code():
    names = ("read_log", "plot_course", "take_sight", "set_sail")
    text = PAGES.join(f"Call the `{name}` function now. Then `{name}` returns." for name in names)
    index = index_of(text, ["read_log", "read_log function"])
    assert [entry.heading.text for entry in index.subjects] == ["read_log"]


def test_a_term_and_its_usual_longer_form_are_one_entry_under_the_longer():
    said = "Sailors trust the rhumb line. A rhumb line is simple, and one rhumb will do."
    index = index_of(PAGES.join([said] * 2), ["rhumb", "rhumb line"])
    assert [entry.heading.text for entry in index.subjects] == ["rhumb line"]


def test_a_short_form_gives_the_longer_term_none_of_its_other_uses(monkeypatch):
    said = ["The mill holds sea water.", "The water wheel turns, as a water wheel does."]
    terms = [entities_of("\n\n".join(said)).find(term)[0] for term in ("water", "water wheel")]
    monkeypatch.setattr(topics, "twins", lambda *_: Twins([], [tuple(terms)], []))
    index = index_of("\n\n".join(said), ["water wheel", "water"])
    assert [(x.place.passage, x.length) for e in index.subjects for x in e.locators] == [(1, 11)]


def test_a_short_form_does_not_join_two_longer_terms():
    said = "The spring tide is high, as any spring tide is. The spring gale is a spring gale."
    index = index_of(said, ["spring tide", "spring gale", "spring"])
    assert {"spring tide", "spring gale"} <= {entry.heading.text for entry in index.subjects}


def test_a_name_that_opens_a_sentence_keeps_all_its_capitals():
    text = "Deep Water Navigation was taught there. Good navigation in deep seas is navigation."
    assert headings(text, ["Deep Water Navigation"]) == ["Deep Water Navigation"]
