"""The Quarto, bookdown and mdBook examples, built by the real tools as documented."""

import json
import re
import shutil

import pytest
from indexed import parsed, pdf_pages
from manuscripts import read, write
from test_web_index import broken_links, zipped_pages
from tools import EXAMPLES, needs, run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.quarto.chapter import follow_plan
from bbi_filter.formats.quarto.planning import make_plan
from bbi_filter.pipeline import build_index


def copy_of(name, tmp_path):
    built = shutil.ignore_patterns("_book", "book", "_extensions", ".quarto", "_bookdown_files")
    return shutil.copytree(EXAMPLES / name, tmp_path / name, ignore=built)


def site(folder):
    pages = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.html")}
    return {name: path.read_text("utf-8") for name, path in pages.items()}


def headings(page):
    return re.findall(r'class="bbi-heading"[^>]*>(.*?)</span>', page)


def linked_pages(pages, index_page):
    """The pages to which the index links, once each link is seen to resolve."""
    links = re.findall(r'href="(?:\./)?([^"#]+)#(bbi-[^"]+)"', pages[index_page])
    assert not [(name, key) for name, key in links if f'id="{key}"' not in pages[name]]
    return {name for name, _ in links}


def page_holds_term(pdf, term):
    """Whether the page that the index gives for a term, by its printed number, has the term."""
    pages = [" ".join(page.split()) for page in pdf_pages(pdf)]
    [number] = re.findall(rf"{term}, (\d+)", pages[-1] + pages[-2])
    return any(term in page and re.search(rf"^{number}\b|\b{number}$", page) for page in pages)


@needs("quarto", "lualatex")
def test_quarto_gives_web_epub_and_pdf_one_index_of_the_whole_book(tmp_path):
    book = copy_of("quarto", tmp_path)
    run("bbi", "quarto", "install", cwd=book)
    run("quarto", "render", cwd=book)
    pages = site(book / "_book")
    assert linked_pages(pages, "book-index.html") >= {"causes.html", "coasts/shores.html"}
    assert pages["book-index.html"].count("<h1") == 1
    assert 'class="bbi-term">tide table</span>' in pages["coasts/shores.html"]
    assert ".bbi-term:target" in pages["causes.html"]
    assert "Equation&nbsp;" in pages["causes.html"]

    epub = zipped_pages(book / "_book/The-Tides.epub")
    broken, count = broken_links(epub)
    assert not broken
    assert count > 20
    assert headings("".join(epub.values())) == headings(pages["book-index.html"])
    assert page_holds_term(book / "_book/The-Tides.pdf", "tide table")


@needs("quarto")
def test_a_single_quarto_document_gets_an_index_of_the_text_that_it_shows(tmp_path):
    conditions = {
        "tide": '.content-visible when-format="pdf" when-format="html"',
        "ebb": '.content-hidden when-format="html" when-profile="other"',
        "paper": '.content-visible when-format="pdf"',
        "ink": '.content-hidden unless-format="pdf"',
    }
    text = "".join(f"::: {{{c}}}\nThe [{w}]{{.index}}.\n:::\n\n" for w, c in conditions.items())
    write(tmp_path, {"_quarto.yml": "filters: [bbi]\n", "a.qmd": text})
    run("bbi", "quarto", "install", cwd=tmp_path)
    run("quarto", "render", cwd=tmp_path)
    assert headings((tmp_path / "a.html").read_text("utf-8")) == ["ebb", "tide"]


def test_quarto_anchors_find_their_terms_in_text_that_code_has_changed(tmp_path):
    source = (
        "# A\n\nOf `{r} n` [ships]{.index}, one sank.\n\n```{r}\nreport()\n```\n\n"
        'The [tide]{.index}[]{.index entry="sea"} turns.\n\nOnly in [print]{.index}.\n'
    )
    knitted = "Of *twelve* ships, one sank.\n\nA computed tide.\n\nThe tide turns.\n"
    write(
        tmp_path, {"_quarto.yml": "book: {chapters: [a.qmd, z.qmd]}", "a.qmd": source, "z.qmd": ""}
    )
    book, settings = read(tmp_path), Settings(choose=False)
    plan = make_plan(book, build_index(book.manuscript, settings), settings)
    assert plan.index_chapter == "z.qmd"
    document = parsed(knitted)
    follow_plan(document, plan, "a.qmd", settings)
    blocks = [json.dumps(block) for block in document["blocks"]]
    assert '["bbi-ships-1", ["bbi-term"], []], [{"t": "Str", "c": "ships"}]' in blocks[0]
    assert "bbi-" not in blocks[1]
    assert '["bbi-term"], []], [{"t": "Str", "c": "tide"}]' in blocks[2]
    assert "bbi-print-1" in "".join(blocks)


def test_a_quarto_chapter_without_a_plan_says_what_to_add(tmp_path):
    document = json.dumps(parsed("text"))
    done = run("bbi", "quarto", "chapter", tmp_path, "a.qmd", stdin=document, status=2)
    assert "pre-render: bbi quarto plan" in done.stderr


@needs("Rscript", "xelatex")
def test_bookdown_gives_the_split_web_book_and_the_pdf_an_index(tmp_path):
    book = copy_of("bookdown", tmp_path)
    run("Rscript", "-e", 'bookdown::render_book(output_format = "all")', cwd=book)
    pages = site(book / "_book")
    assert "272 eruptions" in pages["index.html"]
    assert linked_pages(pages, "book-index.html") >= {"numbers.html", "pictures.html"}
    assert 'href="#bbi-' not in re.sub("#bbi-(?:group|entry)", "", pages["book-index.html"])
    assert "robustness" in headings(pages["book-index.html"])
    assert "robustness, " in "".join(pdf_pages(book / "_book/first-look.pdf"))


@needs("mdbook")
def test_mdbook_gets_an_index_from_the_preprocessor_and_keeps_its_sources(tmp_path):
    book = copy_of("mdbook", tmp_path)
    before = (book / "src/dough.md").read_bytes()
    run("mdbook", "build", cwd=book)
    pages = site(book / "book")
    assert linked_pages(pages, "book-index.html") >= {"index.html", "dough.html"}
    assert "kneading" in headings(pages["book-index.html"])
    assert "Each link leads" in pages["book-index.html"]
    assert "too wet for kneading<a" in pages["dough.html"]
    assert (book / "src/dough.md").read_bytes() == before


@needs("mdbook")
def test_mdbook_builds_marked_sources_without_bbi(tmp_path):
    book = copy_of("mdbook", tmp_path)
    summary = (book / "src/SUMMARY.md").read_text("utf-8").replace("[Index](book-index.md)\n", "")
    write(book, {"book.toml": '[book]\ntitle = "Bread"\n', "src/SUMMARY.md": summary})
    (book / "src/book-index.md").unlink()
    run("bbi", "mark", "--in-place", ".", cwd=book)
    run("mdbook", "build", cwd=book)
    assert linked_pages(site(book / "book"), "book-index.html") >= {"index.html", "dough.html"}
    run("bbi", "unmark", ".", cwd=book)
    assert (book / "src/SUMMARY.md").read_text("utf-8") == summary
    assert not (book / "src/book-index.md").exists()


@pytest.mark.parametrize("key", ["sections", "items"])
def test_the_preprocessor_speaks_both_versions_of_the_protocol(tmp_path, key):
    text = "# A\n\nThe tide\\index{tide} and `\\index{code}`.\n"
    chapter = {"name": "A", "content": text, "path": "a.md", "sub_items": [], "parent_names": []}
    draft = chapter | {"path": None, "content": ""}
    items = [{"PartTitle": "Sea"}, {"Chapter": chapter}, "Separator", {"Chapter": draft}]
    context = {"root": str(tmp_path), "config": {}, "renderer": "markdown"}
    run("bbi", "mdbook", "supports", "markdown")
    given = run("bbi", "mdbook", stdin=json.dumps([context, {key: items}])).stdout
    part, first, separator, same, index = json.loads(given)[key]
    assert [part, separator, same] == [items[0], *items[2:]]
    assert first["Chapter"]["content"].endswith(
        'tide<a id="bbi-tide-1" class="bbi-term"></a> and `\\index{code}`.\n'
    )
    assert "- tide: [A ¶1](a.md#bbi-tide-1)" in index["Chapter"]["content"]


def test_decisions_reach_the_marks_that_bbi_wrote_into_an_mdbook(tmp_path):
    def preprocessed():
        text = (tmp_path / "src/a.md").read_text("utf-8")
        chapter = {"name": "A", "content": text, "path": "a.md", "sub_items": []}
        context = {"root": str(tmp_path), "config": {}, "renderer": "html"}
        book = {"items": [{"Chapter": chapter | {"parent_names": []}}]}
        items = json.loads(run("bbi", "mdbook", stdin=json.dumps([context, book])).stdout)["items"]
        return headings(items[-1]["Chapter"]["content"])

    text = "# A\n\nTwice a day the tide turns against the [quay]{.index}.\n"
    write(tmp_path, {"src/SUMMARY.md": "[A](a.md)", "src/a.md": text})
    write(tmp_path, {"bbi.toml": '[decisions]\nadd = ["tide"]\n'})
    run("bbi", "mark", "--in-place", "--syntax", "span", ".", cwd=tmp_path)
    assert "[tide]{.index" in (tmp_path / "src/a.md").read_text("utf-8")
    (tmp_path / "bbi.toml").unlink()
    assert preprocessed() == ["quay"]


@pytest.mark.parametrize("given", ["", "{}", "[{}, {}]"])
def test_the_preprocessor_run_by_hand_says_how_to_use_it(given):
    assert "[preprocessor.bbi]" in run("bbi", "mdbook", stdin=given, status=2).stderr


@needs("quarto")
def test_a_quarto_web_book_indexes_what_its_profile_and_format_show(tmp_path):
    conditions = {"tide": 'when-profile="all"', "ink": 'when-format="pdf"'}
    text = "".join(
        f"::: {{.content-visible {c}}}\nThe {w}.\n:::\n\n" for w, c in conditions.items()
    )
    files = {
        "_quarto.yml": "project: {type: book}\nprofile: {default: all}\nfilters: [bbi]\n"
        "format: html\nbook: {chapters: [index.qmd]}\n",
        "_quarto-all.yml": "book: {chapters: [b.qmd]}",
        "bbi.toml": 'choose = false\ndecisions.add = ["tide", "ink"]',
    }
    write(tmp_path, files | {"index.qmd": "# A\n", "b.qmd": f"# B\n\n{text}"})
    run("bbi", "quarto", "install", cwd=tmp_path)
    run("quarto", "render", cwd=tmp_path)
    assert headings(site(tmp_path / "_book")["b.html"]) == ["tide"]
