"""Notice a book that is not in the language it claims, by its commonest words."""

import re
from collections import Counter

from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.masking import masked
from bbi_filter.model.manuscript import Manuscript

_SAMPLED_PASSAGES = 150
_FEWEST_WORDS = 60
_ENGLISH_MARKERS = (ENGLISH.articles | {"and", "of", "to", "is", "that", "with"}) - {"a", "an"}
_ENGLISH_SHARE = 0.07  # these words make about 0.18 of English prose, and under 0.03 of others'
_CLEAR_LEAD = 1.5


def detect_language(manuscript: Manuscript, claimed: str) -> str | None:
    """Another language's code, if the text fits that one clearly better than `claimed`."""
    step = len(manuscript.passages) // _SAMPLED_PASSAGES + 1
    text = " ".join(masked(passage)[:2000] for passage in manuscript.passages[::step])
    words = Counter(re.findall(r"[^\W\d_]+", text.lower()))
    if words.total() < _FEWEST_WORDS:
        return None
    english = sum(words[word] for word in _ENGLISH_MARKERS) / words.total()
    if claimed == "en" and english > _ENGLISH_SHARE:
        return None

    import wordfreq

    known = wordfreq.available_languages("small")
    if claimed not in known:
        return None

    def fit(code: str) -> int:
        common = (word for band in wordfreq.read_cBpack(known[code])[:330] for word in band)
        return sum(words[word] for word in common if len(word) > 1 or not word.isascii())

    if (claimed_fit := fit(claimed)) > words.total() / 4:
        return None
    best = max(sorted(known), key=fit)
    return best if fit(best) > max(_CLEAR_LEAD * claimed_fit, words.total() / 10) else None
