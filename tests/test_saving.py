"""Careful writing: interruptions, permissions, links, and the project's bounds."""

import os
import stat
from pathlib import Path

import pytest
from latex_books import document, mark, planned, unmark, write
from tide_book import FIRST, MARK, SECOND, TEXT, snapshot, tides
from tools import run

from bbi_filter.errors import InputError
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.formats.sources.saving import save_in_place, save_to_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


@pytest.mark.parametrize("step", range(5))
@pytest.mark.parametrize("then", [mark, unmark])
def test_an_interruption_leaves_whole_files_and_a_run_that_repeats(
    chapters, tmp_path, monkeypatch, step, then
):
    original = snapshot(tmp_path)
    mark(chapters, tides)
    old = snapshot(tmp_path)
    changes = planned(chapters)
    new = {change.path: change.new for change in changes.files}
    steps, replace = iter(range(9)), Path.replace

    def interrupted(path, target):
        if next(steps) == min(step, 3):
            raise OSError if step == 4 else KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, OSError)):
        patch.setattr(Path, "replace", interrupted)
        save_in_place(changes)
    assert snapshot(tmp_path).keys() == old.keys()
    assert all(path.read_bytes() in (old[path], data) for path, data in new.items())
    then(chapters)
    assert all(path.read_bytes() == (new if then is mark else original)[path] for path in new)


def test_a_file_saved_meanwhile_is_not_overwritten(chapters, tmp_path):
    changes = planned(chapters, tides)
    write(tmp_path, "Newer words.", "two.tex")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=r"two.tex: changed while"):
        save_in_place(changes)
    assert snapshot(tmp_path) == before


def test_a_read_only_file_stops_every_write(chapters, tmp_path):
    (tmp_path / "two.tex").chmod(stat.S_IREAD)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="read-only"):
        mark(chapters, tides)
    assert snapshot(tmp_path) == before


def test_an_unclosed_group_allows_a_copy_but_no_change(tmp_path):
    root = write(tmp_path / "project", document(f"{FIRST}\n{{\\em {SECOND}"))
    before = snapshot(tmp_path)
    assert "book.tex:5: this { is never" in run("bbi", "mark", "--in-place", root, status=2).stderr
    assert snapshot(tmp_path) == before


@posix
def test_permissions_and_links_are_kept(chapters, tmp_path):
    (tmp_path / "one.tex").rename(tmp_path / "real.tex")
    (tmp_path / "one.tex").symlink_to("real.tex")
    (tmp_path / "twin.tex").hardlink_to(tmp_path / "two.tex")
    chapters.chmod(0o640)
    os.utime(chapters, (1, 1))
    mark(chapters, tides)
    assert (tmp_path / "one.tex").is_symlink()
    assert all(MARK in (tmp_path / name).read_text() for name in ("real.tex", "twin.tex"))
    assert stat.S_IMODE(chapters.stat().st_mode) == 0o640
    assert chapters.stat().st_mtime > 1


@posix
def test_nothing_outside_the_project_is_written(tmp_path, caplog):
    outside = [write(tmp_path, FIRST, f"{name}.tex") for name in ("up", "absolute", "linked")]
    body = f"{SECOND} \\input{{../up}} \\input{{{outside[1]}}} \\input{{link}}"
    root = write(tmp_path / "project", document(body))
    (root.parent / "link.tex").symlink_to(outside[2])
    save_to_folder(planned(root, tides), tmp_path / "out")
    assert MARK in mark(root, tides)
    assert [path.read_text() for path in outside] == [FIRST] * 3
    assert [path.name for path in snapshot(tmp_path / "out")] == ["book.tex"]
    assert "up.tex lies outside the project" in caplog.text


@posix
def test_the_output_folder_cannot_lead_back_into_the_book(root, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "book.tex").symlink_to(root)
    for folder in (root.parent, tmp_path / "out"):
        with pytest.raises(InputError, match="part of the book"):
            save_to_folder(planned(root, tides), folder)
    assert root.read_text() == TEXT


@posix
def test_copies_of_a_private_book_are_private(root, tmp_path):
    root.chmod(0o600)
    save_to_folder(planned(root, tides), tmp_path / "out")
    assert stat.S_IMODE((tmp_path / "out" / root.name).stat().st_mode) == 0o600


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(pipe, b"index")
        assert reader.read() == b"index"
