"""Serves the review page on loopback, to whoever has its secret address."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

import msgspec

from bbi_filter.errors import InputError, located
from bbi_filter.tools.review.actions import Action, perform
from bbi_filter.tools.review.page import live_page
from bbi_filter.tools.review.rows import Data
from bbi_filter.tools.review.view import View

log = logging.getLogger(__name__)

_LARGEST_REQUEST = 2_000_000


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, view: View, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.session, self.view, self.lock = view.session, view, threading.Lock()
        self.secret = secrets.token_urlsafe(24)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        query = {key: value for key, [value, *_] in parse_qs(urlsplit(self.path).query).items()}
        match self._route():
            case "":
                with self.server.lock:
                    page = live_page(self.server.view.state())
                self._send(HTTPStatus.OK, page.encode(), "text/html; charset=utf-8")
            case "state":
                self._answer(lambda: self._news(query.get("known")))
            case "details" if query.get("name", "").strip():
                self._answer(lambda: self.server.view.details(query["name"]))
            case "section" if query.get("number", "").isdecimal():
                self._answer(lambda: self.server.view.section(int(query["number"])))
            case "search":
                self._answer(lambda: self.server.view.search(query.get("text", "")))
            case _:
                self.send_error(HTTPStatus.FORBIDDEN, "Open the address that bbi review printed")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        own_page = self.headers.get("Origin") == f"http://{self.headers.get('Host')}"
        if self._route() != "action" or not own_page:
            self.send_error(HTTPStatus.FORBIDDEN, "Only the review page may make changes")
        elif not length.isdecimal() or len(length) > 9 or int(length) > _LARGEST_REQUEST:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            body = self.rfile.read(int(length))
            self._answer(lambda: self._act(body))

    def _route(self) -> str | None:
        """What follows the secret. Another site's name that resolves to this machine is refused."""
        host = self.headers.get("Host", "").partition(":")[0]
        secret, slash, route = urlsplit(self.path).path.removeprefix("/").partition("/")
        known = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        return route if known and slash and host in ("127.0.0.1", "localhost") else None

    def _news(self, known: str | None) -> Data:
        self.server.session.refresh()
        return {} if known == str(self.server.session.version) else self.server.view.state()

    def _act(self, body: bytes) -> Data:
        outcome = perform(msgspec.json.decode(body, type=Action), self.server.session)
        return self.server.view.state() | {"report": self.server.view.report(outcome)}

    def _answer(self, work: Callable[[], Data]) -> None:
        try:
            with self.server.lock:
                status, answer = HTTPStatus.OK, work()
        except OSError as error:
            problem = located(error.strerror or str(error), error.filename)
            status, answer = HTTPStatus.UNPROCESSABLE_ENTITY, {"error": problem}
        except (InputError, msgspec.DecodeError, UnicodeError) as error:
            status, answer = HTTPStatus.UNPROCESSABLE_ENTITY, {"error": str(error)}
        except Exception as error:
            log.debug("a fault in bbi", exc_info=True)
            problem = f"A fault in bbi: {error!r}. Please report it, with what --verbose prints."
            status, answer = HTTPStatus.INTERNAL_SERVER_ERROR, {"error": problem}
        self._send(status, msgspec.json.encode(answer), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        with suppress(ConnectionError):  # the page was closed
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Addresses hold the secret, so they stay out of the terminal."""
