"""The table of `arena play --browser`, by its API."""

import json
import random
import re
import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.play.seats import key_for
from arena.records.replay import Decision
from arena.spades.dealing import Deals
from arena.spades.decisions import PLAY
from arena.spades.game import Game
from arena.spades.layout import LAYOUTS
from arena.views.html.seat_view import SeatView
from tests.games import any_move, any_rules, asked
from tests.play.tables import OwnTable
from tests.support import BOTS, needs

CARD = re.compile(r"\b[2-9TJQKABLD][CDHS]\b")


@settings(max_examples=40)
@given(any_rules, st.integers())
def test_a_seat_is_sent_no_card_that_a_bot_there_would_not_know(rules, seed):
    rules, dice = rules.replace(max_hands=1), random.Random(seed)
    game = Game(rules, Deals(str(seed), "a/0", 0))
    view = SeatView(rules, key_for(["bot"] * (rules.players - 1), rules.layout, 0), 0)
    view.begin(game)
    state, shown = game.state, set()
    while not state.is_over:
        request = asked(game)
        shown |= set(CARD.findall(json.dumps(view.data()["hands"])))
        if state.seat == 0:  # all that it has been shown, it is now told or has seen played
            assert shown <= set(CARD.findall(json.dumps(request)))
        assert state.kind is not PLAY or shown >= set(state.hand_of(0))
        move = any_move(request, dice)
        view.add(Decision(state, request, move, "a note", None, {}, 0))
        game.apply(move)
    others = [step for step in view.data()["hands"][0]["steps"] if step[0]]
    assert not re.search("keep|discard|note", json.dumps(others))


@pytest.mark.parametrize("players", LAYOUTS)
@pytest.mark.parametrize("number", range(3))
def test_every_seat_gets_its_bot_and_no_name_is_on_two_teams(players, number):
    layout, seated = LAYOUTS[players], ["a", "you", "a", "a-2", "b", "a", "b"][: players - 1]
    seats = key_for(seated, layout, number).seats(layout)
    assert seats[0] == "you" and seats[1] == "a"
    assert all(name.startswith(bot) for name, bot in zip(seats[1:], seated, strict=True))
    assert len({(name, seat % layout.teams) for seat, name in enumerate(seats)}) == len(set(seats))


@pytest.mark.slow
def test_a_move_taken_back_leaves_no_trace_in_a_game_that_verifies(arena):
    arena.write("teller/bot.toml", 'command = "{python} wayward.py notes SECRET"')
    arena.write("teller/wayward.py", (BOTS / "wayward.py").read_text())
    table = OwnTable(arena, "teller", "--out", "mine.db")
    assert not table.next_turn()["may_take_back"]
    assert table.order("move", 14) == 400 and table.order("move", 3, turn=99) == 409
    assert table.ask("/api/table", "{")[0] == 400
    assert table.ask("/play/replay.html")[0] == 404
    first = table.then("move", 3)
    before = table.state["game"]["hands"]
    table.then("move", first["legal"][0])
    assert table.then("take_back")["legal"] == first["legal"]
    assert table.state["game"]["hands"] == before and "SECRET" not in json.dumps(table.state)
    assert table.then("take_back")["type"] == "bid"
    table.then("move", 5)
    table.play_out()
    assert table.state["stage"] == "over" and "SECRET" in table.ask("/play/replay.html")[1]

    assert table.order("again") == 200
    table.next_turn()
    table.then("resign")
    assert table.stop() == 130
    one, two = arena.export("mine.db", "--reveal")
    assert one["hands"][0]["bids"][0] == 5 and one["hands"][0]["deal"] != two["unfinished"]["deal"]
    assert (two["end"], two["faults"][0]["kind"]) == ("forfeit", "resigned")
    assert all(bool(d["note"]) == bool(d["seat"]) for d in arena.export("mine.db", "--decisions"))
    arena.write("mine.jsonl", json.dumps(one) + "\n" + json.dumps(two) + "\n")
    arena("verify", "mine.db")
    arena("verify", "mine.jsonl")
    arena("report", "mine.db")
    assert (arena.folder / "report/games/2.html").exists()


def test_it_answers_only_to_this_machines_name_and_its_bots_die_with_it(arena):
    arena.write("heuristic/notes.txt", "A folder of this name is not the usual opponent.")
    table = OwnTable(arena)
    table.next_turn()
    assert table.ask("/api/table", headers={"Host": "elsewhere.example"})[0] == 400
    assert table.ask("/api/table", "{}", {"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert "--port" in arena("play", "--browser", "--port", table.port, status=1).stderr
    table.stop(signal.SIGKILL)


def test_the_terminal_gives_a_hint_and_saves_a_game_for_review(arena):
    needs("cc")
    arena.write("search/notes.txt", "A folder of this name is not the adviser.")
    like = arena.tournament([], rules={"max_hands": 2})
    # Every card is tried in turn, and a wrong one is only asked again.
    cards = [rank + suit for rank in "23456789tjqka" for suit in "cdhs"]
    with arena.write(
        "moves", "\n".join(["hint", "save", "13", *cards * 13, "quit"])
    ).open() as moves:
        done = arena("play", "greedy", "--for", like, stdin=moves)
    assert re.search(r"search would bid (nil|\d)\. .*\. Chances of winning", done.stdout)
    assert "arena review results/play.db --bot you --game 1" in done.stderr
    found = arena.json("review", "results/play.db", "--bot", "you", "--game", 1)
    assert found["hands"] == 1 and found["decisions"][0]["move"] == 13
    assert "gave the game up" in arena("replay", 1, "results/play.db").stdout
    assert "another seed, clock or rules" in arena.refuses("play", "--out", "results/play.db")
    assert "a person's games" in arena.refuses(
        "run", "greedy", "random", "--out", "results/play.db"
    )
