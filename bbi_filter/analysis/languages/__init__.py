"""Which language a book is in, and the rules and the spaCy pipeline for it."""

import logging
from importlib.util import find_spec
from pathlib import Path

from bbi_filter.analysis.languages.detection import detect_language
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.languages.german import GERMAN
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.model.manuscript import Manuscript

log = logging.getLogger(__name__)

_SHIPPED = {rules.code: rules for rules in (ENGLISH, GERMAN)}


def book_language(manuscript: Manuscript, settings: Settings) -> str:
    """The setting; else what the document declares, unless its words belie that."""
    if settings.language:
        return settings.language
    declared = manuscript.language or "en"
    if (found := detect_language(manuscript, language_code(declared))) is None:
        return declared
    log.warning("bbi: the text reads as `%s`, not `%s`; set `language` if not.", found, declared)
    return found


def language_code(tag: str) -> str:
    """`de` for `de-CH`."""
    return tag.replace("_", "-").partition("-")[0].lower()


def rules_for(language: str) -> Rules:
    code = language_code(language)
    return _SHIPPED.get(code) or Rules(code)


def pipeline_for(language: str, settings: Settings) -> str | None:
    """The folder or package name of the spaCy pipeline to use; none if bbi has its own tagger."""
    code = language_code(language)
    if settings.pipeline and (folder := Path(settings.project, settings.pipeline)).is_dir():
        return str(folder)
    if not settings.pipeline and code in _SHIPPED:
        return None
    genre = "web" if code == "zh" else "news"
    names = [f"{code}_core_{genre}_{size}" for size in ("sm", "md", "lg")]
    names = [settings.pipeline] if settings.pipeline else names
    for name in names:
        if name.isidentifier() and find_spec(name):
            return name
    if settings.pipeline:
        raise InputError(
            f"`pipeline` names {settings.pipeline}, which is no folder and is not installed. "
            f"If it is one of spaCy's, run `python -m spacy download {settings.pipeline}`."
        )
    raise InputError(
        f"no spaCy pipeline is installed for the language `{language}`. Install one with "
        f"`python -m spacy download {names[0]}`, or set `pipeline` to another's name or folder."
    )
