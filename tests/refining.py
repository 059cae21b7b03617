"""A small book, a scripted model for it, and a chat server on loopback that can misbehave."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bbi_filter.api import Book
from bbi_filter.config.heading_names import plain_name

FILLER = " ".join(["Nothing more was done about it on that day or the next."] * 34)
CHAPTERS = {
    "Arriving": [
        "The pilot climbs aboard outside the bar.",
        "The moon raises the tide twice daily.",
    ],
    "Mooring": ["Tarn built the mole of granite.", "At neaps the tide hardly moves a boat."],
    "Leaving": ["Fog hides the beacon from the bridge.", "Six hands weigh the anchor at dawn."],
}
CLAIMS = [
    ("pilots", "", "The pilot climbs aboard"),
    ("tides", "causes of", "moon raises the tide"),
    ("Tarn", "", "Tarn built the mole"),
    ("tides", "at neaps", "neaps the tide hardly"),
    ("visibility", "", "Fog hides the beacon"),
    ("beacons", "", "hides the beacon from"),
    ("anchors", "", "weigh the anchor at"),
]
SMALL = 4096
"""A context that holds one chapter."""


def write_book(folder, config="choose = false\nsize = 6\n", chapters=CHAPTERS):
    text = "".join(
        f"# {title}\n\n" + "".join(f"{opening} {FILLER}\n\n" for opening in openings)
        for title, openings in chapters.items()
    )
    (folder / "book.md").write_text(text, "utf-8")
    (folder / "bbi.toml").write_text(config, "utf-8")
    return Book(folder / "book.md")


def completion(content, finish_reason="stop", refusal=None):
    text = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def topic(heading, subheading, passage, quote, end=0, rating=3):
    spot = {"s": subheading, "p": passage, "q": quote, "e": end, "w": 2}
    return {
        "h": heading,
        "k": "p" if heading.startswith("Tarn") else "s",
        "r": rating,
        "at": [spot],
    }


def model(claims=CLAIMS, edits=(), drop=(), see=()):
    """Makes each claim where its quotation is. `edits` and `drop` name lines by their text."""

    def answer(body):
        text = body["messages"][-1]["content"]
        if passages := re.findall(r"(?m)^\[(\d+)\] (.*)", text):
            found = [(h, s, int(n), q) for h, s, q in claims for n, said in passages if q in said]
            return completion({"entries": [topic(*one) for one in found], "see": []})
        lines = {name: int(n) for n, name in re.findall(r"(?m)^(\d+) +(.*) \(\d+\)", text)}
        reply = {
            "edits": [{"n": lines[old], "h": h, "s": s} for old, h, s in edits],
            "drop": [lines[name] for name in drop],
            "see": [{"h": heading, "to": target} for heading, target in see],
        }
        return completion(reply)

    return answer


def batch_output(requests, answer):
    asked = map(json.loads, requests.read_text("utf-8").splitlines())
    return "".join(
        json.dumps({"custom_id": one["custom_id"], "response": response, "error": None}) + "\n"
        for one in asked
        for response in [{"status_code": 200, "body": answer(one["body"])}]
    )


def refine(book, answer=None, context=32768, name="reader"):
    """Go through the batch files until nothing is pending."""
    folder, refining = book.files[0].parent, book.refine(name, context)
    while refining.pending():
        refining.write_requests(requests := folder / "requests.jsonl")
        (folder / "output.jsonl").write_text(batch_output(requests, answer or model()), "utf-8")
        refining.read_answers(folder / "output.jsonl")
    return refining


def lines(book):
    return {plain_name(levels): entry for _, levels, entry in book.index().index.walk()}


class MockChat(ThreadingHTTPServer):
    """Each request first takes the next of `faults`: a status, headers and a body, or None."""

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer, self.faults, self.requests = answer or model(), [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        fault = self.server.faults.pop(0) if self.server.faults else None
        status, headers, reply = fault or (200, {}, self.server.answer(body))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
