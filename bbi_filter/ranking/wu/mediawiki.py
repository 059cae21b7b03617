"""What a MediaWiki knows of a term, by its Action API: https://www.mediawiki.org/wiki/API:Query"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Annotated
from urllib.parse import urljoin, urlsplit

import msgspec
from msgspec import Meta, Struct, field

from bbi_filter.errors import InputError
from bbi_filter.ranking.wu.connection import Connection, PassingTrouble, Refusal

Tally = Annotated[int, Meta(ge=0)]

TITLES_PER_REQUEST = 50
_LONGEST_PHRASE = 250  # a search may have 300 characters
_MOST_PAGES_OF_LINKS = 200
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch")
_NOT_IN_TITLES = re.compile(r'[#<>\[\]|{}"\\\x00-\x1f]')
_API_LINK = re.compile(rb'<link rel="EditURI"[^>]* href="([^"?]+)')


class Answer(Struct, frozen=True):
    hits: Tally
    """How many articles have the term."""
    links: Tally
    """How many link to the term's own article, counted no further than `hits`."""
    snippets: list[str]
    """The term's surroundings in the best hits, as plain text."""


class _Named(Struct):
    name: str = ""


class _Renaming(Struct):
    before: str = field(name="from")
    to: str


class _Page(Struct):
    title: str
    ns: int = -1
    missing: bool = False
    snippet: str = ""


class _SearchInfo(Struct):
    totalhits: Tally


class _Query(Struct):
    searchinfo: _SearchInfo | None = None
    search: list[_Page] | None = None
    backlinks: list[_Page] | None = None
    pages: list[_Page] | None = None
    interwiki: list[_Page] | None = None
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []
    general: dict[str, object] | None = None
    extensions: list[_Named] = []


class _Error(Struct):
    code: str
    info: str = ""


class _Reply(Struct):
    query: _Query = field(default_factory=_Query)
    error: _Error | None = None
    warnings: dict[str, object] = {}
    more: dict[str, str | int] = field(name="continue", default_factory=dict)


def wiki_address(knowledge: str, language: str) -> str:
    if knowledge.lower() == "wikipedia":
        # A document can set its language, and must not choose the host with it.
        if not re.fullmatch("[a-z]{2,3}", language):
            raise InputError(f"there is no Wikipedia for the language `{language}`.")
        return f"https://{language}.wikipedia.org/w/api.php"
    if not re.fullmatch(
        r"https?://[^\s/?#\[]+(/\S*)?|https?://\[[0-9a-f:]+](:\d+)?(/\S*)?", knowledge
    ):
        raise InputError("`knowledge` must be `wikipedia` or a wiki's URL, starting with https://.")
    return knowledge


class MediaWiki:
    def __init__(self, address: str, connection: Connection) -> None:
        self._address = address
        self._connection = connection

    def look_up(self, terms: Sequence[str], snippets: int) -> Iterator[tuple[str, Answer]]:
        for start in range(0, len(terms), TITLES_PER_REQUEST):
            batch = terms[start : start + TITLES_PER_REQUEST]
            articles = self._articles(batch)
            for term in batch:
                # Only words go between the quotes, so no term can act as a search operator.
                phrase = " ".join(re.findall(r"\w+(?:['’.-]\w+)*", term))[:_LONGEST_PHRASE]
                hits, found = self._search(f'"{phrase}"', snippets) if phrase else (0, [])
                links = self._links(articles[term], hits) if hits and term in articles else 0
                yield term, Answer(hits, min(links, hits), found)

    @cached_property
    def _api(self) -> str:
        """Every page of a wiki names its API."""
        if urlsplit(self._address).path.endswith("api.php"):
            return self._address
        if link := self._connection.get(self._address, {}, _API_LINK.search):
            return urljoin(self._address, html.unescape(link[1].decode(errors="replace")))
        raise InputError("`knowledge` names no MediaWiki. Give the URL of the wiki's api.php.")

    @cached_property
    def _counts_links(self) -> bool:
        """CirrusSearch, which Wikipedia has, counts a page's links in one request."""
        reply = self._query(
            lambda query: query.general, meta="siteinfo", siprop="general|extensions"
        )
        return any(extension.name == "CirrusSearch" for extension in reply.query.extensions)

    def _articles(self, terms: Sequence[str]) -> dict[str, str]:
        """The title of each term's article, if it has one, with redirects followed."""
        terms = [term for term in terms if not _NOT_IN_TITLES.search(term)]
        if not terms:
            return {}
        query = self._query(
            lambda query: query.pages or query.interwiki, titles="|".join(terms), redirects=1
        ).query
        existing = {page.title for page in query.pages or () if page.ns == 0 and not page.missing}
        renamed = {step.before: step.to for step in (*query.normalized, *query.redirects)}
        titles = {term: term for term in terms}
        for _ in renamed:
            titles = {term: renamed.get(title, title) for term, title in titles.items()}
        return {term: title for term, title in titles.items() if title in existing}

    def _search(self, text: str, limit: int) -> tuple[int, list[str]]:
        query = self._query(
            lambda query: query.searchinfo and query.search,
            list="search",
            srsearch=text,
            srwhat="text",
            srnamespace=0,
            srlimit=limit,
            srinfo="totalhits",
            srprop="snippet",
        ).query
        assert query.searchinfo
        return query.searchinfo.totalhits, [_plain(page.snippet) for page in query.search or ()]

    def _links(self, title: str, enough: int) -> int:
        if self._counts_links:
            return self._search('linksto:"{}"'.format(title.replace('"', r"\"")), 1)[0]
        links, more = 0, dict[str, str | int]()
        for _ in range(_MOST_PAGES_OF_LINKS):
            reply = self._query(
                lambda query: query.backlinks,
                list="backlinks",
                bltitle=title,
                blnamespace=0,
                blfilterredir="nonredirects",
                bllimit="max",
                **{name: more[name] for name in ("continue", "blcontinue") if name in more},
            )
            links, more = links + len(reply.query.backlinks or ()), reply.more
            if not more or links >= enough:
                return links
        raise InputError(f"the wiki's list of links to {title!r} does not end.")

    def _query(self, needed: Callable[[_Query], object], **parameters: object) -> _Reply:
        """`needed` picks out the part without which a reply is no answer."""

        def read(body: bytes) -> _Reply:
            reply = _decoded(body)
            if needed(reply.query) is None:
                raise PassingTrouble("left out what was asked for")
            return reply

        common = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        return self._connection.get(self._api, common | parameters, read)


def _decoded(body: bytes) -> _Reply:
    """The API's own errors come with HTTP 200."""
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise PassingTrouble("sent something other than the API's JSON") from None
    if error := reply.error:
        trouble = PassingTrouble if error.code.startswith(_PASSING_ERRORS) else Refusal
        raise trouble(f"reported {error.code[:80]!r}: {error.info[:200]!r}")
    if "search" in reply.warnings:  # such as that it ran out of time, and counted only some
        raise PassingTrouble(f"warned of its search: {repr(reply.warnings['search'])[:200]}")
    return reply


def _plain(snippet: str) -> str:
    """A snippet is HTML. Without CirrusSearch it holds wikitext too."""
    text = html.unescape(re.sub("<[^<>]*>", "", snippet))
    return " ".join(re.sub(r"\[\[[^\[\]|]*\||[\[\]{}]{2}|'{2,}", "", text).split())
