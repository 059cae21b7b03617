"""The wheel: what is in it, what it asks for, and that it works away from the checkout."""

import re
import shutil
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pypandoc
import pytest
from tools import EXAMPLES, run

ROOT = EXAMPLES.parent
FOLDERS = {"bbi_filter": "bbi_filter", "templates": "bbi_filter/templates"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    # setuptools builds inside the tree, and would pack what an earlier build left there.
    tree = tmp_path_factory.mktemp("tree")
    for name in (*FOLDERS, "tests", "examples", "benchmarks", "training"):
        # Other tests write bytecode meanwhile, under names that vanish again.
        shutil.copytree(ROOT / name, tree / name, ignore=shutil.ignore_patterns("*.pyc.*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tree)
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir=dist"]
    run(sys.executable, "-m", "pip", "wheel", *options, ".", cwd=tree)
    [built] = (tree / "dist").iterdir()
    return built


def test_the_wheel_holds_the_code_the_templates_and_small_models_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        sizes = {one.filename: one.file_size for one in archive.infolist()}
    assert {name for name in sizes if ".dist-info/" not in name} == {
        f"{packed}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, packed in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert 0 < sum(size for name, size in sizes.items() if "/models/" in name) < 20_000_000


def test_the_installed_wheel_runs_as_a_filter_away_from_the_checkout(wheel, tmp_path):
    venv.create(tmp_path / "env", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": tmp_path / "env"})
    python, bbi = (shutil.which(name, path=paths["scripts"]) for name in ("python", "bbi"))
    assert bbi is None
    options = ["--no-deps", "--no-index", "--no-compile"]
    run(sys.executable, "-m", "pip", "--python", python, "install", *options, wheel)
    # The dependencies are borrowed. Python reads no .pth files in a folder that one names, so
    # the editable install stays out of reach.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    where = run(python, "-c", "import bbi_filter.templates as t; print(t.__file__)", cwd=tmp_path)
    assert Path(where.stdout.strip()).is_relative_to(tmp_path)

    bbi = shutil.which("bbi", path=paths["scripts"])
    chapter = shutil.copy(EXAMPLES / "book/01-latitude.md", tmp_path)
    html = run(pypandoc.get_pandoc_path(), chapter, "--filter", bbi, cwd=tmp_path).stdout
    links = re.findall(r'href="#(bbi-[^"]+)"', html)
    assert links
    assert all(f'id="{link}"' in html for link in links)


def test_the_dependencies_are_just_what_the_package_imports():
    def normal(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    code = "\n".join(path.read_text("utf-8") for path in (ROOT / "bbi_filter").rglob("*.py"))
    imports = re.findall(r"^ *(?:from (\w+)\S* import |import (\w+)\S*(?: as \w+)?$)", code, re.M)
    modules = set(map("".join, imports)) - {*sys.stdlib_module_names, "bbi_filter"}
    owners = packages_distributions()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert {normal(owners[module][0]) for module in modules} == set(
        map(normal, project["dependencies"])
    )
