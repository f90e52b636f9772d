"""From the Python kit, through `State`, `Batch` and `arena.run`, to an entry."""

import importlib
import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena as library
from arena import InputError, Rules, State, learn
from arena.shipped import KITS, SAMPLES
from tests.games import any_move, any_rules
from tests.support import ROOT, needs, needs_sandbox

PAGE = (ROOT / "docs/library.md").read_text()


@pytest.fixture(scope="module")
def strategy(tmp_path_factory):
    folder = shutil.copytree(KITS / "python", tmp_path_factory.mktemp("kit") / "mine")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("strategy")
    del sys.modules["strategy"], sys.modules["spades"]


@settings(max_examples=60)
@given(rules=any_rules, seed=st.integers(0, 10**6))
def test_the_library_reads_the_kits_request_as_it_does_the_protocols(strategy, rules, seed):
    kit, dice = sys.modules["spades"], random.Random(seed)
    state = State.deal(rules, dice)
    for _ in range(dice.randrange(dice.choice([10, 2 * rules.layout.cards_each]))):
        state.apply(any_move(state.request(), dice))
    sent = state.request() | {"seed": 1, "time_ms": 1, "bank_ms": 1}
    request = kit._request(sent, kit.Rules(**dict(rules)))
    assert (learn.encode(request, request.rules) == learn.encode(sent, rules)).all()
    assert (learn.mask(request, request.rules) == learn.mask(sent, rules)).all()
    assert State.sample(request, request.rules, 1).hands == State.sample(sent, rules, 1).hands
    batch = learn.Batch.sample(request, request.rules, 2, 1)
    assert (batch.observe() == learn.encode(sent, rules)).all()


def test_a_strategy_plays_in_process_just_as_its_folder_does(strategy):
    def games(bot):
        results = library.run([bot, "greedy"], games=2, rules="street", max_hands=2, seed="s")
        return list(results.hands())

    folder = strategy.__file__.removesuffix("strategy.py")
    assert games(strategy) == games(folder)


def test_hands_are_flat_rows_that_the_export_prints_too(arena):
    games = arena.play(["greedy", "heuristic"], rules={"max_hands": 2})
    results = library.load(arena.folder / "results/t.db")
    rows = list(results.hands())
    assert rows == arena.export("--hands") and len(rows) == 2 * 2 * 4
    for row in rows:
        game = next(each for each in games if each["id"] == row["game"])
        hand, seat = game["hands"][row["hand"] - 1], row["seat"]
        assert (row["bot"], row["bid"]) == (game["seats"][seat], hand["bids"][seat])
        assert (row["taken"], row["points"]) == (hand["taken"][seat], hand["points"][seat % 2])
    own = [row for row in rows if row["bot"] == "greedy"]
    assert own == list(results.hands("greedy")) == arena.export("--hands", "--bot", "greedy")
    assert {each["bot"] for each in results.decisions(bot="greedy")} == {"greedy"}
    assert "Did you mean" in arena.refuses("export", "--hands", "--bot", "gredy")


def first(request, rules):
    return request["legal"][0]


def test_a_functions_games_stop_counting_only_when_its_version_says_so(tmp_path):
    def count(bot, games, out):
        results = library.run([bot, "random"], games=games, max_hands=1, out=tmp_path / out)
        return len(list(results.games()))

    assert count(first, 4, "plain.db") == 4
    with pytest.raises(InputError, match="nothing shows whether that function has changed"):
        count(first, 2, "plain.db")
    assert len(list(library.load(tmp_path / "plain.db").games())) == 4
    counts = [(1, 4), (1, 6), (2, 2)]
    assert [count({"function": first, "version": v}, n, "v.db") for v, n in counts] == [4, 6, 2]


def test_an_episodes_last_observation_is_of_its_end():
    rules = Rules.preset("standard", max_hands=1)
    with learn.env(rules, bots=first) as env:
        (seen, info), is_over = env.reset(seed=1), False
        while not is_over:
            seen, _, is_over, _, info = env.step(int(info["action_mask"].argmax()))
    hand, scores = (seen[learn.fields(rules)[name]] for name in ("hand", "scores"))
    assert scores.any() and not hand.any()


def test_sandboxed_bots_outlive_the_thread_that_reset_their_environment():
    needs_sandbox()
    with learn.env(bots="greedy", max_hands=1, move_ms=30_000, sandbox="required") as env:
        with ThreadPoolExecutor(1) as pool:
            _, info = pool.submit(env.reset, seed=1).result()
        steps, is_over = 0, False
        while not is_over:
            _, _, is_over, _, info = env.step(int(info["action_mask"].argmax()))
            steps += 1
    assert steps == 14


def test_pettingzoos_render_test_passes(capsys):
    from pettingzoo.test import render_test

    render_test(lambda render_mode=None: learn.env(max_hands=1, render_mode=render_mode))
    assert "to bid" in capsys.readouterr().out


def checks_and_enters(arena, bot):
    arena.tournament(["random", "entries/*"])
    arena("submit", bot, "--to", "t.toml", "--name", "entered")
    assert list((arena.folder / "entries").glob("entered*"))


@pytest.mark.parametrize("name", sorted(each.parent.name for each in SAMPLES.glob("*/bot.*[yl]")))
def test_every_sample_can_be_submitted(arena, name):
    needs("cc")
    checks_and_enters(arena, SAMPLES / name)


def test_the_pages_bots_can_be_submitted(arena):
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", PAGE)
    choose, ending = (next(b for b in blocks if words in b) for words in ("def choose", "run_bot("))
    arena.write("plain/bot.py", f"import arena\n{choose.partition('rules = Rules')[0]}{ending}")
    checks_and_enters(arena, "plain")

    arena("new", "mine")
    path = arena.folder / "mine/strategy.py"
    searching = next(block for block in blocks if "request.rules" in block)
    imports = "import random\nfrom arena import State\n"
    path.write_text(path.read_text().replace("if __name__", f"{imports}{searching}\n\nif __name__"))
    checks_and_enters(arena, "mine")


@pytest.mark.slow
def test_the_trained_example_can_be_submitted(arena):
    folder = shutil.copytree(ROOT / "docs/examples/learner", arena.folder / "learner")
    subprocess.run([sys.executable, "train.py", "1"], cwd=folder, check=True, capture_output=True)
    checks_and_enters(arena, "learner")
