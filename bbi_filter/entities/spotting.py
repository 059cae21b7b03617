"""Find the runs of capitalised words in a book, and the title and numeral within each."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from bbi_filter.analysis.arrays import Flags, changes, numbered, shifted, spread
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.name_model import NameKnowledge
from bbi_filter.entities.runs import NameRuns, RunText
from bbi_filter.entities.works import in_work_title
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import (
    ATTACHED_PARTICLE,
    PARTICLES,
    SUFFIXES,
    folded,
    is_initials,
    is_numeral,
)

_FEWEST_OF_A_HABIT, _SHARE_OF_A_HABIT = 4, 0.4


def find_runs(
    words: Words, known: NameKnowledge, lexicon: Lexicon, aliases: Iterable[str] = ()
) -> NameRuns:
    """The author's `aliases` are names, whatever the tagger made of their words."""
    stated, within = _stated(words, aliases)
    part = _name_parts(words, known) | stated
    continues = part & shifted(part, -1) & ~changes(words.passage, in_work_title(words))
    # A numeral, or a stop that no title or forename explains, ends a name. "Mr." opens one.
    rules, stopped = words.rules, part & ~words.alphabetic
    closes = words.where(is_numeral, words.upper & words.alphabetic & part)
    closes |= words.where(lambda w: w[-1] == "." and not _is_shortened(w, rules), stopped)
    opens = words.among(rules.courtesy_titles) & ~shifted(words.among(rules.titles), -1)
    continues = (continues & ~shifted(closes, -1) & ~opens) | within
    first, last = np.flatnonzero(part & ~continues), np.flatnonzero(part & ~shifted(continues, 1))
    lengths = last - first + 1
    at = spread(first, lengths)
    forms = [words.forms[form] for form in words.form[at].tolist()]
    for loud in np.flatnonzero(words.shouted[at]).tolist():
        forms[loud] = _unshouted(forms[loud], rules)
    in_work = in_work_title(words)[last].tolist()
    spans = zip(pairwise([0, *lengths.cumsum().tolist()]), in_work, strict=True)
    texts, wording = numbered([(*forms[start:end], work) for (start, end), work in spans])
    wordings = [_wording(tuple(text), work, rules, known) for *text, work in texts]
    wordings = _with_initial_title(wordings, rules, known)
    return NameRuns(words, known, lexicon, first, last, wording, wordings)


def _stated(words: Words, aliases: Iterable[str]) -> tuple[Flags, Flags]:
    """The words that spell one of these, and those among them that are not its first."""

    def spells(word: str) -> Flags:
        return words.among({word.lower().rstrip(".")})

    stated, within = np.zeros((2, len(words)), bool)
    for first, *rest in filter(None, map(str.split, aliases)):
        uses = spells(first)
        starts = uses & words.capital
        if not rest:
            starts &= words.telling_case | words.capital[uses].all()
        for step, word in enumerate(rest, 1):
            same_case = words.capital | word.islower()
            starts &= shifted(spells(word) & same_case & ~words.opens_passage, step)
        stated |= starts
        for step in range(1, len(rest) + 1):
            within |= shifted(starts, -step)
    return stated | within, within


def _with_initial_title(texts: list[RunText], rules: Rules, known: NameKnowledge) -> list[RunText]:
    """ "M." is Monsieur before a forename, and where it opens too many names to be an initial."""
    opened = [text.words[0] for text in texts if text.end == 2 and is_initials(text.words[0])]
    usual = opened.count(rules.initial_title) >= max(
        _FEWEST_OF_A_HABIT, _SHARE_OF_A_HABIT * len(opened)
    )

    def titled(text: RunText) -> RunText:
        if text.words[0] != rules.initial_title or text.end < 2:
            return text
        sure = usual or (text.end > 2 and known.is_forename(text.words[1]))
        return text._replace(body=1, title=rules.initial_title) if sure else text

    return list(map(titled, texts))


def _is_shortened(word: str, rules: Rules) -> bool:
    return is_initials(word) or word.title() in rules.abbreviations or _is_title(word, rules)


def _is_title(word: str, rules: Rules) -> bool:
    """ "Brevet-Major" is one too."""
    return word.lower().rstrip(".").rpartition("-")[2] in rules.titles


def _name_parts(words: Words, known: NameKnowledge) -> Flags:
    rules, capital = words.rules, words.capital
    named = words.proper & words.tagged(*NOUNS, *MODIFIERS, Tag.OTHER, Tag.VERB)
    named |= words.where(ATTACHED_PARTICLE.match, ~words.alphabetic & ~words.sign)
    forename = words.where(known.is_forename, capital & ~words.sign)
    dated = shifted(words.tagged(Tag.PREPOSITION, Tag.NUMBER), -1) | ~words.alphabetic
    named &= ~words.among(rules.dates) | (forename & shifted(named, 1) & ~dated)
    named &= ~words.among(SUFFIXES | rules.glue)
    # In "Charles V. Hence", the stop ends the sentence too.
    after_numeral = shifted(words.where(is_numeral, words.upper & ~words.alphabetic), -1)
    named &= ~after_numeral | (words.count_by_word(~capital) <= words.count_by_word(capital))
    title = capital & words.among(rules.titles)
    initials = words.where(is_initials, capital & ~words.alphabetic)
    part = named | title | initials
    part &= ~(_numbering(words) & ~shifted(initials, 1))
    part |= _sentence_openers(words, named, forename | words.among(PARTICLES | rules.place_titles))
    pronoun = (words.length == 1) & shifted(words.tagged(Tag.VERB, Tag.AUXILIARY, Tag.ADVERB), 1)
    pronoun &= words.tagged(Tag.PRONOUN) & ~shifted(forename, -1)
    part |= words.where(is_numeral, words.upper & capital) & shifted(named, -1) & ~pronoun
    particle = words.among(PARTICLES) & ~part
    ahead = shifted(part, 1) | (shifted(particle, 1) & shifted(part, 2))
    behind = shifted(part, -1) | (shifted(particle, -1) & shifted(part, -2))
    # "Earl of Essex", "Bank of England", "Joan of Arc" and "Peter the Great" are one name each.
    lone = forename & part & ~shifted(part & ~title, -1)
    holder = part & words.among(rules.peers | rules.generic_names | rules.named_after_places)
    of = words.among(rules.name_links) & shifted(lone | holder, -1)
    the = words.among(rules.epithet_links) & shifted(lone, -1)
    part |= (particle & ahead & behind) | ((of | the) & shifted(named, 1))
    # So is "Humphrey, Duke of Gloucester".
    styled = shifted(title & words.among(rules.peers - dict(rules.ranks).get("clergy", set())), 1)
    styled &= shifted(of & part, 2) & shifted(named, -1) & ~shifted(words.among(rules.links), -2)
    parts: Flags = part | (
        words.among({","}) & styled & (shifted(forename, -1) | shifted(forename, -2))
    )
    return parts


def _numbering(words: Words) -> Flags:
    """The "X." that numbers a chapter, or one of several paragraphs, and so is no initial."""
    after_label = shifted(words.among({*words.rules.numbered_title.split("|"), "—", "–"}), -1)
    numeral = words.where(is_numeral, words.upper & (after_label | words.opens_passage))
    several = (numeral & words.opens_passage & (words.length > 2)).any()
    return np.asarray(numeral & (after_label | words.having(Role.TITLE) | several))


def _sentence_openers(words: Words, named: Flags, likely: Flags) -> Flags:
    """A first word's capital tells nothing, but "New" opens "New York" wherever it stands."""
    particle = words.among(PARTICLES)
    before_name = shifted(named, 1) | (particle & shifted(particle, 1) & shifted(named, 2))
    before_name &= words.capital
    doubted = np.flatnonzero(before_name & ~named & ~words.telling_case)
    pair = words.lower * len(words.lowers) + shifted(words.lower, 1)
    known = np.isin(pair[doubted], pair[before_name & named & words.telling_case])
    openers = np.zeros(len(words), bool)
    openers[doubted] = (
        known | (likely & ~words.tagged(Tag.AUXILIARY) & ~words.among(words.rules.dates))[doubted]
    )
    return openers


def _unshouted(word: str, rules: Rules) -> str:
    return (
        word
        if is_numeral(word)
        else word.lower()
        if word.lower() in PARTICLES | rules.glue
        else word.title()
    )


def _singular(title: str, rules: Rules) -> str:
    """Of "Professors Tarn and Weir", each is a professor."""
    one = title.replace("Messrs", "Mr").replace("Misses", "Miss")
    several = rules.rank_of(one) in ("doctor", "officer") and one.rstrip(".").endswith("s")
    return one.replace("s.", ".").removesuffix("s") if several else one


def _wording(words: tuple[str, ...], in_work: bool, rules: Rules, known: NameKnowledge) -> RunText:
    end = len(words) - (len(words) > 1 and is_numeral(words[-1]))
    for at in range(1, end - 2):
        styled = words[at].lower() in rules.peers and words[at + 1] in rules.name_links
        if styled and (words[at - 1] == "," or known.is_forename(words[at - 1])):
            return RunText(words, at + 2, end, " ".join(words[at : at + 2]), in_work)
    body = 0
    for at, word in enumerate(words[: end - 1]):
        if is_initials(word):
            break
        if _is_title(word, rules):
            body = at + 1
        elif known.is_forename(word):
            break
    title = _singular(words[body - 1], rules) if body else ""
    if body and folded(words[body]) in rules.name_links and body + 1 < end:
        title, body = f"{title} {words[body].lower()}", body + 1
    return RunText(words, body, end, title, in_work)
