"""Requests to an OpenAI-compatible chat endpoint."""

import ipaddress
import logging
import os
from collections.abc import Mapping
from threading import Event
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests

from bbi_filter.errors import InputError
from bbi_filter.ranking.wu.connection import (
    LONGEST_WAIT,
    PassingTrouble,
    retry_after,
    without_secrets,
)
from bbi_filter.tools.refine.replies import REFUSAL, Completion

log = logging.getLogger(__name__)

KEY_VARIABLE = "BBI_API_KEY"
_PATH = "/chat/completions"
_TRIES = 4
_CONNECTING = 10
_LONGEST_ERROR = 300


class Server:
    def __init__(self, url: str, timeout: float) -> None:
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError
        except ValueError:
            raise InputError("bbi: --url must be like http://localhost:11434/v1.") from None
        # Libraries disagree on the host of such a URL, and consent is given for one host.
        if "@" in parts.netloc or "\\" in parts.netloc:
            raise InputError(f"bbi: --url must name only a host. Put a key in {KEY_VARIABLE}.")
        path = (parts.path.rstrip("/") or "/v1").removesuffix(_PATH) + _PATH
        self._url, self._timeout = parts._replace(path=path).geturl(), timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"bbi: {KEY_VARIABLE} has characters that no key has. Set it again.")
        self.host, self.is_encrypted = parts.hostname, parts.scheme == "https"
        self.stopped = Event()

    @property
    def is_local(self) -> bool:
        try:
            return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    def complete(self, body: Mapping[str, Any]) -> Completion | None:
        """None if the run was stopped first."""
        tries = 0
        while not self.stopped.is_set():
            tries += 1
            wait = 2.0 ** (tries - 2)
            try:
                response = self._post(body)
                wait = max(wait, retry_after(response))
                return self._completion(response)
            except PassingTrouble as trouble:
                if wait > LONGEST_WAIT:
                    raise self._error(f"{trouble}, and asks for a wait of {wait:.0f} s") from None
                if tries == _TRIES:
                    raise self._error(f"{trouble}, {tries} times") from None
                log.info("bbi: the server %s; trying again in %g s.", trouble, wait)
                self.stopped.wait(wait)
        return None

    def _post(self, body: Mapping[str, Any]) -> requests.Response:
        """A proxy or a redirection would take the book to a host that was not agreed to."""
        with requests.Session() as session:
            session.trust_env = not self.is_local
            try:
                return session.post(
                    self._url,
                    json=body,
                    auth=self._authorize,
                    timeout=(_CONNECTING, self._timeout),
                    allow_redirects=False,
                )
            except requests.ReadTimeout:
                problem = f"did not answer within {self._timeout:g} s; --timeout allows more"
                raise self._error(problem) from None
            except requests.RequestException as error:
                # The error's own text may hold a secret in the URL's query.
                raise PassingTrouble(f"could not be reached ({type(error).__name__})") from None

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _completion(self, response: requests.Response) -> Completion:
        status = response.status_code
        if status in (408, 429) or status >= 500:
            raise PassingTrouble(f"answered with HTTP {status}")
        if status in (401, 403):
            # Services quote a part of the key in this answer.
            raise self._error(f"answered with HTTP {status}; check the key in {KEY_VARIABLE}")
        if status == 400 and "content_filter" in response.text:
            return REFUSAL
        if status != 200:
            said = response.text.replace(self._key, "…") if self._key else response.text
            raise self._error(f"answered with HTTP {status}: {said[:_LONGEST_ERROR]!r}")
        try:
            return msgspec.json.decode(response.content, type=Completion)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._error("sent something other than a chat completion") from None

    def _error(self, problem: str) -> InputError:
        return InputError(
            f"the server {problem}. The answers so far are kept: run `bbi refine` again to go on.",
            without_secrets(self._url),
        )
