"""Choose terms together with their contexts, by indexability and context weight.

Zhaohui Wu, Zhenhui Li, Prasenjit Mitra and C. Lee Giles, "Can Back-of-the-Book Indexes be
Automatically Created?", CIKM 2013.

Departures from the paper:
- Variants of a term are one term, and a personal name counts as its surname.
- Contents, bibliography and the like are left out.
- Titles come from the markup, not from a table of contents. Tags come from spaCy.
- Effective length is the share of words in candidates (section 3.3), not of n-grams (3.4).
- The paper does not say how each part is brought into [0, 1]. Here it is divided by its highest
  value, and term frequency is log(1 + tf) unless `frequency-scale` says otherwise.
- PMI is 0 for one word, which the paper leaves open, and for a phrase with under `pmi-count` uses.
- Only a shortlist of terms is looked up in the wiki. Without a wiki, indexability is the mean of
  its other two parts.
- The coverage repair stops when its bound cannot be met.
- bbi's `size` counts headings, so it sets s to the number of items that hold as many terms.
"""

import logging

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.config.settings import Settings
from bbi_filter.entities.patterns import extract
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells, usual_size
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking
from bbi_filter.ranking.wu.contexts import Contexts
from bbi_filter.ranking.wu.indexability import normalised, pmi
from bbi_filter.ranking.wu.selection import select

log = logging.getLogger(__name__)


def rank(found: Entities, settings: Settings) -> Ranking:
    contexts = Contexts(found.words, settings.wu.context)
    items = Cells(extract(found.names, "wu", settings), contexts.of_word)
    weight = contexts.weights(items.entities, settings.wu)[items.part]
    return rank_items(items, contexts, weight, settings)


def rank_items(items: Cells, contexts: Contexts, weight: Floats, settings: Settings) -> Ranking:
    """Algorithm 1, given the weight of each item's context."""
    own = settings.wu
    parts = _indexability_parts(items, weight, settings)
    indexability = np.mean(list(parts.values()), axis=0)
    score = weight * indexability
    fit = (weight >= own.least_weight) & (indexability >= own.least_indexability)
    pool = np.flatnonzero(fit)
    size = usual_size(contexts.words, own.ratio)
    if isinstance(settings.size, int):
        size = _items_for(settings.size, items.term[pool], score[pool])
    widest_gap = own.widest_gap or contexts.shortest_section()
    chosen = np.zeros(len(score), dtype=bool)
    chosen[pool[select(items.part[pool], score[pool], size, widest_gap, len(contexts))]] = True
    # Chosen items take the upper half of the scale. The rest stay in order below them.
    standing = WORTH_A_LOCATOR * (chosen + 0.99 * normalised(score))

    def reasons(term: int) -> list[str]:
        mine = items.rows(term)
        best = mine[score[mine].argmax()]
        shares = ", ".join(f"{name} {values[best]:.2f}" for name, values in parts.items())
        return [
            f"Its best context has weight {weight[best]:.2f}.",
            f"Its indexability there is {indexability[best]:.2f}: {shares}.",
            f"Of its {len(mine)} contexts, {fit[mine].sum()} passed both thresholds "
            f"and {chosen[mine].sum()} made the best {size} items.",
        ]

    return Ranking(
        items.entities,
        items.best(np.where(fit, standing, -np.inf)),
        items.at_first_mentions(standing * fit),
        len(np.unique(items.term[chosen])),
        reasons=reasons,
    )


def _indexability_parts(items: Cells, weight: Floats, settings: Settings) -> dict[str, Floats]:
    """For each item, each part of its indexability, from 0 to 1."""
    counts = items.entities.counts
    frequency = np.log1p(counts) if settings.wu.frequency_scale == "log" else counts
    parts = {
        "frequency": normalised(frequency)[items.term],
        "PMI": normalised(pmi(items.entities, settings.wu.pmi_count))[items.term],
    }
    if not settings.knowledge:
        log.info(
            "bbi: wu runs offline, on frequency and PMI. "
            '`knowledge = "wikipedia"` in bbi.toml adds the rest.'
        )
        return parts
    from bbi_filter.ranking.wu.knowledge import wiki_parts

    promise = items.best(weight * (parts["frequency"] + parts["PMI"]))
    shortlist = np.argsort(-promise, kind="stable")[: settings.wu.shortlist]
    return parts | wiki_parts(items, shortlist, settings)


def _items_for(terms: int, term: Ints, score: Floats) -> int:
    """The most of the best items that hold no more than this many terms."""
    debuts = np.sort(np.unique(term[np.argsort(-score, kind="stable")], return_index=True)[1])
    return int(debuts[terms]) if terms < len(debuts) else len(term)
