"""The linter's rules, and `bbi check` as a step in CI."""

import json
import re
import shutil
from dataclasses import replace

import pytest
import yaml
from harbour import CHAPTERS, decided, manuscript_of
from tools import EXAMPLES, run

from bbi_filter.composing import compose
from bbi_filter.config.settings import Settings
from bbi_filter.model.manuscript import Role
from bbi_filter.tools.check import lint_index, lint_marks
from bbi_filter.tools.check.finding import RULES, CheckReport, Finding


def found(marks, chapters=CHAPTERS):
    """Marks are written `entry#paragraph`."""
    pairs = [(entry, label or "p1") for entry, _, label in (m.partition("#") for m in marks)]
    manuscript = manuscript_of(chapters, pairs)
    index = compose(manuscript, None, Settings())
    return [(f.rule, f.subject) for f in lint_marks(manuscript) + lint_index(index, manuscript)]


@pytest.mark.parametrize(
    ("marks", "rule", "subjects"),
    [
        (["ebb|see{tide}"], "blind-reference", ["ebb"]),
        (["tide", "ebb|see{tide; flood}"], "blind-reference", ["ebb"]),
        (["tide!low", "ebb|see{tide, high}"], "blind-reference", ["ebb"]),
        (["Thomson, James", "Kelvin|see{Thomson, W.}"], "blind-reference", ["Kelvin"]),
        (["ebb|see{tide}", "tide|see{ebb}"], "circular-reference", ["ebb", "tide"]),
        (["tide", "tide|seealso{tide}"], "circular-reference", ["tide"]),
        (["sea", "ebb|see{tide}", "tide|see{sea}"], "chained-reference", ["ebb"]),
        (["sea", "ebb", "ebb|see{sea}"], "see-with-locators", ["ebb"]),
        (["sea", "ebb", "ebb|seealso{sea}"], "idle-reference", ["ebb"]),
        (["tide|("], "unpaired-range", ["tide"]),
        (["tide|)"], "unpaired-range", ["tide"]),
        (["tide|(", "tide|(#p2", "tide|)#p3"], "unpaired-range", ["tide"]),
        (["tide|(", "tide|)textbf#p3"], "unpaired-range", ["tide"]),
        (["tide!low", "flood|see{tide!low}"], "rejected-mark", ["flood"]),
        (["low tide", "low~tide#p2"], "split-entry", ["low tide"]),
        (["tide", "tide|textbf"], "mixed-formats", ["tide"]),
        (["pi@$\\pi$", "$\\pi$#p2"], "split-entry", ["\\pi"]),
        (["tide", "tide#p2", "Tides#p3"], "near-duplicate", ["Tides"]),
        (
            ["sea!low water", "sea!low water#p2", "sea!low-water"],
            "near-duplicate",
            ["sea > low-water"],
        ),
        (["channel", "chanell#p2"], "near-duplicate", ["chanell"]),
        ([f"tide#p{n}" for n in range(1, 9)], "long-list", ["tide"]),
        (["tide!tides"], "weak-subheading", ["tide > tides"]),
        (["harbour"], "whole-subject", ["harbour"]),
        (["Garside, J.", "Garside, John#p2"], "twin", ["Garside, J."]),
        (["Garside, Mr.", "Garside, John#p2"], "twin", ["Garside, Mr."]),
        (["pilots", "piloting#p2"], "twin", ["piloting"]),
        (["Orrell, Jan. James"], "suspect-name", ["Orrell, Jan. James"]),
        (["Soc., Geol."], "suspect-name", ["Soc., Geol."]),
    ],
)
def test_a_fault_is_found(marks, rule, subjects):
    assert found(marks) == [(rule, subject) for subject in subjects]


@pytest.mark.parametrize(
    "marks",
    [
        ["tide!low", "ebb|see{tide, low}", "neap|see{Tides}"],
        ["tide", "sea", "water|see{tide; sea}", "flood|see{tide and sea}"],
        ["Thomson, Sir William", "Kelvin|see{Thomson, W.}", "tide", "ebb|see{tide, also}"],
        ["prices!oats", "oats|see{prices of oats}", "ports!harbours", "quay|see{ports, hbrs.}"],
        ["tide", "sea, open", "ebb|see{tide and sea, open}", "neap|see{tide, and other forces}"],
        ["ships", "boats|see{ships, and Appendix C}", "tide|see{Chap. III}"],
        ["SyntaxError", "syntax error", "– operator", "operator"],
        ["high water (HW)", "HW|see{high water}"],
        ["ships", "ships|seealso{\\emph{names of single ships}}"],
        ["tide", "tides|see{tide}"],
        ["Ghent", "Ghent, Treaty of", "Biscay", "Biscay, Bay of", "Kenya", "Kenya, Mount"],
        ["Garside, Mrs.", "Garside, John", "Garside, John Paul", "Garside, Jane"],
        ["\\texttt{map}", "\\texttt{Map}", "map", "LED", "led"],
        ["tide|(textbf", "tide|)#p3", "tide|(#p4", "tide|)#p5"],
        ["tide|(", *(f"tide#p{n}" for n in range(2, 9)), "tide|)#p9"],
        ["tide"] * 20,
        ["tide!a nuisance", "HTTP", "HTTPS", "- operator", "operator", "climbing", "climbers"],
        ["sea level changes", "flood|see{sea level}", "boats|see{specific boats}"],
    ],
)
def test_good_practice_is_no_fault(marks):
    assert found(marks) == []


def test_a_chapter_with_no_entries_or_few():
    long = "so the long day wears on " * 400
    chapters = {title: [f"{title} {long}"] for title in ("One", "Two", "Three")}
    marks = [f"term {n}#One" for n in range(90)] + ["late#Three"]
    assert found(marks, chapters) == [("empty-chapter", "Two"), ("thin-chapter", "Three")]


def test_a_generated_subheading_that_starts_with_filler():
    result = decided('decisions.add = "tide > the channel"')
    [finding] = lint_index(result.index, result.tree.finder.draft.manuscript)
    assert (finding.rule, finding.subject) == ("weak-subheading", "tide > the channel")


def test_a_generated_locator_in_apparatus():
    result = decided()
    manuscript = result.tree.finder.draft.manuscript
    manuscript.passages[3] = replace(manuscript.passages[3], role=Role.EXCLUDED)
    assert [(f.rule, f.subject) for f in lint_index(result.index, manuscript)] == [
        ("apparatus", "anchor")
    ]


def test_an_annotation_is_one_line_whatever_the_book_says():
    finding = Finding("a,b.md", 3, "long-list", "x", "100%\n::error::x", "+y\n")
    assert CheckReport([finding]).render("github") == (
        "::warning file=a%2Cb.md,line=3,title=bbi long-list::100%25%0A::error::x%0A+y\n"
    )


def test_hand_made_latex_in_each_format(tmp_path):
    (tmp_path / "book.tex").write_text(
        "\\documentclass{book}\n\\begin{document}\nThe tide\\index{tide|(} turns.\n\n"
        "It ebbs.\\index{ebb|see{flood}}\n\\end{document}\n"
    )

    def check(*options, status=1):
        return run("bbi", "check", "book.tex", *options, cwd=tmp_path, status=status).stdout

    assert [line[:17] for line in check().splitlines()] == [
        "book.tex:3: error",
        "book.tex:5: error",
    ]
    findings = json.loads(check("--format", "json", "--ignore", "unpaired-range:tide"))["findings"]
    assert [(one["line"], one["rule"]) for one in findings] == [(5, "blind-reference")]
    assert check("--format", "github").startswith("::error file=book.tex,line=3,")
    assert check("--ignore", "unpaired-range", "--ignore", "blind-reference", status=0) == ""
    check("--ignore", "blind", status=2)


def test_stale_decisions_marks_and_a_committed_index(tmp_path):
    shutil.copy(EXAMPLES / "book" / "02-dead-reckoning.md", chapter := tmp_path / "ch.md")
    (tmp_path / "bbi.toml").write_text(
        'choose = false\n[decisions]\nadd = ["gimbals", "lodestone"]'
    )
    run("bbi", "mark", "--in-place", "ch.md", cwd=tmp_path)
    run("bbi", "index", "ch.md", "-o", "index.txt", cwd=tmp_path)
    check = ("bbi", "check", "ch.md", "--index", "index.txt")
    run(*check, cwd=tmp_path)
    chapter.write_text(chapter.read_text("utf-8").replace("*gimbals*", "*rings*"), "utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    report = run(*check, cwd=tmp_path, status=1).stdout
    assert "bbi.toml:3: error: add “gimbals” does not apply" in report
    assert "Run `bbi mark --in-place`. [out-of-date]\n--- a/ch.md" in report
    assert "\n-gimbals: " in report
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_the_documented_workflow_passes_until_the_index_is_out_of_date(tmp_path):
    manual = (EXAMPLES.parent / "docs" / "check.md").read_text("utf-8")
    workflow = yaml.safe_load(re.findall("```yaml(.*?)```", manual, re.DOTALL)[-1])
    steps = [step.get("run", "") for step in workflow["jobs"]["index"]["steps"]]
    review, check = (step for step in steps if step.startswith("bbi "))
    (tmp_path / "chapters").mkdir()
    (chapter := tmp_path / "chapters" / "one.md").write_text("# One\n\nThe [tide]{.index} turns.\n")
    run("bbi", "index", chapter, "-o", "index.txt", cwd=tmp_path)
    run("sh", "-c", f"{review} && test -s review.html && {check}", cwd=tmp_path)
    chapter.write_text("# One\n\nThe [ebb]{.index} turns.\n")
    assert run("sh", "-c", check, cwd=tmp_path, status=1).stdout.startswith("::error file=index")


def test_the_manual_names_every_rule():
    manual = (EXAMPLES.parent / "docs" / "check.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(\w[\w-]+)`", manual, re.MULTILINE)) == set(RULES)


def test_the_pre_commit_hooks_run_as_defined(tmp_path):
    (tmp_path / "ch.md").write_text('# One\n\nText []{.index entry="ebb" see="tide"} here.\n')
    hooks = yaml.safe_load((EXAMPLES.parent / ".pre-commit-hooks.yaml").read_text("utf-8"))
    check = next(hook for hook in hooks if hook["id"] == "bbi-check")
    assert not check["pass_filenames"]
    report = run(*check["entry"].split(), "ch.md", cwd=tmp_path, status=1).stdout
    assert "[blind-reference]" in report


def test_a_book_that_takes_no_marks_is_checked_beside_a_marked_one(tmp_path):
    shutil.copy(EXAMPLES / "book" / "04-longitude.md", tmp_path / "book.md")
    (tmp_path / "page.html").write_text("<p>The tide turns.</p>", "utf-8")
    run("bbi", "mark", "--in-place", "book.md", cwd=tmp_path)
    assert "bbi marks LaTeX" not in run("bbi", "check", "page.html", cwd=tmp_path).stderr
