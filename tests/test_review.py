"""`bbi review` in Chromium."""

import re
import shutil
import tomllib
from urllib.parse import urlsplit

import pytest
import requests
from browsers import chromium
from latex_books import document, write
from playwright.sync_api import expect
from reviewing import Author, serving
from tools import EXAMPLES, needs, run

from bbi_filter.errors import InputError
from bbi_filter.tools.review.session import Session

# With `choose` off the headings are these, whatever the model would make of the book.
START = """\
# My own comment
choose = false

[decisions]
add = [
  "compass",  # of course
  "gimbals", "lodestone", "gyrocompass", "needle", "magnetic variation", "dead reckoning",
  "latitude", "Pole Star", "sextant", "astrolabe", "horizon",
]
"""
FILES = ("01-latitude.md", "02-dead-reckoning.md")


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with chromium() as running:
        yield running


@pytest.fixture
def book(tmp_path):
    for name in FILES:
        shutil.copy(EXAMPLES / "book" / name, tmp_path)
    (tmp_path / "bbi.toml").write_text(START)
    return tmp_path


@pytest.fixture
def author(browser, book):
    with serving(book, *FILES) as url:
        yield (author := Author(browser, url))
        assert not author.errors
        author.page.close()


def saved(book):
    return tomllib.loads((book / "bbi.toml").read_text("utf-8"))["decisions"]


def save(path, text):
    """In one step, so that the server never reads half a file."""
    (draft := path.with_suffix(".new")).write_text(text, "utf-8")
    draft.replace(path)


@needs("pandoc", "pdflatex", "pdftotext")
def test_decisions_made_by_keyboard_outlast_a_rewrite_in_html_and_pdf(author, book):
    author.choose("horizon").press("x")
    author.choose("astrolabe").press("r", "mariner’s *astrolabe*")
    author.choose("needle").press("m", "compass")
    author.choose("gimbals").press("n", "compass")
    author.choose("Pole Star").press("s", "latitude")
    author.choose("compass").press("c", "gyrocompass")
    author.choose("sextant").press("o", "aaa")
    author.choose("lodestone").press("f", "magnetite")
    author.choose("gyrocompass").at_passage("developed early").press("b")
    author.press("h+", "Gellibrand, Henry")
    author.choose("magnetic variation").press("w", "How fast?")
    assert saved(book)["merge"] == {"needle": "compass"}
    assert "# of course" in (book / "bbi.toml").read_text("utf-8")

    second = book / FILES[1]
    text = second.read_text("utf-8").replace("developed early\nin", "developed very early\nin")
    second.write_text(
        text.replace("# Keeping the Reckoning\n", "# Reckoning\n\nNew words.\n"), "utf-8"
    )
    pandoc = ("pandoc", *reversed(FILES), "--filter", "bbi")
    html = run(*pandoc, "--wrap=none", cwd=book)
    assert html.stderr == ""
    run(*pandoc, "-o", "book.pdf", cwd=book)
    pdf = run("pdftotext", "-raw", "book.pdf", "-", cwd=book).stdout
    marked_up = html.stdout[html.stdout.rindex(">Index<") :]
    for index in (re.sub("<[^>]*>", "", marked_up), pdf[pdf.rindex("Index") :]):
        index = " ".join(index.split())
        order = ["sextant", "compass", "See also gyrocompass", "gimbals", "Gellibrand, Henry"]
        order += ["magnetite. See lodestone", "mariner’s astrolabe", "Pole Star. See latitude"]
        assert re.search(".*".join(order), index), index
        assert not re.search(r"horizon[:,]|needle[:,] \d", index)
    entries = " ".join(marked_up.split()).replace("<li>", "\n")
    assert re.search(r"gyrocompass[^\n]*<(strong|b)>", entries)
    assert re.search(r"magnetic variation</span>[^\n]*How fast", entries)


def test_passages_undo_and_the_other_lists(author, book):
    page = author.page
    author.choose("compass")
    expect(page.locator(".passage mark").first).to_have_text(re.compile("[Cc]ompass"))
    count = page.locator(".passage.locator").count()
    assert page.locator(".strip .pin").count() == count
    author.at_passage("It was of great use").press("b")
    expect(page.locator(".strip .pin.bold").first).to_be_visible()
    expect(page.locator(".passage[aria-current]")).to_contain_text("bold")
    author.press("x")
    assert "bold-locator" not in saved(book)
    expect(page.locator(".passage.locator", has_text="It was of great use")).to_have_count(0)

    author.choose("gimbals").press("x").press("3")
    assert author.headings() == ["gimbals"]
    author.press("a").press("1")
    assert "gimbals" in author.headings()
    waiting = author.press("2").headings()[0]
    assert waiting in author.press("a").press("1").headings()
    author.press("uuuuu")
    assert (book / "bbi.toml").read_text("utf-8") == START
    author.press("U")
    assert "bold-locator" in saved(book)

    author.press("+", "kraken")
    expect(page.locator("#report")).to_contain_text("the book has nothing for “kraken”")
    author.press("", "iron spheres")
    assert saved(book)["phrases"] == {"kraken": ["iron spheres"]}
    expect(page.locator("#details h2")).to_have_text("kraken")


def test_many_at_once_double_clicks_and_the_text(author, book):
    page = author.page
    author.choose("gimbals")
    page.locator("#details").get_by_role("button", name="Reject").dblclick(delay=150)
    author.choose("latitude").press("Jx")
    assert saved(book)["remove"] == ["gimbals", "latitude", "lodestone"]
    expect(page.locator("#report")).to_contain_text("“lodestone” is gone")
    assert "latitude" in author.press("u").headings()
    author.choose("needle").press("m")
    page.locator("#prompt-input").fill("gimbals")
    page.get_by_role("button", name="OK").click()
    expect(page.locator("#report")).to_contain_text("Nothing changed: “gimbals” is rejected")

    author.press("5/")
    page.keyboard.insert_text("iron spheres")
    expect(page.locator("#list .hit").first).to_be_visible()
    author.settled()
    page.locator("#details mark", has_text="iron spheres").select_text()
    page.get_by_role("button", name="Index the selection").click()
    author.press("", "correctors")
    [quote] = saved(book)["add-locator"]["correctors"]
    assert "iron spheres" in quote
    expect(page.locator("#details .chip", has_text="correctors")).to_be_visible()


def test_a_click_counts_though_an_answer_arrives_while_the_button_is_down(author, book):
    page = author.choose("gimbals").page
    for button in (page.get_by_role("button", name="Reject"), page.get_by_title("Key 3")):
        button.hover()
        page.mouse.down()
        with page.expect_response("**/action"):
            page.keyboard.press("U")
        page.wait_for_timeout(300)  # Time to redraw, if the page were to.
        page.mouse.up()
        author.settled()
    assert (saved(book)["remove"], author.headings()) == (["gimbals"], ["gimbals"])


def test_search_finds_maths_apostrophes_and_names_in_any_order(browser, tmp_path):
    (tmp_path / "a.md").write_text(
        "# One\n\nJohn Tarn took the $p$-value by Ohm's law, like Crœsus.\n", "utf-8"
    )
    names = "['Tarn, John', '$p$-value', 'Ohm’s law', 'Crœsus']"
    (tmp_path / "bbi.toml").write_text(f"decisions.add = {names}", "utf-8")
    run("bbi", "review", tmp_path / "a.md", "-o", "review.html", cwd=tmp_path)
    assert tmp_path.parent.name not in (tmp_path / "review.html").read_text("utf-8")
    author = Author(browser, (tmp_path / "review.html").as_uri())
    for typed, heading in (
        ("john tarn", "Tarn, John"),
        ("p-value", "p-value"),
        ("m's", "Ohm’s law"),
        ("croes", "Crœsus"),
    ):
        author.page.locator("#search").fill(typed)
        assert author.headings() == [heading]


def test_the_queue_is_settled_by_single_keys_and_progress_outlasts_a_restart(browser, book):
    (book / "bbi.toml").write_text("size = 40\n")
    with serving(book, *FILES) as url:
        author = Author(browser, url)
        first, second, *rest = author.headings()
        assert author.press("ax").headings() == rest
    assert saved(book) == {"add": [first], "remove": [second]}
    with serving(book, *FILES) as url:
        author = Author(browser, url)
        expect(author.page.locator("#progress")).to_contain_text(f"2 of {len(rest) + 2} doubts")
        assert (author.headings(), author.errors) == (rest, [])


def test_edits_made_meanwhile_are_shown_and_kept(author, book):
    config, page = book / "bbi.toml", author.page
    author.choose("sextant").press("x")
    save(config, config.read_text() + '\n[decisions.rename]\nhorizon = "skyline"  # by hand\n')
    author.choose("gimbals").press("x").press("uu")
    assert saved(book)["rename"] == {"horizon": "skyline"}
    assert "# by hand" in config.read_text()
    assert {"skyline", "sextant", "gimbals"} <= set(author.headings())

    good = config.read_text()
    save(config, broken := good + "oops\n")
    expect(page.locator("#banner")).to_contain_text(f"bbi.toml:{broken.count(chr(10))}:")
    author.choose("sextant").press("x")
    assert config.read_text() == broken
    save(config, good)
    chapter = book / FILES[1]
    save(chapter, chapter.read_text("utf-8").replace("gimbals", "rings"))
    expect(page.locator("#banner")).to_contain_text("1 decision no longer applies")
    assert "Does not apply" in author.press("4").lines()[0]


def test_the_size_slider_and_freezing(browser, book):
    (book / "bbi.toml").unlink()
    with serving(book, *FILES, "--size", "5") as url:
        author = Author(browser, url).press("1")
        author.page.locator("#size").fill("9")
        expect(author.page.locator("#status")).to_contain_text("9 headings")
        author.page.get_by_role("button", name="Freeze").click()
        expect(author.page.locator("#size")).to_be_disabled()
    assert "size = 9" in (book / "bbi.toml").read_text("utf-8")
    indexes = [run("bbi", "index", *FILES, "--size", size, cwd=book).stdout for size in (9, 40)]
    headings = [re.findall(r"^[^:\n]+", index, re.MULTILINE) for index in indexes]
    assert headings[0] == headings[1]


def test_the_read_only_copy_needs_nothing_and_keeps_text_as_text(browser, tmp_path):
    odd = "</script><img src=x onerror=document.title=1>"
    (tmp_path / "a.md").write_text(f"# `{odd}`\n\nWe write `{odd}` on a page.\n")
    (tmp_path / "bbi.toml").write_text(f"decisions.add-locator.'{odd}' = 'on a page'")
    run("bbi", "review", "a.md", "-o", "review.html", cwd=tmp_path)
    author = Author(browser, (tmp_path / "review.html").as_uri(), offline=True)
    expect(author.page.locator(".passage.locator")).to_contain_text(f"We write {odd} on a page")
    assert author.press("x").headings() == [odd]
    assert author.page.locator("img").count() == 0
    expect(author.page.get_by_role("button", name="Reject")).to_be_hidden()
    assert not author.errors


def test_only_the_page_itself_may_read_or_change(book):
    with serving(book, *FILES) as url, requests.Session() as client:
        client.trust_env = False
        address = urlsplit(url)
        own = f"http://{address.netloc}"
        assert address.hostname == "127.0.0.1"

        def post(to, body='{"type": "heading", "verb": "reject", "name": "sextant"}', **headers):
            return client.post(f"{to}action", body, headers=headers).status_code

        assert client.get(f"{own}/").status_code == 403
        assert client.get(url, headers={"Host": "other.test"}).status_code == 403
        assert post(url) == post(url, Origin="http://other.test") == 403
        assert post(f"{own}/guess/", Origin=own) == 403
        assert post(url, "[", Origin=own) == post(url, '{"type": "size"}', Origin=own) == 422
        assert (book / "bbi.toml").read_text() == START
        assert post(url, Origin=own) == 200
        assert saved(book)["remove"] == ["sextant"]


def test_a_new_bbi_toml_goes_where_pandoc_runs(book):
    (book / "bbi.toml").unlink()
    (book / "chapters").mkdir()
    (book / FILES[0]).rename(book / "chapters" / "one.md")
    run("bbi", "review", "chapters/one.md", "--freeze", cwd=book)
    assert saved(book)["frozen"]


def test_a_fault_is_met_again_until_it_is_mended(tmp_path):
    root = write(tmp_path, document("The tide\\index{tide} turns."))
    (config := tmp_path / "bbi.toml").write_text("size = 5\n")
    session = Session([root], config, {})
    config.write_text('subject-index = "mian"\n')
    for _ in range(2):
        with pytest.raises(InputError, match="mian"):
            session.refresh()
    config.unlink()
    session.refresh()
    assert session.decided.settings.size is None
