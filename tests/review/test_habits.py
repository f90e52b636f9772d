"""Habits, their reasons, and the loop of saving mistakes and trying a fix."""

import re
import tomllib

import pytest

from arena.positions.cases import case_from
from arena.review.choice import Choice
from arena.review.habits import HABITS, habit_of
from arena.review.reasons import reason_for
from arena.spades.rules import PRESETS
from arena.spades.state import State
from arena.views.cards import with_house_cards
from tests.review.planting import PLANTS, planted
from tests.support import Arena, needs

STANDARD = PRESETS["standard"]
HAND = "AS 7S 4S KH 3H AD 8D 5D 2D QC 8C 6C 3C"
NO_HEARTS = "AS 7S 4S AD 9D 8D 5D 2D KC 8C 6C 4C 3C"


def position(bids="", trick="", hand=HAND, taken=""):
    return {"hand": hand, "bids": bids, "trick": trick, "taken": taken}


def leading_after(trick):
    return position("3 3 3 3", hand="AS 7S 4S KH AD 8D 4D 2D 9C 8C 6C 3C") | {"tricks": trick}


@pytest.mark.parametrize(
    ("habit", "position", "move", "better"),
    [
        ("overbids", position(), 5, 3),
        ("underbids", position(), 2, 3),
        ("risky_nils", position(), 0, 3),
        ("missed_nils", position(), 1, 0),
        ("loses_own_nil", position("nil 4 4 4", "5H 9H 6H"), "KH", "3H"),
        ("exposes_partners_nil", position("4 4 nil 4", "5H 9H 6H"), "3H", "KH"),
        ("wastes_cover", position("4 4 nil 4", "9H 5H 6H"), "KH", "3H"),
        ("lets_nils_through", position("3 6 3 nil", "5H 6H 9H"), "KH", "3H"),
        ("chases_nils", position("3 nil 3 6", "QH"), "3H", "KH"),
        ("wastes_low_cards", position("3 nil 3 6", "4H 5H AH"), "3H", "KH"),
        ("overtakes_partner", position("3 3 3 3", "5H AH 6H", NO_HEARTS), "4S", "2D"),
        ("gives_up_needed_tricks", position("3 3 3 3", "9H 5H 6H"), "3H", "KH"),
        ("wastes_high_cards", position("3 3 3 3", "AH 5H 6H", NO_HEARTS), "AS", "4S"),
        ("needless_bags", position("3 2 3 2", "TH 4H 6H", "KH 3H", "3 3 3 2"), "KH", "3H"),
        ("misses_sets", position("3 3 3 4", "TH 4H 6H", "KH 3H", "3 3 3 2"), "3H", "KH"),
        ("cashes_winners_early", leading_after("AH 5H 6H 7H"), "KH", "3C"),
        ("leads_into_voids", leading_after("AH 5D 6H 7H"), "KH", "3C"),
    ],
)
def test_a_textbook_mistake_shows_its_habit(habit, position, move, better):
    request = case_from(position, "here", STANDARD).request
    assert habit_of(Choice(STANDARD, request, move, better)) == habit
    assert habit_of(Choice(STANDARD, request, better, better)) is None


def test_a_blind_nil_is_faulted_in_the_right_direction_and_a_remedy_allows_for_the_rules():
    rules = STANDARD.replace(blind_nil=200, blind_nil_behind=0, nil_pass=2, jokers=True)
    request = State.deal(rules, 1).request()
    assert habit_of(Choice(rules, request, "look", "blind_nil")) == "missed_blind_nils"
    assert habit_of(Choice(rules, request, "blind_nil", "look")) == "risky_blind_nils"
    outcomes = {"look": {"nil": 0.9, "points": -40}, "blind_nil": {"nil": 0.8, "points": 0}}
    assert reason_for(rules, "look", "blind_nil", outcomes).sentence == (
        "A blind nil here survives 8 times in 10, so bidding it is worth about 40 points more."
    )
    habit = HABITS["missed_nils"]
    assert (
        "would pass" in habit.remedy_under(rules) and habit.remedy_under(STANDARD) == habit.remedy
    )


def test_a_review_spells_the_cards_of_house_rules_as_a_replay_does():
    assert with_house_cards("After LS or DS; after BS, AS.") == "After LJ or 2D(S); after BJ, AS."


def test_every_promised_habit_is_defined():
    assert len(PLANTS) == 12 and PLANTS.keys() <= HABITS.keys()


@pytest.mark.parametrize(
    ("outcomes", "sentence"),
    [
        (
            {
                "9S": {"partner_nil": 0.41, "contract": 0.9},
                "KS": {"partner_nil": 0.9, "contract": 0.8},
            },
            "After 9S your partner's nil survives 4 times in 10; after KS, 9.",
        ),
        (
            {"9S": {"contract": 0.86}, "KS": {"contract": 0.93}},
            "After 9S you make your contract 86 times in 100; after KS, 93.",
        ),
        (
            {"9S": {"bags": 2}, "KS": {"bags": 1.2}},
            "After 9S you can expect 2.0 bags; after KS, 1.2.",
        ),
        ({"9S": {"contract": 0.9}, "KS": {"contract": 0.5}}, ""),
        ({}, ""),
        (
            {"9S": {"points": -30, "opponents_set": 0.42}, "KS": {"opponents_set": 0.45}},
            "KS is worth about 30 points more.",
        ),
    ],
)
def test_a_reason_names_the_outcome_that_the_better_move_improves_most(outcomes, sentence):
    assert reason_for(STANDARD, "9S", "KS", outcomes).sentence == sentence


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    needs("cc")
    with Arena(tmp_path_factory.mktemp("habits")) as arena:
        bots = [planted("bids_one_more"), planted("plays_any_card_on_nil"), "counter"]
        arena.play(bots, games=10, rules={"preset": "standard", "max_hands": 4})
        yield arena


@pytest.mark.parametrize(
    ("plant", "habit"), [("bids_one_more", "overbids"), ("plays_any_card_on_nil", "loses_own_nil")]
)
def test_a_planted_habit_is_named_first_with_figures_that_agree(played, plant, habit):
    found = played.json("review", "--bot", plant, "--limit", 500)
    first = found["habits"][0]
    assert first["habit"] == habit and len(found["habits"]) <= 5
    assert 0 < first["loss_low"] < first["loss"] < first["loss_high"] <= 1
    assert first["sentence"].endswith("of a win in each hand.") and first["remedy"]
    assert {each["habit"] for each in first["examples"]} == {habit}
    for mistake in found["decisions"]:
        assert mistake["reason"] and mistake["chance"] + mistake["loss"] <= 1.0002


def test_a_review_is_the_same_for_any_number_of_judges(played, arena):
    def review(jobs):
        arena.write(f"{jobs}/t.db", (played.folder / "results/t.db").read_bytes())
        found = arena.json(
            "review", f"{jobs}/t.db", "--bot", "counter", "--games", 1, "--jobs", jobs
        )
        return found["kinds"]

    assert review(1) == review(4)


def test_one_habit_or_kind_can_be_listed(played):
    asked = ("review", "--bot", "bids_one_more")
    habit = played.json(*asked, "--habit", "Overbids")["decisions"]
    assert len(habit) > 5 and {each["habit"] for each in habit} == {"overbids"}
    assert {each["kind"] for each in played.json(*asked, "--kind", "leads")["decisions"]} == {
        "leads"
    }
    other = played.json(*asked, "--habit", "draws_badly")
    assert other["habits"][0]["habit"] == "overbids" and "don't show that" in other["notes"][0]
    assert "Did you mean `overbids`" in played.refuses(*asked, "--habit", "overbid")


@pytest.mark.slow
def test_saved_mistakes_fail_as_they_were_played_and_pass_once_mended(played):
    played("review", "--bot", "bids_one_more", "--save", "saved.toml", "--limit", 30)
    positions = tomllib.loads((played.folder / "saved.toml").read_text())["position"]

    def overbids_passed(bot):
        text = played("ask", bot, "saved.toml", "--sandbox", "off", status=1).stdout
        assert re.search(rf"\d+ of {len(positions)} now pass", text)
        return tuple(map(int, re.search(r"overbids +(\d+) of (\d+)", text).groups()))

    plant = planted("bids_one_more")
    command = ["python3", plant["path"], *plant["args"]]
    played.write("plant/bot.toml", f"command = {command!r}\n")
    passed, saved = overbids_passed("./plant")
    assert passed == 0 and saved > 10
    assert overbids_passed("counter")[0] > saved / 3

    played.write("notes.toml", "# Mine\n")
    assert "something else" in played.refuses("review", "--bot", "counter", "--save", "notes.toml")


def test_two_versions_are_compared_by_habit(played):
    found = played.json("review", "--bot", "bids_one_more", "--bot", "plays_any_card_on_nil")
    verdicts = {each["habit"]: each["verdict"] for each in found["changes"]}
    assert (verdicts["overbids"], verdicts["loses_own_nil"]) == ("better", "worse")


def test_a_report_shows_the_habits_that_a_review_found(played):
    sentence = played.json("review", "--bot", "bids_one_more")["habits"][0]["sentence"]
    played("report")
    assert sentence in (played.folder / "report/entrants/bids_one_more.html").read_text()
