"""Rank candidates within segments of the book, then merge the segments' rankings.

Mateusz Parzonka, "Using Text Segmentation to Improve Back-Of-The-Book Indexing",
bachelor thesis, TU Darmstadt, 2010, chapter 3.

Departures from the thesis:
- Variants of a term are one term, and a personal name counts as its surname.
- Contents, bibliography and the like are left out.
- A term is counted where it is a candidate; the thesis searches the text for it.
- Tags, chunks and entities come from spaCy pipelines, not TreeTagger and Stanford's recogniser.
- tf-idf divides by log(1 + df), as log(df) is 0 for a term in one book.
- `wordfreq` stands in for Web 1T.
- TextRank does not merge neighbouring candidates afterwards.
- TextTiling follows Hearst (1997), not Choi's program. Sections are a further segmenter.
- The thesis chooses headings only. Locators go where a term is densest.
"""

from bbi_filter.analysis.arrays import Floats
from bbi_filter.config.settings import Settings
from bbi_filter.entities.patterns import extract
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells, usual_size
from bbi_filter.ranking.result import Ranking
from bbi_filter.ranking.segments.aggregation import aggregate
from bbi_filter.ranking.segments.rankers import score_cells
from bbi_filter.ranking.segments.segmenters import segment

_LOCATOR_SENTENCES = 15


def rank(found: Entities, settings: Settings) -> Ranking:
    own = settings.segments
    entities = extract(found.names, own.candidates, settings)
    cells = Cells(entities, segment(found.words, own))
    local = score_cells(cells, settings)

    def reasons(term: int) -> list[str]:
        mine = cells.rows(term)
        best = local[mine].argmax()
        return [
            f"It occurs in {len(mine)} of {len(cells.part_lengths)} segments.",
            f"Its best {own.ranker} score is {local[mine][best]:.3g}, in segment "
            f"{cells.part[mine][best] + 1}, where its count is {cells.count[mine][best]}.",
        ]

    scores = aggregate(cells, local, own.aggregation)
    size = usual_size(found.words, own.ratio)
    return Ranking(entities, scores, _density(entities), size, reasons=reasons)


def _density(entities: Entities) -> Floats:
    """A term's count in a run of sentences, against its count in the run that has most of it."""
    cells = Cells(entities, entities.words.sentence // _LOCATOR_SENTENCES)
    return cells.at_first_mentions(cells.count / (cells.best(cells.count)[cells.term] + 1))
