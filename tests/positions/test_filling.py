import random

import pytest

from arena import InputError, Rules, State
from arena.positions.cases import case_from, read_cases, textbook
from arena.userfiles.cards import read_cards

pytestmark = pytest.mark.quick

HAND = "AS KS 4S QH 9H 3H JD 8D 2D AC 9C 5C 3C"


def request_for(rules="standard", **given):
    return case_from(given, "Here", Rules.of(rules)).request


@pytest.mark.parametrize(
    "text",
    ["AS KS TH 4H", "a♠, k♠️, 10h, ♡4", "♠ A K  ♥ 10 4  ♦ -", "AKs T4h", "S:AK H:104", "AK.T4..",
     '["AS","KS","TH","4H"]', "AsKsTh4h"],
)  # fmt: skip
def test_cards_are_read_as_people_type_them(text):
    assert read_cards(text) == ["AS", "KS", "TH", "4H"]


@pytest.mark.parametrize("players", [2, 3, 4, 6, 8])
def test_any_part_of_a_real_position_is_filled_in_to_a_legal_one_that_keeps_it(players):
    dice, rules = random.Random(players), Rules.preset("standard", players=players)
    for _ in range(40):
        state = State.deal(rules, dice, dealer=dice.randrange(players))
        stop = dice.randrange(players * rules.layout.cards_each)
        while None in state.bids or len(state.plays) < stop:
            state.apply(dice.choice(state.legal()))
        real, latest = state.request(), dice.choice([0, 1, 2, 20])
        tricks = real["tricks"][-latest:] if latest else []
        keys = ["hand", "seat", "bids", *dice.sample(["taken", "dealer", "spades_broken"], 1)]
        given = {key: real[key] for key in keys} | {"trick": real["trick"]["cards"]}
        made = request_for(rules, tricks=[each["cards"] for each in tricks], **given)
        assert all(made[key] == real[key] for key in [*keys, "trick"])
        assert made["tricks"][len(made["tricks"]) - len(tricks) :] == tricks
        assert State.sample(made, rules, 0).request() | {"seed": 1} == made


def test_a_whole_hand_is_a_bid_until_its_own_is_given():
    assert request_for(hand=HAND)["bids"] == [None] * 4
    second = request_for(hand=HAND, bids="nil", score="120-80")
    assert (second["bids"], second["dealer"], second["scores"]) == ([None] * 3 + [0], 2, [120, 80])
    assert request_for(hand=HAND, bids="? 5 ? ?")["bids"] == [None, 5, 3, 3]
    lead = request_for(hand=HAND, bids="4 ? ? ?")
    assert (lead["type"], lead["dealer"], len(lead["legal"])) == ("play", 3, 10)


def test_a_draw_and_a_blind_choice_can_be_asked():
    draw = request_for({"players": 2}, hand="AS 2H", card="KD")
    assert (draw["legal"], len(draw["discards"])) == (["keep", "discard"], 2)
    assert request_for({"blind_nil": 200}, score="0 150")["legal"] == ["look", "blind_nil"]


def test_two_players_choose_blind_nil_before_any_bid():
    rules = {"players": 2, "blind_nil": 200, "blind_nil_behind": 0}
    assert request_for(rules, dealer=0)["bids"] == [None, None]
    second = request_for(rules, bids="blind")
    assert (second["bids"], second["dealer"]) == ([None, 0], 0)
    with pytest.raises(InputError, match="nobody has bid yet"):
        request_for(rules, bids="4")


@pytest.mark.parametrize(
    ("rules", "given", "accepted"),
    [
        ("street", {"hand": "BJ LJ 2d", "expect": "big joker or 2♦"}, ["BS", "DS"]),
        ("standard", {"hand": "AS KS 4S", "expect": "♠ A K"}, ["AS", "KS"]),
        ("standard", {"hand": "AS KS 4S", "avoid": "k"}, ["4S", "AS"]),
        ("standard", {"hand": HAND, "expect": "5-3", "name": "", "why": "aces"}, [3, 4, 5]),
        ({"bidding": "whiz"}, {"hand": HAND, "expect": "2-5"}, [3]),
        ({"blind_nil": 200}, {"score": "0 150", "expect": "blind nil"}, ["blind_nil"]),
    ],
)
def test_expected_moves_are_typed_as_the_position_is(rules, given, accepted):
    assert case_from(given, "Here", Rules.of(rules)).accepted == accepted


def test_the_textbook_says_which_rules_it_is_for():
    assert len(textbook(Rules.of("classic"), {"ten_for_200": True})) == 13
    with pytest.raises(InputError, match="for four players under the standard rules"):
        textbook(Rules.of("classic"), {"jokers": True})


def test_a_json_file_may_hold_a_list(tmp_path):
    (file := tmp_path / "p.json").write_text(f'[\n {{"hand": "{HAND}",\n "expect": [3, 4]}}\n]')
    assert [case.accepted for case in read_cases(file, Rules.of("standard"), {})] == [[3, 4]]
    file.write_text("[1]")
    with pytest.raises(InputError, match="a list of JSON objects"):
        read_cases(file, Rules.of("standard"), {})


def test_a_nil_has_won_a_made_up_trick_if_it_must_have():
    made = request_for(seat=1, hand="8H 9H", bids="0 0 0 3", trick="KH 3H TC")
    assert sum(made["taken"]) == 11


def test_made_up_tricks_leave_a_nil_standing():
    for seed in range(20):
        made = request_for(hand="AS 4H 9D", bids="5 4 nil 4", trick="5H", seed=seed)
        assert made["taken"][2] == 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "give a `hand`"),
        ({"hand": "AS 1H"}, "`1H` is not a card"),
        ({"hand": "AS 2H", "trick": "a♠"}, "AS comes 2 times, in `hand` and `trick`"),
        ({"hand": f"{HAND} 2C"}, "14 cards"),
        ({"hand": HAND, "tricks": "2H 4H 5H 6H"}, "at most 12 cards"),
        ({"hand": "AS", "trick": "2H 3H 4H 5H"}, "at most 3"),
        ({"hand": "AS", "tricks": "2H 3H 4H"}, "has 4 cards"),
        (
            {"hand": "AS 9H", "tricks": "2H 2D 4H 5H", "trick": "3C 4C"},
            "holds 9H, but it has no hearts",
        ),
        ({"hand": HAND, "trick": "2S 3S", "dealer": 0}, "the dealer is seat 1"),
        ({"hand": "AS", "taken": "3 3 3 2"}, "adds up to 11"),
        ({"hand": "AS", "taken": "0 4 4 4"}, "whoever leads has won"),
        ({"hand": "AS", "bids": "3 3 3 14"}, "0 to 13"),
        ({"hand": HAND, "bids": "? 3 ? ?", "dealer": 2}, "seat 1 can't have bid yet"),
        ({"hand": "AS", "score": "100"}, "2 whole numbers"),
        ({"hand": "AS", "bags": "10 0"}, "go back to 0"),
        ({"hand": "AS", "bids": "3 blind 3 3"}, "no blind nil"),
        ({"hand": HAND, "bids": "3 3 3", "rules": {"bidding": "whiz"}}, "spades that these `bids`"),
        ({"hand": "AS", "card": "2H"}, "only two players"),
        ({"hand": "AS 2H", "trick": "5H", "expect": "AS"}, "hearts were led"),
        ({"hand": "AS", "hnad": 1}, "Did you mean `hand`"),
        ({"hand": "AS", "spades_broken": "no"}, "no way was found"),
    ],
)
def test_an_impossible_position_is_explained(given, words):
    with pytest.raises(InputError, match=words):
        request_for(**given)
