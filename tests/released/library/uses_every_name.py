"""A user's script for release 1.0, which uses all that docs/library.md lists. Run it in an empty
folder. Never change it to suit a later release: put new names in a new script beside it."""

import json
import logging
import pickle
import random
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas

import arena
from arena import ArenaError, HostError, IllegalMove, InputError, Rules, State, learn

RANKS = "23456789TJQKA"
CARDS = [rank + suit for suit in "CDHS" for rank in RANKS]
A_SUIT_EACH = [CARDS[first : first + 13] for first in range(0, 52, 13)]
HAND = Rules.preset("standard", max_hands=1)
SLACK = {"sandbox": "off", "move_ms": 60_000}
HERE = {"no_clock": True, "jobs": 1, "cluster": None}


@contextmanager
def raises(kind):
    try:
        yield
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


def modest(request, rules, bid=1, style="low"):
    if request["type"] == "bid":
        return bid
    return request["legal"][0 if style == "low" else -1]


def rash(request, rules):
    return modest(request, rules, bid=13)


def played_out(state):
    while not state.is_over:
        state.apply(state.legal()[0])
    return state


def has(thing, names):
    for name in names.split():
        assert name in thing if isinstance(thing, dict) else hasattr(thing, name), name


def rules_of_the_game():
    classic = {
        "players": 4, "target": 500, "max_hands": 100, "time_limit_s": None, "mercy": None,
        "nil": 100, "double_nil": 400, "failed_nil_tricks": "count", "bag_limit": None,
        "bag_penalty": 100, "blind_nil": None, "blind_nil_behind": 100, "jokers": False,
        "deuces": None, "bidding": "free", "min_team_bid": None, "ten_for_200": False,
        "nil_pass": None, "blind_nil_pass": None, "break_spades": True,
    }  # fmt: skip
    rules = Rules.preset("classic")
    assert dict(rules).items() >= classic.items()
    assert all(getattr(rules, k) == rules[k] == rules.get(k) == v for k, v in classic.items())
    assert rules.replace(**classic) == rules and rules.deck == CARDS
    standard = rules.replace(double_nil=None, failed_nil_tricks="bags", bag_limit=10)
    assert Rules.preset("standard") == standard
    assert Rules.preset("standard", target=False).target is None
    assert Rules.preset("street").deck[-5:] == ["AS", "2S", "DS", "LS", "BS"]
    for form in ("standard", standard, dict(standard)):
        assert State.deal(form).rules == standard


def states():
    for make in (random.Random, np.random.default_rng, int):
        assert State.deal(HAND, rng=make(1)).hands == State.deal(HAND, make(1)).hands
    start = {"dealer": 3, "scores": [100, 450], "bags": [0, 9], "hand_number": 5}
    request = State.deal(rules="standard", rng=1, **start).request()
    assert request.items() >= (start | {"type": "bid", "seat": 0}).items()
    assert not request.keys() & {"id", "seed", "time_ms", "bank_ms"}

    state = State.from_hands(rules="standard", hands=A_SUIT_EACH, **start)
    assert (state.seat, state.dealer, state.hands) == (0, 3, A_SUIT_EACH)
    assert state.legal() == list(range(14)) and state.bids == [None] * 4
    for bid in (1, 1, 0, 11):
        state.apply(move=bid)
    assert (state.leader, state.trick, state.winner) == (0, [], None)
    state.apply("5C")
    assert state.beats(cards=["2C", "6C", "AD", "2S"]) == ["6C", "2S"]
    assert (state.trick, state.winner, state.spades_broken) == (["5C"], 0, False)
    before, request = state.copy(), state.request()
    with raises(IllegalMove):
        state.apply("AS")
    assert pickle.loads(pickle.dumps(state)).request() == request

    world = State.sample(request=request, rules="standard", rng=1)
    assert world.request() == request and world.hands[1] == A_SUIT_EACH[1]
    assert sorted(sum(world.hands, ["5C"])) == sorted(CARDS)
    other = State.sample(request, "standard", 1, dealer=3, scores=[1, 2], bags=[3, 4]).request()
    assert (other["scores"], other["bags"]) == ([1, 2], [3, 4])

    assert not state.is_over and state.places is None
    played_out(state)
    assert before.request() == request and state.spades_broken and state.legal() == []
    assert state.tricks[0] == {"leader": 0, "cards": ["5C", "2D", "2H", "2S"], "winner": 3}
    assert state.taken == [0, 0, 0, 13] and state.team_of(seat=3) == 1
    assert (state.points, state.scores) == ([90, 21], [190, 471])
    assert (state.bags, state.places) == ([0, 0], None)
    assert played_out(State.from_hands(HAND, A_SUIT_EACH)).places == [1, 2]

    passing = State.from_hands(HAND.replace(nil_pass=2), A_SUIT_EACH)
    for bid in (0, 1, 1, 1):
        assert not passing.is_passing
        passing.apply(bid)
    assert passing.is_passing and passing.seat == 1
    assert State.from_hands({"players": 2}, A_SUIT_EACH[:2]).request()["type"] == "bid"
    for players, each in ((2, 13), (3, 17), (6, 17), (8, 13)):
        assert sum(played_out(State.deal({"players": players}, 1)).taken) == each


def tournaments():
    Path("program.py").write_text(
        "import arena\n"
        "def choose(request, rules):\n"
        "    print('for the log', rules.players)\n"
        "    return 13 if request['type'] == 'bid' else request['legal'][0]\n"
        "if __name__ == '__main__':\n"
        "    arena.run_bot(choose)\n"
    )
    program = {"name": "program", "command": [sys.executable, "program.py"]}
    results = arena.run(
        bots=[modest, program, Path("absent.py")], rules=HAND, games=2, seed="x", out="a.db",
        fresh=False, skip_broken=True, seconds=600, startup_ms=60_000, **HERE, **SLACK,
    )  # fmt: skip
    assert isinstance(results, arena.Results) and results.path.samefile("a.db")
    best, worst = results.standings
    assert (best.name, best.rank, best.games, best.wins, best.losses) == ("modest", 1, 2, 2, 0)
    assert (worst.name, worst.forfeits, worst.draws, worst.record) == ("program", 0, 0, "winless")
    assert best.elo_low < best.elo < best.elo_high and best.margin == -worst.margin > 0
    has(best, "group separated_from_next")
    assert "modest" in str(results.standings)
    assert [each["name"] for each in results.unranked] == ["absent"] and results.faults == []
    assert [each["mean_bid"] for each in results.stats] == [1, 13]
    assert results.crosstable["modest"]["program"]["wins"] == 2

    games = list(results.games())
    has(games[0], "version id set rotation rules teams seats hands scores places end faults")
    assert len(games) == 2 and list(results.games(distinct=True)) == games
    decisions = list(results.decisions(hidden=True, distinct=True))
    has(decisions[0], "game bot seat team rules request move note scores places end place points")
    assert len(decisions) == 2 * 56 and "hands" not in next(results.decisions())
    assert all(each["hands"][each["seat"]] == each["request"]["hand"] for each in decisions)
    assert list(pandas.DataFrame(results.standings)["name"]) == ["modest", "program"]
    assert [len(pandas.DataFrame(f())) for f in (results.games, results.decisions)] == [2, 112]
    results.plot(path="ratings.svg")
    assert "modest" in Path("ratings.svg").read_text()

    Path("results").mkdir()
    results.save(path="results/kept.db")
    Path("a.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    copies = [arena.load(), arena.load("kept"), arena.load(results="a.db"), arena.load("a.jsonl")]
    for each in (*copies, pickle.loads(pickle.dumps(results))):
        assert list(each.games()) == games and each.standings[0].name == "modest"

    named = {"a": modest, "b": rash}
    teams = {"pure": ["a", "a"], "mixed": ["a", "b"]}
    unkept = arena.run(named, teams=teams, rules="standard", games=2, target=200, max_hands=1)
    assert unkept.path is None and {row.name for row in unkept.standings} == set(teams)
    Path("t.toml").write_text('bots = ["greedy", "random"]\ngames = 2\n[rules]\nmax_hands = 1\n')
    assert len(list(arena.run("t.toml", out="a.db", fresh=True, **HERE, **SLACK).games())) == 2


def experiments():
    found = arena.compare(
        new=modest, old=rash, elo0=0, elo1=400, max_games=100, by="games", rules=HAND, seed="x",
        out="compare.db", fresh=True, **HERE,
    )  # fmt: skip
    assert isinstance(found, arena.Comparison) and isinstance(found.results, arena.Results)
    assert (found.verdict, found.new, found.old) == ("stronger", "modest", "rash")
    assert (found.elo0, found.elo1, found.by) == (0, 400, "games")
    assert found.games == found.hands == 2 * sum(found.pairs) <= len(list(found.results.games()))
    assert found.llr > 0 and found.elo_low < found.elo < found.elo_high and len(found.pairs) == 5
    found.plot(path="course.svg")
    assert arena.compare(modest, rash, by="hands", max_games=4, max_hands=1).by == "hands"

    tuned = arena.tune(
        bot=modest, parameters={"bid": (1, 13)}, env={"style": ["low", "high"]}, start={"bid": 13},
        against=rash, games=40, seconds=600, by="games", rules=HAND, seed="x", out="tune.db",
        fresh=True, **HERE,
    )  # fmt: skip
    assert isinstance(tuned, arena.Tuning) and tuned.bot == "modest"
    assert tuned.start == {"bid": 13, "style": "low"} and tuned.best["bid"] in range(1, 14)
    assert tuned.trials > 0 and tuned.hands > 0
    assert tuned.gain is (tuned.test is not None and tuned.test.verdict == "stronger")
    assert [curve.name for curve in tuned.curves] == ["bid", "style"]
    has(tuned.curves[0], "values elo elo_low elo_high tried is_log")
    tuned.plot(path="curves.svg")
    assert Path("course.svg").is_file() and Path("curves.svg").is_file()

    def rated(request, rules, rate):
        assert 0.001 <= rate <= 1
        return modest(request, rules)

    by_ratios = arena.tune(rated, {"rate": (0.001, 1, "log")}, games=40, max_hands=1)
    assert by_ratios.curves[0].is_log


def errors():
    assert issubclass(IllegalMove, InputError)
    assert issubclass(InputError, ArenaError) and issubclass(HostError, ArenaError)
    with raises(InputError):
        arena.run([modest, "no such bot"])
    with raises(ZeroDivisionError):
        arena.run({"a": modest, "b": lambda request, rules: 1 / 0})

    warnings, handler = [], logging.Handler()
    handler.emit = warnings.append
    logging.getLogger("arena").addHandler(handler)
    [fault] = arena.run({"a": modest, "b": lambda request, rules: None}, games=2).faults
    assert (fault["kind"], fault["count"]) == ("illegal", 2) and warnings
    has(fault, "game detail")


def observations():
    assert list(learn.actions(rules=HAND)) == [*CARDS, *range(14)]
    sizes = {
        "hand": 52, "winners": 52, "trick": 156, "played": 208, "voids": 16, "kind": 2,
        "has_bid": 4, "bid": 4, "nil": 4, "blind": 4, "taken": 4, "leader": 4, "winning": 4,
        "spades_broken": 1, "scores": 2, "bags": 2, "hands_left": 1,
    }  # fmt: skip
    fields = learn.fields(rules="standard")
    assert [(name, at.stop - at.start) for name, at in fields.items()] == list(sizes.items())
    has(learn.fields({"players": 2}), "discards card")
    has(learn.fields({"nil_pass": 2}), "passed received")

    state = State.from_hands("standard", A_SUIT_EACH, dealer=3, scores=[100, 250], bags=[1, 5])
    for move in (1, 2, 0, 13, "2C", "2D", "2H", "2S", "3S"):
        state.apply(move)
    seen = learn.encode(request=state.request(), rules="standard")
    assert seen.dtype == np.float32 and seen.shape == (520,)
    assert {int(at): round(float(seen[at]), 2) for at in np.flatnonzero(seen)} == {
        **dict.fromkeys(range(1, 13), 1), 248: 1, 260: 1, 325: 1, 390: 1, 455: 1, 456: 1, 472: 1,
        476: 1, 480: 1, 485: 1, 486: 1, 487: 1, 488: 1, 489: 1, 490: 0.08, 491: 0.15, 493: 1,
        496: 1, 505: 0.08, 509: 1, 513: 1, 514: 1, 515: 0.2, 516: 0.5, 517: 0.1, 518: 0.5, 519: 1,
    }  # fmt: skip
    legal = learn.mask(request=state.request(), rules="standard")
    assert list(np.flatnonzero(legal)) == list(range(1, 13))


def environments():
    env = learn.env(rules="standard", max_hands=1, reward="win", render_mode="ansi")
    env.reset(seed=1)
    assert env.agents == [f"player_{seat}" for seat in range(4)] and isinstance(env.render(), str)
    assert (env.last()[0]["observation"] == learn.encode(env.request(), HAND)).all()
    with raises(IllegalMove):
        env.step(0)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, _, _ = env.last()
        env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))
    assert rewards["player_0"] == rewards["player_2"] == -rewards["player_1"] in (-1, 0, 1)
    assert learn.env(HAND, bots={1: rash, 3: rash}).possible_agents == ["player_0", "player_2"]

    for bots, reward in (([rash, modest, rash], "win"), ("greedy", "points")):
        with learn.env(HAND, bots=bots, reward=reward, **SLACK) as env:
            (seen, info), is_over = env.reset(seed=1), False
            assert seen in env.observation_space and env.request()["seat"] == 0
            while not is_over:
                assert (env.action_masks() == info["action_mask"]).all()
                seen, gained, is_over, _, info = env.step(info["action_mask"].argmax())
            assert gained == 1 or reward == "points"
            env.reset()
            _, gained, is_over, _, info = env.step(0)
            assert is_over and gained < 0 and info["illegal"]


def batches():
    batch = learn.Batch(rules=HAND, size=8, seed=1, dealer=3, scores=[10, 20], bags=[1, 2])
    assert (batch.size, batch.rules, list(batch.seat)) == (8, HAND, [0] * 8)
    state = State.from_hands(HAND, batch.hands(row=5), 3, [10, 20], [1, 2])
    with raises(IllegalMove):
        batch.step(actions=[0] * 8)
    start = batch.copy()
    while not batch.done.all():
        assert (batch.observe()[5] == learn.encode(state.request(), HAND)).all()
        assert (batch.legal[5] == learn.mask(state.request(), HAND)).all()
        batch.step(actions := batch.random_actions())
        state.apply(learn.actions(HAND)[actions[5]])
    assert list(batch.points[5]) == state.points and list(batch.taken[5]) == state.taken
    assert not start.done.any()

    state = State.deal(HAND, 1)
    assert learn.Batch.from_state(state=state, size=2, seed=1).hands(1) == state.hands
    worlds = learn.Batch.sample(request=state.request(), rules=HAND, size=2, seed=1)
    assert worlds.hands(0) != worlds.hands(1)
    assert worlds.hands(0)[state.seat] == state.hands[state.seat]


rules_of_the_game()
states()
tournaments()
experiments()
errors()
observations()
environments()
batches()
