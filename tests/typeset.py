"""Made-up prose, and proofs of it from TeX."""

import random

from tools import run

_WORDS = """the of and in a to harbour office fifty flood tide pilot affluent navigation instrument
considerable lighthouse keeper difficulty measurement afterwards vessel northern anchorage reflected
extraordinary current channel observation captain weather sufficiently chart coast
sounding""".split()  # noqa: SIM905


def sentences(seed, count):
    chance = random.Random(seed)
    return [" ".join(chance.choices(_WORDS, k=14)).capitalize() + "." for _ in range(count)]


def filler(seed, count=6):
    return " ".join(sentences(seed, count))


def latex_book(body, options="", preamble=""):
    return (
        f"\\documentclass[{options}]{{book}}\n"
        "\\usepackage[paperwidth=6in,paperheight=7in,margin=1in]{geometry}\n"
        f"{preamble}\n\\makeindex\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def typeset(folder, source, name="proofs"):
    (folder / f"{name}.tex").write_text(source, "utf-8")
    for _ in range(2):
        run("pdflatex", "-interaction=nonstopmode", name, cwd=folder)
    return folder / f"{name}.pdf"
