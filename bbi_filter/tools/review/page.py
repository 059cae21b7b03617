"""The review page as one file of HTML, which loads nothing else."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain

import jinja2

from bbi_filter.tools.review.rows import Data
from bbi_filter.tools.review.view import View

_FOLDER = files("bbi_filter.templates") / "review"
_SCRIPTS = ("elements", "list", "details", "text", "dialogs", "commands", "queue", "keys", "main")
_MENTIONS_IN_A_COPY = 3


def live_page(state: Data) -> str:
    return _page({"state": state}, "'self'")


def read_only_copy(view: View) -> str:
    """With every entry's passages inside it, since it has no server to ask."""
    state: Data = view.state() | {"file": "", "contents": []}
    groups = (group["entries"] for index in state["indexes"] for group in index["groups"])
    names = _names(chain(*groups, state["nextBest"], state["removed"]))
    details = {name: view.details(name, _MENTIONS_IN_A_COPY) for name in names}
    return _page({"state": state, "details": list(details.items())}, "'none'")


def _names(rows: Iterable[Data]) -> Iterator[str]:
    for row in rows:
        yield row["name"]
        yield from _names(row.get("subentries", ()))


def _page(data: Data, may_connect_to: str) -> str:
    script = "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    style = _read("review.css")
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        f"connect-src {may_connect_to}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    template = jinja2.Template(_read("review.html.j2"), autoescape=True)
    return str(template.render(data=data, script=script, style=style, policy=policy))


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
