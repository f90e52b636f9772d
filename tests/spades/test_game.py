import pytest

from arena.records.messages import game_start
from arena.spades.dealing import Deals
from arena.spades.deck import PLAIN_CARDS
from arena.spades.layout import LAYOUTS
from tests.games import asked, new_game
from tests.support import cards

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

# Seat 0 holds every spade and takes every trick.
SUITS_APART = [PLAIN_CARDS[39:], PLAIN_CARDS[:13], PLAIN_CARDS[13:26], PLAIN_CARDS[26:39]]


def after_one_hand(bids, scores=(0, 0), **rules):
    game = new_game(3, SUITS_APART, **rules)
    game.state.scores_before = list(scores)
    for bid in bids:
        game.apply(bid)
    while not game.finished_hands:
        game.apply(asked(game)["legal"][0])
    return game


@pytest.mark.parametrize(
    ("scores", "rules", "end", "places"),
    [
        # The hand is worth 130 to one team and -20 to the other.
        ((370, 0), {}, "target", [1, 2]),
        ((369, 0), {}, None, None),
        ((380, 540), {}, "target", [2, 1]),
        ((380, 530), {}, None, None),
        ((900, 0), {"target": None}, None, None),
        ((0, -180), {"mercy": -200}, "mercy", [1, 2]),
        ((0, -179), {"mercy": -200}, None, None),
        ((-330, -180), {"mercy": -200}, None, None),
        ((370, -180), {"mercy": -200, "max_hands": 1}, "target", [1, 2]),
        ((0, 150), {"max_hands": 1}, "hand_limit", [1, 1]),
        ((0, 0), {"time_limit_s": 60, "seconds_played": lambda: 60}, "time_limit", [1, 2]),
        ((0, 0), {"time_limit_s": 60, "seconds_played": lambda: 59.9}, None, None),
    ],
)
def test_how_a_game_ends(scores, rules, end, places):
    ending = after_one_hand([12, 1, 1, 1], scores, **rules).ending
    assert (ending and ending.end, ending and ending.places) == (end, places)


def test_a_forfeit_puts_that_team_last_and_the_rest_first():
    game = new_game(players=6)
    game.forfeit(4)
    assert (game.ending.places, game.ending.end) == ([1, 3, 1], "forfeit")


def test_a_leader_with_only_spades_may_lead_one_to_the_first_trick():
    game = new_game(3, SUITS_APART)
    for _ in range(4):
        game.apply(1)
    assert asked(game)["legal"] == list(PLAIN_CARDS[39:])


@pytest.mark.parametrize(
    ("trick", "winner"), [("AH KH AH 2H 3C 4H 5H 6H", 2), ("AH 2S AH 2S 3C 4H 5H 6H", 3)]
)
def test_of_two_identical_cards_the_later_wins(trick, winner):
    game = new_game(7, [[card] * 13 for card in cards(trick)], players=8)
    for move in [1] * 8 + cards(trick):
        game.apply(move)
    assert asked(game)["tricks"][0]["winner"] == winner


@pytest.mark.parametrize(("behind", "offered"), [(150, [1, 3]), (151, []), (0, [1, 2, 3, 0])])
def test_blind_nil_is_offered_to_a_team_far_enough_behind(behind, offered):
    game = new_game(3, SUITS_APART, blind_nil=200, blind_nil_behind=behind)
    bids = iter([12, 1, 1, 1])  # 130 to -20
    while not game.finished_hands:
        request = asked(game)
        game.apply(next(bids) if request["type"] == "bid" else request["legal"][0])
    seats = []
    while (request := asked(game))["type"] != "play":
        seats += [request["seat"]] * (request["type"] == "blind")
        game.apply(request["legal"][0])
    assert seats == offered


def test_a_seat_that_goes_blind_bids_nil_and_is_not_asked_again():
    game = new_game(3, SUITS_APART, blind_nil=200, blind_nil_behind=0)
    game.apply("blind_nil")
    request = asked(game)
    assert (request["seat"], request["bids"], request["blind"]) == (1, [0, None, None, None], [0])


def test_two_players_choose_blind_nil_before_they_see_any_card():
    game = new_game(0, [PLAIN_CARDS], players=2, blind_nil=200, blind_nil_behind=0)
    for move in ("blind_nil", "look"):
        assert asked(game)["type"] == "blind"
        game.apply(move)
    assert (asked(game)["card"], asked(game)["blind"]) == ("2C", [1])
    for _ in range(26):
        game.apply("keep")
    assert (asked(game)["seat"], asked(game)["bids"]) == (0, [None, 0])
    game.apply(5)
    assert asked(game)["trick"]["leader"] == asked(game)["seat"] == 1


def test_two_players_draw_in_turn_from_the_non_dealer():
    game = new_game(0, [PLAIN_CARDS], players=2)
    assert (asked(game)["seat"], asked(game)["card"]) == (1, "2C")
    game.apply("keep")
    assert (asked(game)["seat"], asked(game)["card"]) == (0, "4C")
    game.apply("discard")
    request = asked(game)
    assert (request["hand"], request["discards"], request["card"]) == (["2C"], ["3C"], "6C")
    game.apply("keep")
    assert (asked(game)["hand"], asked(game)["discards"]) == (["5C"], ["4C"])


@pytest.mark.parametrize(
    ("players", "teams", "each", "twos_of_clubs"),
    [(3, [[0], [1], [2]], 17, 0), (6, [[0, 3], [1, 4], [2, 5]], 17, 0),
     (8, [[0, 4], [1, 5], [2, 6], [3, 7]], 13, 2)],
)  # fmt: skip
def test_other_tables(players, teams, each, twos_of_clubs):
    game = new_game(players=players)
    assert game_start(game.rules, 0).teams == teams
    assert asked(game)["legal"] == list(range(each + 1))
    assert sum(hand.count("2C") for hand in game.state.hands) == twos_of_clubs


def test_the_dealer_moves_left_by_hand_and_by_set():
    dealers = [Deals("s", "x", n).deal(LAYOUTS[4], hand).dealer for n in (0, 3) for hand in (1, 2)]
    assert dealers == [0, 1, 3, 0]


def test_a_deal_depends_on_the_seed_the_set_and_the_hand():
    keys = [("s", "a/b/0", 1), ("t", "a/b/0", 1), ("s", "a@2/b/0", 1), ("s", "a/b/0", 2)]
    deals = {Deals(seed, name, 0).deal(LAYOUTS[4], hand).cards for seed, name, hand in keys}
    assert len(deals) == 4


def test_every_card_is_as_likely_in_every_hand():
    deals = Deals("s", "a/b/0", 0)
    counts = [[0] * 4 for _ in PLAIN_CARDS]
    for hand in range(4000):
        for position, code in enumerate(deals.deal(LAYOUTS[4], hand).cards):
            counts[code][position // 13] += 1
    chi_square = sum((count - 1000) ** 2 / 1000 for row in counts for count in row)
    assert 100 < chi_square < 220  # 153 degrees of freedom
