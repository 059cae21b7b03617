"""Let the parts of a document compete for its terms.

Pascal Cuxac, Nicolas Kieffer and Jean-Charles Lamirel, "SKEEFT: indexing method taking into
account the structure of the document", 2019. The variant `program` follows their tdm-skeeft.

Departures from both:
- Variants of a term are one term, and a personal name counts as its surname.
- Contents, bibliography and the like are left out.
- Teeft takes its tags from spaCy, not from a lexicon, and keeps hyphenated words.
- `wordfreq` stands in for the Brown corpus in Teeft's specificity.
- The paper does not define its final merge and filter, and the program has no filter. Here a term
  passes if it reaches the mean score, and no more pass than an index of usual size holds.
- Neither chooses locators. Here they are the parts in which a term is selected and at least as
  strong as it is on average.
"""

import logging
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Ints
from bbi_filter.analysis.words import Words
from bbi_filter.config.methods import SkeeftSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import Names
from bbi_filter.entities.patterns import extract, tag_texts
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells, numbered, section_parts, usual_size
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking
from bbi_filter.ranking.skeeft import teeft
from bbi_filter.ranking.skeeft.features import Features

log = logging.getLogger(__name__)

TITLE_BONUS = 50


@dataclass
class Selection:
    """The terms that stand for each part."""

    features: Features
    selected: Flags
    contrast: Floats
    bonus: Floats
    """For each term, what the program adds for standing in the document's title."""


def rank(found: Entities, settings: Settings) -> Ranking:
    selection = select_terms(found.names, settings)
    features, cells = selection.features, selection.features.cells
    scores = merged(selection, settings.skeeft.merge)
    passing = above_mean(scores - selection.bonus) | (selection.bonus > 0)
    size = min(int(passing.sum()), usual_size(found.words, settings.skeeft.ratio))
    strong = selection.selected & (features.f_measure >= features.term_means[cells.term])
    relative = features.f_measure / cells.best(features.f_measure)[cells.term]
    mention_scores = cells.at_first_mentions(WORTH_A_LOCATOR * (strong + 0.99 * relative))

    def reasons(term: int) -> list[str]:
        mine = cells.rows(term)
        told = [
            f"It is selected in {selection.selected[mine].sum()} of the {len(mine)} parts that "
            f"have it, and its highest contrast is {selection.contrast[mine].max():.2f}."
        ]
        return told + ["It stands in the book's title."] * bool(selection.bonus[term])

    return Ranking(cells.entities, scores, mention_scores, size, reasons=reasons)


def select_terms(names: Names, settings: Settings) -> Selection:
    own, words = settings.skeeft, names.words
    parts = _parts(words, own)
    entities = _terms(names, settings)
    if own.candidates == "teeft":
        entities = teeft.frequent_enough(entities, parts)
    cells = Cells(entities, parts)
    features = Features(cells, _weights(cells, own))
    if own.variant == "paper":
        return Selection(features, *features.by_paper(), np.zeros(len(entities)))
    selected, contrast = features.by_program()
    title = _terms(tag_texts([words.manuscript.title], words, settings), settings)
    lengths = (entities.last - entities.first + 1)[entities.starts]
    bonus = TITLE_BONUS * cells.total(np.isin(entities.keys, title.keys)[cells.term]) * lengths
    return Selection(features, selected | (bonus > 0)[cells.term], contrast, bonus)


def merged(selection: Selection, merge: str) -> Floats:
    """For each term, its contrasts in the parts that selected it, as one score."""
    cells, kept = selection.features.cells, selection.contrast * selection.selected
    parts = cells.total(selection.selected)
    scores = cells.best(kept) if merge == "max" else cells.total(kept)
    scores = scores / np.maximum(parts, 1) if merge == "mean" else scores
    return np.where(parts > 0, scores + selection.bonus, -np.inf)


def above_mean(scores: Floats) -> Flags:
    known = scores[np.isfinite(scores)]
    return scores >= float(known.sum()) / max(len(known), 1) - 1e-9


def _parts(words: Words, settings: SkeeftSettings) -> Ints:
    if settings.parts == "sections":
        parts = section_parts(words, settings.level)
        if parts.any():
            return parts
        log.info("bbi: the book has no sections to compare, so skeeft compares paragraphs.")
    return numbered(words.passage)


def _terms(names: Names, settings: Settings) -> Entities:
    name = settings.skeeft.candidates
    return teeft.teeft_terms(names) if name == "teeft" else extract(names, name, settings)


def _weights(cells: Cells, settings: SkeeftSettings) -> Floats:
    match settings.weight:
        case "count":
            return cells.count.astype(float)
        case "share":
            return teeft.shares(cells)
        case "specificity":
            return teeft.specificity(cells, teeft.reference_weights(cells.entities))
