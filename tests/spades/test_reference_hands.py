import json

import pytest

from arena import Rules, State
from tests.support import VECTORS

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

RULES = Rules.preset("classic", double_nil=None, bag_limit=10)


def test_all_300_hands_agree_on_every_legal_move_trick_and_score():
    hands = [json.loads(line) for line in (VECTORS / "hands.jsonl").read_text().splitlines()]
    assert len(hands) == 300
    for hand in hands:
        state = State.from_hands(RULES, hand["deal"], hand["dealer"])
        for turn in range(1, 5):
            assert state.seat == (hand["dealer"] + turn) % 4
            state.apply(hand["bids"][state.seat])
        for card, legal in zip(hand["plays"], hand["legal"], strict=True):
            assert state.legal() == legal
            state.apply(card)
        assert [trick["winner"] for trick in state.tricks] == hand["winners"]
        assert (state.is_over, state.taken, state.points) == (True, hand["taken"], hand["points"])
