"""Time the review page in Chromium: python -m benchmarks.review FILES

Decisions go to a temporary file, not to the book's bbi.toml.
"""

import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from playwright.sync_api import Page, sync_playwright

_PRESSES = 15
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


@contextmanager
def review_page(files: Sequence[Path], toml: str = "", **options: Any) -> Iterator[Page]:
    """The page of a running `bbi review` whose bbi.toml says `toml`."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "bbi.toml").write_text(toml, "utf-8")
        command = ["bbi", "review", "-q", "--no-browser", "--config", "bbi.toml"]
        command += [str(file.resolve()) for file in files]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(**options)
                page.goto(server.stdout.readline().strip())
                yield page
            finally:
                server.terminate()


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--size", default=3000, show_default=True)
def main(files: tuple[Path, ...], size: int) -> None:
    with review_page(files, f"size = {size}\n") as page:
        page.keyboard.press("1")
        click.echo(f"{page.locator('#list .row').count():,} headings and subheadings")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return float(next(one["value"] for one in metrics if one["name"] == "TaskDuration"))

        for label, key in (("move", "j"), ("accept", "a"), ("reject", "x"), ("undo", "u")):
            start = busy()
            times = [page.evaluate(_TIME_KEY, key) for _ in range(_PRESSES)]
            shown, saved = map(statistics.median, zip(*times, strict=True))
            work = 1000 * (busy() - start) / _PRESSES
            click.echo(
                f"{label}: next frame {shown:.0f} ms, saved {saved:.0f} ms, "
                f"the page's CPU {work:.0f} ms"
            )


if __name__ == "__main__":
    main()
