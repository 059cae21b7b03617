"""`bbi refine`: ask a language model about each part of the book, then about the whole index."""

import logging
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Lock

from msgspec.structs import replace

from bbi_filter.composing.draft import make_draft
from bbi_filter.composing.refined.lines import Findings
from bbi_filter.composing.refined.names import unverified
from bbi_filter.config.refined import Answer, Claim, Refined, load_refined
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.formats.sources.outputs import require_spare
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import rank_terms
from bbi_filter.tools.refine.questions import Question, Questions
from bbi_filter.tools.refine.replies import Completion, batch_replies, batch_requests
from bbi_filter.tools.refine.server import Server
from bbi_filter.tools.refine.verifying import Failure, Verifier

log = logging.getLogger(__name__)

SMALLEST_CONTEXT = 4096


class Refining:
    """Each answer is saved as soon as it has been checked."""

    def __init__(
        self,
        manuscript: Manuscript,
        settings: Settings,
        files: Sequence[Path],
        model: str,
        context: int,
    ) -> None:
        if context < SMALLEST_CONTEXT:
            raise InputError(
                f"bbi: the model needs a context of {SMALLEST_CONTEXT} tokens or more."
            )
        self.path, self._model, self._context = settings.refined_file, model, context
        self._files = [*files, *manuscript.files]
        stored = load_refined(self.path)
        useful = (a for a in stored.answers if a.model == model or not stored.is_too_weak(a.model))
        self._refined = Refined(list(useful))
        ranking = rank_terms(manuscript, settings)
        self._draft = make_draft(manuscript, ranking, replace(settings, refined=False))
        self._questions = Questions(self._draft, context)
        self._verifier = Verifier(self._draft, self._questions.keys)
        self._numbers = {key: number for number, key in enumerate(self._questions.keys)}
        self._saving = Lock()

    @property
    def book_tokens(self) -> int:
        return self._questions.book_tokens

    def pending(self) -> list[Question]:
        """The requests of this round. Those about the whole index follow the last part's answer."""
        if self._refined.is_too_weak(self._model):
            return []
        parts = (one.keys.split() for one in self._settled("passages"))
        intact = {key for keys in parts if self._numbers.keys() >= set(keys) for key in keys}
        seen = {key for one in self._settled("headings") for key in one.keys.split()}
        questions = self._questions
        return questions.on_passages(intact) or questions.on_headings(self._read().subjects(), seen)

    def forget_failures(self) -> None:
        """Make the requests on which a model failed pending again."""
        weak = self._refined.is_too_weak(self._model)
        answers = self._refined.answers
        if weak or any(one.failure for one in answers):
            own = [one for one in answers if one.model == self._model and weak]
            self._save([one for one in answers if not (one.failure or one in own)])

    def write_requests(self, path: Path) -> None:
        require_spare([path], self._files, self._draft.settings)
        bodies = ((one.id, one.body(self._model, self._context)) for one in self.pending())
        replace_file(path, batch_requests(bodies))

    def read_answers(self, path: Path) -> None:
        replies = list(batch_replies(path))
        unused = len(replies)
        completions = {name: completion for name, completion in replies if completion}
        while answered := [one for one in self.pending() if one.id in completions]:
            for question in answered:
                self._take(question, completions.pop(question.id))
                unused -= 1
        if unused:
            log.warning(
                "%s: %d of %d lines are errors, or answer no pending request. Requests change with "
                "the text and with --context.",
                *(path, unused, len(replies)),
            )

    def ask(
        self,
        url: str,
        consent: Callable[[str], bool] = lambda notice: False,
        parallel: int = 3,
        timeout: float = 600,
    ) -> None:
        """`consent` is told what would go to another machine, and says whether it may."""
        server, questions = Server(url, timeout), self.pending()
        if questions and not server.is_local and not consent(self._notice(server, questions)):
            raise InputError("bbi: nothing was sent. To agree without being asked, add --yes.")
        while questions:
            self._send(server, questions, parallel)
            questions = self.pending()

    def report(self) -> None:
        """Say where bbi's own entries stand, and what is doubtful. A weak model is an error."""
        for one in self._refined.answers:
            if one.failure and one.model == self._model:
                log.warning("bbi: the model failed on %s. --retry asks again.", one.failure)
        if self._refined.is_too_weak(self._model):
            raise InputError(
                f"bbi: {self._model} failed on most parts, so none of its answers is used, and "
                "bbi's own entries stand. Choose a larger model."
            )
        if count := len(self._questions.too_long):
            log.warning("bbi: passages too long for --context, left to bbi: %d.", count)
        if count := self._verifier.discarded:
            log.info("bbi: locators discarded for not quoting the book: %d.", count)
        if questions := self.pending():
            size = sum(question.tokens for question in questions)
            log.info("bbi: requests pending: %d, of about %s tokens.", len(questions), f"{size:,}")
            return
        findings = self._read()
        for *_, message in unverified(findings.edited, self._draft.manuscript):
            log.warning("%s: %s", self.path, message)
        used = f"Builds now use {self.path}" if findings.covered else "bbi's own entries stand"
        log.info("bbi: no request is pending. %s.", used)

    def _read(self) -> Findings:
        return Findings(self._refined, self._draft.manuscript, self._draft.rules)

    def _settled(self, about: str) -> list[Answer]:
        """A model is not paid a second time for what it failed on."""
        own = (one for one in self._refined.answers if one.model == self._model)
        return [*self._refined.trusted(about), *(o for o in own if o.failure and o.about == about)]

    def _notice(self, server: Server, questions: list[Question]) -> str:
        size = sum(question.tokens for question in questions)
        what = "the book's text" if questions[0].about == "passages" else "the index's headings"
        more = ", and then the index's headings" * (questions[0].about == "passages")
        how = "" if server.is_encrypted else ", unencrypted"
        return f"This sends {what} to {server.host}{how}: about {size:,} tokens{more}."

    def _send(self, server: Server, questions: list[Question], parallel: int) -> None:
        def send(question: Question) -> None:
            try:
                if completion := server.complete(question.body(self._model, self._context)):
                    self._take(question, completion)
            except Exception:
                server.stopped.set()
                raise
            if self._refined.is_too_weak(self._model):
                server.stopped.set()

        log.info("bbi: asking %s about the %s.", self._model, questions[0].about)
        # Unlike an executor's, this pool's threads let a second Ctrl-C end the program.
        pool = ThreadPool(parallel)
        try:
            for done, _ in enumerate(pool.imap_unordered(send, questions), 1):
                if not server.stopped.is_set():
                    log.info("bbi: %d of %d answered.", done, len(questions))
        except KeyboardInterrupt:
            server.stopped.set()
            log.warning("bbi: waiting for the answers under way. Ctrl-C again gives them up.")
            raise
        finally:
            pool.close()
            pool.join()

    def _take(self, question: Question, completion: Completion) -> None:
        about, keys = question.about, " ".join(question.keys)
        with self._saving:
            try:
                rows = self._verifier.rows(question, completion.content())
                answer = Answer(about, self._model, keys, rows=tuple(rows))
            except Failure as failure:
                stands = "bbi's own entries stand" if about == "passages" else "they stay unedited"
                said = f"{question.label}: {failure}. So {stands}"
                answer = Answer(about, self._model, keys, said, failure.inept)
            self._save([*self._outliving(answer), answer])

    def _outliving(self, new: Answer) -> Iterator[Answer]:
        """The earlier answers, less what this one replaces. A failure replaces only failures."""
        keys = set(new.keys.split())
        for old in self._refined.answers:
            left = [key for key in old.keys.split() if key not in keys]
            # A heading has the key of a title that reads the same.
            untouched = old.about != new.about or len(left) == len(old.keys.split())
            if untouched or (new.failure and not old.failure):
                yield old
            elif not old.failure and any(key in self._numbers for key in left):
                rows = (r for r in old.rows if not (isinstance(r, Claim) and r.passage in keys))
                yield replace(old, keys=" ".join(left), rows=tuple(rows))

    def _save(self, answers: list[Answer]) -> None:
        """In the book's order, whatever order they came in."""

        def position(answer: Answer) -> int:
            end = len(self._numbers)
            return min((self._numbers.get(key, end) for key in answer.keys.split()), default=end)

        self._refined.answers = sorted(answers, key=position)
        replace_file(self.path, self._refined.encoded())
