import pytest

from tests.support import Arena, wayward

# A note and a log line that would clear the screen.
LOUD = "\x1b[2Jgotcha"


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """An arena whose results hold twelve short games, for tests that only read them."""
    with Arena(tmp_path_factory.mktemp("played")) as arena:
        bots = ["greedy", "heuristic", wayward("notes", LOUD, name="noter")]
        bots.append(wayward("revokes", name="revoker"))
        arena.games = arena.play(bots, rules={"max_hands": 2, "preset": "standard"})
        yield arena
