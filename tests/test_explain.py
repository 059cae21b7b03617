"""`bbi explain`."""

import pytest
from harbour import CHAPTERS, decider_for
from tools import EXAMPLES, run

from bbi_filter.composing import topics
from bbi_filter.config.heading_names import parse_name
from bbi_filter.entities.twins import Twins
from bbi_filter.tools.explain import Explainer
from bbi_filter.tools.explain.text import as_text


def explained(term, toml="", **options):
    decider, settings = decider_for(toml, **options)
    explanation = Explainer(decider, decider.decide(settings)).explain(parse_name(term))
    return " ".join(as_text(explanation, decider.draft.manuscript).split())


def test_a_term_gets_its_rank_variants_and_a_verdict_on_each_mention():
    extra = {"More": ["p10 Spring tides are high. Neap tides are not."]}
    toml = 'decisions.drop-locator.tide = "the tide leaves"'
    text = explained("Tide", toml, chapters=CHAPTERS | extra)
    for part in (
        "is in the index",
        "Rank: 1 of 7 candidate terms. It is apt.",
        "Variants: tide (3), tides (2)",
        "+ book.md:3: Arriving p2 A red buoy marks the channel, and the «tide» runs hard across",
        "on its keel. No locator: you dropped it.",
        "open sea. No locator: it reads as a passing mention (score 0.10",
        "Neap «tides» are not. No locator: a locator close by",
    ):
        assert part in text


@pytest.mark.parametrize(
    ("term", "toml", "said"),
    [
        (
            "fog",
            "",
            "Better terms and their see entries fill the size of 5. It is number 2 of the next",
        ),
        ("fog", 'decisions.add = "fog"', "is in the index. You asked for it."),
        ("fog", 'decisions.remove = "fog"', "not in the index. You removed it."),
        ("tide", 'decisions.remove = "tide"', "not in the index. You removed it."),
        ("buoy", 'decisions.merge.buoy = "beacon"', "You merged it into “beacon”."),
        ("floats", 'decisions.rename.buoy = "floats"', "rename “buoy” = “floats”"),
        ("soft mud", "", "does not take these words for a term"),
        ("mud > soft", "", "did not choose this subheading"),
        ("ankhor", "", "The book does not have it. Did you mean `anchor`?"),
        ("fog", 'decisions.leave-out = "Leaving"', "in parts that are not indexed"),
        ("tide", "choose = false", "`choose` is off"),
    ],
)
def test_why_a_term_is_in_or_out(term, toml, said):
    assert said in explained(term, toml)


def test_a_term_that_gave_way_to_its_twin_names_it(monkeypatch):
    def twins(entities, *_):
        return Twins([], [], [(entities.find("tide")[0], entities.find("fog")[0])])

    monkeypatch.setattr(topics, "twins", twins)
    assert "It is too like “tide”" in explained("fog")


def test_a_subheading_is_explained_by_its_whole_term():
    files = sorted((EXAMPLES / "book").glob("*.md"))
    flags = ("--set", "decisions.add=compass > magnetic", "--set", "choose=false")
    text = run("bbi", "explain", "compass > magnetic", *files, *flags).stdout
    assert "Rank: " in text
    assert "Variants: magnetic compass (2)" in text


def test_the_command_finds_a_person_under_any_form_of_the_name():
    files = sorted((EXAMPLES / "book").glob("*.md"))
    text = run("bbi", "explain", "Nevil Maskelyne", *files).stdout
    assert text.startswith("“Maskelyne, Nevil” is")
    assert "05-clocks-and-moon.md:" in text
