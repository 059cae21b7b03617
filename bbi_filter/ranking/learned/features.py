"""What the whole book, and the lexicon, say about each term."""

import re
from collections.abc import Iterator

import numpy as np

from bbi_filter.analysis.arrays import (
    Columns,
    Flags,
    Floats,
    changes,
    one_of,
    runs_of,
    shifted,
    spread,
)
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.aliases import find_aliases
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import MARKED
from bbi_filter.model.manuscript import Role

_ROOT = 6
# One such mention says much, however many plain ones there are.
_COUNTED = (
    *("markup.emphasised", "markup.strong", "markup.defined", "markup.quoted"),
    *("markup.in_definition", "structure.title", "structure.whole_title"),
    *("structure.phrase_of_title", "structure.under_its_title", "syntax.named"),
    *("syntax.whole_phrase", "syntax.before_copula", "names.introduced"),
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
    "place": (15, 17),
    "person": (18,),
    "state": (19, 26, 12),
}


def term_features(candidates: Candidates, cues: Columns, lexicon: Lexicon) -> Iterator[Columns]:
    """Groups of columns named `group.feature`, each in half the bytes before the next is made."""
    groups = (
        lambda: _cue_shares(candidates, cues),
        lambda: _spread(candidates),
        lambda: _wording(candidates, lexicon),
        lambda: _dictionary(candidates, lexicon),
        lambda: _aliases(candidates),
        lambda: _relatives(candidates),
        lambda: _usage(candidates, lexicon),
        lambda: _kind_of_book(candidates),
    )
    for group in groups:
        yield {name: c.astype(np.float32) if c.itemsize > 4 else c for name, c in group().items()}


def _cue_shares(candidates: Candidates, cues: Columns) -> Columns:
    """How many of a term's mentions have each cue."""
    counts = candidates.counts.astype(np.float32)
    shares = {name: candidates.total(cue).astype(np.float32) / counts for name, cue in cues.items()}
    return {
        **shares,
        **{f"{name}_count": np.log1p(np.round(shares[name] * counts)) for name in _COUNTED},
        "markup.first_marked": cues["markup.inside"][candidates.starts],
    }


def _usage(candidates: Candidates, lexicon: Lexicon) -> Columns:
    """What other authors did with the term, with its first word and with its last."""
    key, starts = candidates.words.key, candidates.starts
    parts = {
        "term": candidates.keys,
        "first": key[candidates.first[starts]],
        "last": key[candidates.last[starts]],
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


def _kind_of_book(candidates: Candidates) -> Columns:
    """How much of the book is markup, names, code and maths."""
    words = candidates.words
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
    return {f"book.{name}": np.full(len(candidates), np.log(rates[name]), "f4") for name in rates}


def _spread(candidates: Candidates) -> Columns:
    words, term, counts = candidates.words, candidates.term, candidates.counts
    position, section = candidates.position, words.section[candidates.last]
    line = term * (words.position[-1] + 5000) + position
    rows = np.arange(len(term))
    chapter = np.array(words.manuscript.chapters())[section]
    new_section = changes(term, section)
    in_section = (lengths := runs_of(new_section)[1]).repeat(lengths)
    section_size = np.bincount(words.section)[section]
    sections = candidates.total(new_section)
    ends = candidates.starts + counts - 1
    tallies = {
        "count": counts,
        "densest_200": candidates.most(np.searchsorted(line, line + 200) - rows),
        "densest_1000": candidates.most(np.searchsorted(line, line + 1000) - rows),
        "densest_4000": candidates.most(np.searchsorted(line, line + 4000) - rows),
        "bursts": candidates.total(line - shifted(line, -1) > 400),
        "passages": candidates.total(changes(term, words.passage[candidates.last])),
        "extent": position[ends] - position[candidates.starts],
    }
    return {
        **{f"counts.{name}": np.log1p(tally) for name, tally in tallies.items()},
        "counts.burstiness": tallies["densest_1000"] / counts,
        "counts.starts": candidates.last[candidates.starts] / len(words),
        "counts.ends": candidates.last[ends] / len(words),
        "structure.sections": sections / (section.max() + 1),
        "structure.chapters": np.log(candidates.total(changes(term, chapter))),
        "structure.best_section": np.log(candidates.most(in_section / (section_size + 200))),
        "structure.best_section_share": candidates.most(in_section) / counts,
        "structure.in_book_title": one_of(candidates.keys, _title_keys(words)),
    }


def _title_keys(words: Words) -> set[int]:
    title = words.manuscript.title.replace(":", " ").split()[:20]
    phrases = (" ".join(title[at : at + n]) for at in range(len(title)) for n in (1, 2, 3))
    return {phrase_key(phrase, words.rules) for phrase in phrases}


def _wording(candidates: Candidates, lexicon: Lexicon) -> Columns:
    words, counts = candidates.words, candidates.counts
    first, last = candidates.first[candidates.starts], candidates.last[candidates.starts]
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


def _dictionary(candidates: Candidates, lexicon: Lexicon) -> Columns:
    whole = lexicon.dictionary.get(candidates.keys)
    head = lexicon.dictionary.get(candidates.words.key[candidates.last[candidates.starts]])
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


def _relatives(candidates: Candidates) -> Columns:
    """Words that start alike: a book that says "Virginian" and "Virginia" indexes the second."""
    words = candidates.words
    roots: dict[str, int] = {}
    root = np.array([roots.setdefault(w[:_ROOT], len(roots)) for w in words.lowers])[words.lower]
    head = candidates.last[candidates.starts]
    _, which, uses = words.vocabulary
    marked = words.having(MARKED | Role.TITLE)
    return {
        "nesting.relatives": np.log(np.bincount(root)[root[head]] / uses[which[head]]),
        "nesting.noun_relatives": np.log1p(np.bincount(root, words.tagged(*NOUNS))[root[head]]),
        "nesting.marked_relatives": np.log1p(np.bincount(root, marked)[root[head]]),
    }


def _aliases(candidates: Candidates) -> Columns:
    aliases = find_aliases(candidates)
    terms = np.arange(len(candidates))
    together = candidates.counts.copy()
    short, long = np.array(list(aliases.acronyms.items()), np.int64).reshape(-1, 2).T
    together[short] = together[long] = candidates.counts[short] + candidates.counts[long]
    return {
        "aliases.acronym": np.isin(terms, short),
        "aliases.long_form": np.isin(terms, long),
        "aliases.synonym": np.isin(terms, np.array(aliases.synonyms, np.int64)),
        "aliases.gain": np.log(together / candidates.counts),
    }
