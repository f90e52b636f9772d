"""Driving the real `arena` command, as a user would."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import ClassVar

import pytest
import tomlkit

from arena.bots.sandbox.confined import why_unavailable
from tests.forking import Forker

ROOT = Path(__file__).parent.parent
BOTS = ROOT / "tests" / "programs"
VECTORS = ROOT / "tests" / "vectors"
ARENA = str(Path(sys.executable).with_name("arena"))

USUAL_ENV = {"COLUMNS": "100"}

# Generous, since it only matters when a test has already failed.
PATIENCE_S = 120


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            missing(program)


def needs_sandbox():
    if problem := why_unavailable():
        missing(f"the sandbox: {problem}")


def wait_until(condition, seconds=PATIENCE_S):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def cards(text):
    return text.split()


def wayward(habit, *arguments, name="wayward"):
    """A `bots` entry for one of the habits in tests/programs/wayward.py."""
    bot = {"name": name, "path": str(BOTS / "wayward.py"), "args": [habit, *map(str, arguments)]}
    # The file that it waits for is a signal, and no part of the bot.
    return bot | {"outputs": bot["args"][1:]} if habit == "waits_for_file" else bot


class Arena:
    """`arena("run", ...)` runs the command in a folder of its own, and checks its exit status."""

    idle_forkers: ClassVar[list[Forker]] = []

    def __init__(self, folder):
        self.folder = folder
        # Whatever the command starts inherits this, so what it leaves behind can be found.
        self.mark = uuid.uuid4().hex
        self.env = {"ARENA_TEST_MARK": self.mark, **USUAL_ENV}
        self.command = [ARENA]
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            with process:
                process.kill()

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [*self.command, *map(str, arguments)],
            **{"cwd": self.folder, "env": os.environ | self.env, "text": True, **pipes, **options},
        )
        self._started.append(process)
        return process

    def __call__(self, *arguments, status=0, **options):
        done = None if options else self._run_forked(arguments)
        if not done:
            process = self.start(*arguments, **options)
            texts = process.communicate(timeout=PATIENCE_S)
            done = subprocess.CompletedProcess(arguments, process.returncode, *texts)
        assert done.returncode == status, f"{done.stdout}\n{done.stderr}"
        lines = (done.stderr or "").splitlines()
        assert not any(line.startswith("Traceback") for line in lines), done.stderr
        return done

    def _run_forked(self, arguments):
        """Returns None if the command needs a real start, or another thread has the forker."""
        env = os.environ | self.env
        if self.command != [ARENA] or not self.idle_forkers:
            return None
        forker = self.idle_forkers.pop()
        try:
            if forker.suits(env):
                return forker.run(list(map(str, arguments)), self.folder, env, PATIENCE_S)
        finally:
            self.idle_forkers.append(forker)

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def refuses(self, *arguments):
        """The message with which it refuses wrong input."""
        done = self(*arguments, status=2)
        assert done.stdout == ""
        return done.stderr

    def export(self, *arguments):
        return [json.loads(line) for line in self("export", *arguments).stdout.splitlines()]

    def write(self, name, content, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        path.chmod(0o755 if executable else 0o644)
        return path

    def tournament(self, bots, file="t.toml", **keys):
        """Writes a quick tournament: two one-hand games a pairing, with no sandbox, unless told.
        Its clock is slack, so that a busy machine causes no timeout."""
        tables = {
            "rules": {"max_hands": 1},
            "clock": {"move_ms": 30_000, "startup_ms": 60_000},
            "limits": {"sandbox": "off"},
        }
        tables = {name: usual | keys.pop(name, {}) for name, usual in tables.items()}
        document = tomlkit.document()
        document.add("bots", tomlkit.array())
        for bot in bots:
            document["bots"].append(bot)
        document.update({"games": 2, "seed": "test"} | keys | tables)
        self.write(file, tomlkit.dumps(document))
        return file

    def play(self, bots, *flags, **keys):
        """Runs such a tournament, and returns its exported games."""
        self("run", self.tournament(bots, **keys), "--jobs", 1, *flags)
        return self.export()

    def processes(self):
        """The command line of each live process that carries this test's mark, by its id."""
        if sys.platform != "linux":
            pytest.skip("needs /proc")
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                command = (folder / "cmdline").read_bytes()
                if self.mark.encode() in command + (folder / "environ").read_bytes():
                    found[int(folder.name)] = command.replace(b"\0", b" ").decode(errors="replace")
            except OSError:
                continue
        return found
