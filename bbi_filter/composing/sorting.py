"""Alphabetical order and letter groups, as the book's language has them."""

import re
import unicodedata
from collections.abc import Container
from itertools import pairwise

import icu

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.model.index import Entry, Heading, Piece, Style

_TEX_DRESS = re.compile(r"\\(?:math[a-z]+|operatorname|text[a-z]*)(?![a-zA-Z])|[\\{}]")
_SIGNS = str.maketrans("-–—/", "    ", "\"'‘’“”.)")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_ROMAN = re.compile(r"(?<=[^\W\d]\s)(?=[IVX]|L[IVX])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b(?!['’-])")
_LONE_LETTER = re.compile(r"(?<=\s)[A-HJ-UWYZ]\b")
_PADDED_DIGITS = 4  # so that a year stays as the author's own marks have it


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
        self._number = _number_pattern(locale)
        self._rules, self._by_letter = rules, by_letter

    def sort(self, entries: list[Entry], main: bool = True) -> None:
        """Sort in place at every level, and give each heading its `filing_text` as its sort key."""
        lettered = {
            found.string[: found.start()].lower()
            for entry in entries
            if (found := _LONE_LETTER.search(entry.heading.text))
        }

        for entry in entries:
            heading = entry.heading
            if not heading.sort:
                key = self.filing_text(heading, main, lettered)
                entry.heading = Heading(heading.pieces, key, heading.written)
            entry.locators.sort()
            for references in filter(None, (entry.see, entry.see_also)):
                references.sort(key=lambda reference: self._key(reference.target[0]))
            if entry.subentries:
                self.sort(entry.subentries, main=False)
            if main:
                entry.letter = self._letter(entry.heading.sort)
        entries.sort(key=lambda entry: (main and bool(entry.letter), self._key(entry.heading)))

    def _key(self, heading: Heading) -> tuple[bytes, bytes, tuple[Piece, ...]]:
        text = heading.sort or self.filing_text(heading)
        key = self._collator.getSortKey
        return key(text.lower()), key(heading.text), heading.pieces

    def _letter(self, text: str) -> str:
        if not text[:1].isalpha():
            return ""
        label: str = self._letters.getBucket(self._letters.getBucketIndex(text))[0]
        return label if label.isalpha() else text[0].upper()

    def filing_text(
        self, heading: Heading, main: bool = True, lettered: Container[str] = ()
    ) -> str:
        """A key that gives bbi's order in a program that only compares characters.

        Two zeros stand for a bracket and one for a comma: reed (plant); Reed, Ann; reed beds.
        `lettered` holds the words after which I, V and X are letters, as in "appendix A".
        """
        text = "".join(
            _TEX_DRESS.sub("", piece.text) if piece.style is Style.MATH else piece.text
            for piece in heading.pieces
        )
        if text.isalpha():
            return text
        text = _ROMAN.sub(lambda found: _arabic(found, lettered), text)
        text = re.sub(r"^(?!\.\d)\W+(?=\w)|^_+(?=[^\W_])", "", text)
        skipped = self._rules.articles if main else self._rules.glue
        first, _, rest = text.partition(" ")
        titled = not main or heading.pieces[0].style is Style.ITALIC or heading.written
        while rest and titled and first.lower() in skipped:
            text = rest
            first, _, rest = text.partition(" ")
        if not re.search(r"\w", text):
            return text
        key, at = "", 0
        for number in self._number.finditer(text):
            key += self._words(text[at : number.start()]) + _by_value(number) + " "
            at = number.end()
        key = " ".join((key + self._words(text[at:])).split()) or text
        if key[0].isdecimal():
            # makeindex minds case in such keys, and files bare numbers apart from them.
            return key.lower() + " 0" * key.isdecimal()
        return key

    def _words(self, text: str) -> str:
        text = text.replace(" (", ",,").translate(_SIGNS)
        return re.sub(r"\s+", "" if self._by_letter else " ", text).replace(",", " 0 ")


def _number_pattern(locale: icu.Locale) -> re.Pattern[str]:
    """A number as the language writes it. Each part of a version such as 1.2.3 is one."""
    symbols = icu.DecimalFormatSymbols(locale)
    point = re.escape(symbols.getSymbol(symbols.kDecimalSeparatorSymbol))
    group = re.escape(symbols.getSymbol(symbols.kGroupingSeparatorSymbol))
    whole = rf"\d{{1,3}}(?:[{group}\u00a0\u2009\u202f]\d{{3}})+(?!\d)|\d+|(?<!\S)(?=\.\d)"
    fraction = rf"{point}(\d++)(?!{point}\d)"
    return re.compile(rf"(?<!\d{point})({whole})(?:{fraction})?|(\d+)")


def _by_value(number: re.Match[str]) -> str:
    """Digits whose order is the number's, whether they are compared singly or as a number."""
    whole, fraction = (
        "".join(str(unicodedata.decimal(c)) for c in part or "" if c.isdecimal())
        for part in (number[1] or number[3], number[2])
    )
    whole = whole.lstrip("0").zfill(_PADDED_DIGITS)
    if len(whole) > _PADDED_DIGITS:
        whole = f"{'9' * _PADDED_DIGITS}{len(whole):02}{whole}"
    return ".".join([whole, *fraction.rstrip("0")])


def _arabic(numeral: re.Match[str], lettered: Container[str]) -> str:
    """The value of the numeral in "Louis IX", but not of the initial in "Smith, John V."."""
    before, after = numeral.string[: numeral.start()], numeral.string[numeral.end() :]
    initial = after.startswith(".") and ("," in before or after[2:3].isupper())
    if len(numeral[0]) < 2 and (not numeral[0] or initial or before.lower() in lettered):
        return numeral[0]
    values = [_ROMAN_VALUES[letter] for letter in numeral[0]]
    return str(sum(-value if value < later else value for value, later in pairwise([*values, 0])))
