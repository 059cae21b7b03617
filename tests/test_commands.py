"""The shell around every command: usage, messages, exit statuses and progress."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from tools import EXAMPLES, PIPELINE, needs_pipeline, run

from bbi_filter.commands import COMMANDS
from bbi_filter.commands.group import TABLE

CHAPTER = EXAMPLES / "book/01-latitude.md"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


def shell(set_up):
    """The command for a bbi that first runs some Python."""
    return sys.executable, "-c", f"{set_up}\nfrom bbi_filter.commands.main import main\nmain()"


def failing_with(error):
    return shell(
        "from bbi_filter import Book, SafetyError\n"
        f"def settings(*_): raise {error}\n"
        "Book.settings = settings"
    )


def on_a_terminal(*command):
    """The exit status, and all that the terminal showed."""
    import pty
    import termios

    screen, line = pty.openpty()
    termios.tcsetwinsize(line, (24, 80))
    with subprocess.Popen(command, stdin=line, stdout=line, stderr=line) as process:
        os.close(line)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as reader, suppress(OSError):
            while part := reader.read(4096):
                shown += part
    return process.returncode, shown.decode()


def test_no_arguments_show_the_commands_and_the_filter():
    shown = run("bbi", status=2).stderr
    assert "--filter bbi" in shown
    assert all(f"\n  {name} " in shown for name in COMMANDS)


def test_every_command_is_listed_and_has_help():
    assert set(TABLE) == COMMANDS
    for name in TABLE:
        assert run("bbi", name, "-h").stdout.startswith(f"Usage: bbi {name} ")


def test_version():
    assert run("bbi", "--version").stdout.startswith("bbi, version 0.")


def test_help_imports_no_library_but_click_and_msgspec():
    report = (
        "import atexit, sys\nbefore = set(sys.modules)\n"
        "atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr))"
    )
    imported = {name.split(".")[0] for name in run(*shell(report), "--help").stderr.split()}
    assert imported - sys.stdlib_module_names - {"colorama", "typing_extensions"} == {
        "bbi_filter",
        "click",
        "msgspec",
    }


@pytest.mark.parametrize(
    ("word", "hint"),
    [("mrak", "Did you mean `mark`?"), ("INDEX", "`index`"), (CHAPTER, "bbi index"), ("zzz", "")],
    ids=["typo", "capitals", "file", "nonsense"],
)
def test_an_unknown_command_does_not_wait_for_its_pipe(word, hint):
    pipe = subprocess.PIPE
    with subprocess.Popen(["bbi", word], stdin=pipe, stderr=pipe, text=True) as process:
        assert process.wait(timeout=600) == 2
        message = process.stderr.read()
    assert f"`{word}` is no command." in message
    assert hint in message


@posix
def test_a_format_typed_on_a_terminal_says_how_to_use_the_filter():
    status, shown = on_a_terminal("bbi", "html")
    assert status == 2
    assert "pandoc book.md --filter bbi" in shown


def test_pandoc_may_name_a_custom_writer(tmp_path):
    import pypandoc

    (tmp_path / "mine.lua").write_text("function Writer(d) return pandoc.write(d, 'plain') end")
    pandoc = pypandoc.get_pandoc_path(), "--filter=bbi", "--to=mine.lua"
    assert run(*pandoc, stdin="The [tide]{.index}.", cwd=tmp_path).stdout.count("tide") == 2


def test_input_that_is_not_json_gets_one_line():
    done = run("bbi", "html", stdin="# A title\n", status=2)
    [line] = done.stderr.splitlines()
    assert "not pandoc's JSON" in line
    assert not done.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["index"], "FILES"),
        (["index", "nowhere.md"], "nowhere.md"),
        (["index", CHAPTER, "--config=nowhere.toml"], "nowhere.toml"),
        (["index", CHAPTER, "--set=size"], "KEY=VALUE"),
        (["index", CHAPTER, "--set=sise=3"], "`size`"),
        (["index", CHAPTER, "--size=0"], "--size"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_cause(arguments, named):
    message = run("bbi", *arguments, status=2).stderr
    assert named in message
    assert "Traceback" not in message


@posix
@pytest.mark.parametrize("name", ["book.md", "book.tex", "book.docx"])
def test_an_unreadable_file_is_named(tmp_path, name):
    # Permissions do not stop root, but nobody can read a socket as a file.
    bind = f"import socket; socket.socket(socket.AF_UNIX).bind({name!r})"
    run(sys.executable, "-c", bind, cwd=tmp_path)
    [line] = run("bbi", "index", name, cwd=tmp_path, status=2).stderr.splitlines()
    assert line.startswith(f"{name}: ")


def test_a_finding_exits_with_1(tmp_path):
    (tmp_path / "a.md").write_text('A [tide]{.index see="nowhere"}.\n', "utf-8")
    assert "nowhere" in run("bbi", "check", "a.md", cwd=tmp_path, status=1).stdout


@pytest.mark.parametrize(
    ("error", "said"),
    [("KeyError(7)", "KeyError(7)"), ("SafetyError('unsafe')", "unsafe, so nothing was written")],
)
def test_a_fault_exits_with_3_and_shows_its_traceback_only_when_asked(monkeypatch, error, said):
    command = *failing_with(error), "index", CHAPTER
    [line] = run(*command, status=3).stderr.splitlines()
    assert said in line
    assert "Traceback" in run(*command, "--verbose", status=3).stderr
    monkeypatch.setenv("BBI_VERBOSE", "1")
    assert "Traceback" in run(*command, status=3).stderr


@posix
def test_an_interrupt_exits_with_130(tmp_path):
    os.mkfifo(book := tmp_path / "book.odt")
    # A shell leaves the signal ignored in its background jobs.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = *shell(heed), "index", book
    # Opening returns once bbi has opened the other end.
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        with book.open("w"):
            process.send_signal(signal.SIGINT)
        assert not process.stderr.read()
    assert process.returncode == 130


def test_a_pipe_gets_the_index_and_no_chatter():
    done = run("bbi", "index", CHAPTER)
    assert done.stdout
    assert not done.stderr


def test_quiet_leaves_only_errors(tmp_path):
    (tmp_path / "a.md").write_text("Hello.\n", "utf-8")
    assert run("bbi", "index", tmp_path / "a.md").stderr
    assert not run("bbi", "index", tmp_path / "a.md", "--quiet").stderr


@posix
@needs_pipeline
def test_long_work_shows_progress_on_a_terminal_alone(tmp_path):
    # A clock that runs fast makes any work long, and a new cache makes each run do it.
    hurried = shell(
        "import itertools, os, tempfile, tqdm.std\n"
        "tqdm.std.time = itertools.count().__next__\n"
        f"os.environ['BBI_CACHE_DIR'] = tempfile.mkdtemp(dir={str(tmp_path)!r})"
    )
    command = (
        *hurried,
        "index",
        CHAPTER,
        "-o",
        tmp_path / "index.txt",
        "--set",
        f"pipeline={PIPELINE}",
    )
    status, shown = on_a_terminal(*command)
    assert status == 0
    assert "%|" in shown
    assert on_a_terminal(*command, "--quiet") == (0, "")
    assert not run(*command).stderr
