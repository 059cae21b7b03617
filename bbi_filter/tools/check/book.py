"""All of `bbi check`: the linter, stale decisions, and files that are out of date."""

import difflib
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.decisions import Decisions
from bbi_filter.config.indexes import index_for
from bbi_filter.config.section_names import left_out
from bbi_filter.config.validation import suggestion
from bbi_filter.errors import InputError
from bbi_filter.formats.book import format_of, read_book
from bbi_filter.formats.sources.locks import find_lock
from bbi_filter.pipeline import rank_terms
from bbi_filter.rendering.render import TextFormat, render_index
from bbi_filter.tools.check import lint_index, lint_marks, lint_refined
from bbi_filter.tools.check.finding import RULES, CheckReport, Finding
from bbi_filter.tools.mark import Configure, Plan, read_for_marking
from bbi_filter.tools.paging import book_pages

log = logging.getLogger(__name__)


def check_book(
    files: Sequence[Path],
    settings_for: Configure,
    committed: Mapping[Path, TextFormat] | None = None,
    idx: Sequence[Path] = (),
    ignore: Sequence[str] = (),
    own_marks: bool | None = None,
    proofs: Path | None = None,
) -> CheckReport:
    """`committed` are files that `bbi index` wrote. `own_marks` leaves bbi's entries out."""
    for rule in {pattern.partition(":")[0] for pattern in ignore}.difference(RULES):
        hint = suggestion(rule, RULES) or f" These exist: {', '.join(RULES)}."
        raise InputError(f"bbi: there is no rule `{rule}` to ignore.{hint}")
    settings = settings_for(None)
    marked = bool(find_lock(Path(settings.project), files).files)
    markable = marked and not (own_marks or proofs) and format_of(files).mark
    if marker := read_for_marking(files, settings_for) if markable else None:
        manuscript, settings = marker.manuscript, marker.settings
    else:
        book = read_book(files, settings, proofs)
        manuscript, settings = book.manuscript, settings_for(book.metadata)
    if own_marks is None and manuscript.marks and format_of(files).prints_index:
        own_files = Path(settings.decisions.file), settings.refined_file
        own_marks = not (marked or committed or proofs or any(map(Path.is_file, own_files)))
    if own_marks:
        log.info("bbi: checking your own marks alone; --whole-index adds bbi's entries.")
        decisions = Decisions(leave_out=settings.decisions.leave_out, file=settings.decisions.file)
        settings = replace(settings, choose=False, refined=False, freeze=False, decisions=decisions)
    ranking = None if own_marks else rank_terms(manuscript, settings)
    decided = Decider(draft := make_draft(manuscript, ranking, settings)).decide(settings)
    findings = [
        *lint_marks(manuscript),
        *lint_refined(decided.index, draft),
        *lint_index(
            decided.index,
            manuscript,
            left_out(manuscript, settings.decisions),
            index_for("authors", settings.index_specs),
        ),
        *(
            Finding(one.file, one.line, "stale-decision", one.decision.key, one.message)
            for one in decided.stale
        ),
    ]
    pages = book_pages(decided.index, manuscript, idx)
    for path, to in (committed or {}).items():
        fresh = render_index(decided.index, manuscript, settings, to, pages=pages, standalone=True)
        saved = path.read_text("utf-8-sig", "replace") if path.exists() else ""
        findings += _out_of_date(path, saved, fresh, f"Run `bbi index FILES -o {path}`")
    if marker:
        # Exactly the index that `compose` gives `bbi mark`.
        index = decided.index if settings.overrule_draft else draft.index
        del ranking, draft, decided  # marking reads the marked book too, and needs the memory
        findings += _stale_marks(marker.plan(index))
    kept = (one for one in findings if {one.rule, f"{one.rule}:{one.subject}"}.isdisjoint(ignore))
    return CheckReport(sorted(kept))


def _stale_marks(plan: Plan) -> Iterator[Finding]:
    for path, *contents, encoding in plan.changes.files:
        saved, fresh = ((content or b"").decode(encoding, "replace") for content in contents)
        yield from _out_of_date(path, saved, fresh, "Run `bbi mark --in-place`")


def _out_of_date(path: Path, saved: str, fresh: str, mend: str) -> Iterator[Finding]:
    old, new = ([f"{line}\n" for line in text.splitlines()] for text in (saved, fresh))
    if old != new:
        pairs = enumerate(zip(old, new, strict=False), 1)
        line = next((n for n, (a, b) in pairs if a != b), max(min(len(old), len(new)), 1))
        diff = "".join(difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", n=1))
        message = f"this is out of date. {mend}."
        yield Finding(str(path), line, "out-of-date", str(path), message, diff)
