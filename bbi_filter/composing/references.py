"""Find the entries that a reader of one should also look at."""

from collections import Counter

import numpy as np

from bbi_filter.composing.topics import Topic
from bbi_filter.terms.candidates import Candidates

_FEWEST_PAIRINGS = 2
_LEAST_SHARE = 0.15


def related(candidates: Candidates, topics: list[Topic]) -> list[tuple[Topic, Topic]]:
    """Subjects that the text keeps naming side by side, as in "latitude and longitude"."""
    words = candidates.words
    starting, ending = np.full((2, len(words) + 2), -1)
    for number, topic in sorted(enumerate(topics), key=lambda pair: len(pair[1].heading.text)):
        if not topic.person:
            starting[candidates.first[topic.rows]] = ending[candidates.last[topic.rows]] = number
    between = np.flatnonzero(words.among({words.rules.conjunction, "or", "vs", "versus"}))
    pairs = Counter(
        (min(pair), max(pair))
        for pair in zip(ending[between - 1].tolist(), starting[between + 1].tolist(), strict=True)
        if min(pair) >= 0 and pair[0] != pair[1]
    )
    return [
        (topics[one], topics[other])
        for (one, other), count in sorted(pairs.items())
        if count >= _FEWEST_PAIRINGS
        and count >= _LEAST_SHARE * min(len(topics[one].rows), len(topics[other].rows))
    ]
