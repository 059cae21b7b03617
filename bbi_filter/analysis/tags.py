"""The word classes that indexing needs, in one set for every language."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token


class Tag(IntEnum):
    PUNCTUATION = 0
    NOUN = 1
    PLURAL = 2
    PROPER = 3
    PERSON = 4
    PLACE = 5
    ORG = 6
    ADJECTIVE = 7
    GERUND = 8
    PARTICIPLE = 9
    VERB = 10
    AUXILIARY = 11
    ADVERB = 12
    DETERMINER = 13
    PREPOSITION = 14
    CONJUNCTION = 15
    PRONOUN = 16
    NUMBER = 17
    POSSESSIVE = 18
    OTHER = 19
    CODE = 20
    MATH = 21


NAMES = (Tag.PROPER, Tag.PERSON, Tag.PLACE, Tag.ORG)
NOUNS = (Tag.NOUN, Tag.PLURAL, *NAMES)
MODIFIERS = (Tag.ADJECTIVE, Tag.GERUND, Tag.PARTICIPLE)

_PENN = {"NNS": Tag.PLURAL, "VBG": Tag.GERUND, "VBN": Tag.PARTICIPLE, "POS": Tag.POSSESSIVE}
ENTITIES = {
    "PERSON": Tag.PERSON,
    "PER": Tag.PERSON,
    "GPE": Tag.PLACE,
    "LOC": Tag.PLACE,
    "FAC": Tag.PLACE,
    "ORG": Tag.ORG,
}
_UNIVERSAL = {
    "PUNCT": Tag.PUNCTUATION,
    "SYM": Tag.PUNCTUATION,
    "NOUN": Tag.NOUN,
    "ADJ": Tag.ADJECTIVE,
    "VERB": Tag.VERB,
    "AUX": Tag.AUXILIARY,
    "ADV": Tag.ADVERB,
    "DET": Tag.DETERMINER,
    "ADP": Tag.PREPOSITION,
    "CCONJ": Tag.CONJUNCTION,
    "SCONJ": Tag.CONJUNCTION,
    "PRON": Tag.PRONOUN,
    "NUM": Tag.NUMBER,
}


def tag_of(token: Token) -> Tag:
    """The class of a token that a full spaCy pipeline has analysed."""
    if token.tag_ in _PENN:
        return _PENN[token.tag_]
    if token.pos_ == "PROPN":
        return ENTITIES.get(token.ent_type_, Tag.PROPER)
    if token.pos_ == "NOUN" and "Number=Plur" in token.morph:
        return Tag.PLURAL
    return _UNIVERSAL.get(token.pos_, Tag.OTHER)
