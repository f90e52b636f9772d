"""The tutorial, followed to the letter: its commands are run, and its code is pasted in."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import ARENA, PATIENCE_S, ROOT

BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```")
FUNCTION = r"(?ms)^def {}\(.*?\n(?=\n\n\S|\Z)"


def paste(code, strategy):
    """Each function replaces the one of its name, or else goes in ahead of the last lines."""
    text = strategy.read_text()
    for function in re.findall(FUNCTION.format(r"\w+"), code):
        old = re.search(FUNCTION.format(re.match(r"def (\w+)", function)[1]), text)
        ending = "if __name__"
        text = text.replace(*((old[0], function) if old else (ending, f"{function}\n\n{ending}")))
    strategy.write_text(text)


def shell(commands, folder):
    path = f"{Path(ARENA).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    assert done.returncode == 0, f"{commands}\n{done.stdout}\n{done.stderr}"
    assert " fault" not in done.stderr
    return done.stdout


@pytest.mark.slow
def test_tutorial_prints_what_it_says_and_makes_a_bot_that_beats_counter(tmp_path):
    outputs = []
    for language, block in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text()):
        if language == "sh":
            outputs.append(shell(block, tmp_path))
        elif language == "python":
            paste(block, tmp_path / "mine" / "strategy.py")
        elif language == "text":  # a `console` block is of a command that fails
            for line in block.splitlines():
                shown = " ".join(line.removesuffix("...").split())
                assert shown in " ".join(outputs[-1].split()), outputs[-1]
    assert any(output.startswith("mine is stronger than counter") for output in outputs)
    asked = shell("arena ask ./mine underbids.toml || true", tmp_path)
    passed, saved = map(int, re.search(r"(\d+) of (\d+) now pass", asked).groups())
    assert passed > saved / 2
