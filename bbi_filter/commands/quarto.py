"""`bbi quarto`: install the Quarto extension, and the two steps that the extension runs."""

import logging
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path

import click

from bbi_filter.config.loading import load_settings
from bbi_filter.formats.sources.files import replace_file

log = logging.getLogger(__name__)

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Index a Quarto book."""


@command.command()
@click.argument("project", type=_FOLDER, default=Path())
def install(project: Path) -> None:
    """Copy the extension into PROJECT, by default this folder."""
    folder = project / "_extensions" / "bbi"
    folder.mkdir(parents=True, exist_ok=True)
    for file in files("bbi_filter.formats.quarto").joinpath("extension").iterdir():
        replace_file(folder / file.name, file.read_bytes())
    log.info("Wrote %s. To use it, put `filters: [bbi]` in _quarto.yml.", folder)


@command.command()
@click.argument("project", type=_FOLDER, default=Path())
def plan(project: Path) -> None:
    """Index the whole book for its HTML chapters. Quarto runs this before it renders."""
    from bbi_filter.formats.markdown.chapters import loader, read_project
    from bbi_filter.formats.markdown.toolchains.quarto import book_in
    from bbi_filter.formats.quarto.conditions import settle_conditions
    from bbi_filter.formats.quarto.plan import save_plan
    from bbi_filter.formats.quarto.planning import make_plan
    from bbi_filter.formats.sources.source import Sources
    from bbi_filter.pipeline import build_index

    settings = load_settings(project)
    load = loader(Sources(settings.project, [project]))
    if listed := book_in(project, load):
        book = read_project(listed, load, settings, partial(settle_conditions, listed.about))
        settings = load_settings(project, metadata=book.metadata)
        save_plan(project, make_plan(book, build_index(book.manuscript, settings), settings))


@command.command(hidden=True)
@click.argument("project", type=_FOLDER)
@click.argument("file", type=click.Path(path_type=Path))
def chapter(project: Path, file: Path) -> None:
    """The filter for one chapter of an HTML book."""
    from bbi_filter.commands.filter import decode_document
    from bbi_filter.formats.pandoc.joining import encode
    from bbi_filter.formats.pandoc.nodes import bbi_metadata
    from bbi_filter.formats.quarto.chapter import follow_plan
    from bbi_filter.formats.quarto.plan import chapter_name, load_plan

    document = decode_document(sys.stdin.buffer.read())
    settings = load_settings(project, metadata=bbi_metadata(document))
    follow_plan(document, load_plan(project), chapter_name(project, file), settings)
    sys.stdout.buffer.write(encode(document))
