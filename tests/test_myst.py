"""Jupyter Book and MyST projects, judged by Sphinx."""

import json
import re
import sys

import pytest
from manuscripts import read, write
from tools import run

CHAPTER = """(boats)=
# Boats

```{index} pair: keel; lead
```

The {index}`rudder` steers, and the {index}`helm <! single: tiller; oak>` turns it.
% a centreboard in a comment

::::{note} Shoals
:class: dropdown
A *centreboard*, see {ref}`boats`, lifts.

```{tip}
- Oil the centreboard!
```
::::

```{code-block} python
centreboard = 1
```

```{figure} https://example.org/a.png
:alt: centreboard

A centreboard
```

```{glossary}
sheet
  A rope.
```

Ease the {term}`sheet` first.
"""
CELL = {"cell_type": "markdown", "metadata": {}, "source": ["# Log\n", '"Été": a daggerboard.']}
BOOK = {
    "_toc.yml": "format: jb-book\nroot: intro\nparts:\n- chapters:\n  - glob: in/*\n",
    "intro.md": "# Start\n\nWe sail.\n",
    "in/boats.md": CHAPTER,
    "bbi.toml": 'choose = false\ndecisions.add = ["centreboard", "daggerboard", "sheet"]\n',
    "conf.py": "extensions = ['myst_parser', 'sphinx_external_toc']\n"
    "myst_enable_extensions = ['colon_fence']\nexclude_patterns = ['out']\n",
}


def built(folder):
    """The chapter's words and the index page's, as a browser shows them."""
    run(sys.executable, "-m", "sphinx", "-qE", folder, folder / "out")
    pages = (
        (folder / "out" / name).read_text("utf-8") for name in ("in/boats.html", "genindex.html")
    )
    return [" ".join(re.sub(r"<[^>]*>", "", page).split()) for page in pages]


def test_directives_and_roles_are_read_as_prose_and_as_marks(tmp_path):
    manuscript = read(*write(tmp_path, {"a.md": CHAPTER})).manuscript
    assert [passage.text for passage in manuscript.passages] == [
        *("Boats", "The rudder steers, and the helm turns it.", "Shoals"),
        *("A centreboard, see \ufffc, lifts.", "Oil the centreboard!", "A centreboard"),
        *("sheet", "A rope.", "Ease the sheet first."),
    ]
    marks = [("!".join(h.text for h in m.levels), m.principal) for m in manuscript.marks]
    assert marks == [("keel!lead", 0), ("lead!keel", 0), ("rudder", 0), ("tiller!oak", 1)]


def test_sphinx_indexes_the_marks_and_prints_the_same_text(tmp_path):
    write(tmp_path, BOOK)
    text, index = built(tmp_path)
    assert "centreboard" not in index
    run("bbi", "mark", "--in-place", ".", cwd=tmp_path)
    marked_text, index = built(tmp_path)
    assert marked_text == text
    assert "centreboard" in index
    run("bbi", "unmark", ".", cwd=tmp_path)
    assert (tmp_path / "in/boats.md").read_text("utf-8") == CHAPTER


def test_a_notebook_is_read_marked_and_unmarked(tmp_path):
    saved = json.dumps({"cells": [CELL], "nbformat": 4}, indent=1)
    write(tmp_path, BOOK | {"in/log.ipynb": saved})
    run("bbi", "mark", "--in-place", ".", cwd=tmp_path)
    [cell] = json.loads((tmp_path / "in/log.ipynb").read_text("utf-8"))["cells"]
    assert re.fullmatch(r'"Été": a daggerboard\.\{index\}` <.*daggerboard>`', cell["source"][1])
    run("bbi", "unmark", ".", cwd=tmp_path)
    assert (tmp_path / "in/log.ipynb").read_text("utf-8") == saved


@pytest.mark.parametrize(
    "toc", ["", "toc: [{file: index.md}, {title: T, children: [{pattern: '*.md'}]}]"]
)
def test_a_myst_project_has_its_pages_in_order(tmp_path, toc):
    pages = {f"{name}.md": name for name in ("index", "c2", "c10")}
    write(tmp_path, pages | {"myst.yml": f"project: {{{toc}}}"})
    assert [passage.text for passage in read(tmp_path).manuscript.passages] == [
        "index",
        "c2",
        "c10",
    ]
