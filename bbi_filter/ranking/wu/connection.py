"""Requests to one wiki: one at a time, paced, and repeated if they fail."""

import logging
import re
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from bbi_filter.config.methods import WuSettings
from bbi_filter.errors import InputError

log = logging.getLogger(__name__)

T = TypeVar("T")
LONGEST_WAIT = 300
MOST_BYTES = 5_000_000
_USUAL_PACE = 180
_ANONYMOUS_PACE = 10
_NAMED_PACE = 200
_WIKIMEDIA = re.compile(
    r"(?:^|\.)(?:mediawiki|wiktionary|wiki(?:pedia|books|data|functions|media|mediafoundation"
    r"|news|quote|source|versity|voyage))\.org\.?$"
)
_PASSING_STATUSES = (408, 429)


class PassingTrouble(Exception):
    """A failure that a later try may not meet."""


class Refusal(Exception):
    """A failure that would only happen again."""


def without_secrets(url: str) -> str:
    """A URL that can be printed or committed: no user, password or query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def pace(address: str, settings: WuSettings) -> int:
    """Requests a minute. Wikimedia allows 200 to a client that names its user, else 10."""
    wanted = settings.requests_per_minute or _USUAL_PACE
    if not _WIKIMEDIA.search(urlsplit(address).hostname or ""):
        return wanted
    if not settings.contact and wanted > _ANONYMOUS_PACE:
        log.warning(
            "bbi: Wikimedia allows only %d requests a minute without a contact. "
            "Set `wu.contact` to your e-mail address for up to %d.",
            _ANONYMOUS_PACE,
            _NAMED_PACE,
        )
    return min(wanted, _NAMED_PACE if settings.contact else _ANONYMOUS_PACE)


class Connection:
    def __init__(self, session: requests.Session, address: str, settings: WuSettings) -> None:
        purpose = "; ".join(filter(None, ["writes the index of a book", settings.contact]))
        session.headers["User-Agent"] = (
            f"bbi/{version('bbi-filter')} ({purpose}) {requests.utils.default_user_agent()}"
        )
        self._session = session
        self._settings = settings
        self._interval = 60 / pace(address, settings)
        self._next_request = 0.0

    def get(self, url: str, parameters: Mapping[str, object], read: Callable[[bytes], T]) -> T:
        """What `read` makes of the answer. It may raise `PassingTrouble` or `Refusal`."""
        tries = 0
        while True:
            tries += 1
            try:
                return read(self._fetch(url, parameters))
            except (PassingTrouble, Refusal) as trouble:
                asked_wait = self._next_request - time.monotonic()
                problem = f"the wiki {trouble}"
                if asked_wait > LONGEST_WAIT:
                    problem += f" and asks for a wait of {asked_wait:.0f} s"
                elif isinstance(trouble, PassingTrouble) and tries <= self._settings.retries:
                    self._hold_off(2.0 ** (tries - 1))
                    log.warning("%s: %s; trying again.", without_secrets(url), problem)
                    continue
                raise InputError(
                    f"{problem} (try {tries}). The answers so far are kept: run bbi again to "
                    "go on, or leave out `knowledge` to do without.",
                    without_secrets(url),
                ) from None

    def _hold_off(self, seconds: float) -> None:
        self._next_request = max(self._next_request, time.monotonic() + seconds)

    def _fetch(self, url: str, parameters: Mapping[str, object]) -> bytes:
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._hold_off(self._interval)
        timeout = self._settings.timeout
        deadline = time.monotonic() + timeout
        query = {name: str(value) for name, value in parameters.items()}
        try:
            with self._session.get(url, params=query, timeout=timeout, stream=True) as response:
                self._hold_off(retry_after(response))
                status = response.status_code
                if status != 200:
                    passing = status >= 500 or status in _PASSING_STATUSES
                    raise (PassingTrouble if passing else Refusal)(f"answered with HTTP {status}")
                return _body(response, deadline)
        except requests.Timeout:
            raise PassingTrouble(f"did not answer within {timeout:g} s") from None
        except (requests.RequestException, HTTPError) as error:
            # The error's own text holds the URL, with the term and perhaps a password.
            raise PassingTrouble(f"could not be read ({type(error).__name__})") from None


def retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _body(response: requests.Response, deadline: float) -> bytes:
    """`requests` limits each read, not all of them, so an answer could trickle in for ever."""
    body = bytearray()
    while chunk := response.raw.read1(1 << 16, decode_content=True):
        body += chunk
        if len(body) > MOST_BYTES:
            raise PassingTrouble(f"sent over {MOST_BYTES:,} bytes")
        if time.monotonic() > deadline:
            raise requests.Timeout
    return bytes(body)
