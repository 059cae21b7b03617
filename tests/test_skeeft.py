"""Teeft and both forms of Skeeft, on cases worked by hand, and the graph and the summary."""

from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx
from tagged import by_cell, by_term, names_of, words_of
from tools import EXAMPLES, run

from bbi_filter.composing.digest import Part, digest
from bbi_filter.config.methods import SkeeftSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.entities.resolving import resolve
from bbi_filter.model.index import Heading, Piece
from bbi_filter.ranking import skeeft
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.skeeft import teeft
from bbi_filter.rendering.spelling import as_text
from bbi_filter.tools.digest import graph_picture, summary_page

# Counts:      hull  mast  star   total
#   part 0      3     1     0       4
#   part 1      1     1     4       6
PARTS = ("hull, hull, hull, mast.", "hull, mast, star, star, star, star.")
F = {("hull", 0): 6 / 8, ("mast", 0): 2 / 6, ("hull", 1): 2 / 10, ("mast", 1): 2 / 8}
F["star", 1] = 8 / 10
PART_MEANS = ((6 / 8 + 2 / 6) / 2, (2 / 10 + 2 / 8 + 8 / 10) / 3)
SVG = "{http://www.w3.org/2000/svg}"


def settings(**own):
    return Settings(method="skeeft", skeeft=SkeeftSettings(**own))


def kept(selection):
    cells = selection.features.cells
    found = by_cell(cells, selection.contrast * selection.selected)
    return {cell: contrast for cell, contrast in found.items() if contrast}


def test_teeft_takes_longest_runs_and_their_words():
    words = words_of("The magnetic compass needle has a red iron b52x tip.")
    found = set(names_of(teeft.teeft_terms(find_names(words))))
    assert found == {"magnetic compass needle", "magnetic", "compass", "needle", "iron"}


@pytest.mark.parametrize(("padding", "least"), [(0, 1), (400, 4), (1000, 7)])
def test_teeft_asks_more_uses_of_a_word_in_a_longer_part(padding, least):
    uses = {"hull": 1, "mast": 3, "keel": 4, "star": 6, "moon": 7}
    text = "".join(f"{word}, " * count for word, count in uses.items())
    words = words_of(text + "true north." + " We go." * padding)
    found = set(
        names_of(teeft.frequent_enough(teeft.teeft_terms(find_names(words)), words.passage))
    )
    expected = {word for word, count in uses.items() if count >= least} | {"true north"}
    assert found - {"true", "north"} == expected


def test_specificity_is_a_share_over_a_reference_weight():
    words = words_of(PARTS[0])
    cells = Cells(teeft.teeft_terms(find_names(words)), words.passage)
    reference = np.array([{"hull": 6e-5, "mast": 1e-5}[n] for n in names_of(cells.entities)])
    found = by_cell(cells, teeft.specificity(cells, reference))
    assert found == approx({("hull", 0): 0.5, ("mast", 0): 1})


def test_feature_recall_precision_and_f_measure():
    features = skeeft.select_terms(find_names(words_of(*PARTS)), settings()).features
    assert by_cell(features.cells, features.recall)["hull", 1] == 1 / 4
    assert by_cell(features.cells, features.precision)["hull", 1] == 1 / 6
    assert by_cell(features.cells, features.f_measure) == approx(F)


def test_the_paper_wants_a_term_above_its_own_mean_and_the_mean_of_all():
    # "star" only equals its own mean; "mast" passes its own in part 0, but not that of all, 0.52.
    selection = skeeft.select_terms(find_names(words_of(*PARTS)), settings(variant="paper"))
    assert kept(selection) == approx({("hull", 0): 0.75 / ((0.75 + 0.2) / 2)})


def test_the_program_compares_a_term_with_its_part():
    # The pooled mean of the parts' and the terms' means is 0.505.
    selection = skeeft.select_terms(find_names(words_of(*PARTS)), settings())
    expected = {("hull", 0): 0.75 / PART_MEANS[0], ("star", 1): 0.8 / PART_MEANS[1]}
    assert kept(selection) == approx(expected)


@pytest.mark.parametrize(("merge", "combine"), [("mean", np.mean), ("max", max), ("sum", sum)])
def test_a_title_term_skips_selection_and_gets_the_programs_bonus(merge, combine):
    words = words_of(*PARTS, title="The story of the mast and the anchor")
    ranking = skeeft.rank(resolve(words), settings(merge=merge))
    contrasts = [F["mast", part] / PART_MEANS[part] for part in (0, 1)]
    assert by_term(ranking.entities, ranking.scores)["mast"] == approx(combine(contrasts) + 100)


def test_the_final_filter_keeps_terms_that_reach_the_mean_score():
    ranking = skeeft.rank(resolve(words_of(*PARTS)), settings(ratio=1))
    assert ranking.size == 1
    assert by_term(ranking.entities, ranking.scores)["mast"] == -np.inf


@pytest.mark.parametrize(
    ("own", "parts"), [({}, 3), ({"level": 1}, 2), ({"parts": "paragraphs"}, 6)]
)
def test_parts_are_the_sections_down_to_a_level(own, parts):
    words = words_of("# Ships", PARTS[0], "## Masts", PARTS[0], "# Stars", PARTS[1])
    assert (
        len(skeeft.select_terms(find_names(words), settings(**own)).features.cells.part_lengths)
        == parts
    )


def test_other_candidates_can_stand_in_for_teeft():
    ranking = skeeft.rank(
        resolve(words_of("The sea, the sea.", "An oar.")), settings(candidates="nouns")
    )
    assert "sea" in names_of(ranking.entities)


def test_a_summary_keeps_the_strong_sentences_in_order():
    strong = ["The keel meets the hull and keel.", "The hull meets hull and keel and hull."]
    ships = f"{strong[0]} We go to the hull now. We go by dock, rope, mast and deck. {strong[1]}"
    words = words_of("# Ships", ships, "# Sky", "We go by star and star, moon, planet and comet.")
    first, second = digest(words, settings())
    assert (first.title, second.title) == ("Ships", "Sky")
    assert [heading.text for heading in first.terms] == ["hull", "keel"]
    assert list(map(as_text, first.summary)) == strong


def test_titles_and_terms_stay_text():
    parts = [Part("<b>R&D</b>", {Heading.of("1. <x>\0"): 2.0}, [[Piece("# *not* <i>")]])]
    picture = ElementTree.fromstring(graph_picture(parts))
    assert [text.text for text in picture.iter(f"{SVG}text")] == ["<b>R&D</b>", "1. <x>"]
    page = run("pandoc", "-t", "plain", stdin=summary_page(parts)).stdout
    assert page.split() == ["<b>R&D</b>", "1.", "<x>", "#", "*not*", "<i>"]


def test_bbi_index_draws_the_graph_and_writes_the_summary(tmp_path):
    chapters = sorted((EXAMPLES / "book").glob("*.md"))
    extras = ("--graph", tmp_path / "graph.svg", "--summary", tmp_path / "summary.md")
    run("bbi", "index", *chapters, "--method", "skeeft", "--set", "skeeft.level=1", *extras)
    picture = ElementTree.parse(tmp_path / "graph.svg")
    labels = [text.text for text in picture.iter(f"{SVG}text")]
    assert {"4 The Longitude Problem", "longitude"} <= set(labels)
    nodes = {(node.get("cx"), node.get("cy")) for node in picture.iter(f"{SVG}circle")}
    lines = list(picture.iter(f"{SVG}line"))
    assert {(line.get(f"x{end}"), line.get(f"y{end}")) for line in lines for end in "12"} == nodes
    section = (tmp_path / "summary.md").read_text("utf-8").split("## 4 The Longitude Problem")[1]
    terms, summary = section.split("\n\n")[1:3]
    assert "longitude" in terms.split(" · ")
    assert summary.startswith("> ")
