"""What a book says about itself and about its indexes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bbi_filter.formats.latex.reading.processors import Processor
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import Kind

LANGUAGES = {
    tag: names.split()
    for tag, names in {
        "en": "english american USenglish canadian", "en-GB": "british UKenglish australian",
        "de": "german ngerman germanb austrian naustrian swissgerman nswissgerman",
        "fr": "french francais frenchb acadian", "es": "spanish", "it": "italian", "nl": "dutch",
        "pt": "portuguese portuges brazil brazilian", "sv": "swedish", "da": "danish",
        "nb": "norsk norwegian", "fi": "finnish", "pl": "polish", "cs": "czech", "ru": "russian",
        "uk": "ukrainian", "el": "greek", "ca": "catalan", "ro": "romanian", "hr": "croatian",
        "sl": "slovene slovenian", "lt": "lithuanian", "hu": "magyar hungarian", "tr": "turkish",
    }.items()
}  # fmt: skip
_TAGS = {name: tag for tag, names in LANGUAGES.items() for name in names}
_WITH_OWN_SEEALSO = {"journal", "paper", "refart", "refrep"}
_SUBJECT = re.compile(r"sub?j|sbj|topic|general|concept|term|sach|stichw|mati[eè]r|notion", re.I)
_PEOPLE = re.compile(r"name|person|people|author|^aut$|^nom|autor", re.IGNORECASE)


class Spot(NamedTuple):
    source: Source
    at: int


@dataclass
class Apparatus:
    document_class: str = ""
    packages: set[str] = field(default_factory=set)
    title: str = ""
    authors: list[str] = field(default_factory=list)
    language: str = ""
    class_language: str = ""
    input_encoding: str = ""
    made: dict[str, str] = field(default_factory=dict)
    """The title of each index that the preamble opens, by name. The unnamed one is ''."""
    printed: dict[str, int] = field(default_factory=dict)
    """For each index that the book prints, how many passages precede it."""
    defined: dict[str, int] = field(default_factory=dict)
    """Which of makeidx's macros the book defines itself, and with how many parameters."""
    only_expanded: dict[str, bool] = field(default_factory=dict)
    """For each heading that the author spells with macros: does it stand only in arguments?"""
    own_index: tuple[object, int] | None = None
    """The file and line where the book makes `\\index` print something."""
    processor: Callable[[str], Processor] = field(default=lambda index: Processor())
    """What sorts the index of a given name."""
    is_subfile: bool = False
    marked: set[str] = field(default_factory=set)
    """The indexes in which the author has marks."""
    bibliographies: list[Path] = field(default_factory=list)
    verbatim_notes: bool = False
    after_class: Spot | None = None
    begin: Spot | None = None
    """Just before `\\begin{document}`."""
    end: Spot | None = None
    """Just before `\\end{document}`."""

    @property
    def index_names(self) -> list[str]:
        return list(dict.fromkeys([*self.made, *self.printed, *sorted(self.marked)]))

    def has_cross_references(self, kind: Kind) -> bool:
        """False if the book has taken makeidx's macro for another purpose."""
        name = kind.replace("-", "")
        if name in self.defined:
            return self.defined[name] == 2
        if kind is Kind.SEE_ALSO and self.document_class in _WITH_OWN_SEEALSO:
            return False
        return self.defined.get("see", 2) == 2

    def subject_index(self) -> str:
        """The index that its name or title shows to hold subjects; else the unnamed one."""
        names = self.index_names
        if "" in self.made and _SUBJECT.search(self.made[""]):
            return ""
        unnamed_is_free = "" in names and not _PEOPLE.search(self.made.get("", ""))
        if unnamed_is_free and list(self.printed) == [""]:
            return ""
        for name in filter(None, names):
            title = f"{name} {self.made.get(name, '')}"
            if re.search("sub?j|sbj|sach", title, re.IGNORECASE):
                return name
            if not unnamed_is_free and _SUBJECT.search(title):
                return name
        if "multind" in self.packages:  # It has no unnamed index.
            return next((name for name in names if name and not _PEOPLE.search(name)), "subjects")
        return ""

    def takes_lines(self) -> bool:
        """Whether bbi can add to the preamble."""
        return bool(self.begin and self.begin.source.writable and not self.is_subfile)

    def names_index(self) -> str | None:
        """The book's own index of people, if it has one."""
        names = [name for name in self.index_names if name != self.subject_index()]
        return next(
            (n for n in names if _PEOPLE.search(n) or _PEOPLE.search(self.made.get(n, ""))), None
        )


def main_language(options: str) -> str:
    """The language that a list of babel's options makes the main one."""
    words = [word.strip() for word in options.split(",")]
    chosen = [word.partition("=")[2].strip() for word in words if re.match(r"main\s*=", word)]
    return next((_TAGS[word] for word in [*chosen, *reversed(words)] if word in _TAGS), "")
