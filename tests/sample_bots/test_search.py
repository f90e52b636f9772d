"""`search` has the rules a second time, in C. These hold it to the referee's, at every table."""

import json
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.messages import game_start, plain
from arena.shipped import SAMPLES
from arena.spades.dealing import Deals
from arena.spades.game import Game
from arena.spades.layout import LAYOUTS
from arena.spades.rules import STANDARD
from tests.games import any_move, any_rules, asked
from tests.sample_bots.built import search_command
from tests.support import PATIENCE_S, needs


def replies(command, rules, requests, judging=True):
    messages = [plain(game_start(rules, 0, judging=judging)), *requests]
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    output = subprocess.check_output(command, input=lines, text=True, timeout=PATIENCE_S)
    return [json.loads(line) for line in output.splitlines()]


def random_hand(rules, seed):
    """Each request of a hand played at random, and the state that it left."""
    game, dice, requests = Game(rules, Deals(str(seed), "a/b/0", 0)), random.Random(seed), []
    state = game.state
    while not state.is_over:
        requests.append(asked(game) | {"id": 1, "time_ms": 1})
        game.apply(any_move(requests[-1], dice))
    return requests, state


@pytest.fixture(scope="module")
def search():
    return search_command()


@pytest.mark.slow
@settings(max_examples=40)
@given(any_rules, st.integers(0, 999))
def test_as_a_judge_it_values_just_the_legal_moves_of_every_decision(search, rules, seed):
    requests, _ = random_hand(rules, seed)
    by_kind = {each["type"]: each for each in random.Random(seed).sample(requests, len(requests))}
    sample = [*by_kind.values(), requests[-2]]
    for request, reply in zip(sample, replies(search, rules, sample), strict=True):
        assert reply["move"] in request["legal"]
        assert reply["values"].keys() == set(map(str, request["legal"]))
        assert all(0 <= value <= 1 for value in reply["values"].values())


@pytest.mark.slow
@settings(max_examples=150)
@given(any_rules, st.integers(0, 999))
def test_it_scores_a_hand_to_the_point(search, rules, seed):
    """The scores are set so that the last card of the game leaves all teams level."""
    rules = rules.replace(max_hands=1)
    requests, state = random_hand(rules, seed)
    level = requests[-1] | {"scores": [-points for points in state.scores]}
    [reply] = replies(search, rules, [level])
    assert [*reply["values"].values()] == [pytest.approx(1 / rules.layout.teams, abs=1e-3)]


@pytest.mark.parametrize("players", LAYOUTS)
def test_a_settled_game_is_valued_as_certain(search, players):
    rules = STANDARD.replace(players=players, max_hands=1)
    last = random_hand(rules, 1)[0][-1]
    teams = range(rules.layout.teams)
    leads = [last | {"scores": [900 * (team == leader) for team in teams]} for leader in teams]
    values = [
        value for reply in replies(search, rules, leads) for value in reply["values"].values()
    ]
    assert sorted(values) == [0] * (len(teams) - 1) + [1]


@pytest.mark.parametrize("players", LAYOUTS)
def test_a_seed_fixes_its_answers_in_any_order(search, players):
    rules = STANDARD.replace(players=players, blind_nil=200, blind_nil_behind=0)
    requests = [each | {"time_ms": 4} for each in random_hand(rules, 1)[0][::5]]
    forwards = replies(search, rules, requests, judging=False)
    assert forwards == replies(search, rules, requests[::-1], judging=False)[::-1]
    reseeded = [each | {"seed": each["seed"] ^ 1} for each in requests]
    assert forwards != replies(search, rules, reseeded, judging=False)


def test_in_the_draw_it_keeps_the_ace_of_spades_and_not_a_middling_club(search):
    rules = STANDARD.replace(players=2)
    first = random_hand(rules, 1)[0][0] | {"time_ms": 1000}
    answers = replies(search, rules, [first | {"card": card} for card in ("AS", "9C")])
    assert [each["move"] for each in answers] == ["keep", "discard"]


@pytest.mark.slow
@pytest.mark.parametrize("players", LAYOUTS)
def test_even_with_no_search_it_comes_first_more_often_than_greedy(arena, players):
    needs("cc")
    rivals = [{"name": f"g{n}", "path": "greedy"} for n in range(1, LAYOUTS[players].teams)]
    bots = [{"path": "search", "args": ["--work", 0]}, *rivals]
    games = arena.play(
        bots, games=12, rules={"preset": "standard", "players": players, "max_hands": 3}
    )
    firsts = Counter(game["seats"][game["places"].index(1)] for game in games)
    assert firsts["search"] > len(games) / len(bots)


@pytest.mark.slow
def test_the_training_command_teaches_a_copy_with_no_weights_to_beat_greedy(arena, search):
    no_weights = shutil.ignore_patterns("*.bin")
    folder = shutil.copytree(SAMPLES / "search", arena.folder / "pupil", ignore=no_weights)
    environment = os.environ | {"HANDS": "6000"}
    subprocess.run([folder / "training/train.sh", "2"], env=environment, check=True)
    shutil.copy(search[0], folder)
    (folder / "bot.toml").write_text('command = "./search --work 0"')
    games = arena.play(["pupil", "greedy"], games=60, rules={"players": 2, "max_hands": 3})
    assert sum(game["seats"][game["places"].index(1)] == "pupil" for game in games) > 30


def test_weights_of_another_shape_are_refused_in_words(search, tmp_path):
    program = Path(shutil.copy(search[0], tmp_path))
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights/4-players.bin").write_bytes(b"short")
    start = json.dumps(plain(game_start(STANDARD, 0))) + "\n"
    done = subprocess.run([program], input=start, text=True, capture_output=True, check=False)
    assert done.returncode == 1 and "train.sh" in done.stderr
