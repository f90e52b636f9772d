import sys

import pytest

from arena.bots.sandbox.launch import Launch
from arena.records.key import GameKey
from arena.records.terms import Clock, Terms
from arena.referee.seating import open_seats
from arena.referee.table import play_game
from arena.results.verify import verify_record
from arena.spades.rules import CLASSIC
from tests.games import Dicer, pairing
from tests.support import BOTS


@pytest.fixture
def table(arena):
    """Plays games with a real wayward bot in seat 0, and returns the last one's record."""

    async def play(habit, *arguments, games=1, hands=1, faults_allowed=0, **clock):
        argv = (sys.executable, "-SE", str(BOTS / "wayward.py"), habit, *map(str, arguments))
        launch = Launch(argv, str(arena.folder), arena.env)
        clock = Clock(**{"move_ms": 60_000, "bank_ms": 0, "startup_ms": 60_000} | clock)
        terms = Terms(CLASSIC.replace(max_hands=hands, target=None), clock, "test")
        async with open_seats([("mine", launch)], clock) as seats:
            players = [*seats, *(Dicer("other", seed) for seed in range(3))]
            play.records = []
            for number in range(games):
                key = GameKey(pairing("mine", "other"), number, 0)
                deals = terms.deals_of(key)
                play.records.append(
                    await play_game(1, key, terms.rules, deals, players, faults_allowed)
                )
                verify_record(terms, play.records[-1])
        play.terms = terms
        return play.records[-1]

    return play
