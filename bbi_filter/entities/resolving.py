"""Tagged words in; the people and things that the book speaks of out."""

from collections.abc import Sequence

from bbi_filter.analysis.words import Words
from bbi_filter.entities.cast import CastMember
from bbi_filter.entities.names import find_names
from bbi_filter.entities.phrases import find_entities
from bbi_filter.entities.table import Entities


def resolve(words: Words, cast: Sequence[CastMember] = ()) -> Entities:
    return find_entities(find_names(words, cast))
