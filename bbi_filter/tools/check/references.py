"""Cross-references that lead nowhere, back to the start, or only to another."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bbi_filter.analysis.keys import heading_key, lemmas
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.config.heading_names import plain_name
from bbi_filter.model.index import Entry, Index, Levels, Place, Reference, Style
from bbi_filter.tools.check.finding import Fault

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_PUNCTUATION = re.compile(r"[,:;!.\"“”‘—]|(?<!\w)['’–-]|[–-](?!\w)")
_LIST = re.compile(r"\s*(?:;|,? and |,? or | & |,)\s*")
_ASIDE = re.compile(r"(?i)^under |\b(?:also(?: see)?|see also)\b|,? and other \w+$")
_WORD = re.compile(r"(\w+)(\.?)")
_GENERAL = re.compile(
    r"(?i)\b(?:specific|individual|particular|various|each|names of|entries|etc|e\.g)\b|&c\b"
    r"|\b(?:appendix|chap\.|chapter) |^(?:appendi|(?:table of )?contents$)"
)
_MOST_WORDS = 12


class _Targets:
    """Finds a target by its heading key, or else as a reader would, by the start of a heading."""

    def __init__(self, index: Index, rules: Rules) -> None:
        self._rules = rules
        self._exact: dict[Levels, list[Entry]] = defaultdict(list)
        self._whole: dict[str, list[Entry]] = defaultdict(list)
        self._start: dict[str, list[Entry]] = defaultdict(list)
        self._above: dict[Entry, str] = {}
        self._by_first_word: dict[str, list[tuple[list[str], Entry]]] = defaultdict(list)
        for _, levels, entry in index.walk():
            text = _in_a_line(levels)
            self._above[entry] = _in_a_line(levels[:-1])
            self._exact[levels].append(entry)
            self._whole[self._key(text)].append(entry)
            bare = _QUALIFIER.sub("", text)
            words, known = self._words(bare), len(self._words(self._above[entry]))
            for start in {"".join(words[:count]) for count in range(known + 1, _MOST_WORDS)}:
                self._start[start].append(entry)
            if words := self._words(" ".join(re.findall(r"\w+", text))):
                self._by_first_word[words[0]].append((words[1:], entry))

    def find(self, target: Levels, source: Entry) -> list[Entry]:
        """The entries meant; none if any part of the target is missing."""

        def named(text: str) -> list[Entry]:
            whole, bare = self._key(text), self._key(_QUALIFIER.sub("", text))
            tiers = self._whole.get(whole, []), self._start.get(bare, []), self._loosely(text)
            return next(filter(None, ([e for e in tier if e is not source] for tier in tiers)), [])

        text = _ASIDE.sub("", _in_a_line(target)).strip(", ")
        sibling = f"{self._above[source]}, {text}"
        if found := self._exact.get(target) or named(text) or named(sibling):
            return found
        for parts in (*map(text.split, (";", ",", " and ")), _LIST.split(text)):
            if all(each := list(map(named, parts))):
                return [entry for entries in each for entry in entries]
        return self._whole.get(self._key(text), [])

    def _loosely(self, text: str) -> Iterator[Entry]:
        """Entries with these words in order. An initial matches any name that it may shorten."""
        wanted = [
            (self._key(word), bool(stop))
            for word, stop in _WORD.findall(text)
            if word not in self._rules.connectives
        ]
        if len(wanted) > 1:
            for words, entry in self._by_first_word.get(wanted[0][0], []):
                rest = iter(words)
                if all(any(_spells(*one, word) for word in rest) for one in wanted[1:]):
                    yield entry

    def _key(self, text: str) -> str:
        """The key of a whole line, whatever punctuation parts its levels."""
        return heading_key(_PUNCTUATION.sub(" ", text).strip() or text, self._rules)

    def _words(self, text: str) -> list[str]:
        return lemmas(_PUNCTUATION.sub(" ", text), self._rules) or [text] * bool(text)


def _spells(given: str, abbreviated: bool, word: str) -> bool:
    if not abbreviated:
        return given == word
    letters = iter(word)
    return given[:1] == word[:1] and all(letter in letters for letter in given)


def _in_a_line(levels: Levels) -> str:
    return ", ".join(heading.text for heading in levels)


def reference_faults(index: Index, rules: Rules) -> Iterator[Fault]:
    targets = _Targets(index, rules)
    for _, levels, entry in index.walk():
        name = plain_name(levels)
        for words, references in (("see", entry.see), ("see also", entry.see_also)):
            for reference in references:
                if problem := _problem(entry, reference, targets):
                    said = f"“{name}, {words} {plain_name(reference.target)}”"
                    yield reference.place, problem[0], name, f"{said} {problem[1]}"
        if entry.see and entry.locators:
            message = f"“{name}” has locators as well as a see. Move them, or write see also."
            yield entry.see[0].place, "see-with-locators", name, message


def _problem(entry: Entry, reference: Reference, targets: _Targets) -> tuple[str, str] | None:
    if not (found := targets.find(reference.target, entry)):
        if _is_general(reference.target):
            return None
        return "blind-reference", "leads to no entry. Add that entry, or correct the reference."
    others = [target for target in found if target is not entry]
    if not others:
        return "circular-reference", "leads to itself. Take it out."
    if not any(map(_places, others)):
        if any(below.subentries for below in others):
            return None
        if _loops(entry, targets):
            return "circular-reference", "leads round in a circle. Give one of them the locators."
        onward = plain_name((others[0].see + others[0].see_also)[0].target)
        return "chained-reference", f"leads only to another reference. Point it at “{onward}”."
    if not entry.see and all(_places(target) <= _places(entry) for target in others):
        return "idle-reference", "leads to no new locator. Take it out."
    return None


def _places(entry: Entry) -> set[Place]:
    return {locator.place for _, below in entry.walk() for locator in below.locators}


def _loops(start: Entry, targets: _Targets) -> bool:
    seen, ahead = set(), [start]
    while ahead:
        entry = ahead.pop()
        for reference in entry.see + entry.see_also:
            for target in targets.find(reference.target, entry):
                if target is start:
                    return True
                if target not in seen and not target.locators:
                    seen.add(target)
                    ahead.append(target)
    return False


def _is_general(target: Levels) -> bool:
    """*See also names of individual ships* names no one entry, and is often set in italics."""
    if _GENERAL.search(_in_a_line(target)):
        return True
    pieces = [piece for heading in target for piece in heading.pieces]
    return any(p.style is Style.ITALIC and p.text[:1].islower() and " " in p.text for p in pieces)
