"""Time the review page in Chromium: python -m benchmarks.review FILES

Decisions go to a temporary file, not to the book's bbi.toml.
"""

import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

# Milliseconds from a key to the next frame, and to the frame that shows the saved index.
_TIME_KEY = """async (key) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await frame();
  const shown = performance.now() - start;
  await queue;
  await frame();
  return [shown, performance.now() - start];
}"""


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True)
@click.option("--size", default=3000, show_default=True)
def main(files: tuple[str, ...], size: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (config := Path(folder, "bbi.toml")).write_text(f"size = {size}\n")
        command = ["bbi", "review", "-q", "--no-browser", "--config", str(config), *files]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(server.stdout.readline().strip())
                click.echo(f"{page.locator('#list .row').count():,} headings and subheadings")
                for label, key in (("move", "j"), ("accept", "a"), ("reject", "x"), ("undo", "u")):
                    times = [page.evaluate(_TIME_KEY, key) for _ in range(15)]
                    shown, saved = map(statistics.median, zip(*times, strict=True))
                    click.echo(f"{label}: next frame {shown:.0f} ms, saved {saved:.0f} ms")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
