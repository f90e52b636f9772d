import json

from tests.games import new_game
from tests.support import VECTORS


def test_all_300_hands_agree_on_every_legal_move_trick_and_score():
    hands = [json.loads(line) for line in (VECTORS / "hands.jsonl").read_text().splitlines()]
    assert len(hands) == 300
    for hand in hands:
        game = new_game(hand["dealer"], hand["deal"], double_nil=None, bag_limit=10)
        for turn in range(1, 5):
            seat = game.decision().seat
            assert seat == (hand["dealer"] + turn) % 4
            game.apply(hand["bids"][seat])
        for card, legal in zip(hand["plays"], hand["legal"], strict=True):
            assert game.decision().legal == legal
            notices = game.apply(card)
        end = notices[0]
        assert [trick.winner for trick in end.tricks] == hand["winners"]
        assert (end.taken, end.points) == (hand["taken"], hand["points"])
