"""A reader uses the index that each toolchain builds, in Chromium on a phone and in Firefox."""

import json

import browsers
import pytest
from indexed import PANDOC
from manuscripts import write
from tools import needs, run

YELLOW = "rgb(255, 224, 102)"
FILLER = "Nothing happens here, and it goes on for a line or two of the page.\n\n" * 25
WORDS = [letter + "ooze" for letter in "abcdefghijklmnopqrstuvwxyz"]
TERMS = ["spring tide", "sandbars", "harbour dues", "anchor", "buoy", *WORDS]
SETTINGS = f"choose = false\ndecisions.add = {json.dumps(TERMS)}\n"
SEA = f"""# The Sea

{FILLER}At full moon the spring tide runs high.

{FILLER}## Sandbars

The pilot knows where they lie.

{FILLER}"""
PORT = "# The Port\n\n" + "".join(f"There is some {word} on the quay.\n\n" for word in WORDS)
FOLDED = f"""
::: {{.callout-note collapse="true"}}
## Money
Each ship pays harbour dues on arrival.
:::

::: {{.panel-tabset}}
## First
Let go the anchor here.

## Second
Or tie up to a buoy there.
:::

{FILLER}"""
MDBOOK = {"src/SUMMARY.md": "- [Sea](sea.md)\n- [Port](port.md)\n", "book.toml": "[book]\n"}
MDBOOK |= {"src/sea.md": SEA, "src/port.md": PORT}


def pandoc(folder, to="html", output="book.html"):
    write(folder, {"book.md": f"---\ntitle: Tides\n---\n\n{SEA}{PORT}"})
    run(PANDOC, "book.md", "-s", "--filter", "bbi", "-t", to, "-o", output, cwd=folder)
    return folder / output


def chunked(folder):
    return next(pandoc(folder, "chunkedhtml", "site").glob("*book-index.html"))


def quarto(folder):
    config = "project: {type: book}\nfilters: [bbi]\nformat: html\n"
    config += "book: {title: Tides, chapters: [index.qmd, port.qmd, z.qmd]}\n"
    files = {"index.qmd": SEA, "port.qmd": PORT + FOLDED, "z.qmd": "# Index\n\n::: {#index}\n:::\n"}
    write(folder, files | {"_quarto.yml": config})
    run("bbi", "quarto", "install", cwd=folder)
    run("quarto", "render", cwd=folder)
    return folder / "_book/z.html"


def bookdown(folder):
    files = {
        "index.Rmd": f"---\ntitle: Tides\n---\n\n{SEA}",
        "port.Rmd": f"# (PART) Land {{-}}\n\n{PORT}",
    }
    write(folder, files | {"_output.yml": "bookdown::gitbook: {pandoc_args: [--filter, bbi]}\n"})
    run("Rscript", "-e", "bookdown::render_book()", cwd=folder)
    return folder / "_book/book-index.html"


def mdbook(folder):
    write(folder, MDBOOK | {"book.toml": '[preprocessor.bbi]\ncommand = "bbi mdbook"\n'})
    run("mdbook", "build", cwd=folder)
    return folder / "book/book-index.html"


def mdbook_marked(folder):
    write(folder, MDBOOK)
    run("bbi", "mark", "--in-place", ".", cwd=folder)
    run("mdbook", "build", cwd=folder)
    return folder / "book/book-index.html"


@pytest.fixture(
    scope="module",
    params=[
        pandoc,
        chunked,
        pytest.param(quarto, marks=needs("quarto")),
        pytest.param(bookdown, marks=needs("Rscript")),
        pytest.param(mdbook, marks=needs("mdbook")),
        pytest.param(mdbook_marked, marks=needs("mdbook")),
    ],
)
def index_page(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param.__name__)
    write(folder, {"bbi.toml": SETTINGS})
    return request.param(folder)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browsers")
    with browsers.phone() as phone, browsers.firefox(folder) as desktop:
        yield phone, desktop


def seen(element):
    """A script for an element's text if a reader sees it, with nothing in front of it."""
    return f"""(element => {{
        const box = element?.getClientRects()[0];
        const found = box && document.elementFromPoint(box.x + 3, box.y + box.height / 2);
        return found && element.contains(found) ? element.innerText.trim() : null;
    }})({element})"""


def locator_of(term):
    entries = "[...document.querySelectorAll('li:has(a[href*=\"#bbi-\"])')]"
    return f"{entries}.find(li => li.textContent.startsWith('{term}')).querySelector('a[href]')"


@needs("chromium", "firefox-esr")
def test_a_reader_sees_the_index_and_the_term_to_which_it_leads(index_page, both):
    terms = {"spring tide": "spring tide", "sandbars": "Sandbars"}
    if index_page.name == "z.html":
        terms |= {"harbour dues": "harbour dues", "buoy": "buoy"}
    target = "document.querySelector(':target')"
    for browser in both:
        for heading, term in terms.items():
            browser.goto("about:blank")
            browser.goto(index_page.as_uri())
            link = locator_of(heading)
            # gitbook scrolls by itself once it has loaded.
            scroll = f"{link}.scrollIntoView({{block: 'center', behavior: 'instant'}})"
            label = "The Port" if heading in ("harbour dues", "buoy") else "The Sea"
            assert browser.settled(f"({scroll}, {seen(link)}?.split(' ¶')[0])", label) == label
            browser.goto(browser.evaluate(f"{link}.href"))
            assert browser.settled(f"{seen(target)}?.replace(/^[\\d.\\s]+/, '')", term) == term
            assert browser.settled(f"getComputedStyle({target}).backgroundColor", YELLOW) == YELLOW


@needs("chromium", "firefox-esr")
def test_the_letters_and_the_filter_stay_within_reach(index_page, both):
    box = "document.querySelector('.bbi-filter')"
    letter = "document.querySelector('.bbi-letters a')"
    shown = """[...document.querySelectorAll('.bbi-heading')]
        .filter(each => each.checkVisibility()).map(each => each.textContent.split(':')[0])"""
    for browser in both:
        browser.goto("about:blank")
        browser.goto(index_page.as_uri())
        browser.evaluate("document.querySelector('a[href$=\"#bbi-group-1-13\"]').click()")
        assert browser.settled(seen("document.querySelector('#bbi-group-1-13')"), "M") == "M"
        assert browser.settled(seen(letter), "A") == "A"
        assert browser.settled("document.documentElement.scrollWidth <= innerWidth", True)
        browser.evaluate(f"({box}.value = 'TIDE spr', {box}.dispatchEvent(new Event('input')))")
        assert browser.evaluate(shown) == ["spring tide"]
