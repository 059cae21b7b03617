"""What each mention's markup, neighbours and place say about it."""

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Columns, Flags, Ints, changes, look_up, runs_of, shifted
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.entities.phrases import MARKED, content_words, species
from bbi_filter.entities.table import Entities
from bbi_filter.entities.works import QUOTES
from bbi_filter.model.manuscript import Role

_BLOCKS = (
    *(Role.CAPTION, Role.NOTE, Role.QUOTATION, Role.LIST, Role.TABLE),
    *(Role.DEFINITION, Role.THEOREM, Role.EXERCISE, Role.LINK),
)
_FAR = 5000
_STEPS = 15


def mention_cues(entities: Entities) -> Columns:
    """Yes-or-no facts about each mention, named `group.fact`."""
    words, first, last = entities.words, entities.first, entities.last
    rules, closes = words.rules, shifted(words.opens_passage, 1)

    def before(flags: Flags, by: int = 1) -> Flags:
        return (shifted(flags, -by) & ~words.opens_passage).take(first)

    def after(flags: Flags) -> Flags:
        return (shifted(flags, 1) & ~closes).take(last)

    def exactly(flags: Flags) -> Flags:
        inside = flags & words.is_word
        return flags[first] & flags[last] & ~before(inside & ~article) & ~after(inside)

    article, naming = words.among(rules.articles), words.among(rules.naming)
    content, noun, latin = content_words(words), words.tagged(*NOUNS), species(words)
    quote, listing = words.among(QUOTES), words.among({",", rules.conjunction})
    names, number = entities.names, words.tagged(Tag.NUMBER)
    opens, ends = ~before(content), ~after(noun)
    title = words.having(Role.TITLE)[last]
    tally = np.cumsum(content)
    in_passage = np.bincount(words.passage, content)[words.passage[last]]
    fills = tally[last] - tally[first] + content[first] >= in_passage
    sentences, lengths = runs_of(words.opens_sentence)
    first_sentence = words.opens_passage[sentences].repeat(lengths)
    chapter = np.array([section.level <= 1 for section in words.manuscript.sections])
    return {
        "markup.emphasised": exactly(words.having(Role.EMPHASIS)),
        "markup.strong": exactly(words.having(Role.STRONG)),
        "markup.defined": exactly(words.having(Role.DEFINED)),
        "markup.inside": words.having(MARKED)[last],
        "markup.code": words.having(Role.CODE)[first],
        "markup.quoted": before(quote) & (after(quote) | after(shifted(quote, 1) & ~content)),
        "markup.bracketed": before(words.among({"("})) & after(words.among({")"})),
        "markup.labels": after(words.among({":", "—"})) & words.opens_passage[first],
        **{f"markup.in_{str(role.name).lower()}": words.having(role)[last] for role in _BLOCKS},
        "structure.title": title,
        "structure.whole_title": title & fills,
        "structure.phrase_of_title": title & opens & ends,
        "structure.chapter_title": title & chapter[words.section[last]],
        "structure.whole_line": fills & ~title,
        "structure.under_its_title": _under_own_title(entities, title),
        "structure.opens_passage": words.opens_passage[first] | before(words.opens_passage),
        "structure.first_sentence": first_sentence[last],
        "syntax.opens_phrase": opens,
        "syntax.ends_phrase": ends,
        "syntax.whole_phrase": opens & ends,
        "syntax.after_article": before(article),
        "syntax.after_indefinite": before(words.among({"a", "an", "ein", "eine"})),
        "syntax.after_preposition": before(words.tagged(Tag.PREPOSITION)),
        "syntax.after_link": before(words.among(rules.links)),
        "syntax.after_place_word": before(words.among(rules.place_words)),
        "syntax.after_by": before(words.among({"by"})),
        "syntax.after_possessive": before(words.tagged(Tag.POSSESSIVE, Tag.PRONOUN)),
        "syntax.after_number": before(number),
        "syntax.named": (before(naming) | before(naming, 2) | before(naming, 3)) & opens & ends,
        "syntax.before_copula": after(words.among(rules.copulas)),
        "syntax.before_verb": after(words.tagged(Tag.VERB, Tag.AUXILIARY)),
        "syntax.before_link": after(words.among(rules.links)),
        "syntax.before_possessive": after(words.tagged(Tag.POSSESSIVE)),
        "syntax.before_bracket": after(words.among({"("})),
        "syntax.before_number": after(words.tagged(Tag.NUMBER, Tag.MATH)),
        "syntax.opens_sentence": words.opens_sentence[first] | before(words.opens_sentence),
        "syntax.listed": before(listing) & after(listing),
        "form.species": latin[last] & (last == first + 1),
        "form.genus": after(latin),
        "form.plural": words.tag[last] == Tag.PLURAL,
        "form.modifier": words.tagged(*MODIFIERS)[last],
        "form.gerund": words.tag[last] == Tag.GERUND,
        "form.noun": noun[last],
        "form.noun_first": noun[first],
        "form.verbal_first": words.tagged(Tag.GERUND, Tag.PARTICIPLE, Tag.VERB)[first],
        "form.number_last": words.tag[last] == Tag.NUMBER,
        "names.proper_first": words.proper[first],
        "names.proper_last": words.proper[last],
        "names.cut_left": before(words.proper & ~names.prefix) & words.proper[first],
        "names.cut_right": after(words.proper) & words.proper[last],
        "names.person": words.tag[last] == Tag.PERSON,
        "names.place": words.tag[last] == Tag.PLACE,
        "names.body": words.tag[last] == Tag.ORG,
        "names.surname": names.is_person[last],
        "names.introduced": before(names.prefix),
        "names.full": names.full[last],
        "names.short": entities.is_short,
        "names.sure": names.certainty[last] > 0.85,
        "names.cited": after(words.among({"(", ","})) & after(shifted(number, 1)),
        "names.after_regal": before(words.among(rules.regal)),
        "names.regal_first": words.among(rules.titles)[first],
        "names.capitals": words.upper[last],
    }


def mention_measures(entities: Entities, cues: Columns) -> Columns:
    """Where each mention stands among the term's others, and in its passage, section and book."""
    words, last, term = entities.words, entities.last, entities.term
    position, opening = entities.position, changes(term)
    gap = np.where(opening, 50_000, np.minimum(position - shifted(position, -1), 50_000))
    line = mention_line(entities)
    rows = np.arange(len(term))
    nth = rows - entities.starts[term]
    nth_in_burst, in_burst = in_runs(gap > 400)
    nth_in_section, in_section = in_runs(changes(term, words.section[last]))
    marked = cues["markup.emphasised"] | cues["markup.strong"] | cues["markup.defined"]
    events = {"marked": marked, "title": cues["structure.title"], "naming": cues["syntax.named"]}
    counts = {
        **{f"since_{name}": distance(line, line[event], -1) for name, event in events.items()},
        **{f"until_{name}": distance(line, line[event], 0) for name, event in events.items()},
        "gap_before": gap,
        "gap_after": np.append(gap[1:], 50_000),
        "nth": nth,
        "to_come": entities.counts[term] - nth - 1,
        "next_200": np.searchsorted(line, line + 200) - rows,
        "next_1000": np.searchsorted(line, line + 1000) - rows,
        "last_200": rows - np.searchsorted(line, line - 200),
        "last_1000": rows - np.searchsorted(line, line - 1000),
        "in_burst": in_burst,
        "nth_in_burst": nth_in_burst,
        "in_section": in_section,
        "nth_in_section": nth_in_section,
        "in_passage": in_runs(changes(term, words.passage[last]))[1],
        "into_passage": _into_run(words.opens_passage, entities.first),
        "into_section": _into_run(changes(words.section), entities.first),
        "passage_length": np.bincount(words.passage)[words.passage[last]],
        "section_length": np.bincount(words.section)[words.section[last]],
        "names_in_sentence": np.bincount(words.sentence, words.proper)[words.sentence[last]],
        "marked_in_passage": np.bincount(words.passage, words.having(MARKED))[words.passage[last]],
    }
    counts["into_book"] = 1000 * last // len(words)
    return {f"place.{name}": count_byte(count) for name, count in counts.items()}


def count_byte(counts: Ints) -> NDArray[np.uint8]:
    """On a logarithmic scale. A byte each, as a long book has a million mentions."""
    return (_STEPS * np.log1p(counts, dtype=np.float32)).astype(np.uint8)


def mention_line(entities: Entities) -> Ints:
    """Positions, with each term's far beyond those of the term before."""
    line: Ints = entities.term * (entities.words.position[-1] + _FAR + 1) + entities.position
    return line


def distance(line: Ints, events: Ints, step: int) -> Ints:
    """From each point to the event before it (-1), or to the one at or after it (0)."""
    padded = np.concatenate([[-_FAR], events, line[-1:] + _FAR])
    distance: Ints = np.minimum(abs(padded[padded.searchsorted(line) + step] - line), _FAR)
    return distance


def in_runs(opens: Flags) -> tuple[Ints, Ints]:
    """For each row, its place in its run and the run's length."""
    starts, lengths = runs_of(opens)
    return np.arange(len(opens)) - starts.repeat(lengths), lengths.repeat(lengths)


def _into_run(opens: Flags, rows: Ints) -> Ints:
    starts, lengths = runs_of(opens)
    return rows - starts.repeat(lengths)[rows]


def _under_own_title(entities: Entities, title: Flags) -> Flags:
    """Whether the title of the mention's section, or of the one above, holds the term."""
    sections = entities.words.manuscript.sections
    section = entities.words.section[entities.last]
    titled = (entities.term * len(sections) + section)[title].astype(np.uint64)
    rows = np.flatnonzero(~title & entities.most(title)[entities.term])
    base, section = entities.term[rows] * len(sections), section[rows]
    parent = np.array([each.parent or 0 for each in sections])[section]
    own, above = (look_up(titled, (base + which).astype(np.uint64)) for which in (section, parent))
    under = np.zeros(len(title), bool)
    under[rows] = (own >= 0) | (above >= 0)
    return under
