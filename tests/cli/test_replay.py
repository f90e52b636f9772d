import json
import re
import shlex
import signal

import pytest

from arena.errors import InputError
from arena.records.replay import Replay
from arena.results.store.reader import open_results
from arena.spades.decisions import BID, BLIND, DRAW, PLAY
from tests.support import wayward

# Logs each line that it reads, and makes the last legal move.
ECHO = """
import json, sys
for line in sys.stdin:
    print(line, end="", file=sys.stderr)
    if "legal" in (message := json.loads(line)):
        reply = {"id": message["id"], "move": message["legal"][-1], "note": "the last"}
        print(json.dumps(reply), flush=True)
"""
AS_PROTOCOL = str.maketrans("♣♦♥♠", "CDHS")


def game_between(arena, *names):
    return next(game for game in arena.games if set(game["teams"]) == set(names))


def heard(shown):
    """The messages that ECHO logged."""
    return [json.loads(line) for line in shown.splitlines() if line.startswith('    {"type"')]


def test_replay_shows_every_trick_with_its_leader_and_winner(played):
    game = game_between(played, "greedy", "heuristic")
    shown = played("replay", game["id"]).stdout
    plays, winners = [], []
    for row in re.findall(r"(?m)^  trick \d+ +(.*)", shown):
        cells = row.translate(AS_PROTOCOL).replace("10", "T").split()
        leader = next(seat for seat, cell in enumerate(cells) if cell.startswith(">"))
        plays += [cell.strip(">*") for cell in cells[leader:] + cells[:leader]]
        winners += [seat for seat, cell in enumerate(cells) if cell.endswith("*")]
    assert plays == [card for hand in game["hands"] for card in hand["plays"]]
    assert winners == [seat for hand in game["hands"] for seat in hand["winners"]]
    assert re.findall(r" (-?\d+) \(\d+ bags?\)", shown)[-2:] == list(map(str, game["scores"]))


def test_notes_and_logs_are_shown_as_text(played):
    game = game_between(played, "greedy", "noter")
    seat = game["seats"].index("noter")
    shown = played("replay", game["id"], "--log", "--seat", seat).stdout
    assert shown.count(rf"noter ({seat}): \x1b[2Jgotcha") == 28
    assert f"Log of noter ({seat})\n    \\x1b[2Jgotcha" in shown
    assert f"noter ({seat + 2}):" not in shown
    assert "\x1b" not in shown


def test_hand_and_trick_narrow_the_replay(played):
    game = game_between(played, "greedy", "heuristic")
    shown = played("replay", game["id"], "--hand", 2, "--trick", 3).stdout
    assert re.findall(r"(?m)^ *(?:Hand|trick) (\d+)", shown) == ["2", "1", "2", "3"]


def test_suits_are_letters_where_the_output_has_no_symbols(played):
    shown = played("replay", 1, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert re.search(r"seat 0 +S [\dJQKA -]+ H ", shown)


def test_ask_sends_the_opening_and_the_request_that_the_game_sent(arena):
    arena.write("echo.py", ECHO)
    bots = ["echo.py", "greedy"]
    arena.play(bots, rules={"preset": "standard", "players": 2}, clock={"bank_ms": 77})
    _, opening, *in_game = heard(arena("replay", 1, "--log").stdout)
    sent = next(message for message in in_game if message["type"] == "play")
    where = ("--hand", 1, "--trick", 1, "--seat", sent["seat"])
    shown = arena("replay", 1, *where, "--ask", "echo.py", "--for", "t.toml").stdout
    assert heard(shown)[1:] == [opening, sent | {"id": 1}]
    assert re.search(r'In the game: (\S+) "the last"\nAsked now: +\1 "the last"', shown)


@pytest.mark.parametrize("kind", ["draw", "blind", "bid", "play"])
def test_command_printed_with_a_fault_shows_that_fault_again(arena, kind):
    wrong = f'None if message["type"] == "{kind}" else message["legal"][0]'
    arena.write("mine.py", ECHO.replace('message["legal"][-1]', wrong))
    rules = {"players": 2, "blind_nil": 100, "blind_nil_behind": 0}
    told = arena("run", arena.tournament(["mine.py", "greedy"], rules=rules)).stderr
    sentence, command = re.search(
        r"The first: mine \(seat \d\) (.*)\nSee it again: (.*)", told
    ).groups()
    shown = arena(*shlex.split(command)[1:], "--sandbox", "off").stdout
    assert f"Asked now, a fault (illegal):\n  mine {sentence}" in shown
    assert heard(shown)[-1]["type"] == kind


def test_allowed_fault_is_marked_where_the_referee_moved(arena):
    arena.play([wayward("revokes"), "greedy"], limits={"faults_allowed": 99})
    faults = arena.export()[0]["faults"]
    assert faults
    assert arena("replay", 1).stdout.count("the referee moved for it") == len(faults)


def test_ask_has_no_clock_and_shows_the_log_when_interrupted(arena):
    arena.play([wayward("sleeps", "bid", 300), "greedy"], clock={"move_ms": 1, "bank_ms": 200})
    arena.write("stuck.py", ECHO.replace("    if ", "    if 'seed' in line: input()\n    if "))
    seat = arena.export()[0]["faults"][0]["seat"]
    where = ("--hand", 1, "--seat", seat)
    process = arena.start("replay", 1, *where, "--ask", "stuck.py", "--sandbox", "off", "--trace")
    awaited = {"Ctrl-C stops it", '>> {"type":"bid"'}
    while awaited:
        line = process.stderr.readline()
        assert line
        awaited = {words for words in awaited if words not in line}
    process.send_signal(signal.SIGINT)
    shown, _ = process.communicate()
    assert process.returncode == 130
    assert heard(shown)[0]["type"] == "hello"
    assert arena.processes() == {}


@pytest.mark.parametrize(
    ("wanted", "reason"),
    [
        ((3, 0, BID), "the game ended in hand 2, trick 13"),
        ((1, 0, PLAY, 14), "has 13 tricks"),
        ((1, 0, DRAW), "only two players"),
        ((1, 0, BLIND), "not offered"),
    ],
)
def test_decision_that_was_never_made_is_refused_with_the_reason(played, wanted, reason):
    with open_results(played.folder / "results" / "t.db") as stored:
        replay = Replay(stored.terms, stored.record(game_between(played, "greedy", "noter")["id"]))
    with pytest.raises(InputError, match=reason):
        replay.find(*wanted)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--hand 3", "has no hand 3"),
        ("--hand 1 --seat 4", "0 to 3"),
        ("--hand 1 --ask greedy", "needs --hand N and --seat N"),
        ("--hand 1 --seat 0 --trick 1 --blind", "only one of"),
    ],
)
def test_flags_that_name_no_decision_are_refused(played, flags, advice):
    assert advice in played.refuses("replay", 1, *flags.split())


def test_blind_choices_come_before_the_draw_and_notes_follow_the_columns(arena):
    arena.write("echo.py", ECHO)
    rules = {"players": 2, "blind_nil": 100, "blind_nil_behind": 0, "max_hands": 2}
    arena.play(["echo.py", {"name": "twin", "path": "echo.py"}], rules=rules)
    shown = arena("replay", 1).stdout
    rows = r"(?m)^  blind +blind nil +blind nil\n.*\(0\): the last\n.*\(1\): the last\n  draw 1 "
    assert len(re.findall(rows, shown)) == 2


def test_forfeit_is_headed_by_the_hand_that_it_ended(played):
    game = game_between(played, "greedy", "revoker")
    assert f"forfeited in hand {game['faults'][0]['hand']}\n" in played("replay", game["id"]).stdout
