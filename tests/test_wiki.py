"""Wu's knowledge: a real MediaWiki, a wiki's faults, and the stored answers. All on loopback."""

import json
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from tagged import by_term, words_of
from tools import EXAMPLES, needs, run
from wikis import MEDIAWIKI, MockWiki, hang_up, mediawiki, reply, unanswered

from bbi_filter.config.methods import WuSettings
from bbi_filter.config.settings import Settings
from bbi_filter.entities.resolving import resolve
from bbi_filter.errors import InputError
from bbi_filter.ranking import wu
from bbi_filter.ranking.wu import connection
from bbi_filter.ranking.wu.answers import FILE_NAME, ask_about
from bbi_filter.ranking.wu.mediawiki import Answer, wiki_address

PAGES = {
    "Sextant": "A '''sextant''' has a mirror and an arc &amp; measures an angle in the sky.",
    "Mirror quadrant": "#REDIRECT [[Sextant]]",
    "Noon sight": "At noon the [[sextant]] gives the angle of the sun.",
    "Horizon": "The mirror of a [[Sextant|sextant]] brings a star down to the horizon.",
    "Cabin": "A sextant and a teapot stood here, under a mirror quadrant.",
    "Attic": "An old sextant lay here, and a quadrant with no mirror.",
}
CHAPTER = EXAMPLES / "book/01-latitude.md"
GOOD = Answer(40, 10, ['On "keel" & more'])


@pytest.fixture(scope="module")
def real_wiki(tmp_path_factory):
    if not MEDIAWIKI.exists():
        pytest.skip("needs Debian's mediawiki and php-sqlite3")
    with mediawiki(tmp_path_factory.mktemp("wiki"), PAGES) as url:
        yield url


@pytest.fixture
def wiki():
    with MockWiki() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Only sleeping moves the clock, and it is recorded. No proxy stands before loopback."""
    slept = []
    faster = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept))
    monkeypatch.setattr(connection, "time", faster)
    monkeypatch.setenv("no_proxy", "*")
    return slept


@pytest.fixture
def ask(tmp_path):
    def ask(url, *terms, timeout=600, **own):
        own = WuSettings(timeout=timeout, **own)
        settings = Settings(knowledge=url, project=str(tmp_path), wu=own)
        return ask_about(terms, "en", settings)

    return ask


@needs("php")
def test_a_real_wiki_gives_hits_links_and_snippets(real_wiki, ask):
    found = ask(f"{real_wiki}/api.php", "sextant", "teapot", "mirror quadrant", "unheard of")
    assert (found["sextant"].hits, found["sextant"].links) == (6, 2)
    assert "At noon the sextant gives the angle of the sun." in found["sextant"].snippets
    assert (found["teapot"].hits, found["teapot"].links) == (1, 0)
    # One page has the phrase. Its links are those to the page that it redirects to.
    assert (found["mirror quadrant"].hits, found["mirror quadrant"].links) == (1, 1)
    assert found["unheard of"] == Answer(0, 0, [])


@needs("php")
def test_odd_terms_stay_text_for_a_real_wiki(real_wiki, ask):
    odd = ['sextant" OR "mirror', "sextant|noon", "Sextant#arc", "Special:Random", "Talk:Sextant"]
    odd += ["wikipedia:sextant", "C++", "*", "x" * 400, "~~~", "Ærø", "100%25"]
    assert {answer.links for answer in ask(f"{real_wiki}/api.php", *odd, retries=0).values()} == {0}


@needs("php")
def test_any_page_of_a_real_wiki_leads_to_its_api(real_wiki, ask):
    assert ask(real_wiki, "teapot")["teapot"].hits == 1


@needs("php")
def test_a_real_wiki_raises_the_linked_term_and_its_defining_context(real_wiki, tmp_path):
    words = words_of(
        "The sextant holds the teapot and the spoon.",
        "The sextant has the mirror and the angle.",
        "The teapot holds the spoon and the fork.",
    )
    own = WuSettings(widest_gap=9, timeout=600)
    settings = Settings(wu=own, size=9, project=str(tmp_path))
    offline = wu.rank(resolve(words), settings)
    online = wu.rank(resolve(words), msgspec.structs.replace(settings, knowledge=real_wiki))
    rows = offline.entities.rows(offline.entities.find("sextant")[0])
    before, after = (by_term(offline.entities, each.scores) for each in (offline, online))
    assert np.diff(offline.mention_scores[rows]) < 1e-9 < np.diff(online.mention_scores[rows])
    assert before["sextant"] <= before["teapot"]
    assert max(after, key=after.get) == "sextant"


def test_cirrussearch_counts_links_in_one_request(wiki, ask):
    assert ask(wiki.url, "keel", contact="me@example.org") == {"keel": GOOD}
    assert wiki.searches() == ['"keel"', 'linksto:"keel"']
    assert {query["maxlag"] for query in wiki.requests} == {"5"}
    (agent,) = wiki.agents
    assert agent.startswith("bbi/")
    assert "me@example.org" in agent


def test_backlinks_are_paged_until_they_end_or_reach_the_hits(wiki, ask):
    wiki.extensions = []
    assert [answer.links for answer in ask(wiki.url, "keel", "hub").values()] == [12, 40]


def test_titles_go_fifty_at_a_time_and_requests_are_paced(wiki, ask, waits):
    ask(wiki.url, *(f"term {number}" for number in range(60)), requests_per_minute=2)
    assert [q["titles"].count("|") + 1 for q in wiki.requests if "titles" in q] == [50, 10]
    assert waits[1:] == pytest.approx([30] * (len(wiki.requests) - 1))


def test_wikipedia_is_asked_slowly_unless_it_is_told_who_asks(caplog):
    wikipedia = wiki_address("wikipedia", "en")
    assert connection.pace(wikipedia, WuSettings(contact="me@example.org")) == 180
    assert connection.pace("http://127.0.0.1/api.php", WuSettings()) == 180
    assert not caplog.text
    assert connection.pace(wikipedia, WuSettings()) == 10
    assert "wu.contact" in caplog.text


@pytest.mark.parametrize(
    "host",
    ["de.wiktionary.org", "commons.wikimedia.org", "WWW.Wikidata.org.", "wikisource.org:443"],
)
def test_no_setting_exceeds_the_limit_of_any_of_wikimedias_wikis(host):
    address, fast = f"https://{host}/w/api.php", {"requests_per_minute": 900}
    assert connection.pace(address, WuSettings()) == 10
    assert connection.pace(address, WuSettings(**fast)) == 10
    assert connection.pace(address, WuSettings(contact="me@example.org", **fast)) == 200
    assert connection.pace("https://wikipedia.org.example/api.php", WuSettings(**fast)) == 900


FAULTS = {
    "HTTP 503": reply(b"", 503),
    "HTTP 429": reply(b"", 429, Retry_After="soon"),
    "maxlag": reply({"error": {"code": "maxlag", "info": "Waiting for a database"}}),
    "other than the API's JSON": reply(b"<html>Please log in to the hotel's network"),
    "than the API's JSON": reply({"query": {"searchinfo": {"totalhits": -1}, "search": []}}),
    "the API's JSON": reply(b'{"query": {"x": ' + b"[" * 100_000),
    "left out": reply({"query": {"search": []}}),
    "warned of its search": reply({"warnings": {"search": {"warnings": "Partial results"}}}),
    "sent over": reply(b" " * (connection.MOST_BYTES + 1)),
    "could not be read": hang_up,
    "not be read": reply(b"{", Content_Length="99"),
    "be read": reply(b"not gzip", Content_Encoding="gzip"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_retried_and_then_reported(message, wiki, ask):
    wiki.faults = [None, FAULTS[message], FAULTS[message]]
    with pytest.raises(InputError, match=rf"{message}.*\(try 2\)"):
        ask(wiki.url, "keel", retries=1)
    wiki.faults = [None, FAULTS[message]]
    assert ask(wiki.url, "keel") == {"keel": GOOD}


def test_silence_is_retried_and_then_reported(ask):
    with unanswered(listens=True) as url, pytest.raises(InputError, match=r"within.*\(try 2\)"):
        ask(f"{url}/api.php", "keel", retries=1, timeout=0.05)


def test_an_answer_may_not_trickle_in_for_ever(wiki, ask, waits):
    def trickle(handler):
        reply(b"")(handler)
        while not wiki.closing.wait(0.01):
            waits.append(100)
            handler.wfile.write(b" ")

    wiki.faults = [None, trickle]
    with pytest.raises(InputError, match="did not answer within 600 s"):
        ask(wiki.url, "keel", retries=0)


def test_waits_double_and_heed_retry_after(wiki, ask, waits):
    wiki.faults = [reply(b"", 500)] * 3 + [reply(b"", 429, Retry_After="90")]
    ask(wiki.url, "keel")
    assert waits[1:5] == pytest.approx([1, 2, 4, 90])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (reply(b"", 403), "HTTP 403"),
        (reply({"error": {"code": "readapidenied"}}), "readapidenied"),
        (reply(b"", 429, Retry_After="3600"), "wait of 3[56].. s"),
    ],
)
def test_a_refusal_is_not_retried(fault, message, wiki, ask):
    wiki.faults = [fault]
    with pytest.raises(InputError, match=message):
        ask(wiki.url, "keel")
    assert len(wiki.requests) == 1


def test_an_interrupted_run_resumes(wiki, ask, tmp_path):
    wiki.faults = [None] * 4 + [reply(b"", 403)]
    with pytest.raises(InputError):
        ask(wiki.url, "keel", "mast")
    with (tmp_path / FILE_NAME).open("ab") as file:
        file.write('{"term":"mä'.encode()[:-1])
    wiki.requests.clear()
    assert ask(wiki.url, "keel", "mast")["keel"] == GOOD
    assert wiki.searches() == ['"mast"', 'linksto:"mast"']
    lines = (tmp_path / FILE_NAME).read_text().splitlines()
    assert [json.loads(line).get("term") for line in lines] == [None, "keel", "mast"]


def test_answers_survive_an_editor_and_are_never_evicted(wiki, ask, tmp_path):
    ask(wiki.url, "keel")
    path = tmp_path / FILE_NAME
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    ask(wiki.url, "mast")
    wiki.requests.clear()
    assert ask(wiki.url, "keel", "mast", snippets=5)["keel"] == GOOD
    assert not wiki.requests
    ask(wiki.url, "keel", snippets=20)
    assert wiki.requests


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"version":2}\n', ":1: .* version 2"), ('{"version":1}\n<<<<<<< HEAD\n', ":2: .*Delete")],
)
def test_a_newer_or_damaged_file_is_refused_and_kept(text, message, wiki, ask, tmp_path):
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(InputError, match=message):
        ask(wiki.url, "keel")
    assert (tmp_path / FILE_NAME).read_text() == text


def test_a_password_is_neither_stored_nor_printed(wiki, ask, tmp_path, caplog):
    wiki.faults = [None] * 4 + [hang_up] * 2
    with pytest.raises(InputError) as error:
        ask(wiki.url.replace("//", "//me:secret@"), "keel", "mast", retries=1)
    assert "secret" not in f"{error.value} {caplog.text} {(tmp_path / FILE_NAME).read_text()}"


def test_addresses():
    assert wiki_address("wikipedia", "de") == "https://de.wikipedia.org/w/api.php"
    for knowledge, language in [("wikipedia", "host/"), ("wiki", "en"), ("file:///x", "en")]:
        with pytest.raises(InputError):
            wiki_address(knowledge, language)


def test_committed_answers_give_the_same_index_with_the_wiki_gone(tmp_path):
    (tmp_path / "book.md").write_bytes(CHAPTER.read_bytes())
    with MockWiki() as wiki:
        toml = f'method = "wu"\nknowledge = "{wiki.url}"\n[wu]\nshortlist = 20\n'
        (tmp_path / "bbi.toml").write_text(toml + "requests-per-minute = 60000\n")
        first = run("bbi", "index", "book.md", cwd=tmp_path).stdout
    assert len(wiki.searches()) == 2 * 20
    assert run("bbi", "index", "book.md", cwd=tmp_path).stdout == first
    assert run("bbi", "index", "book.md", "--knowledge", "", cwd=tmp_path).stdout != first


def test_a_wiki_that_is_down_gives_an_error_and_no_index(tmp_path):
    (tmp_path / "book.md").write_bytes(CHAPTER.read_bytes())
    with unanswered() as url:
        options = ("--knowledge", f"{url}/api.php", "--set", "wu.retries=0")
        done = run("bbi", "index", "book.md", "--method", "wu", *options, cwd=tmp_path, status=2)
    assert "could not be read" in done.stderr
    assert not done.stdout


def test_a_document_cannot_turn_the_wiki_on(wiki, tmp_path):
    header = f"---\nbbi:\n  method: wu\n  knowledge: {wiki.url}\n---\n\n"
    (tmp_path / "book.md").write_text(header + CHAPTER.read_text("utf-8"), "utf-8")
    assert "knowledge" in run("bbi", "index", "book.md", cwd=tmp_path, status=2).stderr
    assert not wiki.requests
