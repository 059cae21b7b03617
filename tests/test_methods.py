"""What holds for every published method, whatever its settings."""

import random
from typing import get_args

import msgspec
import pytest
from tagged import manuscript_of
from tools import EXAMPLES, needs, run

from bbi_filter.composing import compose
from bbi_filter.config.methods import Aggregation, CandidateClass, Ranker, Segmenter
from bbi_filter.config.settings import Settings
from bbi_filter.entities.resolving import resolve
from bbi_filter.formats.book import read_book
from bbi_filter.pipeline import read_words
from bbi_filter.ranking.methods import rank

METHODS = ("wu", "segments", "skeeft")
CHAPTERS = sorted((EXAMPLES / "book").glob("*.md"))
CHOICES = {
    "wu": {
        "context": ["sentence", "paragraph"],
        "widest-gap": [None, 1, 30],
        "least-weight": [0, 0.01, 1],
    },
    "segments": {
        "candidates": get_args(CandidateClass),
        "segmenter": get_args(Segmenter),
        "ranker": get_args(Ranker),
        "aggregation": get_args(Aggregation),
        "window": [2, 9],
    },
    "skeeft": {
        "variant": ["paper", "program"],
        "candidates": ["teeft", *get_args(CandidateClass)],
        "weight": ["count", "share", "specificity"],
        "parts": ["sections", "paragraphs"],
        "level": [None, 1],
    },
}
SHAPES = {
    "a chapter": lambda: read_book(CHAPTERS[:1], Settings()).manuscript,
    "no nouns": lambda: manuscript_of("It is so. " * 40),
    "one word": lambda: manuscript_of("Compass"),
    "one term": lambda: manuscript_of("compass " * 300),
    "only titles": lambda: manuscript_of("# The hull", "### The mast", "## The keel"),
    "a silent part": lambda: manuscript_of("# ?", "...", "# Ships", "The hull holds the mast."),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_settings_give_a_sound_ranking(method, shape):
    rng = random.Random(f"{method} {shape}")
    manuscript = SHAPES[shape]()
    words = read_words(manuscript, Settings(language="en"))
    for _ in range(25):
        own = {key: rng.choice(values) for key, values in CHOICES[method].items()}
        settings = msgspec.convert({"method": method, "size": 8, method: own}, Settings)
        ranking = rank(resolve(words), settings)
        assert len(ranking.scores) == len(ranking.entities)
        assert (ranking.scores < float("inf")).all()
        assert len(ranking.mention_scores) == len(ranking.entities.term)
        assert ((ranking.mention_scores >= 0) & (ranking.mention_scores <= 1)).all()
        assert all(ranking.reasons(term) for term in range(len(ranking.scores))[:3])
        assert len(compose(manuscript, ranking, settings).subjects) <= 8


@needs("pandoc")
@pytest.mark.parametrize("method", METHODS)
def test_through_the_filter(method):
    options = ("-M", f"bbi-method={method}", "-M", "bbi-size=60", "-t", "plain", "--wrap=none")
    index = run("pandoc", *CHAPTERS, "--filter", "bbi", *options).stdout.rpartition("\nIndex\n")[2]
    assert "longitude" in index
    assert 60 <= len(list(filter(None, index.splitlines()))) < 400


@pytest.mark.parametrize("method", METHODS)
def test_marking_latex(method, tmp_path):
    options = ("--method", method, "--size", "30", "--output-dir", tmp_path)
    run("bbi", "mark", "main.tex", *options, cwd=EXAMPLES / "latex")
    before, after = (
        sum(path.read_text("utf-8").count(r"\index{") for path in folder.glob("*.tex"))
        for folder in (EXAMPLES / "latex", tmp_path)
    )
    assert after >= before + 10
