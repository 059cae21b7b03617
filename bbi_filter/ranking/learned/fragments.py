"""Terms that the book uses only as part of longer ones. They read as nonsense in an index."""

import numpy as np

from bbi_filter.arrays import Flags, shifted
from bbi_filter.manuscript import Role
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.name_parts import is_numeral, known_forenames
from bbi_filter.terms.phrases import MARKED, content_words
from bbi_filter.terms.tags import MODIFIERS, NOUNS, Tag

_NEARLY_ALL = 0.9
_MOST = 0.7


def fragments(candidates: Candidates) -> Flags:
    words, first, last = candidates.words, candidates.first, candidates.last

    def before(flags: Flags) -> Flags:
        return (shifted(flags, -1) & ~words.opens_sentence)[first]

    def after(flags: Flags) -> Flags:
        return shifted(flags & ~words.opens_sentence, 1)[last]

    def in_share(flags: Flags, share: float) -> Flags:
        return candidates.total(flags) >= share * candidates.counts

    marked, proper = words.having(MARKED) & words.is_word, words.proper & words.telling_case
    set_off = marked[first] & marked[last] & ~before(marked) & ~after(marked)
    stands_alone = set_off | words.having(Role.CODE)[last]
    stands_alone |= candidates.names.surname_length[last] > 0
    titles = words.among(words.rules.regal | words.rules.honorifics)
    # "Royal" of "Royal Observatory", "York" of "New York"
    cut_name = words.proper[last] & (after(proper) | before(proper & ~titles))
    # "small-study" of "small-study effects"
    modifier = after(words.tagged(*NOUNS)) & (~words.proper | words.tagged(*MODIFIERS))[last]
    # "value theorem" of "mean value theorem"
    tail = (last > first) & before(content_words(words)) & (candidates.counts > 2)[candidates.term]
    # "Belgian"
    of_a_place = (words.proper & words.tagged(Tag.ADJECTIVE))[last] & (last == first)
    # "Holland and Zeeland", of which each is often named alone
    inner = np.minimum(first + 1, last)
    uses = words.count_by_word(words.proper)
    pair = (last == first + 2) & words.among({words.rules.conjunction})[inner]
    pair &= np.minimum(uses[first], uses[last]) > 1.5 * candidates.counts[candidates.term]
    # "Henry", in a book of several Henrys
    goes_on = words.count_by_word(words.proper & shifted(proper | words.where(is_numeral), 1))
    forename = (words.among(known_forenames()) & words.proper & (5 * goes_on >= 2 * uses))[last]
    cut: Flags = candidates.most(pair | (forename & (first == last)))
    cut |= in_share(of_a_place & modifier, _MOST)
    for kind in (cut_name, modifier, tail):
        cut |= in_share(kind, _NEARLY_ALL)
    return cut & ~candidates.most(stands_alone)
