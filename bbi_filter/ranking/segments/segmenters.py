"""Cut the book into segments: section 3.2.2 of the thesis."""

import math

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, distinct, shifted
from bbi_filter.analysis.words import Words
from bbi_filter.config.methods import SegmentsSettings
from bbi_filter.entities.patterns import stop_words
from bbi_filter.ranking.cells import numbered, section_parts


def segment(words: Words, settings: SegmentsSettings) -> Ints:
    """For each word, the number of its segment."""
    match settings.segmenter:
        case "none":
            return np.zeros(len(words), np.int64)
        case "sentences":
            return words.sentence // settings.sentences
        case "paragraphs":
            return numbered(words.passage)
        case "symmetric":
            return words.sentence // max(1, math.ceil(words.opens_sentence.sum() / settings.parts))
        case "texttiling":
            return text_tiles(words, settings.tiling_step, settings.tiling_window)
        case "sections":
            return section_parts(words, settings.level)


def text_tiles(words: Words, step: int, window: int) -> Ints:
    """Cut, at the nearest start of a sentence, where the words on both sides differ most."""
    tokens = np.flatnonzero(words.is_word)
    lemmas = distinct(words.key[tokens])[1]
    gaps = np.arange(window, len(tokens) - window + 1, step)
    if not len(gaps):
        return np.zeros(len(words), np.int64)
    similarity = cohesion(np.where(stop_words(words)[tokens], -1, lemmas), gaps, window)
    cuts = tokens[gaps[valleys(smoothed(similarity))]]
    starts = np.flatnonzero(words.opens_sentence)
    nearest = np.searchsorted((starts[:-1] + starts[1:]) / 2, cuts)
    return numbered(np.searchsorted(starts[nearest], np.arange(len(words)), "right"))


def cohesion(lemmas: Ints, gaps: Ints, window: int) -> Floats:
    """The cosine between the `window` stems before each gap and those after it; -1 is no stem."""
    left, right, across = np.zeros((3, len(gaps)))
    # A dot product of counts is a number of pairs of equal stems, so pairs are counted by distance.
    for distance in range(2 * window):
        pairs = np.append(
            0, np.cumsum((lemmas == shifted(lemmas + 1, distance) - 1) & (lemmas >= 0))
        )
        if distance < window:
            both_ways = 2 if distance else 1
            left += both_ways * (pairs[gaps - distance] - pairs[gaps - window])
            right += both_ways * (pairs[gaps + window - distance] - pairs[gaps])
        across += pairs[gaps - max(0, distance - window)] - pairs[gaps - min(distance, window)]
    cosines: Floats = across / np.sqrt(np.maximum(left * right, 1))
    return cosines


def smoothed(values: Floats) -> Floats:
    return np.convolve(np.pad(values, 1, "edge"), np.ones(3) / 3, "valid")


def valleys(similarity: Floats) -> Ints:
    """The local minima whose depth is at least the mean depth less half a standard deviation."""
    before, after = _climb(similarity), _climb(similarity[::-1])[::-1]
    lowest = np.flatnonzero((similarity[1:-1] < similarity[:-2]) & (after > similarity)[1:-1]) + 1
    depth = (before + after - 2 * similarity)[lowest]
    return lowest[depth >= depth.mean() - depth.std() / 2 - 1e-12] if len(lowest) else lowest


def _climb(values: Floats) -> Floats:
    """The peak reached by going left from each point for as long as the values do not fall."""
    rises = np.append(True, values[1:] > values[:-1])
    return values[np.maximum.accumulate(np.where(rises, np.arange(len(values)), 0))]
