"""Alphabetical order and letter groups, as the book's language has them."""

import re

import icu

from bbi_filter.index import Entry, Heading, Piece, Style
from bbi_filter.terms.languages.rules import Rules

_TEX_DRESS = re.compile(r"\\(?:math[a-z]+|operatorname|text[a-z]*)(?![a-zA-Z])|[\\{}]")
_SIGNS = str.maketrans("-–—/", "    ", "\"'‘’“”.)")


class Filer:
    def __init__(self, language: str, rules: Rules, by_letter: bool) -> None:
        locale = icu.Locale.forLanguageTag(language.replace("_", "-"))
        self._collator = icu.Collator.createInstance(locale)
        self._collator.setAttribute(
            icu.UCollAttribute.NUMERIC_COLLATION, icu.UCollAttributeValue.ON
        )
        self._letters = (
            icu.AlphabeticIndex(locale).addLabels(icu.Locale("en")).buildImmutableIndex()
        )
        self._rules, self._by_letter = rules, by_letter

    def sort(self, entries: list[Entry], main: bool = True) -> None:
        """Sort in place at every level, and give each heading the text that it files under."""
        for entry in entries:
            heading = entry.heading
            if not heading.sort and not heading.written:
                entry.heading = Heading(heading.pieces, self._filing_text(heading, main))
            entry.locators.sort()
            for references in filter(None, (entry.see, entry.see_also)):
                references.sort(key=lambda reference: self._key(reference.target[0]))
            if entry.subentries:
                self.sort(entry.subentries, main=False)
            if main:
                entry.letter = self._letter(entry.heading)
        entries.sort(key=lambda entry: (main and bool(entry.letter), self._key(entry.heading)))

    def _key(self, heading: Heading) -> tuple[bytes, bytes, tuple[Piece, ...]]:
        text = heading.sort or self._filing_text(heading)
        key = self._collator.getSortKey
        return key(text.lower()), key(heading.text), heading.pieces

    def _letter(self, heading: Heading) -> str:
        text = heading.sort or self._filing_text(heading)
        if not text[:1].isalpha():
            return ""
        label: str = self._letters.getBucket(self._letters.getBucketIndex(text))[0]
        return label if label.isalpha() else text[0].upper()

    def _filing_text(self, heading: Heading, main: bool = True) -> str:
        """A zero for a comma puts "New, Arthur" before "New Deal", in makeindex too."""
        text = "".join(
            _TEX_DRESS.sub("", piece.text) if piece.style is Style.MATH else piece.text
            for piece in heading.pieces
        )
        if text.isalpha():
            return text
        text = re.sub(r"^\W+(?=\w)|^_+(?=[^\W_])", "", text)
        skipped = self._rules.articles if main else self._rules.glue
        first, _, rest = text.partition(" ")
        titled = not main or heading.pieces[0].style is Style.ITALIC or heading.written
        while rest and titled and first.lower() in skipped:
            text = rest
            first, _, rest = text.partition(" ")
        if not re.search(r"\w", text):
            return text
        parts = text.replace(" (", ",").translate(_SIGNS).split(",")
        gap = "" if self._by_letter else " "
        return " 0 ".join(gap.join(part.split()) for part in parts).strip() or text
