"""`bbi refine --url`, against a server on loopback."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from refining import SMALL, MockChat, completion, lines, model, write_book
from tools import run
from wikis import unanswered

from bbi_filter.api import InputError
from bbi_filter.tools.refine.server import Server

KEY = "only-for-this-test"


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path)


@pytest.fixture
def server():
    with MockChat() as chat:
        yield chat


def test_both_rounds_are_asked_once_and_the_key_is_only_sent(book, server, tmp_path, monkeypatch):
    monkeypatch.setenv("BBI_API_KEY", KEY)
    command = "bbi", "refine", "book.md", "--model", "reader", "--url", server.url, "-v"
    said = run(*command, "--context", SMALL, cwd=tmp_path).stderr
    assert "3 of 3 answered" in said
    book.refine("reader").ask(server.url)
    assert [sent[:2] for sent in server.requests] == [("/v1/chat/completions", f"Bearer {KEY}")] * 4
    assert KEY not in said + (tmp_path / "bbi-refined.jsonl").read_text("utf-8")
    assert "tides > at neaps" in lines(book)


def test_another_machine_needs_consent(book, server, monkeypatch):
    assert not Server("https://example.org/v1", 1).is_local
    assert not Server("http://127.0.0.1.example.org", 1).is_local
    monkeypatch.setattr(Server, "is_local", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(InputError, match="nothing was sent"):
        book.refine("reader").ask(server.url)
    assert not server.requests
    notices = []
    book.refine("reader").ask(server.url, lambda notice: notices.append(notice) or True)
    [notice] = notices
    assert "to 127.0.0.1, unencrypted" in notice
    assert "tokens" in notice
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "url", ["localhost:8080", "http://", "http://a:b@localhost", "http://[::1"]
)
def test_a_bad_url_is_refused(url):
    with pytest.raises(InputError, match="--url must"):
        Server(url, 1)


def test_retry_after_is_honoured(book, server):
    server.faults = [(429, {"Retry-After": "1"}, {})]
    started = time.monotonic()
    book.refine("reader").ask(server.url)
    assert time.monotonic() - started >= 1
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ((401, {}, {"error": KEY}), "check the key"),
        ((404, {}, {"error": f"no such model for {KEY}"}), "no such model"),
        ((307, {"Location": "/elsewhere"}, {}), "HTTP 307"),
        ((503, {"Retry-After": "9999"}, {}), "wait of 9999 s"),
        ((200, {}, ["hello"]), "other than a chat completion"),
    ],
)
def test_a_failing_server_loses_no_answer(book, server, monkeypatch, fault, said):
    monkeypatch.setenv("BBI_API_KEY", KEY)
    server.faults = [None, fault]
    with pytest.raises(InputError, match=said) as caught:
        book.refine("reader", SMALL).ask(server.url, parallel=1)
    assert KEY not in str(caught.value)
    assert len(server.requests) == 2
    assert len(book.refine("reader", SMALL).pending()) == 2


def test_a_dead_server_is_named(book, monkeypatch):
    monkeypatch.setattr("bbi_filter.tools.refine.server._TRIES", 2)
    with unanswered() as url, pytest.raises(InputError, match=r"could not be reached.*2 times"):
        book.refine("reader").ask(url)


def test_a_filtered_part_does_not_hold_up_the_others(book, server):
    server.faults = [(400, {}, {"error": {"code": "content_filter"}})]
    book.refine("reader", SMALL).ask(server.url, parallel=1)
    assert "anchors" in lines(book)
    assert "pilots" not in lines(book)


def test_a_weak_model_is_not_asked_about_the_rest(book, server):
    server.answer = lambda body: completion("index index index")
    book.refine("tiny", SMALL).ask(server.url, parallel=1)
    assert len(server.requests) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_an_interrupt_keeps_the_answer_under_way(book, server, tmp_path):
    asked, interrupted = threading.Event(), threading.Event()

    def slowly(body):
        asked.set()
        interrupted.wait(600)
        return model()(body)

    server.answer = slowly
    # A shell leaves the signal ignored in its background jobs.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    main = f"{heed}; from bbi_filter.commands.main import main; main()"
    options = f"--model reader --context {SMALL} --parallel 1 --url {server.url}".split()
    command = sys.executable, "-c", main, "refine", "book.md", *options
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert asked.wait(600)
        process.send_signal(signal.SIGINT)
        assert any("waiting for the answers" in line for line in process.stderr)
        interrupted.set()
        assert process.wait(600) == 130
    assert len(server.requests) == 1
    assert len(book.refine("reader", SMALL).pending()) == 2
