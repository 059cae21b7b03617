"""What bbi needs to know of a language, beyond what its tagger says."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

RANKS = ("mr", "mrs", "miss", "doctor", "officer", "clergy", "lord", "saint")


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
    stemmer: str = ""
    """The Snowball stemmer that finds a noun's verb and adjective."""
    capital_nouns: bool = False
    plural_headings: bool = False
    articles: frozenset[str] = frozenset()
    links: frozenset[str] = word_set("de of")
    """What may join two noun phrases into one term."""
    conjunction: str = ""
    contrasts: frozenset[str] = frozenset()
    """Words that set one term against another."""
    place_words: frozenset[str] = frozenset()
    site_words: frozenset[str] = frozenset()
    """Prepositions after which a name is a place's; the second kind never goes with an author."""
    connectives: frozenset[str] = frozenset()
    """Words at the start of a subheading that its filing ignores."""
    prepositions: frozenset[str] = word_set("de of")
    """Those that may open or close a subheading."""
    owners: frozenset[str] = frozenset()
    personal_owners: frozenset[str] = frozenset()
    """Possessive determiners: all, and those that point back to one person."""
    likenesses: frozenset[str] = frozenset()
    """ "His portrait" may be of him or by him."""
    passive_verbs: frozenset[str] = frozenset()
    perfect_verbs: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    speech_verbs: frozenset[str] = frozenset()
    about: str = ""
    defined: str = ""
    quoted: str = ""
    """The stock words of subheadings."""
    vague: frozenset[str] = frozenset()
    """Modifiers, and the second words of Latin tags, that never start a term."""
    filler: frozenset[str] = frozenset()
    """Nouns that say nothing as a heading or subheading."""
    partitives: frozenset[str] = frozenset()
    """Nouns that say nothing before a link, as in "a portion of"."""
    aspects: tuple[frozenset[str], ...] = ()
    """Groups of nouns that say the same as subheadings of one entry."""
    owner_link: str = ""
    """What stands for a possessive in a subheading."""
    ranks: tuple[tuple[str, frozenset[str]], ...] = (("doctor", word_set("dr prof")),)
    """Titles by kind. One person may bear several of a kind, as an officer who is promoted."""
    honorifics: frozenset[str] = word_set("dr prof")
    """Titles of people who go by their surname."""
    regal: frozenset[str] = frozenset()
    """Titles of people who go by their forename."""
    peers: frozenset[str] = frozenset()
    """Titles that may take the name of a place."""
    courtesy_titles: frozenset[str] = word_set("dr prof")
    """Titles that open no name of a thing."""
    initial_title: str = ""
    """A title that reads as an initial, and so is not among the `titles`."""
    forename_titles: frozenset[str] = frozenset()
    """Titles that may stand before a forename alone."""
    printed_titles: frozenset[str] = frozenset()
    """Titles that a heading keeps beside the forenames."""
    male_titles: frozenset[str] = frozenset()
    female_titles: frozenset[str] = frozenset()
    male_pronouns: frozenset[str] = frozenset()
    female_pronouns: frozenset[str] = frozenset()
    kin: frozenset[str] = frozenset()
    name_links: frozenset[str] = frozenset()
    epithet_links: frozenset[str] = frozenset()
    """What stands in "Joan of Arc", and in "Peter the Great"."""
    dates: frozenset[str] = frozenset()
    """Months and days, which have capitals but are no names."""
    generic_names: frozenset[str] = frozenset()
    """Words that make a name a place's, a body's or a thing's."""
    place_titles: frozenset[str] = frozenset()
    """Words that a place does not file under, as in "Everest, Mount"."""
    named_after_places: frozenset[str] = frozenset()
    """The same before a link, as in "Utrecht, Treaty of"."""
    kinds_of_place: frozenset[str] = frozenset()
    """Words before a link and a place's name, as in "the town of"."""
    place_gloss: str = ""
    """What tells a place from a person or a thing of the same name."""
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

    @cached_property
    def glue(self) -> frozenset[str]:
        return self.connectives | self.articles

    @cached_property
    def titles(self) -> frozenset[str]:
        return self.honorifics | self.regal

    @cached_property
    def title_kinds(self) -> dict[str, frozenset[str]]:
        """The same keys in every language, as they name features of the models."""
        ranks = dict(self.ranks)
        return {
            **{kind: ranks.get(kind, frozenset()) for kind in RANKS},
            "regal": self.regal,
            "peer": self.peers,
            "courtesy": self.courtesy_titles,
            "of_forename": self.forename_titles,
        }

    def rank_of(self, title: str) -> str:
        word = title.lower().partition(" ")[0].rstrip(".")
        return next((kind for kind, titles in self.ranks if word in titles), word)
