"""Index a book without its own index, then compare the two."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bbi_filter.analysis.languages import book_language, rules_for
from bbi_filter.model.index import Mark
from bbi_filter.pipeline import build_index
from bbi_filter.tools.evaluate.books import Trial
from bbi_filter.tools.evaluate.headings import strict_key
from bbi_filter.tools.evaluate.scores import Mean, Score, Scorer

FEWEST_TO_AVERAGE = 20
"""A book with fewer people, subheadings or cross-references says too little of them to count."""
_OPTIONAL = ("subheadings", "cross-references")


@dataclass(frozen=True)
class Comparison:
    book: str
    scores: dict[str, Score]
    """By measure; only those for which the real index has something."""
    missed: list[str]
    extra: list[str]


def evaluate(trial: Trial, real_size: bool = False) -> Comparison:
    """With `real_size`, bbi makes as many main headings as the person did."""
    language = book_language(trial.manuscript, trial.settings)
    scorer = Scorer(trial.manuscript, rules_for(language))
    settings = replace(trial.settings, language=language)
    if real_size:
        settings = replace(settings, size=scorer.size(trial.real))
    return compare(trial, build_index(trial.manuscript, settings).new_marks(), scorer)


def compare(trial: Trial, made: list[Mark], scorer: Scorer) -> Comparison:
    real = trial.real
    has_people = len(scorer.real_people(real)) >= FEWEST_TO_AVERAGE
    scores = {
        "headings": scorer.headings(made, real),
        "headings (approximate)": scorer.headings(made, real, strict_key),
        "headings (exact)": scorer.headings(made, real, str.strip),
        "locators": scorer.locators(made, real if trial.located else []),
        "people": scorer.people(made, real if trial.located and has_people else []),
        "subheadings": scorer.subheadings(made, real),
        "cross-references": scorer.cross_references(made, real),
    }
    ours, theirs = scorer.main_headings(made), scorer.main_headings(real)
    return Comparison(
        trial.name,
        {measure: score for measure, score in scores.items() if score.real},
        missed=[theirs[key] for key in sorted(theirs.keys() - ours.keys())],
        extra=[ours[key] for key in sorted(ours.keys() - theirs.keys())],
    )


def means(comparisons: Sequence[Comparison]) -> dict[str, Mean]:
    by_measure: dict[str, list[Score]] = {}
    for comparison in comparisons:
        for measure, score in comparison.scores.items():
            if measure not in _OPTIONAL or score.real >= FEWEST_TO_AVERAGE:
                by_measure.setdefault(measure, []).append(score)
    return {measure: Mean.of(scores) for measure, scores in by_measure.items()}
