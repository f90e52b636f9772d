import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

pytestmark = pytest.mark.smoke


def test_a_misspelt_command_is_offered_the_nearest(arena):
    assert "Did you mean `standings`" in arena.refuses("standngs")


def test_help_imports_no_command_and_no_heavy_library(arena):
    arena.command = [sys.executable, "-X", "importtime", "-m", "arena"]
    done = arena("--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and not imported & {"trio", "numpy", "msgspec", "arena.cli.run"}


def test_the_shell_is_offered_completions(arena):
    arena.env |= {
        "_ARENA_COMPLETE": "bash_complete",
        "COMP_WORDS": "arena run --sk",
        "COMP_CWORD": "2",
    }
    assert arena().stdout == "plain,--skip-broken\n"


@pytest.mark.slow
def test_a_bar_with_the_time_left_goes_only_to_a_terminal(arena):
    file = arena.tournament(["random", "greedy"], games=40)
    assert " left" not in arena("run", file).stderr

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    run = arena.start("run", file, "--fresh", stderr=theirs, stdout=subprocess.DEVNULL)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
        while more := terminal.read(4096):
            shown += more
    assert run.wait() == 0
    assert b"/40 games" in shown and b" left" in shown


def test_the_cache_goes_where_it_is_told_on_macos_too(arena):
    as_on_macos = (
        "import platformdirs.macos; platformdirs.PlatformDirs = platformdirs.macos.MacOS\n"
        "from arena.cli.main import main; main()"
    )
    arena.command = [sys.executable, "-c", as_on_macos]
    arena.env |= {"HOME": str(arena.folder), "XDG_CACHE_HOME": str(arena.folder / "chosen")}
    arena("run", arena.tournament(["random", "greedy"]))
    assert (arena.folder / "chosen/spades-arena").is_dir()
    assert not (arena.folder / "Library").exists()
