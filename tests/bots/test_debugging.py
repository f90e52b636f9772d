"""`--debug`, with real debuggers."""

import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from arena.bots.kits import copy_kit
from tests.site.hosting import bot_zip
from tests.support import ARENA, PATIENCE_S, needs

HAND = "AS KS 4S QH 9H 3H JD 8D 2D AC 9C 5C 3C"


@pytest.fixture
def mine(arena):
    copy_kit("python", folder := arena.folder / "my bot")
    strategy = folder / "strategy.py"
    stop = '    breakpoint()\n    request.note = f"aces'
    strategy.write_text(strategy.read_text().replace('    request.note = f"aces', stop))
    return folder


def test_a_breakpoint_gets_the_terminal_in_the_authors_own_file(arena, mine):
    ours, theirs = pty.openpty()
    # A session whose terminal that is, as a shell would give it.
    command = ["sh", "-c", 'exec "$@" <"$0" >"$0" 2>&1', os.ttyname(theirs), ARENA]
    arena.command = command
    process = arena.start("ask", mine, HAND, "--debug", start_new_session=True)
    seen = b""

    def read_until(text):
        nonlocal seen
        while text not in seen:
            assert select.select([ours], [], [], PATIENCE_S)[0], seen
            seen += os.read(ours, 4096)

    read_until(b"(Pdb)")
    os.write(ours, b"aces = 11\nc\n")
    read_until(b"aces: 11")
    assert process.wait(PATIENCE_S) == 0 and f"> {mine}/strategy.py(".encode() in seen
    for end in (ours, theirs):
        os.close(end)


@pytest.mark.slow
def test_run_and_check_stop_there_too_and_say_how_without_the_flag(arena, mine):
    keys = arena.write("keys", "p 6 * 7\nc\n" * 200)
    arena.tournament([str(mine), "greedy"])
    for command in (["run", "t.toml"], ["check", mine]):
        with keys.open() as typed:
            assert "(Pdb) 42" in arena(*command, "--debug", stdin=typed).stderr
    assert not (arena.folder / "results/t.db").exists()
    arena.tournament([], "quick.toml", clock={"move_ms": 2000, "bank_ms": 0})
    assert "add --debug" in arena("check", mine, "--for", "quick.toml", status=1).stdout


@pytest.mark.parametrize(("language", "file"), [("c", "strategy.c"), ("rust", "strategy.rs")])
def test_gdb_stops_in_a_compiled_kits_own_source(arena, language, file):
    needs("gdb", "rustc" if language == "rust" else "cc")
    names = copy_kit(language, folder := arena.folder / "mine")
    said = arena("ask", "mine", HAND, "--debug", "--save", "in.jsonl").stderr
    program = shlex.split(re.search(r"as: (.*)", said)[1])
    lines = (folder / file).read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 2) if " bid(" in text)
    steps = [f"break {folder / file}:{line}", "run < in.jsonl", "info source"]
    gdb = ["gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off"]
    gdb += [word for step in steps for word in ("-ex", step)]
    done = subprocess.run([*gdb, *program], cwd=arena.folder, capture_output=True, text=True)
    assert f"Located in {folder / file}" in done.stdout, done
    assert sorted(os.listdir(folder)) == sorted(names)


def test_an_archive_is_refused(arena):
    arena.write("mine.zip", bot_zip())
    assert "Unpack it" in arena.refuses("ask", "mine.zip", HAND, "--debug")
