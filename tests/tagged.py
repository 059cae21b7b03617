"""Small books whose word classes are given, so that a test of a formula rests on no tagger."""

from dataclasses import replace

import numpy as np

from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.tagging import analyse
from bbi_filter.analysis.tags import Tag
from bbi_filter.model.manuscript import Manuscript, Passage, Role, Run, Section

CLASSES = {
    Tag.PUNCTUATION: ". , ( )",
    Tag.DETERMINER: "a the this each",
    Tag.PREPOSITION: "of in by from to for as with on",
    Tag.CONJUNCTION: "and or",
    Tag.PRONOUN: "it we",
    Tag.AUXILIARY: "is are shall",
    Tag.ADVERB: "also now",
    Tag.VERB: "comprises go has holds meets sails",
    Tag.PARTICIPLE: "called connected known written",
    Tag.ADJECTIVE: "hidden joint conditional magnetic red true",
    Tag.PERSON: "james cook",
    Tag.PLACE: "botany tahiti",
    Tag.PROPER: "bay sunday",
}
TAGS = {word: tag for tag, words in CLASSES.items() for word in words.split()}


def manuscript_of(*paragraphs, title=""):
    """A paragraph that starts with # is a title."""
    sections, passages = [Section("", 0)], []
    for paragraph in paragraphs:
        text = paragraph.lstrip("# ")
        if level := paragraph.count("#"):
            parent = max(n for n, section in enumerate(sections) if section.level < level)
            sections.append(Section(text, level, parent))
        runs = [Run(0, len(text), Role.PLAIN, not level)]
        passages.append(Passage(text, runs, len(sections) - 1, Role.TITLE if level else Role.PLAIN))
    return Manuscript(sections, passages, title=title)


def words_of(*paragraphs, title=""):
    """Any word that `CLASSES` lacks is a noun."""
    manuscript = manuscript_of(*paragraphs, title=title)
    numbers = list(range(len(paragraphs)))
    words = analyse(manuscript, numbers, rules_for("en"))
    tags = np.array([TAGS.get(form.lower(), Tag.NOUN) for form in words.forms])
    return replace(words, tag=tags[words.form])


def names_of(entities):
    return [entities.text(row).lower() for row in entities.starts]


def by_term(entities, values):
    return dict(zip(names_of(entities), values.tolist(), strict=True))


def by_cell(cells, values):
    names = names_of(cells.entities)
    rows = zip(cells.term, cells.part.tolist(), values.tolist(), strict=True)
    return {(names[term], part): value for term, part, value in rows}


def best_first(entities, scores):
    names = names_of(entities)
    return [names[term] for term in np.argsort(-scores) if np.isfinite(scores[term])]
