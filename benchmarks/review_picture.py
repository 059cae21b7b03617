"""Take docs/review.png from the example book: python -m benchmarks.review_picture"""

from pathlib import Path

from benchmarks.review import review_page

_PROJECT = Path(__file__).parent.parent
_DECISIONS = """
[decisions]
add = ["longitude"]
remove = ["London"]
see-also.longitude = ["chronometers"]
"""


def main() -> None:
    book = _PROJECT / "examples" / "book"
    files = [book / "metadata.yaml", *sorted(book.glob("*.md"))]
    with review_page(files, _DECISIONS, viewport={"width": 1280, "height": 800}) as page:
        for key in "ay":
            page.keyboard.press(key)
        page.locator("#report li").first.wait_for()
        page.locator("#details .question").wait_for()
        page.wait_for_timeout(500)
        page.mouse.move(0, 0)
        page.screenshot(path=_PROJECT / "docs" / "review.png")


if __name__ == "__main__":
    main()
