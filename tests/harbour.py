"""A tiny book with a ranking made by hand, so that tests of decisions depend on no model."""

from pathlib import Path

import numpy as np

from bbi_filter.analysis.keys import phrase_key
from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.heading_names import plain_name
from bbi_filter.config.loading import settings_from
from bbi_filter.entities.names import find_names
from bbi_filter.entities.table import Entities
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import Manuscript, Passage, Role, Run, Section
from bbi_filter.pipeline import read_words
from bbi_filter.ranking.result import Ranking
from bbi_filter.tex.makeindex import parse_mark

CHAPTERS = {
    "Arriving": [
        "p1 The pilot climbs aboard well outside the bar and takes the con.",
        "p2 A red buoy marks the channel, and the tide runs hard across it.",
        "p3 Then the anchor goes down in soft mud behind the mole.",
    ],
    "Lying alongside": [
        "p4 At low water the tide leaves every small boat standing on its keel.",
        "p5 A bell buoy can be heard from the quay on a still night.",
        "p6 The beacon burns all night, so the pilot sleeps badly in his hut.",
    ],
    "Leaving": [
        "p7 Weighing the anchor takes six strong hands and most of an hour.",
        "p8 Fog hides the beacon, and a careless slip puts the ship on the sand.",
        "p9 In passing we note the tide once more before the open sea.",
    ],
}
TERMS = ["tide", "anchor", "pilot", "buoy", "beacon", "quay", "fog"]
"""Best first; five are chosen."""


def manuscript_of(chapters=CHAPTERS, marks=()):
    """Paragraphs lie pages apart. `marks` pairs a makeindex entry with a paragraph's label."""
    sections, passages = [Section("", 0)], []
    for number, (title, paragraphs) in enumerate(chapters.items(), 1):
        sections.append(Section(title, 1, 0, title.lower().replace(" ", "-"), str(number)))
        passages.append(Passage(title, [], number, Role.TITLE, "book.md", len(passages) + 1))
        for text in paragraphs:
            runs = [Run(0, len(text), Role.PLAIN, True)]
            passages.append(
                Passage(text, runs, number, Role.PLAIN, "book.md", len(passages) + 1, 900)
            )
    at = {passage.text.split()[0]: number for number, passage in enumerate(passages)}
    own = [parse_mark(entry, Place(at[label], 2)) for entry, label in marks]
    return Manuscript(sections, passages, own, "Harbours")


def decider_for(toml="", chapters=CHAPTERS, marks=(), terms=TERMS, path=Path("bbi.toml")):
    manuscript, settings = manuscript_of(chapters, marks), settings_from(toml, path)
    words = read_words(manuscript, settings)
    keys = [phrase_key(term, words.rules) for term in terms]
    at = np.flatnonzero(np.isin(words.key, np.array(keys, dtype=np.uint64)))
    found = Entities.of_spans(find_names(words), at, at)
    scores = np.array([-float(keys.index(int(key))) for key in found.keys])
    passing = ["passing" in manuscript.passages[n].text for n in words.passage[found.last]]
    ranking = Ranking(
        found, scores, np.where(passing, 0.1, 0.9), 5, reasons=lambda term: ["It is apt."]
    )
    return Decider(make_draft(manuscript, ranking, settings)), settings


def decided(toml="", **options):
    decider, settings = decider_for(toml, **options)
    return decider.decide(settings)


def lines(result):
    """Each entry's locators, as paragraph labels with * for bold, and its references."""
    passages = result.tree.finder.draft.manuscript.passages

    def label(place):
        return passages[place.passage].text.split()[0]

    return {
        plain_name(levels): " ".join(
            [
                *(
                    "*" * x.principal + label(x.place) + (f"-{label(x.until)}" if x.until else "")
                    for x in entry.locators
                ),
                *(f"see {plain_name(one.target)}" for one in entry.see),
                *(f"also {plain_name(one.target)}" for one in entry.see_also),
            ]
        )
        for _, levels, entry in result.index.walk()
    }
