"""Headings that nearly repeat one another, and subheadings that say nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bbi_filter.analysis.keys import heading_key, lemmas, told_apart
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.config.heading_names import plain_name
from bbi_filter.model.index import Entry, Heading, Index, Levels, Place, Style
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.tools.check.finding import Fault
from bbi_filter.tools.check.twins import name_remarks, word_remarks

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_TYPO = 7
_LONGEST_TYPO = 80


def heading_faults(index: Index, manuscript: Manuscript, rules: Rules) -> Iterator[Fault]:
    tokens = set(" ".join(passage.text for passage in manuscript.passages).split())
    words = set(_WORD.findall(" ".join(tokens).lower()))
    vocabulary = {stem for word in words for stem in lemmas(word, rules)}
    families: list[tuple[Levels, list[Entry]]] = [((), mains) for mains in index.entries.values()]
    families += [(levels, entry.subentries) for _, levels, entry in index.walk()]
    for above, entries in families:
        # A see from a variant spelling is there on purpose.
        siblings = [entry for entry in entries if entry.locators or entry.subentries]
        for odd, usual in _near_duplicates(siblings, vocabulary, rules):
            name = plain_name((*above, odd.heading))
            message = f"“{name}” is nearly “{usual.heading.text}”. Merge them, or qualify each."
            yield _first_place(odd), "near-duplicate", name, message
        remarks = () if above else (*name_remarks(siblings, rules), *word_remarks(siblings, rules))
        for entry, rule, remark, _ in remarks:
            yield _first_place(entry), rule, entry.heading.text, f"“{entry.heading.text}” {remark}"
        for entry in siblings:
            if problem := _weakness(above, entry, manuscript, rules):
                name = plain_name((*above, entry.heading))
                yield _first_place(entry), problem[0], name, f"“{name}” {problem[1]}"


def _near_duplicates(
    entries: Sequence[Entry], vocabulary: set[str], rules: Rules
) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of which the first, being the smaller or misspelt, should give way."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[heading_key(entry.heading.text, rules)].append(entry)
    for group in groups.values():
        usual = max(group, key=lambda entry: len(entry.locators) + len(entry.subentries))
        others = (entry for entry in group if entry.heading != usual.heading)
        yield from ((odd, usual) for odd in others if not told_apart(odd.heading, usual.heading))

    prose = {key: group[0] for key, group in groups.items() if not _verbatim(group[0].heading)}
    sized = [key for key in prose if _SHORTEST_TYPO <= len(key) <= _LONGEST_TYPO]
    spelled = {
        key
        for key in sized
        for text in [" ".join(_WORD.findall(prose[key].heading.text))]
        if vocabulary.issuperset(lemmas(text, rules))
    }
    # Two words are one slip apart if dropping a letter from either or both makes them equal.
    near = {short: key for key in sorted(spelled) for short in _shortened(key)}
    for key in sized:
        if key not in spelled and (right := next(filter(None, map(near.get, _shortened(key))), "")):
            odd, usual = prose[key], prose[right]
            if _has_unknown_word(odd.heading, usual.heading, rules):
                yield odd, usual


def _has_unknown_word(odd: Heading, usual: Heading, rules: Rules) -> bool:
    """ "Overlay" is no slip for "overlap", though the book never uses it."""
    import wordfreq

    own = set(_WORD.findall(odd.text.lower())).difference(_WORD.findall(usual.text.lower()))
    known = rules.code in wordfreq.available_languages()
    return any(not known or wordfreq.zipf_frequency(word, rules.code) < 2 for word in own)


def _shortened(key: str) -> list[str]:
    return [key, *(key[:at] + key[at + 1 :] for at in range(2, len(key)) if key[at].isalpha())]


def _verbatim(heading: Heading) -> bool:
    return any(piece.style in (Style.CODE, Style.MATH) for piece in heading.pieces)


def _weakness(
    above: Levels, entry: Entry, manuscript: Manuscript, rules: Rules
) -> tuple[str, str] | None:
    heading = entry.heading
    key = heading_key(heading.text, rules)
    # An indexer may mean the article, as in "Arizona > a territory".
    generated = not _verbatim(heading) and not any(
        x.by_author for _, part in entry.walk() for x in part.locators
    )
    if not above:
        if key == heading_key(manuscript.title, rules):
            return "whole-subject", "is the subject of the whole book. Index its aspects instead."
    elif key == heading_key(above[-1].text, rules):
        return "weak-subheading", "repeats its heading. Give the locators to the heading."
    elif generated and heading.text.partition(" ")[0] in rules.articles - rules.links:
        return "weak-subheading", "starts with an article. Start with the word that matters."
    return None


def _first_place(entry: Entry) -> Place:
    parts = [part for _, part in entry.walk()]
    references = [reference.place for part in parts for reference in part.see + part.see_also]
    return min([locator.place for part in parts for locator in part.locators] or references)
