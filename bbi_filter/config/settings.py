"""Every option in one class. `config.py` fills it from `bbi.toml`, metadata and flags."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from bbi_filter.config.decisions import Decisions, Person
from bbi_filter.config.indexes import IndexSettings, IndexSpec, Size, index_specs
from bbi_filter.config.methods import SegmentsSettings, SkeeftSettings, WuSettings

Method = Literal["learned", "wu", "segments", "skeeft"]
Syntax = Literal["latex", "span", "anchor", "role"]


class LatexSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The macros and environments whose meaning bbi cannot learn from their definitions."""

    emphasis: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    verbatim: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    prose: tuple[str, ...] = ()
    makeindex: str = ""
    """The command that sorts the index, where neither the preamble nor a build file shows it."""


class Settings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    # What goes in
    size: Size = None
    line_length: Annotated[int, Meta(ge=15)] = 34
    page_lines: Annotated[int, Meta(ge=10)] = 90
    indexes: dict[str, IndexSettings] = field(default_factory=dict)
    bibliography: tuple[str, ...] = ()
    language: str = ""
    pipeline: str = ""
    method: Method = "learned"
    choose: bool = True
    freeze: bool = False
    refined: bool = True

    # The entries' form
    plurals: bool = True
    invert_names: bool = True
    acronyms: bool = True
    subheadings: bool = True
    families: bool = True
    see: bool = True
    see_also: bool = True
    ranges: bool = True
    bold: bool = True
    names_index: bool = False
    sort: Literal["word", "letter"] = "word"

    # How it is written
    title: str = ""
    layout: Literal["indented", "run-in"] = "indented"
    elide: bool | None = None
    """Unless it is set, only the Word file for a publisher has short ranges."""
    page_numbers: str = ""
    templates: str = ""
    syntax: Syntax | None = None
    markdown: Literal["markdown", "gfm", "quarto", "bookdown", "myst", "sphinx"] | None = None
    index_page: str = ""
    subject_index: str | None = None
    latex: LatexSettings = field(default_factory=LatexSettings)

    # The published methods
    knowledge: str = ""
    wu: WuSettings = field(default_factory=WuSettings)
    segments: SegmentsSettings = field(default_factory=SegmentsSettings)
    skeeft: SkeeftSettings = field(default_factory=SkeeftSettings)

    cast: dict[str, Person] = field(default_factory=dict)
    decisions: Decisions = field(default_factory=Decisions)
    project: str = "."
    """The folder of `bbi.toml` and the book's other own files. No file or metadata sets it."""

    @property
    def index_specs(self) -> dict[str, IndexSpec]:
        return index_specs(self.indexes, self.names_index, self.size, self.title)

    @property
    def lengths(self) -> dict[str, str]:
        """By index, the sizes in lines or pages. Any decision may change what fits them."""
        return {name: x.size for name, x in self.index_specs.items() if isinstance(x.size, str)}

    @property
    def refined_file(self) -> Path:
        """Where `bbi refine` keeps a language model's answers."""
        return Path(self.project, "bbi-refined.jsonl")

    @property
    def overrule_draft(self) -> bool:
        """Whether the author has a say in the index that bbi drafts."""
        return bool(self.freeze or self.cast or self.decisions.all())
