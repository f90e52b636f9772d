"""`from arena import State` works in any Python bot."""

import subprocess
import sys

import pytest

from tests.support import needs_sandbox

BOT = """\
import json, sys
from arena import State
class Dice:
    def random(self):
        return 0.5
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "game_start":
        rules = message["rules"]
    elif "legal" in message:
        is_hello = message["type"] == "hello"
        move = "ready" if is_hello else State.sample(message, rules, Dice()).legal()[-1]
        print(json.dumps({"id": message["id"], "move": move}), flush=True)
"""
NAMESAKES = ("protocol", "spades", "rules", "state", "deck", "errors", "random", "trio", "numpy")


@pytest.mark.parametrize("sandbox", ["required", "off"])
def test_whatever_its_own_modules_are_called_and_whichever_python_it_has(arena, sandbox):
    if sandbox == "required":
        needs_sandbox()
    for folder in ("plain", "own"):
        arena.write(f"{folder}/bot.py", BOT)
        for name in NAMESAKES:
            arena.write(f"{folder}/{name}.py", "raise SystemExit('This is not the arena\\'s.')")
    venv = [sys.executable, "-m", "venv", "--without-pip", arena.folder / "own/.venv"]
    subprocess.run(venv, check=True)
    arena.write("own/bot.toml", 'command = ".venv/bin/python bot.py"\n')
    games = arena.play(["plain", "own"], limits={"sandbox": sandbox})
    assert [game["faults"] for game in games] == [[], []]


def test_a_bots_own_arena_py_is_still_the_one_that_it_gets(arena):
    arena.write("mine/arena.py", "State = None")
    code = BOT.replace(
        "State.sample(message, rules, Dice()).legal()", "(State or message['legal'])"
    )
    arena.write("mine/bot.py", code)
    assert not any(game["faults"] for game in arena.play(["mine", "greedy"]))


def test_it_loads_only_the_rules_and_the_standard_library():
    code = (
        "import sys; before = set(sys.modules)\n"
        "from arena import Rules, State, run_bot\n"
        "State.sample(State.deal('classic').request(), 'classic')\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"arena"}
    assert {name.split(".")[1] for name in loaded if name[:6] == "arena."} == {"spades", "library"}


def test_a_bot_that_uses_run_bot_and_state_passes_the_check(arena):
    code = (
        "from arena import State, run_bot\nrun_bot(lambda *asked: State.sample(*asked).legal()[-1])"
    )
    arena.write("mine/bot.py", code)
    assert "ignores unknown messages and fields" in arena("check", "mine").stdout
