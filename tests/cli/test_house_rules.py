"""House rules, through each command."""

import json
from itertools import chain

import numpy as np
import pytest
from playwright.sync_api import expect

from arena import Rules, learn
from arena.positions.cases import case_from
from tests.site.browsing import chromium, watched_page
from tests.support import Arena, needs

STREET = {"preset": "street", "nil_pass": 2, "break_spades": False, "max_hands": 2}
# As one that was written before these rules would be.
OLD_BOT = """\
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    if "legal" in asked:
        move = {"bid": 1, "pass": "pass"}.get(asked["type"], asked["legal"][0])
        if asked["type"] == "play":
            move = max(asked["legal"], key=lambda card: "23456789TJQKA".index(card[0]))
        print(json.dumps({"id": asked["id"], "move": move}), flush=True)
"""


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    needs("cc")
    with Arena(tmp_path_factory.mktemp("street")) as arena:
        bots = ["greedy", "heuristic", "counter", {"path": "search", "args": ["--work", 3000]}]
        arena.games = arena.play(bots, rules=STREET)
        yield arena


def with_passing(games):
    return next((g, n) for g in games for n, hand in enumerate(g["hands"], 1) if "passed" in hand)


@pytest.mark.slow
def test_the_samples_play_and_their_games_verify_replay_and_are_reviewed(street):
    assert not any(game["faults"] for game in street.games)
    street.write("t.jsonl", street("export", "--reveal").stdout)
    street("verify", "t.jsonl")
    game, number = with_passing(street.games)
    shown = street("replay", game["id"], "--hand", number).stdout
    assert "pass 2" in shown and "BJ" in shown and "2♦(♠)" in shown and "DS" not in shown
    seat = next(seat for seat, cards in enumerate(game["hands"][number - 1]["passed"]) if cards)
    flags = ["--hand", number, "--seat", seat, "--pass", 2, "--ask", game["seats"][seat]]
    asked = street.json("replay", game["id"], *flags)
    assert asked["move"] == asked["played"]["move"] == game["hands"][number - 1]["passed"][seat][1]
    found = street.json("review", "--bot", game["seats"][seat], "--game", game["id"])
    assert any(kind["kind"] == "passing" for kind in found["kinds"]) and not found["notes"]


@pytest.mark.parametrize("rule", ["bidding=whiz", "bidding=mirror", "bidding=suicide"])
def test_the_samples_bid_as_each_rule_demands(arena, rule):
    needs("cc")
    bots = ["heuristic", "counter", "search --work 3000", "montecarlo"]
    flags = ["--rule", rule, "--rule", "nil_pass=1", "--rule", "max_hands=1", "--move-ms", 20]
    arena.tournament(bots, format="mixed", clock={"bank_ms": 100_000})
    rows = arena.json("run", "t.toml", *flags, "--games", 1)["standings"]
    assert [row["forfeits"] for row in rows] == [0] * 4


@pytest.mark.slow
def test_the_report_has_the_rules_and_its_replay_moves_the_cards_that_are_passed(street):
    street("report")
    sentences = street.json("rules", "results/t.db")["sentences"]
    street.write("first.jsonl", json.dumps(street.games[0]))
    for source in ("t.toml", "first.jsonl"):
        assert sentences == street.json("rules", source)["sentences"]
    game, number = with_passing(street.games)
    hand = game["hands"][number - 1]
    seat = next(seat for seat, cards in enumerate(hand["passed"]) if cards)
    home = (street.folder / "report").as_uri()
    with chromium() as browser, watched_page(browser, "file://") as page:
        page.goto(f"{home}/index.html")
        assert page.locator("#rules li").all_text_contents() == [*chain(*sentences.values())]
        page.goto(f"{home}/games/{game['id']}.html#hand={number}&trick=0")
        expect(page.locator("[data-card=DS]")).to_have_text("2♦\ufe0e♠\ufe0e")
        expect(page.locator("[data-card=BS]")).to_have_attribute("title", "the big joker")
        held = page.locator(f'[data-seat="{seat}"] [data-card]')
        assert set(held.evaluate_all("all => all.map(card => card.dataset.card)")) == (
            {*hand["deal"][seat], *hand["passed"][seat ^ 2]} - {*hand["passed"][seat]}
            | ({*hand["passed"][seat]} & {*hand["passed"][seat ^ 2]} & {*hand["deal"][seat]})
        )


@pytest.mark.parametrize("rule", ["jokers=true", "bidding=whiz", "min_team_bid=13", "nil_pass=2"])
def test_check_names_the_rule_that_an_old_bot_trips_over(arena, rule):
    arena.write("old.py", OLD_BOT)
    report = arena("check", "old.py", "--rule", rule, "--sandbox", "off", status=1).stdout
    assert f"house rule `{rule.partition('=')[0]} = " in " ".join(report.split())


def test_rules_prints_only_those_in_force_and_refuses_the_rest(arena):
    text = arena("rules", "--rules", "standard", "--rule", "bidding=Whiz").stdout
    assert "spades that they hold, or else nil" in text
    assert not any(word in text for word in ("joker", "classic", "400", "pass "))
    assert "Did you mean `jokers`" in arena.refuses("rules", "--rule", "joker=true")
    clash = arena.refuses("run", "demo", "--rules", "street", "--rule", "bidding=mirror")
    assert "bidding" in clash and "min_team_bid" in clash


def test_a_person_types_jokers_and_the_two_of_diamonds_as_they_are_called():
    hand = "big joker, little joker, 2d 2s As Ah Kh 3d 4d 5d 3c 4c 5c"
    given = {"hand": hand, "bids": "5 3 3 3", "expect": "bj or 2♦"}
    case = case_from(given, "Here", Rules.preset("street", break_spades=False))
    assert (case.request["hand"][-5:], case.accepted) == (
        ["AS", "2S", "DS", "LS", "BS"],
        ["BS", "DS"],
    )


@pytest.mark.parametrize(
    ("options", "given", "kind"),
    [
        ({"nil_pass": 2}, {"bids": "nil 3 3 3"}, "pass"),
        ({"nil_pass": 1}, {"bids": "3 3 nil 3", "received": "AH", "more": " AH"}, "pass"),
        ({"nil_pass": 2}, {"bids": "nil 3 3 3", "trick": "5H"}, "play"),
        ({"nil_pass": 2}, {"bids": "4 nil nil 3", "trick": "5H"}, "play"),
        ({"bidding": "mirror"}, {"trick": "5H"}, "play"),
        ({"bidding": "whiz"}, {"dealer": 0}, "bid"),
        ({"bidding": "suicide"}, {"trick": "5H"}, "play"),
        ({"min_team_bid": 8}, {"trick": "5H"}, "play"),
    ],
)
def test_a_position_is_filled_in_under_them(options, given, kind):
    given, hand = dict(given), "AS KS 4S QH 9H 3H JD 8D 2D AC 9C 5C 3C"
    given["hand"] = hand + given.pop("more", "")
    assert case_from(given, "Here", Rules(**options)).request["type"] == kind
    if kind == "play":
        assert case_from(given | {"hand": "AS 9H 2D"}, "Here", Rules(**options)).request["tricks"]


def test_chosen_deals_take_jokers(arena):
    deck = [{"BS": "big joker", "DS": "2d"}.get(card, card) for card in Rules.preset("street").deck]
    arena.write("deals.jsonl", json.dumps({"dealer": 0, "deal": [deck[n::4] for n in range(4)]}))
    game, _ = arena.play(["greedy", "random"], deals="deals.jsonl", rules={"preset": "street"})
    assert game["hands"][0]["deal"][3][-1] == "BS"


def test_an_environment_plays_them():
    env, kinds = learn.env(STREET | {"bidding": "suicide"}), set()
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        if not is_over:
            kinds.add((request := env.request())["type"])
            assert np.array_equal(
                seen["observation"], learn.encode(request, Rules.of(STREET, bidding="suicide"))
            )
        env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))
    assert kinds == {"bid", "pass", "play"}
