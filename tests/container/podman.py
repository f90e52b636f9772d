"""Podman as `run` has set it up, and the commands that docs/container.md gives for it."""

import os
import re
import subprocess
from pathlib import Path

from arena.results.store.reader import open_results
from tests.support import ROOT

SCRATCH = Path(os.environ["CONTAINER_SCRATCH"])
PAGE = (ROOT / "docs/container.md").read_text()
# Nine languages are built, perhaps on a busy machine.
PATIENCE_S = 1200


def shell(command, folder, who="root", status=0):
    """Run a command line, in which `podman` is root's or the ordinary user's."""
    env = os.environ | {"PATH": f"{SCRATCH / who}:{os.environ['PATH']}", "PWD": str(folder)}
    done = subprocess.run(
        ["bash", "-ec", command], cwd=folder, env=env, stdin=subprocess.DEVNULL,
        capture_output=True, text=True, timeout=PATIENCE_S,
    )  # fmt: skip
    assert status in (None, done.returncode), f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def documented(words):
    """Return the first line of the page's commands that has these words."""
    lines = "".join(re.findall(r"(?ms)^```text\n(.*?)^```", PAGE)).splitlines()
    return next(line for line in lines if words in line)


def attempts_that(word, results):
    """Return the intruder's attempts that "succeeded", or that "failed"."""
    with open_results(results) as stored:
        logs = "".join(trail.log for game in stored.records() for trail in game.trails.values())
    return set(re.findall(f"(?m)^{word}: (.*)$", logs))
