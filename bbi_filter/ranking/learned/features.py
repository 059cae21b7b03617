"""What the whole book, and the lexicon, say about each term."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from bbi_filter.analysis.arrays import (
    Columns,
    Flags,
    Floats,
    changes,
    distinct,
    one_of,
    runs_of,
    shifted,
    spread,
)
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import PEOPLE, PLACES, Lexicon
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.aliases import find_aliases
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import Name, is_initials
from bbi_filter.ranking.learned.cues import mention_line

_ROOT = 6
# One such mention says much, however many plain ones there are.
_COUNTED = (
    *("markup.emphasised", "markup.strong", "markup.defined", "markup.quoted"),
    *("markup.in_definition", "structure.title", "structure.whole_title"),
    *("structure.phrase_of_title", "structure.under_its_title", "syntax.named"),
    *(
        "syntax.whole_phrase",
        "syntax.before_copula",
        "names.introduced",
        "names.full",
        "names.short",
    ),
)
# WordNet's lexicographer files for nouns are numbered from 3 to 28.
_NOUN_CLASSES = {
    "act": (4, 11, 22),
    "living": (5, 20),
    "artifact": (6,),
    "attribute": (7, 24, 23, 28),
    "matter": (8, 13, 27),
    "idea": (9, 25),
    "message": (10,),
    "group": (14,),
    "place": PLACES,
    "person": (PEOPLE,),
    "state": (19, 26, 12),
}


def term_features(entities: Entities, cues: Columns, lexicon: Lexicon) -> Iterator[Columns]:
    """Groups of columns named `group.feature`, each in half the bytes before the next is made."""
    groups: tuple[Callable[[], Columns], ...] = (
        lambda: _cue_shares(entities, cues),
        lambda: _spread(entities),
        lambda: _wording(entities, lexicon),
        lambda: _dictionary(entities, lexicon),
        lambda: _aliases(entities),
        lambda: _names(entities),
        lambda: _relatives(entities),
        lambda: _usage(entities, lexicon),
        lambda: _kind_of_book(entities),
    )
    for group in groups:
        yield {name: c.astype(np.float32) if c.itemsize > 4 else c for name, c in group().items()}


def _cue_shares(entities: Entities, cues: Columns) -> Columns:
    """How many of a term's mentions have each cue."""
    counts = entities.counts.astype(np.float32)
    shares = {name: entities.total(cue).astype(np.float32) / counts for name, cue in cues.items()}
    return {
        **shares,
        **{f"{name}_count": np.log1p(np.round(shares[name] * counts)) for name in _COUNTED},
        "markup.first_marked": cues["markup.inside"][entities.starts],
    }


def _usage(entities: Entities, lexicon: Lexicon) -> Columns:
    """What other authors did with the term, with its first word and with its last."""
    key, starts = entities.words.key, entities.exemplar
    parts = {
        "term": entities.keys,
        "first": key[entities.first[starts]],
        "last": key[entities.last[starts]],
    }
    columns: Columns = {}
    for name, keys in parts.items():
        rows = lexicon.usage.get(keys)
        used, indexed, repeated, indexed_repeated, technical, indexed_technical = rows.T
        columns |= {
            f"usage.{name}_used": np.log1p(used),
            f"usage.{name}_indexed": np.log1p(indexed),
            f"usage.{name}_rate": np.log((indexed + 0.2) / (used + 2)),
            f"usage.{name}_repeated_rate": np.log((indexed_repeated + 0.4) / (repeated + 2)),
            f"usage.{name}_technical": (technical + 0.3) / (used + 1),
            f"usage.{name}_technical_rate": np.log((indexed_technical + 0.2) / (technical + 2)),
        }
    return columns


def _kind_of_book(entities: Entities) -> Columns:
    """How much of the book is markup, names, code and maths."""
    words = entities.words
    flags = {
        "emphasis": words.having(Role.EMPHASIS),
        "strong": words.having(Role.STRONG | Role.DEFINED),
        "code": words.tagged(Tag.CODE),
        "maths": words.tagged(Tag.MATH),
        "names": words.proper,
        "people": words.tagged(Tag.PERSON),
        "titles": words.having(Role.TITLE),
        "narrative": words.among({"was", "had", "war", "hatte", "wurde"}),
    }
    rates = {name: np.count_nonzero(flag) / len(words) + 0.001 for name, flag in flags.items()}
    rates["length"] = np.maximum(len(words), 25_000)
    return {f"book.{name}": np.full(len(entities), np.log(rates[name]), "f4") for name in rates}


def _spread(entities: Entities) -> Columns:
    words, term, counts = entities.words, entities.term, entities.counts
    position, section = entities.position, words.section[entities.last]
    line = mention_line(entities)
    rows = np.arange(len(term))
    chapter = np.array(words.manuscript.chapters())[section]
    new_section = changes(term, section)
    in_section = (lengths := runs_of(new_section)[1]).repeat(lengths)
    section_size = np.bincount(words.section)[section]
    sections = entities.total(new_section)
    ends = entities.starts + counts - 1
    tallies = {
        "count": counts,
        "densest_200": entities.most(np.searchsorted(line, line + 200) - rows),
        "densest_1000": entities.most(np.searchsorted(line, line + 1000) - rows),
        "densest_4000": entities.most(np.searchsorted(line, line + 4000) - rows),
        "bursts": entities.total(line - shifted(line, -1) > 400),
        "passages": entities.total(changes(term, words.passage[entities.last])),
        "extent": position[ends] - position[entities.starts],
    }
    return {
        **{f"counts.{name}": np.log1p(tally) for name, tally in tallies.items()},
        "counts.burstiness": tallies["densest_1000"] / counts,
        "counts.starts": entities.last[entities.starts] / len(words),
        "counts.ends": entities.last[ends] / len(words),
        "structure.sections": sections / (section.max() + 1),
        "structure.chapters": np.log(entities.total(changes(term, chapter))),
        "structure.best_section": np.log(entities.most(in_section / (section_size + 200))),
        "structure.best_section_share": entities.most(in_section) / counts,
        "structure.in_book_title": one_of(entities.keys, _title_keys(words)),
    }


def _title_keys(words: Words) -> set[int]:
    title = words.manuscript.title.replace(":", " ").split()[:20]
    phrases = (" ".join(title[at : at + n]) for at in range(len(title)) for n in (1, 2, 3))
    return {phrase_key(phrase, words.rules) for phrase in phrases}


def _wording(entities: Entities, lexicon: Lexicon) -> Columns:
    words, counts = entities.words, entities.counts
    first, last = entities.first[entities.exemplar], entities.last[entities.exemplar]
    length = last - first + 1
    spelled, owner = spread(first, length), np.arange(len(first)).repeat(length)
    keys, which, uses = words.vocabulary
    zipf = (lexicon.frequency.get(keys)[:, 0] / 10)[which]
    here = np.log10(uses / len(words) * 1e9)[which]
    keyness = here - np.maximum(zipf, 1)

    def total(values: Floats | Flags) -> Floats:
        return np.bincount(owner, values[spelled], len(first)).astype(np.float64)

    def has(test: str) -> Floats:
        return np.minimum(total(words.where(re.compile(test).search, ~words.alphabetic)), 1)

    rate = np.log10(counts / len(words) * 1e9)
    return {
        "form.words": length,
        "form.single": length == 1,
        "form.letters": np.log(words.end[last] - words.start[first]),
        "form.function_words": total(
            words.tagged(Tag.PREPOSITION, Tag.DETERMINER, Tag.CONJUNCTION)
        ),
        "form.possessive": total(words.tagged(Tag.POSSESSIVE)),
        "form.maths": total(words.tagged(Tag.MATH)),
        "form.hyphen": has(r"\w[-–]\w"),
        "form.digit": has(r"\d"),
        "form.symbol": has(r"[^\w'’.()–-]"),
        "form.call": has(r"\(\)$"),
        "form.dotted": has(r"\.$"),
        "rarity.first": zipf[first],
        "rarity.last": zipf[last],
        "rarity.mean": total(zipf) / length,
        "rarity.first_keyness": keyness[first],
        "rarity.last_keyness": keyness[last],
        "rarity.mean_keyness": total(keyness) / length,
        # Rounded, or the trees would split a single word's zero by the sum's rounding error.
        "rarity.pmi": np.round(rate - total(here) + 9 * (length - 1), 4)
        / np.maximum(length - 1, 1),
        "rarity.share_of_first": rate - here[first],
        "rarity.share_of_last": rate - here[last],
    }


def _dictionary(entities: Entities, lexicon: Lexicon) -> Columns:
    whole = lexicon.dictionary.get(entities.keys)
    head = lexicon.dictionary.get(entities.words.key[entities.last[entities.exemplar]])
    known = whole[:, 0] > 0
    best = np.where(known[:, None], whole, head)
    return {
        "dictionary.known": known,
        "dictionary.name": whole[:, 3],
        "dictionary.senses": np.log1p(best[:, 1]),
        "dictionary.depth": best[:, 2],
        **{
            f"dictionary.{name}": one_of(best[:, 0], files) for name, files in _NOUN_CLASSES.items()
        },
    }


def _relatives(entities: Entities) -> Columns:
    """Words that start alike: a book that says "Virginian" and "Virginia" indexes the second."""
    words = entities.words
    roots: dict[str, int] = {}
    root = np.array([roots.setdefault(w[:_ROOT], len(roots)) for w in words.lowers])[words.lower]
    head = entities.last[entities.exemplar]
    _, which, uses = words.vocabulary
    marked = words.having(MARKED | Role.TITLE)
    return {
        "nesting.relatives": np.log(np.bincount(root)[root[head]] / uses[which[head]]),
        "nesting.noun_relatives": np.log1p(np.bincount(root, words.tagged(*NOUNS))[root[head]]),
        "nesting.marked_relatives": np.log1p(np.bincount(root, marked)[root[head]]),
    }


def _names(entities: Entities) -> Columns:
    """What kind of thing a term names, and how it stands among its namesakes."""
    names, bearer, kinds = entities.names, entities.bearer, entities.kinds
    people = [name or Name("") for name in names.parts] + [Name("")]
    given = [name.given for name in people]
    parts = {
        "forenames": list(map(len, given)),
        "initials_only": [bool(each) and all(map(is_initials, each)) for each in given],
        "titled": [bool(name.title) for name in people],
    }
    _, key = distinct(entities.keys)
    person = kinds == EntityKind.PERSON
    return {
        **{f"names.{name}": np.array(part, np.int8)[bearer] for name, part in parts.items()},
        **{f"names.is_{kind.name.lower()}": kinds == kind for kind in EntityKind},
        "names.certainty": entities.total(names.certainty[entities.last]) / entities.counts,
        "names.namesakes": np.log1p(np.bincount(key, person)[key] - person),
        "names.share_of_key": entities.counts / np.bincount(key, entities.counts)[key],
    }


def _aliases(entities: Entities) -> Columns:
    aliases = find_aliases(entities)
    terms = np.arange(len(entities))
    together = entities.counts.copy()
    short, long = np.array(list(aliases.acronyms.items()), np.int64).reshape(-1, 2).T
    together[short] = together[long] = entities.counts[short] + entities.counts[long]
    return {
        "aliases.acronym": np.isin(terms, short),
        "aliases.long_form": np.isin(terms, long),
        "aliases.synonym": np.isin(terms, np.array(aliases.synonyms, np.int64)),
        "aliases.gain": np.log(together / entities.counts),
    }
