"""Filling Jinja2 templates: the book's own where it has them, else bbi's."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup
from msgspec.structs import replace

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.rendering import spelling
from bbi_filter.tex.text import spelled


def _word(text: spelling.Spellable, bold: bool = False) -> Markup:
    return Markup(spelling.as_word_runs(text, bold))


_FILTERS: dict[str, Callable[..., str]] = {
    "text": spelling.as_text,
    "html": lambda text: Markup(spelling.as_html(text)),
    "markdown": spelling.as_markdown,
    "without_list_marker": spelling.without_list_marker,
    "quotable": spelling.quotable,
    "latex": lambda text: spelled(spelling.pieces_of(text)),
    "braced": lambda tex: f"{{{tex}}}",
    "typst": spelling.as_typst,
    "word": _word,
    "odt": lambda text: Markup(spelling.as_odt(text)),
}


class Templates:
    def __init__(self, settings: Settings) -> None:
        shipped = jinja2.PackageLoader("bbi_filter.templates", ".")
        loaders: list[jinja2.BaseLoader] = [shipped, jinja2.PrefixLoader({"bbi": shipped})]
        self._folder = Path(settings.project, settings.templates) if settings.templates else None
        if self._folder:
            _check_folder(self._folder, shipped.list_templates())
            loaders.insert(0, jinja2.FileSystemLoader(self._folder, encoding="utf-8-sig"))
        # A book's own templates come with the book, and building it must run no code.
        kind = SandboxedEnvironment if self._folder else jinja2.Environment
        self._environment = kind(
            loader=jinja2.ChoiceLoader(loaders),
            autoescape=jinja2.select_autoescape(["html.j2", "xml.j2"]),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            optimized=False,  # Optimising takes longer than it saves in a single run.
        )
        self._environment.filters.update(_FILTERS)
        self._settings = replace(settings, elide=bool(settings.elide))

    def fill(self, name: str, **values: Any) -> str:
        try:
            return self._environment.get_template(name).render(settings=self._settings, **values)
        except Exception as error:
            if not self._folder:
                raise
            frames = traceback.extract_tb(error.__traceback__)
            spots = [(frame.filename, frame.lineno or 0) for frame in frames]
            own = [spot for spot in spots if Path(spot[0]).is_relative_to(self._folder)]
            file, line = own[-1] if own else (str(self._folder / name), 0)
            problem = f"this template fails with {type(error).__name__}: {error}"
            raise InputError(problem.splitlines()[0], file, line) from None


def _check_folder(folder: Path, shipped: list[str]) -> None:
    if not folder.is_dir():
        raise InputError("the setting `templates` names this folder, which is not there", folder)
    if not any((folder / name).is_file() for name in shipped):
        names = ", ".join(name for name in shipped if name.startswith("index."))
        raise InputError(f"no file here has the name of one of bbi's templates: {names}", folder)
