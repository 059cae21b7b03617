"""Findings for a terminal, for a program, and for GitHub Actions."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bbi_filter.errors import located
from bbi_filter.tools.check.finding import Finding

VERSION = 1


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]

    def render(self, to: str = "text") -> str:
        return {"text": as_text, "json": as_json, "github": as_annotations}[to](self.findings)


def as_text(findings: Sequence[Finding]) -> str:
    return "".join(
        located(f"{one.severity}: {one.message} [{one.rule}]\n{one.diff}", one.file, one.line)
        for one in findings
    )


def as_json(findings: Sequence[Finding]) -> str:
    listed = [asdict(finding) | {"severity": finding.severity} for finding in findings]
    report = {"format": "bbi-check", "version": VERSION, "findings": listed}
    return json.dumps(report, indent=1, ensure_ascii=False) + "\n"


def as_annotations(findings: Sequence[Finding]) -> str:
    """Each is one line, so that no text of the book is taken for a workflow command."""
    lines = []
    for one in findings:
        spot = {"file": _in_repository(one.file), "line": one.line, "title": f"bbi {one.rule}"}
        properties = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in spot.items() if value
        )
        message = _escaped(f"{one.message}\n{one.diff}".rstrip("\n"))
        lines.append(f"::{one.severity} {properties}::{message}\n")
    return "".join(lines)


def _in_repository(file: str) -> str:
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    path = Path(file).resolve()
    return path.relative_to(root).as_posix() if file and path.is_relative_to(root) else file


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(special): f"%{ord(special):02X}" for special in f"%\r\n{also}"})
