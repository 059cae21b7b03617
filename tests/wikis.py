"""Two wikis on loopback: a real MediaWiki, and a server that misbehaves on request."""

import json
import os
import re
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tools import run

MEDIAWIKI = Path("/usr/share/mediawiki")


@contextmanager
def unanswered(listens=False):
    """An address that no other server can take. It refuses, or if it listens, says nothing."""
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listens:
            own.listen()
        yield f"http://127.0.0.1:{own.getsockname()[1]}"


@contextmanager
def mediawiki(folder, pages):
    """Install a wiki with these pages, serve it, and give its URL."""
    settings, scripts = folder / "LocalSettings.php", MEDIAWIKI / "maintenance"
    with subprocess.Popen(
        ["php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", MEDIAWIKI],
        env=os.environ | {"MW_CONFIG_FILE": str(settings)},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            threading.Thread(target=server.stderr.read).start()  # A full pipe would stop PHP.
            places = ("--dbpath", folder, "--confpath", folder, "--server", url, "--scriptpath", "")
            account = ("--pass", "only-for-this-test", "Harbour", "Admin")
            run("php", scripts / "install.php", "--dbtype", "sqlite", *places, *account)
            for title, text in pages.items():
                (folder / f"{title}.page").write_text(text, "utf-8")
            importing = ("--conf", settings, *sorted(folder.glob("*.page")))
            run("php", scripts / "importTextFiles.php", *importing)
            run("php", scripts / "runJobs.php", "--conf", settings)
            yield url
        finally:
            server.terminate()


class MockWiki(ThreadingHTTPServer):
    """Answers as Wikipedia would, except that each request first takes the next of `faults`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api.php"
        self.faults, self.requests, self.agents = [], [], set()
        self.extensions = ["CirrusSearch"]
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def searches(self):
        return [query["srsearch"] for query in self.requests if "srsearch" in query]

    def answer(self, query):
        if "siprop" in query:
            names = [{"name": name} for name in self.extensions]
            return {"query": {"general": {}, "extensions": names}}
        if "titles" in query:
            return {"query": {"pages": [{"title": t, "ns": 0} for t in query["titles"].split("|")]}}
        if "bltitle" in query:
            done = int(query.get("blcontinue", 0)) + 4
            more = {"continue": {"continue": "-||", "blcontinue": str(done)}}
            links = {"query": {"backlinks": [{"title": "Other"}] * 4}}
            return links | more if done < 12 or query["bltitle"] == "hub" else links
        hits = 10 if query["srsearch"].startswith("linksto:") else 40
        found = [{"title": "Page", "snippet": f"On <span>{query['srsearch']}</span> &amp; more"}]
        return {"query": {"searchinfo": {"totalhits": hits}, "search": found}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append(query)
        self.server.agents.add(self.headers["User-Agent"])
        fault = self.server.faults.pop(0) if self.server.faults else None
        with suppress(ConnectionError):
            fault(self) if fault else reply(self.server.answer(query))(self)

    def log_message(self, *_):
        pass


def reply(body, status=200, **headers):
    def send(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    return send


def hang_up(handler):
    pass
