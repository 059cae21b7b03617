"""What a check reports."""

from dataclasses import dataclass

from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import Manuscript

ERRORS = (
    "blind-reference",
    "circular-reference",
    "chained-reference",
    "unpaired-range",
    "broken-mark",
    "split-entry",
    "rejected-mark",
    "stale-decision",
    "out-of-date",
)
WARNINGS = (
    "near-duplicate",
    "mixed-formats",
    "long-list",
    "empty-chapter",
    "thin-chapter",
    "see-with-locators",
    "idle-reference",
    "weak-subheading",
    "whole-subject",
    "apparatus",
)
RULES = ERRORS + WARNINGS


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    rule: str
    subject: str
    """The heading, chapter or file that is at fault."""
    message: str
    diff: str = ""

    @classmethod
    def at(
        cls, manuscript: Manuscript, place: Place, rule: str, subject: str, message: str
    ) -> "Finding":
        passage = manuscript.passages[place.passage]
        return cls(passage.file, passage.line, rule, subject, message)

    @property
    def severity(self) -> str:
        return "error" if self.rule in ERRORS else "warning"


Fault = tuple[Place, str, str, str]
"""Where, by which rule, what, and the message: a finding that has no file and line yet."""
