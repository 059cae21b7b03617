"""Terms that the book uses only as part of longer ones. They read as nonsense in an index."""

import numpy as np

from bbi_filter.analysis.arrays import Flags, shifted
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.name_parts import is_numeral, known_forenames
from bbi_filter.entities.phrases import MARKED, content_words
from bbi_filter.model.manuscript import Role

_NEARLY_ALL = 0.9
_MOST = 0.7


def fragments(candidates: Candidates) -> Flags:
    words, first, last = candidates.words, candidates.first, candidates.last
    rules = words.rules

    def before(flags: Flags) -> Flags:
        return (shifted(flags, -1) & ~words.opens_sentence)[first]

    def after(flags: Flags) -> Flags:
        return shifted(flags & ~words.opens_sentence, 1)[last]

    def in_share(flags: Flags, share: float = _NEARLY_ALL) -> Flags:
        return candidates.total(flags) >= share * candidates.counts

    article = words.among(rules.articles)
    marked, proper = words.having(MARKED) & words.is_word, words.proper & words.telling_case
    set_off = marked[first] & marked[last] & ~before(marked & ~article) & ~after(marked)
    stands_alone = set_off | words.having(Role.CODE)[last]
    stands_alone |= candidates.names.surname_length[last] > 0
    titles = article | words.among(rules.regal | rules.honorifics | rules.place_titles)
    modifier = after(words.tagged(*NOUNS)) & (~words.proper | words.tagged(*MODIFIERS))[last]
    uses, counts = words.count_by_word(words.proper), candidates.counts[candidates.term]
    joined = (last == first + 2) & shifted(words.among({rules.conjunction}), 1)[first]
    goes_on = words.count_by_word(
        words.proper & shifted(proper | words.where(is_numeral, words.upper), 1)
    )
    forename = words.among(known_forenames()) & words.proper & (5 * goes_on >= 2 * uses)
    national = words.proper & words.tagged(Tag.ADJECTIVE)
    kinds = (
        # "Royal" of "Royal Observatory", "York" of "New York"
        in_share(words.proper[last] & (after(proper) | before(proper & ~titles))),
        # "small-study" of "small-study effects"
        in_share(modifier),
        # "value theorem" of "mean value theorem"
        in_share((last > first) & before(content_words(words)) & (counts > 2)),
        # "Belgian"
        in_share(modifier & (last == first) & national[last], _MOST),
        # "Holland and Zeeland", of which each is often named alone
        in_share(joined & (np.minimum(uses[first], uses[last]) > 1.5 * counts)),
        # "Henry", in a book of several Henrys
        in_share(forename[last] & (first == last)),
    )
    cut: Flags = np.any(kinds, axis=0) & ~candidates.most(stands_alone)
    return cut
