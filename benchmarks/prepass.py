"""Check the pre-pass on real books.

    python benchmarks/prepass.py promise BOOK_DIR...   undo, a second run, pandoc's reading
    python benchmarks/prepass.py pages BOOK_DIR...     LaTeX: same pages, no entry rejected

A folder's `book.json` lists the files to hand to bbi under `main`. Without one, bbi gets the
folder's `main.tex`, or else the folder. Books are copied, never changed.
"""

import json
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
import pypandoc

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, SafetyError
from bbi_filter.formats.book import FORMATS, format_of
from bbi_filter.tools.mark import plan_marks, unmark


class Broken(Exception):
    pass


def main_files(folder: Path) -> list[Path]:
    if (about := folder / "book.json").exists():
        return [folder / name for name in json.loads(about.read_text("utf-8"))["main"]]
    return [folder / "main.tex"] if (folder / "main.tex").exists() else [folder]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def without_marks(node: Any) -> Any:
    """pandoc's AST less every mark, the author's too, with the words that they parted joined."""
    if isinstance(node, dict):
        return {key: without_marks(value) for key, value in node.items()}
    if not isinstance(node, list):
        return node
    kept: list[Any] = []
    for item in node:
        if isinstance(item, dict) and item.get("t") in ("Space", "SoftBreak"):
            kept.append(item)
            continue
        match item := without_marks(item):
            case {"t": "RawInline", "c": [_, str(raw)]} if re.match(
                r"\\index\b|</?(a|span)\b", raw
            ):
                items = []
            case {"t": "Span", "c": [[_, classes, _], inner]} if "index" in classes or not inner:
                items = inner
            case _:
                items = [item]
        for piece in items:
            match kept[-1:], piece:
                case [{"t": "Str", "c": left}], {"t": "Str", "c": right}:
                    kept[-1] = {"t": "Str", "c": left + right}
                case _:
                    kept.append(piece)
    return kept


def pandoc_reading(path: Path) -> list[Any]:
    """knitr runs before pandoc. It hands on a `block` chunk as prose, and any other as code."""
    prose = re.sub(rb"(?ms)^``` *\{block2?\b[^\n]*(.*?)^```", rb"\1", path.read_bytes())
    source = re.sub(rb"(?m)^([ \t>]*`{3,}) *\{[a-zA-Z].*\}[ \t\r]*$", rb"\1", prose)
    command = [pypandoc.get_pandoc_path(), "--from=markdown", "--to=json"]
    done = subprocess.run(command, input=source, capture_output=True, check=True)
    return list(json.loads(done.stdout)["blocks"])


def promise(folder: Path) -> str:
    files, settings, original = main_files(folder), Settings(project=str(folder)), contents(folder)
    plan = plan_marks(files, settings)
    is_latex = format_of(files) is FORMATS["latex"]
    pandoc_reads = [] if is_latex else [s.path for s in plan.edits.insertions]
    pandoc_reads = [path for path in pandoc_reads if path.suffix != ".yml"]
    before = [pandoc_reading(path) for path in pandoc_reads]
    plan.save()
    for path, blocks in zip(pandoc_reads, before, strict=True):
        pairs = zip_longest(blocks, pandoc_reading(path))
        if any(old != new and without_marks(old) != without_marks(new) for old, new in pairs):
            raise Broken(f"pandoc reads {path.name} differently")
    marked = contents(folder)
    plan_marks(files, settings).save()
    if contents(folder) != marked:
        raise Broken("a second run changed the files")
    unmark(files, settings)
    if contents(folder) != original:
        raise Broken("unmark did not restore the files")
    return f"{sum(map(len, plan.edits.insertions.values()))} insertions"


def typeset(root: Path) -> list[str]:
    """The text of each page, line by line. TeX carries on past missing pictures."""
    start = f"\\PassOptionsToPackage{{draft}}{{graphicx}}\\input{{{root.name}}}"
    latex = ["pdflatex", "-interaction=batchmode", f"-jobname={root.stem}", start]
    for command in (latex, latex, ["makeindex", root.stem], latex):
        subprocess.run(command, cwd=root.parent, capture_output=True, check=False)
    if not root.with_suffix(".pdf").exists():
        raise Broken("pdflatex makes no PDF of it here")
    extract = ["pdftotext", "-layout", str(root.with_suffix(".pdf")), "-"]
    text = subprocess.run(extract, capture_output=True, check=True).stdout.decode()
    return text.split("\f")[:-1]


def pages(folder: Path) -> str:
    (root,) = main_files(folder)
    copy = shutil.copytree(folder, folder.with_name("unmarked"))
    plain = typeset(copy / root.name)
    plan_marks([root], Settings(project=str(folder))).save()
    marked = typeset(root)
    starts = [n for n, page in enumerate(marked) if re.match(r"\s*(\d+\s+)?Index\s*\n", page, re.I)]
    before = min([len(plain), *starts[-1:]])
    if moved := [n + 1 for n in range(before) if plain[n : n + 1] != marked[n : n + 1]]:
        raise Broken(f"{len(moved)} of {before} pages differ: {moved[:8]}")
    log = root.with_suffix(".ilg").read_text("latin-1")
    verdict = re.search(r"(\d+) entries accepted, (\d+) rejected", log)
    if not verdict or int(verdict[2]) or not int(verdict[1]):
        raise Broken(f"makeindex: {verdict[0] if verdict else 'no entries'}")
    return f"{before} pages the same; {verdict[0]}, {log.count('## Warning')} warnings"


CHECKS: dict[str, Callable[[Path], str]] = {"promise": promise, "pages": pages}


@click.command(help=__doc__)
@click.argument("check", type=click.Choice(list(CHECKS)))
@click.argument("books", nargs=-1, required=True, type=click.Path(file_okay=False, path_type=Path))
def main(check: str, books: list[Path]) -> None:
    logging.disable(logging.WARNING)
    failures = 0
    for book in books:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(book, Path(scratch, "book"), copy_function=shutil.copyfile)
            try:
                result = CHECKS[check](copy)
            except (Broken, InputError, SafetyError) as error:
                result, failures = f"FAILED: {error}", failures + 1
        click.echo(f"{book.name:<32}{result}")
    click.echo(f"{len(books) - failures} of {len(books)} books pass")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
