"""Single positions, put to the sample bots as real processes."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from arena.records.messages import game_start, plain
from arena.spades.rules import CLASSIC, STANDARD, Rules
from tests.sample_bots.built import search_command

Message = dict[str, Any]
Ask = Callable[..., list[Message]]

SAMPLES = Path(__file__).parents[2] / "sample_bots"
THINKERS = ["heuristic", "counter", "search"]


@pytest.fixture
def ask() -> Ask:
    def replies(bot: str, *requests: Message, rules: Rules = CLASSIC) -> list[Message]:
        name, *arguments = bot.split()
        if name == "search":
            command = [*search_command(), *arguments]
        else:
            command = [sys.executable, SAMPLES / name / "bot.py"]
        start = plain(game_start(rules, seat=0))
        lines = "".join(json.dumps(message) + "\n" for message in (start, *requests))
        output = subprocess.check_output(command, input=lines, text=True, timeout=60)
        return [json.loads(line) for line in output.splitlines()]

    return replies


def to_bid(hand: str, bids: list[int | None], **changes: object) -> Message:
    """Seat 0 is to bid, after those in `bids`."""
    return {
        "type": "bid",
        "id": 1,
        "seat": 0,
        "dealer": bids.count(None) - 1,
        "hand_number": 5,
        "hand": hand.split(),
        "bids": bids,
        "blind": [],
        "scores": [0, 0],
        "bags": [0, 0],
        "seed": 7,
        "time_ms": 1000,
        "bank_ms": 5000,
        "legal": list(range(14)),
    } | changes


def to_play(hand: str, bids: list[int | None], *tricks: str, **changes: object) -> Message:
    """Seat 0 is to play to the last of `tricks`, each spelt as its leader and then its cards."""
    leaders = [int(trick[0]) for trick in tricks]
    *finished, current = [{"leader": int(trick[0]), "cards": trick.split()[1:]} for trick in tricks]
    led = tricks[-1][3:4]
    following = [card for card in hand.split() if card[1] == led]
    return to_bid(hand, bids) | {
        "type": "play",
        "dealer": (leaders[0] - 1) % 4,
        "taken": [leaders[1:].count(seat) for seat in range(4)],
        "tricks": [
            trick | {"winner": winner} for trick, winner in zip(finished, leaders[1:], strict=True)
        ],
        "trick": current,
        "spades_broken": any("S" in trick for trick in tricks),
        "legal": following or [card for card in hand.split() if card[1] != "S"],
        **changes,
    }


OPENING_LEAD = to_play("3C 8C QC 4D 9D KD 2H 7H JH 3S 6S TS AS", [3, 3, 3, 3], "0")


@pytest.mark.parametrize("bot", ["random", "greedy", *THINKERS])
def test_unknown_notices_are_ignored_and_unknown_requests_answered(ask: Ask, bot: str) -> None:
    notice = {"type": "news", "about": {"legal": [1.5]}, "text": 'a "]}\\'}
    request = {"type": "swap", "id": 9, "seed": 0, "legal": [["2C", "3C"], ["2C", "4C"]]}
    assert ask(bot, notice, request) == [{"id": 9, "move": ["2C", "3C"]}]


def test_random_picks_every_move_equally_often(ask: Ask) -> None:
    replies = ask("random", *(OPENING_LEAD | {"seed": seed} for seed in range(18)))
    assert sorted(reply["move"] for reply in replies) == sorted(OPENING_LEAD["legal"] * 2)


@pytest.mark.parametrize("bot", THINKERS)
def test_a_hand_of_low_cards_bids_nil(ask: Ask, bot: str) -> None:
    [reply] = ask(bot, to_bid("2C 3C 5C 7C 2D 4D 6D 8D 2H 3H 6H 9H 2S", [None, 3, 5, 4]))
    assert reply["move"] == 0


@pytest.mark.parametrize("bot", THINKERS)
def test_a_nil_sheds_its_highest_losing_card(ask: Ask, bot: str) -> None:
    hand = "2C 3C 5C 7C 2D 4D 6D 8D 4H JH KH 2S 3S"
    [reply] = ask(bot, to_play(hand, [0, 4, 4, 3], "1 3H 5H QH"))
    assert reply["move"] == "JH"


@pytest.mark.parametrize("bot", THINKERS)
def test_a_partner_is_overtaken_only_to_save_its_nil(ask: Ask, bot: str) -> None:
    hand, trick = "3C 8C QC 4D 9D KD 2H 7H AH 3S 6S TS AS", "1 3H TH 5H"
    on_nil, on_three = ask(
        bot, to_play(hand, [4, 3, 0, 4], trick), to_play(hand, [4, 3, 3, 2], trick)
    )
    assert on_nil["move"] == "AH"
    assert on_three["move"] != "AH"


@pytest.mark.parametrize("bot", ["greedy", *THINKERS])
def test_a_spare_trick_is_ducked_only_when_bags_cost(ask: Ask, bot: str) -> None:
    tricks = "0 AC 2C 3C 4C", "0 KC 5C 6C 7C", "0 2D AD 3D 4D", "1 KD 5D 6D 7D", "1 3H 5H TH"
    position = to_play("8C 9C 8D 9D 2H 4H JH 2S 3S", [1, 1, 1, 1], *tricks, bags=[8, 0])
    assert ask(bot, position, rules=STANDARD)[0]["move"] != "JH"
    assert ask(bot, position, rules=CLASSIC)[0]["move"] == "JH"


@pytest.mark.parametrize("bot", ["greedy", *THINKERS])
def test_a_team_about_to_win_bids_less(ask: Ask, bot: str) -> None:
    hand, bids = "3C KC AC 4D KD AD 2H 7H AH 3S 6S KS AS", [None, 2, 2, 2]
    level, ahead = ask(bot, to_bid(hand, bids), to_bid(hand, bids, scores=[470, 300]))
    assert 0 < ahead["move"] < level["move"]


@pytest.mark.parametrize("bot", THINKERS)
def test_blind_nil_is_a_last_resort(ask: Ask, bot: str) -> None:
    offer = to_bid("", [None, 3, 3, 3], type="blind", legal=["look", "blind_nil"])
    del offer["hand"]
    early, late = offer | {"scores": [0, 100]}, offer | {"scores": [315, 470]}
    replies = ask(bot, early, late, rules=STANDARD.replace(blind_nil=200))
    assert [reply["move"] for reply in replies] == ["look", "blind_nil"]


def test_counter_cashes_a_king_once_the_ace_has_gone(ask: Ask) -> None:
    tricks = "1 AH 2H 3H 4H", "1 2C 3C 4C AC", "0"
    [reply] = ask("counter", to_play("5C 3D 6D 8D 9D 5H 7H KH 2S 5S 8S", [3, 3, 3, 3], *tricks))
    assert reply["move"] == "KH"


def test_search_takes_the_free_shot_at_a_double_nil(ask: Ask) -> None:
    position = to_bid("2C 4C 7C TC 3D 5D 9D 2H 6H 8H QH 4S 7S", [None, 5, 0, 5])
    assert ask("search", position, rules=CLASSIC)[0]["move"] == 0


def test_search_repeats_exactly_whatever_it_was_asked_before(ask: Ask) -> None:
    other = to_bid("3C KC AC 4D KD AD 2H 7H AH 3S 6S KS AS", [None, 2, 2, 2])
    first, _, again = ask("search", OPENING_LEAD, other, OPENING_LEAD)
    assert first == again == ask("search", OPENING_LEAD)[0]


def test_search_works_less_when_told_to_or_short_of_time(ask: Ask) -> None:
    def deals(bot: str, time_ms: int) -> int:
        [reply] = ask(bot, OPENING_LEAD | {"time_ms": time_ms})
        return int(reply["note"].split()[-2])

    usual = deals("search", 1000)
    assert deals("search", 10) < usual
    assert deals("search --work 10000", 1000) < usual
