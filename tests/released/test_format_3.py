"""Files in format 3. Never make them again: they stand for those that users hold.

`house` has house rules, faults, values and a review. `ladder` has a replaced version, and `person`
a game that was given up. `answers.json` has what each command printed when they were made.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.released.test_format_1 import exchange, still_holds

pytestmark = pytest.mark.smoke

RELEASED = Path(__file__).with_name("format-3")
ANSWERS = json.loads((RELEASED / "answers.json").read_bytes())


@pytest.fixture(autouse=True)
def copied(arena):
    shutil.copytree(RELEASED, arena.folder, dirs_exist_ok=True)


@pytest.mark.parametrize("name", ["house", "ladder", "person"])
def test_the_results_and_their_exports_open_whole(arena, name):
    old = [json.loads(line) for line in (RELEASED / f"{name}.jsonl").read_bytes().splitlines()]
    assert old and still_holds(old, arena.export(f"results/{name}.db", "--reveal"))
    arena("verify", f"results/{name}.db")
    arena("verify", f"{name}.jsonl")


def without_verdicts(answer):
    """What was played is stored. What is concluded from it may get better."""
    if "judge" in answer:
        return {key: answer[key] for key in ("bot", "games", "hands", "margin", "points")}
    return {
        key: without_verdicts(value) if key == "test" else value
        for key, value in answer.items()
        if key not in ("verdict", "llr", "curves")
    }


@pytest.mark.parametrize("command", ANSWERS, ids=lambda command: command.split()[0])
def test_a_command_answers_as_it_did_from_what_is_stored(arena, command):
    flags = [] if command.startswith(("standings", "review")) else ["--trace"]
    done = arena(*shlex.split(command), *flags, "--format", "json")
    assert still_holds(without_verdicts(ANSWERS[command]), json.loads(done.stdout))
    assert '"legal"' not in done.stderr


def test_a_new_review_beside_the_old_one_finds_its_mistake_again(arena):
    ((command, review),) = (each for each in ANSWERS.items() if each[0].startswith("review"))
    arena(*shlex.split(command))
    mistake = review["decisions"][0]
    assert arena.json(*shlex.split(mistake["command"])[1:])["review"]["better"] == mistake["better"]


def test_nothing_is_played_again_and_a_bot_is_served_as_it_was(arena):
    for name in ("house", "ladder"):
        assert "Played 0 games" in arena("run", f"{name}.toml").stderr
    old = exchange((RELEASED / "house.transcript").read_text())
    trace = arena("run", "house.toml", "--trace", "--jobs", 1, "--fresh").stderr
    kinds = {each.get("type") for each in old}
    assert "pass" in kinds and still_holds(old, exchange(trace, kinds))


@pytest.mark.parametrize("file", ["positions.toml", "positions.csv"])
def test_its_positions_are_still_asked(arena, file):
    assert arena.json("ask", "steady.py", file, "--sandbox", "off")["passed"]
