"""What bbi needs to know of a language, beyond what its tagger says."""

import unicodedata
from dataclasses import dataclass


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


@dataclass(frozen=True)
class Rules:
    """Word lists are in lower case, without full stops. Patterns are regular expressions."""

    code: str
    abbreviations: frozenset[str] = frozenset()
    """Words that keep their stop, as printed, beyond those that the tagger lists."""
    capital_nouns: bool = False
    plural_headings: bool = False
    articles: frozenset[str] = frozenset()
    links: frozenset[str] = word_set("de of")
    """What may join two noun phrases into one term."""
    conjunction: str = ""
    contrasts: frozenset[str] = frozenset()
    """Words that set one term against another."""
    place_words: frozenset[str] = frozenset()
    """Prepositions after which a name is a place's."""
    connectives: frozenset[str] = frozenset()
    """Words at the start of a subheading that its filing ignores."""
    vague: frozenset[str] = frozenset()
    """Modifiers that never start a term."""
    filler: frozenset[str] = frozenset()
    """Nouns that say nothing as a heading or subheading."""
    partitives: frozenset[str] = frozenset()
    """Nouns that say nothing before a link, as in "a portion of"."""
    owner_link: str = ""
    """What stands for a possessive in a subheading."""
    honorifics: frozenset[str] = word_set("dr prof")
    forename_titles: frozenset[str] = frozenset()
    """Honorifics that may stand before a forename alone."""
    regal: frozenset[str] = frozenset()
    """Titles of people who go by their forename."""
    generic_names: frozenset[str] = frozenset()
    """Words that make a name a place's, a body's or a thing's."""
    place_titles: frozenset[str] = frozenset()
    """Words that a place does not file under, as in "Everest, Mount"."""
    place_initials: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    """Words that announce a term, as "called" does."""
    copulas: frozenset[str] = frozenset()
    synonym_link: str = "(?!)"
    """What stands between two names for one thing."""
    synonym_cues: frozenset[str] = frozenset()
    """Every link, and every one of the `alternatives`, holds one of these words."""
    synonym_verbs: frozenset[str] = frozenset()
    """Every link holds one of these too."""
    alternatives: frozenset[str] = frozenset()
    """Links that declare a synonym only between two emphasised terms."""
    unindexed_titles: str = "(?!)"
    reference_titles: str = "(?!)"
    """Titles of a bibliography, which a chapter on another subject may have too."""
    list_titles: str = "(?!)"
    """Titles of the contents, an old index and the like."""
    front_titles: str = "(?!)"
    """Titles that name apparatus only before the first chapter."""
    preface_titles: str = "(?!)"
    imprint: str = "(?!)"
    """Phrases of a title page, a copyright page or a candidate's declaration."""
    numbered_title: str = "(?!)"
    """The word for a chapter or the like that stands before a title's number."""

    @property
    def glue(self) -> frozenset[str]:
        return self.connectives | self.articles
