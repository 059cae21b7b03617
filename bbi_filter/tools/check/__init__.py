"""The linter: faults in an index and in its marks, whoever made them."""

from collections.abc import Iterable, Set

from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.refined.lines import Findings
from bbi_filter.composing.refined.names import unverified
from bbi_filter.config.refined import load_refined
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.tools.check.coverage import coverage_faults
from bbi_filter.tools.check.finding import Fault, Finding
from bbi_filter.tools.check.headings import heading_faults
from bbi_filter.tools.check.marks import mark_faults
from bbi_filter.tools.check.placing import unplaced_locators, unplaced_text
from bbi_filter.tools.check.references import reference_faults


def lint_index(
    index: Index,
    manuscript: Manuscript,
    left_out: Set[int] = frozenset(),
    citing: str | None = None,
) -> list[Finding]:
    """What an indexer would mark in the printed index. `left_out` holds passages' numbers.

    `citing` names the index of cited authors.
    """
    rules = rules_for(index.language)
    covered = set(indexable(manuscript, rules)) - left_out
    faults = (
        *reference_faults(index, rules),
        *heading_faults(index, manuscript, rules),
        *coverage_faults(index, manuscript, covered, citing),
        *unplaced_text(manuscript, covered),
        *unplaced_locators(index, manuscript),
    )
    return _located(faults, manuscript)


def lint_marks(manuscript: Manuscript) -> list[Finding]:
    """Faults in the author's marks that no longer show once they are gathered into entries."""
    return _located(mark_faults(manuscript), manuscript)


def lint_refined(index: Index, draft: Draft) -> list[Finding]:
    """What a language model put into the printed headings, and the book does not bear out."""
    if not draft.refined:
        return []
    reading = Findings(load_refined(draft.settings.refined_file), draft.manuscript, draft.rules)
    printed = {levels[0].text for _, levels, _ in index.walk()}
    doubts = unverified(reading.edited, draft.manuscript)
    faults = (
        (at, "unverified", heading, said) for at, heading, said in doubts if heading in printed
    )
    return _located(faults, draft.manuscript)


def _located(faults: Iterable[Fault], manuscript: Manuscript) -> list[Finding]:
    found = ((manuscript.passages[fault[0].passage], fault[1:]) for fault in faults)
    return sorted({Finding(passage.file, passage.line, *said) for passage, said in found})
