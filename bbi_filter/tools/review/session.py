"""A book under review. It follows `bbi.toml` and the sources, which an editor may change too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from bbi_filter.composing.decisions import Decided, Decider
from bbi_filter.composing.draft import drafts
from bbi_filter.composing.length import Fitter
from bbi_filter.config.decisions import Decisions
from bbi_filter.config.loading import read_config, settings_from
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import read_book
from bbi_filter.pipeline import rank_terms
from bbi_filter.ranking.result import Ranking
from bbi_filter.tools.editing import Change, changed_text, reversal, swap_text


class Session:
    decider: Decider
    decided: Decided

    def __init__(
        self,
        files: Sequence[Path],
        config: Path,
        flags: Mapping[str, Any],
        proofs: Path | None = None,
    ) -> None:
        self.files, self.config, self._flags = files, config, dict(flags)
        self._proofs = proofs
        self.version = 0
        """Goes up whenever the index may have changed."""
        self.reading = 0
        """Goes up whenever places in the book may have moved."""
        self.done: list[tuple[str, str]] = []
        self.undone: list[tuple[str, str]] = []
        """The text of `bbi.toml` before and after each step."""
        self._text: str | None = None
        self._read()
        self.manuscript = self.book.manuscript
        self._decide(read_config(config))

    def refresh(self) -> None:
        """Catch up with edits made in an editor."""
        text = read_config(self.config)
        if _stamps(self._stamps) != self._stamps:
            self._read()
        elif text == self._text:
            return
        self._text = None  # If deciding fails, the next refresh must report the fault again.
        self._decide(text)

    def apply(self, change: Change, check: Callable[[Decided], None]) -> None:
        """Save a change at once, unless it would be stale or `check` refuses its result."""
        if "size" in change.settings:
            self._flags.pop("size", None)
        while True:
            before = read_config(self.config)
            after = changed_text(before, change, self.config)
            try:
                self._decide(after)
                if refused := [one for one in self.decided.stale if one.decision in change.made]:
                    raise InputError(f"Nothing changed: {refused[0].problem}.")
                check(self.decided)
                if swap_text(self.config, before, after):
                    break
            except (InputError, OSError):
                self._decide(before)
                raise
        if before != after:
            self.done.append((before, after))
            self.undone.clear()

    def undo(self, redo: bool = False) -> None:
        steps, opposite = (self.undone, self.done) if redo else (self.done, self.undone)
        while steps:
            (before, after), now = steps[-1], read_config(self.config)
            if now != after:
                before = changed_text(now, reversal(before, after, now, self.config), self.config)
            if swap_text(self.config, now, before):
                steps.pop()
                opposite.append((now, before))
                self._decide(before)
                return

    def _read(self) -> None:
        given = _stamps(filter(None, (*self.files, self._proofs)))
        settings = settings_from(read_config(self.config), self.config, None, self._flags)
        self.book = read_book(self.files, settings, self._proofs)
        self._read_with = settings
        files = {Path(passage.file) for passage in self.book.manuscript.passages if passage.file}
        self._stamps = _stamps([*files, settings.refined_file]) | given
        self._ranked_with: Settings | None = None

    def _decide(self, text: str) -> None:
        """Repeat only the stages that the new settings bear on."""
        settings = settings_from(text, self.config, self.book.metadata, self._flags)
        if _for_reading(settings) != _for_reading(self._read_with):
            self._read()
        manuscript, for_ranking = self.book.manuscript, _for_ranking(settings)
        if for_ranking != self._ranked_with:
            # The author may ask for a term even where bbi is to choose none.
            ranking = rank_terms(manuscript, settings, always=True)
            self._draft(ranking, settings)
            self._ranked_with = for_ranking
            self.reading += manuscript is not self.manuscript
            self.manuscript = manuscript
        elif settings.size != self.decider.draft.settings.size:
            self._draft(self.decider.draft.ranking, settings)
        else:
            self.decider = self._fitter.fitted(settings)
        # Until there is a record to keep to, the page shows what would be frozen.
        frozen = settings.freeze and bool(settings.decisions.frozen)
        self.decided = self.decider.decide(replace(settings, freeze=frozen))
        self._text = text
        self.version += 1

    def _draft(self, ranking: Ranking | None, settings: Settings) -> None:
        fitter = Fitter(drafts(self.book.manuscript, ranking, settings))
        self.decider, self._fitter = fitter.fitted(settings), fitter


def _for_reading(settings: Settings) -> object:
    return (
        settings.latex,
        settings.markdown,
        settings.subject_index,
        settings.index_page,
        settings.page_numbers,
    )


def _for_ranking(settings: Settings) -> Settings:
    decisions = Decisions(leave_out=settings.decisions.leave_out)
    return replace(settings, size=None, freeze=False, decisions=decisions)


def _stamps(paths: Iterable[Path]) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns if path.is_file() else 0 for path in paths}
