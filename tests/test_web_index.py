"""The index in HTML, chunked HTML and EPUB, judged by Chromium and epubcheck."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browsers import PHONE, chromium, new_page
from indexed import AWKWARD, EXAMPLE, PANDOCS, book, broken_links, convert, zipped_pages
from playwright.sync_api import expect
from tools import needs, run

EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"
YELLOW = "rgb(255, 224, 102)"


@pytest.fixture(scope="module")
def phone():
    with chromium() as browser:
        yield new_page(browser, **PHONE)


def assert_highlighted(page, term):
    expect(page.locator(":target")).to_have_text(term)
    expect(page.locator(":target")).to_have_css("background-color", YELLOW)


@needs("chromium")
def test_a_reader_on_a_phone_follows_the_index(tmp_path, phone):
    (tmp_path / "head.html").write_text("<!-- a user's own header -->")
    markdown = book("λόγος", "<script>alert(1)</script>", "long" * 30)
    convert(markdown, "html", "-s", "-H", "head.html", "-o", "book.html", cwd=tmp_path)
    phone.goto((tmp_path / "book.html").as_uri())
    headings = phone.locator(".bbi-heading").all_text_contents()
    assert {*AWKWARD, "λόγος", "<script>alert(1)</script>", "α"} <= set(headings)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360

    letter = phone.get_by_role("navigation", name="Index: Symbols").get_by_text("M", exact=True)
    assert min(letter.bounding_box()["width"], letter.bounding_box()["height"]) >= 40
    letter.tap()
    expect(phone.locator(":target")).to_have_text("M")
    phone.get_by_role("link", name="Rain ¶1 (note)").tap()
    assert_highlighted(phone, "mercury")
    phone.get_by_role("link", name="Clouds ¶1 (2)").tap()
    assert_highlighted(phone, "cloud")
    phone.locator(".bbi-see a", has_text="storm").tap()
    assert_highlighted(phone, "storm")
    assert phone.locator(".bbi-index a strong").all_text_contents() == ["Clouds ¶1"]


@needs("chromium")
def test_chunked_html_links_across_pages_and_highlights_there(tmp_path, phone):
    (tmp_path / "head.html").write_text("<!-- a user's own header -->")
    convert(book(), "chunkedhtml", "-H", "head.html", "-o", "site", cwd=tmp_path)
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.glob("site/*.html")}
    broken, count = broken_links(pages)
    assert (broken, count > 30) == ([], True)
    [name] = [name for name, text in pages.items() if "fractus" in text]
    phone.goto((tmp_path / "site" / name).as_uri())
    phone.get_by_role("link", name="Rain ¶1 (note)").tap()
    expect(phone).to_have_url(re.compile("/2-rain.html#"))
    assert_highlighted(phone, "mercury")


@needs("chromium")
def test_a_term_in_a_title_highlights_the_title_even_without_scripts(tmp_path, phone):
    text = "# Sea\n\nWater.\n\n## Spring tides\\index{tide}\n\nThe moon is full."
    page = re.sub(r"(?s)<script>.*?</script>", "", convert(text, "html"))
    (tmp_path / "book.html").write_text(f"<meta charset=utf-8>{page}", "utf-8")
    phone.goto((tmp_path / "book.html").as_uri())
    phone.get_by_role("link", name="Spring tides ¶1").tap()
    title = phone.get_by_role("heading", name="Spring tides")
    expect(title).to_have_css("background-color", YELLOW)


@PANDOCS
@pytest.mark.parametrize("to", ["html", "epub"])
def test_every_link_of_the_example_resolves(tmp_path, pandoc, to):
    output = tmp_path / f"book.{to}"
    run(pandoc, *EXAMPLE, "--filter", "bbi", "-s", "-o", output)
    pages = zipped_pages(output) if to == "epub" else {"book.html": output.read_text("utf-8")}
    broken, count = broken_links(pages)
    assert (broken, count > 100) == ([], True)


@pytest.mark.parametrize("layout", ["indented", "run-in"])
def test_epub_says_what_each_part_of_the_index_is(tmp_path, layout):
    convert(book(), "epub3", "-o", "book.epub", cwd=tmp_path, layout=layout)
    [page] = [text for text in zipped_pages(tmp_path / "book.epub").values() if "fractus" in text]
    elements = list(ElementTree.fromstring(page).iter())

    def texts(kind):
        return ["".join(each.itertext()) for each in elements if each.get(EPUB_TYPE) == kind]

    assert len(texts("index")) == 1
    assert {*AWKWARD, "fractus"} <= set(texts("index-term"))
    assert texts("index-xref-preferred") == ["See cloud"]
    assert texts("index-xref-related") == ["See also storm"]
    assert texts("index-locator-range") == ["Clouds ¶1 – Rain ¶1"]


@needs("java", "epubcheck")
@pytest.mark.parametrize(
    ("to", "layout"), [("epub2", "indented"), ("epub3", "indented"), ("epub3", "run-in")]
)
def test_epubcheck_finds_no_error(tmp_path, to, layout):
    convert(book("λόγος"), to, "-o", "book.epub", cwd=tmp_path, layout=layout)
    # Debian's command is a link to the jar, which runs by itself only where the kernel is set up.
    program = Path(shutil.which("epubcheck")).resolve()
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar"] * (program.suffix == ".jar")
    assert "0 errors / 0 warnings" in run(*command, program, tmp_path / "book.epub").stdout


@PANDOCS
def test_an_id_prefix_leaves_every_link_alive(pandoc):
    page = convert(book(), "html", "--id-prefix=p-", pandoc=pandoc)
    broken, count = broken_links({"book.html": page})
    assert (broken, 'href="#p-bbi-' in page) == ([], True)
    assert count > len(AWKWARD)


def test_marks_at_one_place_give_one_link():
    text = (
        "# One\\index{tide}\n\nEbb\\index{tide},\\index{tide|textbf} then a "
        "[tide]{.index}\\index{tide} again."
    )
    page = convert(text, "html", "--wrap=none")
    links = re.findall(r'<a href="#bbi-\d[^>]*>(.*?)</a>', page)
    assert links == ["<strong>One ¶1</strong>", "One ¶1 (2)"]
