import os
import resource
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import ROOT, needs, needs_sandbox, wayward

RANDOM = (ROOT / "sample_bots/random/bot.py").read_text()
CONFINED = {"sandbox": "required"}


def faults_of(games):
    assert games and all(game["sandboxed"] for game in games)
    return [fault["detail"] for game in games for fault in game["faults"]]


@pytest.mark.parametrize("place", ["in its folder", "elsewhere", "in a command"])
def test_a_virtual_environment_with_numpy_works(arena, place):
    needs_sandbox()
    venv = arena.folder / ("mine/.venv" if place == "in its folder" else "environment")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    packages = next(venv.glob("lib/*/site-packages"))
    for package in Path(sysconfig.get_path("platlib")).glob("numpy*"):
        subprocess.run(["cp", "-r", package, packages], check=True)
    arena.write("mine/bot.py", f"import numpy\nassert numpy.ones(9) @ numpy.ones(9)\n{RANDOM}")
    python = ".venv/bin/python" if place == "in its folder" else f"{venv}/bin/python"
    arena.write("mine/bot.toml", f'command = "{python} bot.py"')
    bot = {"command": f"{python} bot.py", "dir": "mine"} if place == "in a command" else "mine"
    assert faults_of(arena.play([bot, "greedy"], limits=CONFINED)) == []


def test_a_virtual_environment_works_with_a_rival_inside_it(arena):
    needs_sandbox()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", arena.folder / "v"], check=True)
    arena.write("v/bin/rival.py", RANDOM)
    arena.write("mine.py", f"import os\nassert not os.path.exists('v/bin/rival.py')\n{RANDOM}")
    bots = [{"command": "v/bin/python mine.py"}, "v/bin/rival.py"]
    assert faults_of(arena.play(bots, limits=CONFINED)) == []


def test_a_sandboxed_failure_to_start_says_what_to_try_and_read_mends_it(arena):
    needs_sandbox()
    weights = arena.write("data/weights.txt", "1 2 3")
    arena.write("mine.py", f"open({str(weights)!r}).read()\n{RANDOM}")
    told = arena("run", arena.tournament(["mine.py", "greedy"], limits=CONFINED)).stderr
    assert all(words in told for words in ("sandboxed", "`read`", "--fresh", "weights.txt"))
    games = arena.play(["mine.py", "greedy"], "--fresh", limits=CONFINED | {"read": ["data"]})
    assert faults_of(games) == []


def test_a_shell_bot_can_use_its_scratch_space_and_standard_streams(arena):
    needs_sandbox()
    needs("jq")
    jq = "jq --unbuffered -c 'select(.legal) | {id, move: .legal[0]}' </dev/stdin >/dev/stdout"
    arena.write("mine.sh", f"set -e\necho hi >/tmp/file\necho hi >/dev/stderr\n{jq}\n")
    assert faults_of(arena.play(["mine.sh", "greedy"], limits=CONFINED)) == []


@pytest.mark.slow
def test_runtimes_with_threads_of_their_own_are_not_faulted_beside_a_slow_opponent(arena):
    needs_sandbox()
    needs("java", "javac", "node")
    kits = [str(ROOT / "sample_bots/kits" / language) for language in ("java", "javascript")]
    teams = {"runtimes": ["java", "javascript"], "slow": ["wayward", "wayward"]}
    bots = [*kits, wayward("sleeps", "play", 0.03, 20)]
    limits, rules = CONFINED | {"memory_mb": 256}, {"max_hands": 20, "target": False}
    assert faults_of(arena.play(bots, teams=teams, limits=limits, rules=rules)) == []


def test_a_shortage_of_files_does_not_switch_the_sandbox_off(arena):
    needs_sandbox()

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (12, 12))

    done = arena("run", "random", "greedy", status=1, preexec_fn=few_files)
    assert "Too many open files" in done.stderr and "without a sandbox" not in done.stderr


@pytest.mark.slow
def test_without_bubblewrap_auto_warns_once_and_required_refuses(arena):
    arena.env["PATH"] = os.path.dirname(sys.executable)
    file = arena.tournament(["random", "greedy", "heuristic"])
    assert "required" in arena("run", file, "--sandbox", "required", status=1).stderr
    stderr = arena("run", file, "--sandbox", "auto").stderr
    assert stderr.count("without a sandbox") == 1
    assert sys.platform != "linux" or "apt-get install bubblewrap" in stderr
    assert arena.json("standings")["sandbox"] == "off"
