"""What is no heading: a bare adjective, two people, or a term used only within longer ones."""

import numpy as np

from bbi_filter.analysis.arrays import Flags, shifted
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.entities.name_model import shipped_name_model
from bbi_filter.entities.phrases import MARKED, content_words, species
from bbi_filter.entities.table import Entities
from bbi_filter.entities.works import in_work_title
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import is_numeral

_NEARLY_ALL = 0.9
_MOST = 0.7
# Ten times the Zipf frequency.
_KNOWN_WORD = 25


def fragments(entities: Entities) -> Flags:
    words, first, last = entities.words, entities.first, entities.last
    rules = words.rules

    def before(flags: Flags) -> Flags:
        return (shifted(flags, -1) & ~words.opens_sentence)[first]

    def after(flags: Flags) -> Flags:
        return shifted(flags & ~words.opens_sentence, 1)[last]

    def in_share(flags: Flags, share: float = _NEARLY_ALL) -> Flags:
        return entities.total(flags) >= share * entities.counts

    article = words.among(rules.articles)
    marked, proper = words.having(MARKED) & words.is_word, words.proper & words.telling_case
    set_off = marked[first] & marked[last] & ~before(marked & ~article) & ~after(marked)
    stands_alone = set_off | words.having(Role.CODE)[last]
    stands_alone |= entities.names.is_person[last] | shifted(entities.names.prefix, -1)[first]
    titles = article | words.among(rules.titles | rules.place_titles)
    modifier = after(words.tagged(*NOUNS)) & (~words.proper | words.tagged(*MODIFIERS))[last]
    uses, counts = words.count_by_word(words.proper), entities.counts[entities.term]
    joined = (last == first + 2) & shifted(words.among({rules.conjunction}), 1)[first]
    goes_on = words.count_by_word(
        words.proper & shifted(proper | words.where(is_numeral, words.upper), 1)
    )
    forename = (
        words.among(shipped_name_model().known.forenames) & words.proper & (5 * goes_on >= 2 * uses)
    )
    paired = words.among({rules.conjunction, "&"}) & shifted(proper, -1)
    national = words.proper & words.tagged(Tag.ADJECTIVE)
    kinds = (
        # "Royal" of "Royal Observatory", "York" of "New York"
        in_share(words.proper[last] & (after(proper) | before(proper & ~titles))),
        # "small-study" of "small-study effects"
        in_share(modifier),
        # "value theorem" of "mean value theorem"
        in_share((last > first) & before(content_words(words)) & (counts > 2)),
        # "Albert Museum" of "Victoria and Albert Museum"
        in_share(proper[last] & (last > first) & (counts > 2) & before(paired)),
        # "Belgian"
        in_share(modifier & (last == first) & national[last], _MOST),
        # "Holland and Zeeland", of which each is often named alone
        in_share(joined & (np.minimum(uses[first], uses[last]) > 1.5 * counts)),
        # "Henry", in a book of several Henrys
        in_share(forename[last] & (first == last)),
    )
    cut: Flags = np.any(kinds, axis=0) & ~entities.most(stands_alone)
    return cut | _bare_adjectives(entities) | _two_people(entities) | _epithets(entities)


def _two_people(entities: Entities) -> Flags:
    """ "Tarn and Weir" are two entries, unless that is the title of a work."""
    words, first, last = entities.words, entities.first, entities.last
    person = entities.names.is_person | words.tagged(Tag.PERSON)
    joint = shifted(words.among({words.rules.conjunction}), -1) & shifted(words.proper, -2)
    pair = (joint & words.proper & (person | shifted(person, -2)))[last] & (last > first + 1)
    two: Flags = entities.most(pair) & ~entities.most(in_work_title(words)[last])
    return two


def _epithets(entities: Entities) -> Flags:
    """The "hirsuta" of "Viola hirsuta" names nothing without its genus."""
    words, first, last = entities.words, entities.first, entities.last
    second = species(words) & shifted(words.telling_case | words.having(Role.EMPHASIS), -1)
    mostly = 2 * entities.total(second[last] & (first == last)) >= entities.counts
    return np.asarray(mostly & (entities.noun_class == 0) & (not words.rules.capital_nouns))


def _bare_adjectives(entities: Entities) -> Flags:
    """By their tags; or words that the dictionary has no noun for, and the book uses as none."""
    words, first, last = entities.words, entities.first, entities.last
    single = (first == last) & ~entities.names.is_person[last] & (not words.rules.capital_nouns)
    tagged = words.tagged(Tag.ADJECTIVE, Tag.PARTICIPLE, Tag.ADVERB)
    governed = shifted(words.tagged(Tag.DETERMINER, Tag.PREPOSITION, Tag.ADJECTIVE), -1)
    as_noun = (governed | words.opens_sentence) & ~shifted(words.tagged(*NOUNS), 1)
    as_noun |= words.tagged(Tag.PLURAL, Tag.GERUND, Tag.CODE) | words.capital
    lexicon = shipped_lexicon(words.rules)
    no_noun = (entities.noun_class == 0) & bool(len(lexicon.dictionary.keys))
    no_noun &= lexicon.frequency.get(entities.keys)[:, 0] >= _KNOWN_WORD
    doubted = single & (tagged[last] | (no_noun[entities.term] & ~as_noun[last]))
    bare: Flags = entities.total(doubted) >= _MOST * entities.counts
    return bare
