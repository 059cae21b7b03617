"""The wordings that a passage offers, and the choice among them."""

from types import SimpleNamespace

import numpy as np
import pytest
from prose import PAGES, entities_of, index_of, outline

from bbi_filter.composing.draft import make_draft
from bbi_filter.composing.subheadings.choosing import Wording, Wordings, divide
from bbi_filter.composing.subheadings.scoring import shipped_subheading_model
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Heading
from bbi_filter.ranking.result import Ranking


def drafted(text, *terms):
    found = entities_of(text)
    scores = np.full(len(found), -np.inf)
    for rank, term in enumerate(terms):
        scores[found.find(term)] = -rank
    ranking = Ranking(found, scores, np.full(len(found.term), 0.9), 100)
    return make_draft(found.words.manuscript, ranking, Settings(subheadings=False, language="en"))


def offered(text, *terms):
    """The wordings for the first term, whatever the models think of them."""
    draft, verbs = drafted(text, *terms), shipped_subheading_model().verbs
    wordings = Wordings(draft.ranking, draft.offered.speller, draft.chosen, verbs)
    offers = wordings.offered(draft.chosen[:1])[0]
    return {wordings.heading(offers, at).text for at in range(len(offers.row))}


@pytest.mark.parametrize(
    ("text", "terms", "wording"),
    [
        ("We know the limitations of the sextant.", ["sextant"], "limitations of"),
        ("She sent a letter to John Garside.", ["Garside"], "letter to"),
        ("They praised John Garside's policy.", ["Garside"], "policy of"),
        ("Then John Garside resigned, and his marriage followed.", ["Garside"], "marriage of"),
        ("They grow wheat in Canada.", ["wheat"], "in Canada"),
        ("Then John Garside captured Vicksburg.", ["Garside"], "captures Vicksburg"),
        ("But John Garside was influenced by Kant.", ["Garside"], "influenced by Kant"),
        ("In that winter John Garside died.", ["Garside"], "death of"),
        ("Sailors measured the longitude.", ["longitude"], "measurement of"),
        ("Here John Garside argues that slavery is wrong.", ["Garside", "slavery"], "on slavery"),
        ("Here John Garside argues that slavery is wrong.", ["slavery", "Garside"], "Garside on"),
        ("As John Garside says, “The tide will turn.”", ["Garside"], "quoted"),
        ("This tool is called a *sextant*.", ["sextant"], "defined"),
        (
            "# GARSIDE'S FLEET IN CANADA\n\nShips of Garside went to Canada, as the fleet did.",
            ["Canada"],
            "Garside’s fleet in",
        ),
        ("We plant a binary tree.", ["tree"], "binary"),
        ("# Repair of sextants\n\nA sextant can break.", ["sextant"], "repair of"),
    ],
)
def test_a_passage_offers_what_it_says(text, terms, wording):
    assert wording in offered(text, *terms)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("But John Garside never captured Vicksburg.", "Garside"),
        ("Then John Garside would capture Vicksburg.", "Garside"),
        ("The army of John Garside captured Vicksburg.", "Garside"),
        ("Then John Garside met Hugh Lorne before his death.", "Garside"),
        ("Then John Garside wept at her death.", "Garside"),
        ("Let's code the tests. The code is short.", "code"),
    ],
)
def test_it_does_not_offer_what_it_does_not_say(text, term):
    assert not {"captures Vicksburg", "death of", "’s", "let’s"} & offered(text, term)


def divided(*wordings, pages=10):
    """Ten pages on one topic, and wordings with the pages that support them."""
    draft = drafted(PAGES.join(["The sextant is here."] * pages), "sextant")
    (topic,), locators = draft.chosen, draft.drafter.locators
    found = locators.discussions(topic.rows, [])
    given = [Wording(Heading.of(t), topic.rows[at].tolist(), real, -1) for t, at, real in wordings]
    left, divisions = divide(topic, found, given, [Heading.of("brass")], locators)
    return len(left), {each.heading.text: len(each.discussions) for each in divisions}


def test_a_work_by_an_artist_is_not_offered_as_a_likeness_of_him():
    assert "statue of" not in offered("They set up John Garside's statue of Venus.", "Garside")
    assert "statue of" in offered("They set up a statue of John Garside.", "Garside")


def test_no_subheading_is_a_twin_of_another_or_of_its_heading():
    wordings = ("origin of", "true origin of", "origins of", "brass", "sextants", "repair of")
    found = divided(*((text, [page], 0.5) for page, text in enumerate(wordings)))
    assert found == (8, {"origin of": 1, "repair of": 1})


def test_of_two_words_for_one_aspect_only_the_likelier_is_a_subheading():
    wordings = ("cult of", "worship of", "dances of", "dancing of")
    found = divided(*((text, [page], 0.5) for page, text in enumerate(wordings)))
    assert found == (8, {"cult of": 1, "dances of": 1})


def test_only_a_long_list_takes_a_less_likely_wording():
    assert divided(("repair of", [0, 1], 0.03)) == (8, {"repair of": 2})
    assert divided(("repair of", [0, 1], 0.03), pages=4) == (4, {})


def test_no_passage_is_dropped_for_want_of_a_wording():
    text = PAGES.join(["Again the sextant was there."] * 12)
    assert outline(index_of(text, ["sextant"])) == {"sextant": 12}


def test_a_long_list_joins_neighbouring_pages_into_ranges():
    page = "\n\n```\n" + "listing " * 350 + "\n```\n\n"
    text = PAGES.join([page.join(["Again the sextant was there."] * 2)] * 5)
    locators = index_of(text, ["sextant"]).subjects[0].locators
    assert (len(locators), sum(bool(each.until) for each in locators)) == (7, 3)


def test_the_models_keep_a_plain_wording_and_refuse_a_stray_one():
    said = ["We trace the origin of the sextant.", "It lay ten miles from the sextant."]
    text = PAGES.join([*said, said[0], *["Again the sextant was there."] * 8])
    assert [name for name in outline(index_of(text, ["sextant"])) if ">" in name] == [
        "sextant > origin of"
    ]


def test_no_subheading_repeats_the_main_heading_below_it():
    def wordings(*terms):
        draft, model = drafted("The sextant mirror was dull.", *terms), shipped_subheading_model()
        trusting = SimpleNamespace(uses=model.uses, predict=lambda *_: np.ones((2, 1)))
        reader = Wordings(draft.ranking, draft.offered.speller, draft.chosen, model.verbs)
        found = reader.of(draft.chosen[:1], trusting)
        return [wording.heading.text for each in found.values() for wording in each]

    assert wordings("sextant") == ["mirror"]
    assert wordings("sextant", "sextant mirror") == []
