"""Candidates, their variants, and the passages that they may come from."""

import numpy as np
import pytest
from prose import entities_of, manuscript_of, odd_texts, spellings

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.scope import indexable
from bbi_filter.entities.aliases import find_aliases
from bbi_filter.ranking.learned.fragments import fragments

ENGLISH = rules_for("en")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("binary tree", "Binary Trees"),
        ("matrix", "matrices"),
        ("colour centre", "color centers"),
        ("well-ordering", "well ordering"),
        ("Poincaré's lemma", "Poincare lemma"),
        ("library", "libraries"),
        ("API", "APIs"),
        ("menu", "menus"),
        ("gas", "gases"),
        ("lens", "lenses"),
        ("glorphism", "glorphisms"),
    ],
)
def test_variants_share_a_key(one, other):
    assert phrase_key(one, ENGLISH) == phrase_key(other, ENGLISH)


@pytest.mark.parametrize(
    ("one", "other"),
    [("tree list", "list tree"), ("new", "news"), ("not", "notes"), ("plan", "planes")],
)
def test_different_terms_do_not(one, other):
    assert phrase_key(one, ENGLISH) != phrase_key(other, ENGLISH)


def test_noun_phrases_code_and_emphasis_are_candidates():
    found = spellings(
        entities_of(
            "The law of large numbers governs a fair coin. Fair coins are rare. "
            "We call `read_csv` twice, and say that a set is *bounded above*."
        )
    )
    assert {"fair coin", "Fair coins"} in found
    assert {"law of large numbers"} in found
    assert {"read_csv"} in found
    assert not any("governs" in text for term in found for text in term)


def test_a_person_is_not_the_thing_of_the_same_name():
    found = entities_of("Mr. Wood sold the wood. Then Dr. Wood burned some more wood.")
    assert sorted(map(sorted, (spellings(found)[term] for term in found.find("wood")))) == [
        ["Wood"],
        ["wood"],
    ]


def _named(found, pairs):
    return {tuple(found.text(found.starts[term]) for term in pair) for pair in pairs}


def test_acronyms_are_joined_either_way_round():
    found = entities_of(
        "We fit a hidden Markov model (HMM) to the signal. The CPU (central processing unit) "
        "runs hot. A cold wind (NW) blows."
    )
    assert _named(found, find_aliases(found).acronyms.items()) == {
        ("HMM", "hidden Markov model"),
        ("CPU", "central processing unit"),
    }


def test_a_synonym_is_a_name_for_a_term_and_not_for_a_description():
    found = entities_of(
        "A *rhumb line*, also called a *loxodrome*, crosses each meridian alike. A method that "
        "does its job with little real effort is sometimes called a *veneer*."
    )
    assert _named(found, find_aliases(found).synonyms) == {("rhumb line", "loxodrome")}


def test_parts_of_longer_terms_are_fragments():
    found = entities_of(
        "They built the Royal Observatory on a hill. We use the mean value theorem. " * 3
    )
    cut = {found.text(found.starts[term]) for term in np.flatnonzero(fragments(found))}
    assert "value theorem" in cut
    assert not found.find("Observatory")
    assert not {"Royal Observatory", "mean value theorem", "hill"} & cut


def test_apparatus_is_left_out_but_a_chapter_about_it_is_not():
    body = "This chapter says how pointers work, and it does so at some length. " * 40
    manuscript = manuscript_of(
        f"# References\n\n{body}\n\n# Acknowledgements\n\nThanks to Ann.\n\n"
        "# Bibliography\n\nSmith, A. (1990). Pointers.\n"
    )
    kept = [manuscript.passages[number].text[:10] for number in indexable(manuscript, ENGLISH)]
    assert kept == ["References", "This chapt"]


def test_every_mention_lies_within_one_passage():
    for words in odd_texts(25):
        found = entities_of("Ships sail. " + " ".join(words))
        assert (found.first <= found.last).all(), words
        assert (found.words.passage[found.first] == found.words.passage[found.last]).all(), words


def test_a_bare_adjective_is_no_heading():
    found = entities_of(
        "A set is called *convex* if it bulges. This one is convex, and that is too."
    )
    assert fragments(found)[found.find("convex")].tolist() == [True]


def test_two_people_are_no_heading_but_a_title_is():
    text = "John Garside met Mary Orrell. Then Garside and Orrell read *Romeo and Juliet* aloud."
    found = entities_of(text)
    unfit = fragments(found)
    assert unfit[found.find("Garside and Orrell")].tolist() == [True]
    assert unfit[found.find("Romeo and Juliet")].tolist() == [False]


def test_half_of_a_latin_tag_opens_no_term():
    found = entities_of("The per capita income grew, as a priori reasoning would suggest.")
    assert found.find("income")
    assert not found.find("capita income") + found.find("priori reasoning")


def test_the_second_word_of_a_latin_name_is_no_heading():
    found = entities_of("We planted *Viola hirsuta* and a bed of *Vicia hirsuta* there.")
    unfit = fragments(found)
    assert unfit[found.find("hirsuta")].tolist() == [True]
    assert unfit[found.find("Viola hirsuta")].tolist() == [False]
