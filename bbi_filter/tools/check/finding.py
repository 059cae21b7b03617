"""What a check finds, and its report for a terminal, a program or GitHub Actions."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from bbi_filter.errors import located
from bbi_filter.model.index import Place

VERSION = 1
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
    "twin",
    "suspect-name",
    "unverified",
    "mixed-formats",
    "long-list",
    "empty-chapter",
    "thin-chapter",
    "see-with-locators",
    "idle-reference",
    "weak-subheading",
    "whole-subject",
    "apparatus",
    "unplaced",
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

    @property
    def severity(self) -> str:
        return "error" if self.rule in ERRORS else "warning"


Fault = tuple[Place, str, str, str]
"""Where, by which rule, what, and the message: a finding that has no file and line yet."""


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]

    def render(self, to: str = "text") -> str:
        if to != "json":
            return "".join(map({"text": _line, "github": _annotation}[to], self.findings))
        listed = [asdict(finding) | {"severity": finding.severity} for finding in self.findings]
        report = {"format": "bbi-check", "version": VERSION, "findings": listed}
        return json.dumps(report, indent=1, ensure_ascii=False) + "\n"


def _line(one: Finding) -> str:
    return located(f"{one.severity}: {one.message} [{one.rule}]\n{one.diff}", one.file, one.line)


def _annotation(one: Finding) -> str:
    """It is a single line, so that GitHub takes no text of the book for a workflow command."""
    spot = {"file": _in_repository(one.file), "line": one.line, "title": f"bbi {one.rule}"}
    properties = (f"{key}={_escaped(str(value), ':,')}" for key, value in spot.items() if value)
    message = _escaped(f"{one.message}\n{one.diff}".rstrip("\n"))
    return f"::{one.severity} {','.join(properties)}::{message}\n"


def _in_repository(file: str) -> str:
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    path = Path(file).resolve()
    return path.relative_to(root).as_posix() if file and path.is_relative_to(root) else file


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(special): f"%{ord(special):02X}" for special in f"%\r\n{also}"})
