"""Decisions that bbi could not carry out. They are reported, and stay in `bbi.toml`."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Decision
from bbi_filter.config.loading import read_config
from bbi_filter.config.toml_lines import key_lines, nearest_line
from bbi_filter.model.manuscript import Manuscript


class Unmatched(Exception):
    """Says why a decision does not apply, and how to mend it."""


class Stale(NamedTuple):
    decision: Decision
    problem: str
    file: str
    line: int

    @property
    def message(self) -> str:
        return f"{self.decision} does not apply: {self.problem}."


def located_stale(problems: Mapping[Decision, str], file: str) -> list[Stale]:
    lines = key_lines(read_config(Path(file))) if problems and file else {}
    stale = (
        Stale(decision, problem, file, nearest_line(lines, decision.path))
        for decision, problem in problems.items()
    )
    return sorted(stale, key=lambda one: one.line)


def require_unmarked(node: Node, manuscript: Manuscript) -> None:
    """bbi only adds to a manuscript, so it cannot rename or move what the author marked there."""
    if mark := node.own_mark():
        passage = manuscript.passages[mark.place.passage]
        spot = f", as at {passage.file}:{passage.line}" if passage.file and passage.line else ""
        raise Unmatched(f"this entry has marks of your own{spot}. Change those marks instead")
