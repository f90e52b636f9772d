import runpy

import pytest

import arena as library
from arena import Rules, State
from tests.support import ROOT

choose = runpy.run_path(str(ROOT / "sample_bots/montecarlo/bot.py"))["choose"]


@pytest.mark.parametrize("players", [2, 3, 4, 6, 8])
def test_it_plays_a_hand_at_every_table_and_repeats_itself(players):
    rules = Rules.preset("standard", players=players, blind_nil=200, blind_nil_behind=0)
    state = State.deal(rules, 1)
    while not state.is_over:
        request = state.request() | {"seed": 7, "time_ms": 10}
        move = choose(request, rules)
        assert move in request["legal"] and move == choose(request, rules)
        state.apply(move)


def test_its_playouts_find_a_nil_that_its_rule_of_thumb_never_bids():
    request = State.deal("classic", 1).request() | {"seed": 1, "time_ms": 1000}
    request["hand"] = ["2C", "3C", "4C", "5C", "2D", "3D", "4D", "5D", "2H", "3H", "4H", "5H", "2S"]
    assert choose(request, Rules()) == 0


def test_it_plays_by_name_as_a_program():
    results = library.run(["montecarlo", "random"], games=2, max_hands=1, move_ms=20, no_clock=True)
    assert (results.faults, len(results.standings)) == ([], 2)
