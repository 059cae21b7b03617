"""Reading `bbi.toml`, and writing it without harm to what the author put there."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbi_filter.config.decisions import KINDS, Decision
from bbi_filter.config.loading import TRUSTED, load_settings, settings_from
from bbi_filter.config.validation import setting_names
from bbi_filter.errors import InputError
from bbi_filter.tools.editing import Change, changed_text

PATH = Path("bbi.toml")
DOCS = Path(__file__).parent.parent / "docs"


def test_each_layer_overrides_the_one_below():
    toml = 'size = 1\ntitle = "A"\nsort = "letter"\n[latex]\nemphasis = ["a"]\ntitles = ["t"]'
    metadata = {"size": "2", "title": "B", "latex": {"emphasis": "b, c"}, "see": "no"}
    chosen = settings_from(toml, PATH, metadata, {"size": 3, "latex.prose": "p"})
    assert (chosen.size, chosen.title, chosen.sort, chosen.see) == (3, "B", "letter", False)
    assert (chosen.latex.emphasis, chosen.latex.titles) == (("b", "c"), ("t",))
    assert chosen.latex.prose == ("p",)


def test_decisions_in_metadata_add_to_those_in_the_file():
    chosen = settings_from('decisions.add = ["a"]', PATH, {"decisions.add": "King, Martin"})
    assert chosen.decisions.add == ("a", "King, Martin")


@pytest.mark.parametrize(
    ("toml", "line", "mend"),
    [
        ("\nsiez = 3", 2, "Did you mean `size`?"),
        ("see_also = false", 1, "Did you mean `see-also`?"),
        ('method = "lerned"', 1, "Did you mean `learned`?"),
        ('size = "3"', 1, "a whole number from 1, without quotes"),
        ("[decisions]\nadd = [\n  'a',  # size = 1\n]\nsize = 3", 5, "above the first [table]"),
        ('remove = ["a"]', 1, "belongs under [decisions]"),
        ('[decisions.rename]\n"a" = "b"\n"St. Paul" = 3', 3, "text in quotes"),
        ('[decisions.rename]\na = " "', 2, "empty"),
        ('[decisions]\nrename = ["a"]', 2, "must be a table"),
        ("\n\ntitle = Index", 3, "Put text in quotes"),
        ("[decisions.rename]\ndead reckoning = 'a'", 2, "quote a key that has spaces"),
        ("size = 1\nsize = 2\n", 2, "set twice"),
        ('[decisions]\nadd = ["a"\n"b"]', 3, "Put a comma"),
        ('title = "\\index"', 1, "backslash twice"),
        ("size =\N{NO-BREAK SPACE}2", 1, "not no-break spaces"),
        ("version = 2\nnew-key = 1", 1, "Upgrade bbi"),
        ('project = "/"', 1, "no setting `project`"),
    ],
)
def test_a_mistake_gets_its_line_and_the_mend(toml, line, mend):
    with pytest.raises(InputError, match=f"^bbi.toml:{line}: .*{re.escape(mend)}"):
        settings_from(toml, PATH)


@pytest.mark.parametrize("key", [*TRUSTED, "project", "decisions.file"])
def test_a_document_cannot_reach_outside_itself(key):
    with pytest.raises(InputError, match=f"may not set `{key}`|no setting `{key}`"):
        settings_from("", PATH, {key: "1"})


def test_every_trusted_key_is_a_setting():
    assert set(TRUSTED) <= set(setting_names())


def test_the_file_is_found_up_to_the_repository_and_no_higher(tmp_path, monkeypatch):
    (chapters := tmp_path / "book" / "chapters").mkdir(parents=True)
    (tmp_path / "book" / ".git").mkdir()
    (tmp_path / "bbi.toml").write_text("size = 1")
    monkeypatch.chdir(chapters)
    assert load_settings().size is None
    (tmp_path / "book" / "bbi.toml").write_bytes(b"\xef\xbb\xbf# \xc3\xa9\r\nsize = 2\r\n")
    assert (load_settings().size, Path(load_settings().project)) == (2, tmp_path / "book")
    monkeypatch.setenv("BBI_CONFIG", str(tmp_path / "bbi.toml"))
    assert load_settings().size == 1


def test_another_encoding_is_named_as_the_cause(tmp_path):
    (tmp_path / "bbi.toml").write_text('\ntitle = "Régister"', "cp1252")
    with pytest.raises(InputError, match=r"bbi.toml:2: this is not UTF-8"):
        load_settings(tmp_path)


HANDWRITTEN = """\
# My notes
size   = 300  # the publisher's limit

[decisions]
remove = [
  # too vague
  "thing",
  'stuff',  # really
]

# Names
[decisions.rename]
Harrison = "Harrison, John"  # the father
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_writing_keeps_comments_layout_and_line_ends(newline):
    made = [Decision("remove", "x"), Decision("add", "y"), Decision("rename", "Harrison", "H.")]
    change = Change(made, settings={"size": 200, "freeze": True})
    text = changed_text(HANDWRITTEN.replace("\n", newline), change, PATH)
    assert text.count("\n") == text.count(newline)
    assert re.findall(r"#[^\r\n]*", text) == re.findall("#.*", HANDWRITTEN)
    assert "size   = 200" in text
    assert "  'stuff'," in text
    assert set(made) < set(settings_from(text, PATH).decisions.all())


@pytest.mark.parametrize(
    "toml",
    [
        'decisions.rename.a = "b"\n',
        '[decisions]\nrename.a = "b"\nadd = "c"\n',
        '[decisions]\nrename = { a = "b" }\n',
        '[decisions.rename]\na = "b"\n[latex]\nprose = []\n[decisions.merge]\nc = "d"\n',
    ],
)
def test_any_layout_of_toml_can_be_added_to(toml):
    made = [Decision("rename", "x", "y"), Decision("add", "z"), Decision("see-also", "x", "z")]
    made += [Decision("rename", "v w", "u"), Decision("see-also", "t", "z")]
    after = settings_from(changed_text(toml, Change(made, settings={"size": 5}), PATH), PATH)
    assert set(after.decisions.all()) == {*made, *settings_from(toml, PATH).decisions.all()}
    assert after.size == 5


@settings(max_examples=60)
@given(*[st.text("a\"'\\\n#=[].é\x1b\x7f\u2028", min_size=1).filter(str.strip)] * 2)
def test_any_text_stays_text(key, value):
    made = [
        Decision("remove", key),
        Decision("rename", key, value),
        Decision("phrases", key, value),
    ]
    text = changed_text(HANDWRITTEN, Change(made), PATH)
    assert set(made) < set(settings_from(text, PATH).decisions.all())
    undone = changed_text(text, Change(withdrawn=made), PATH)
    assert tomllib.loads(undone) == tomllib.loads(HANDWRITTEN)


def test_the_manual_names_every_setting_and_decision():
    manual = (DOCS / "settings.md").read_text("utf-8")
    methods = ("wu.", "segments.", "skeeft.", "decisions.")
    assert not [n for n in setting_names() if f"`{n}`" not in manual and not n.startswith(methods)]
    manual = (DOCS / "decisions.md").read_text("utf-8")
    assert not [kind for kind in KINDS if f"`{kind}`" not in manual]
