"""Running `bbi review`, and using its page by keyboard as an author would."""

import subprocess
from contextlib import contextmanager

from browsers import new_page
from playwright.sync_api import expect


@contextmanager
def serving(folder, *arguments):
    """Yields the page's address."""
    command = ["bbi", "review", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


class Author:
    def __init__(self, browser, url, **options):
        self.page = new_page(browser, **options)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(url)
        self.settled()

    def settled(self):
        """Wait until all is saved and drawn."""
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        return self

    def choose(self, heading):
        for key in ("Escape", "/"):
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(heading)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#details h2")).to_have_text(heading.replace(" > ", " › "))
        self.page.keyboard.press("Escape")
        return self.settled()

    def press(self, keys, answer=None):
        """Press keys, and answer the question if one is asked."""
        for key in keys:
            self.page.keyboard.press(key)
        if answer is not None:
            self.page.locator("#prompt-input").fill(answer)
            self.page.keyboard.press("Enter")
        return self.settled()

    def at_passage(self, words):
        self.page.locator(".passage blockquote", has_text=words).first.click()
        return self

    def lines(self):
        return self.page.locator("#list .row:visible").all_text_contents()

    def headings(self):
        return self.page.locator("#list .heading:visible").all_text_contents()
