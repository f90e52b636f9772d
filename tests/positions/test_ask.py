import json
import subprocess
import sys

import pytest

from tests.support import ROOT, needs, wayward

HAND = "♠ 7 4  ♥ A J 3  ♦ 9 8 5 2  ♣ Q 8 6 3"
FILES = {
    "p.toml": f"""rules = "standard"
[[position]]
name = "cheaply"
hand = "{HAND}"
trick = ["10h", "4h", "6h"]
expect = "Jh"
[[position]]
hand = "{HAND}"
expect = ["nil", "9-11"]
""",
    "p.csv": "\ufeffName;Hand;Trick;Expected\r\n"
    f"cheaply;{HAND};10h 4h 6h;J♥\r\n;{HAND};;nil or 9-11\r\n",
    "p.jsonl": "\n".join(
        json.dumps({"hand": HAND} | more)
        for more in (
            {"name": "cheaply", "trick": "Th 4h 6h", "expect": "JH"},
            {"expect": "0 9 10 11"},
        )
    ),
}


def test_a_typed_position_is_answered_and_its_input_can_be_saved(arena):
    flags = ["--hand", "A♠ k♥ 3h", "--trick", "10h 4h 6h", "--bids", "9 1 1 1", "--save", "in.txt"]
    found = arena.json("ask", "greedy", *flags)
    assert (found["move"], found["request"]["legal"], found["passed"]) == ("KH", ["3H", "KH"], None)
    assert "The first 10 tricks were" in found["assumed"][0]
    with (arena.folder / "in.txt").open() as lines:
        bot = [sys.executable, ROOT / "sample_bots/greedy/bot.py"]
        replies = subprocess.run(bot, stdin=lines, capture_output=True, check=True).stdout
    assert json.loads(replies.splitlines()[-1]) == {"id": 1, "move": "KH"}
    arena.write("in.txt", "my notes")
    assert "holds something else" in arena.refuses("ask", "greedy", *flags)
    assert "Assumed:" in arena("ask", "greedy", HAND).stdout


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_positions_is_a_unit_test(arena, name):
    arena.write(name, FILES[name])
    found = json.loads(arena("ask", "greedy", name, "--format", "json", status=1).stdout)
    assert [(each["name"], each["expected"], each["passed"]) for each in found["positions"]] == [
        ("cheaply", ["JH"], True),
        ("position 2", [0, 9, 10, 11], False),
    ]


def test_the_textbook_passes_the_good_samples_and_not_greedy(arena):
    needs("cc")
    for bot in ("counter", "search"):
        assert arena.json("ask", bot, "textbook")["passed"]
    assert "FAIL  Overtake a partner" in arena("ask", "greedy", "textbook", status=1).stdout


def test_a_fault_fails_its_position_and_the_rest_are_still_asked(arena):
    source = (ROOT / "sample_bots/greedy/bot.py").read_text()
    crash = 'message = json.loads(line)\n        assert message["type"] != "bid", "no bids"'
    arena.write("mine.py", source.replace("message = json.loads(line)", crash))
    found = json.loads(arena("ask", "mine.py", "textbook", "--format", "json", status=1).stdout)
    first, *_, last = found["positions"]
    assert (first["fault"]["kind"], last["fault"]) == ("crash", None)
    assert "no bids" in first["fault"]["detail"]


def test_a_stored_decision_is_asked_again_as_json(arena):
    arena.play(["greedy", wayward("notes", "why")])
    found = arena.json("replay", 1, "--hand", 1, "--trick", 2, "--seat", 0, "--ask", "greedy")
    assert found["move"] == found["played"]["move"] in found["request"]["legal"]
