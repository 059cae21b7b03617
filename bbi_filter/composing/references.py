"""Find the entries that a reader of one should also look at."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from bbi_filter.analysis.arrays import shifted
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.composing.topics import Topic, mentions_of
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities, EntityKind

_FEWEST_PAIRINGS = 3
_LEAST_SHARE = 0.15
_MOST_PER_TOPIC = 2


def related(entities: Entities, topics: list[Topic]) -> Iterator[tuple[Topic, Topic]]:
    """Subjects that the text keeps naming side by side, as in "latitude and longitude"."""
    referred: Counter[int] = Counter()
    for (one, other), count in _pairings(entities, topics).most_common():
        rarer = min(len(topics[one].rows), len(topics[other].rows))
        crowded = max(referred[one], referred[other]) >= _MOST_PER_TOPIC
        if count >= max(_FEWEST_PAIRINGS, _LEAST_SHARE * rarer) and not crowded:
            referred.update((one, other))
            yield topics[one], topics[other]


def _pairings(entities: Entities, topics: list[Topic]) -> Counter[tuple[int, int]]:
    """A pairing counts twice if both terms are set off, or are kinds of one thing."""
    words = entities.words
    starting, ending, head = np.full((3, len(words) + 2), -1, np.int32)
    number, rows = mentions_of(topics)
    # "Spain and Portugal" are only neighbours in a story.
    subject = np.array([topic.kind is EntityKind.CONCEPT for topic in topics])[number]
    first, last = entities.first[rows[subject]], entities.last[rows[subject]]
    starting[first] = ending[last] = number[subject]
    head[first] = last
    joint = words.among({words.rules.conjunction, *words.rules.contrasts})
    left = np.flatnonzero(joint & ~words.opens_passage) - 1
    right = left + 2 + shifted(words.among(words.rules.articles), 2)[left]
    paired = (ending[left] >= 0) & (starting[right] >= 0) & (ending[left] != starting[right])
    # "Minimum and maximum spanning trees" pairs no adjective with the whole phrase.
    paired &= words.tagged(*NOUNS, Tag.CODE, Tag.GERUND)[left] | (head[right] == right)
    paired &= ~np.append(words.tagged(*NOUNS), [False, False])[head[right] + 1]
    left, right = left[paired], right[paired]
    marked = words.having(MARKED)
    close = (marked[left] & marked[right]) | (words.key[left] == words.key[head[right]])
    pairs = np.sort([ending[left], starting[right]], axis=0).repeat(1 + close, axis=1)
    return Counter(zip(*pairs.tolist(), strict=True))
