"""The library beside OpenSpiel's Spades, turn about in one process. Random moves throughout."""

import random
import time
from functools import partial
from importlib.util import find_spec
from statistics import median

import numpy as np

from arena import Rules, State, learn
from tests.benchmarks.measure import DECISIONS_A_HAND, on_one_core, report

SIZE, TURNS = 4096, 15
OTHER_RULES = {
    "jokers and deuces": {"jokers": True, "deuces": "both", "min_team_bid": 4},
    "Whiz": {"bidding": "whiz"},
    "blind nil and passing": {"blind_nil": 200, "blind_nil_behind": 0, "nil_pass": 4},
    **{f"{players} players": {"players": players} for players in (2, 3, 6, 8)},
}
rng = random.Random(1)


def seconds_each(work, times):
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times


def peer():
    import pyspiel
    from open_spiel.python import rl_environment

    dealt = pyspiel.load_game("spades").new_initial_state()
    while dealt.is_chance_node():
        dealt.apply_action(rng.choice(dealt.legal_actions()))
    env = rl_environment.Environment("spades")

    def playout():
        state = dealt.clone()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))

    def episode():
        step = env.reset()
        while not step.last():
            seen = step.observations
            step = env.step([rng.choice(seen["legal_actions"][seen["current_player"]])])

    return playout, episode


def ours():
    dealt, env = State.deal("classic", rng), learn.env(max_hands=1)
    many = learn.Batch("classic", SIZE, 1)

    def playout():
        state = dealt.copy()
        while not state.is_over:
            state.apply(rng.choice(state.legal()))

    def episode():
        env.reset()
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0].tolist()))

    def batch_playout():
        batch = many.copy()
        while not batch.done.all():
            batch.step(batch.random_actions())
        return batch.points

    def batch_episode():
        batch = learn.Batch("classic", SIZE)
        while not batch.done.all():
            batch.observe(), batch.legal
            batch.step(batch.random_actions())

    return playout, episode, batch_playout, batch_episode


def sampling():
    """The first lead, and a position with the most voids that random play soon finds."""
    requests = []
    for _ in range(200):
        state = State.deal("classic", rng)
        for _ in range(4 + 28):
            state.apply(rng.choice(state.legal()))
        requests.append(state.request())
    voids = learn.fields("classic")["voids"]
    tight = max(requests, key=lambda request: learn.encode(request, "classic")[voids].sum())
    loose = State.deal("classic", rng).request()
    return [lambda each=each: State.sample(each, "classic", rng) for each in (loose, tight)]


def batch_under_other_rules():
    """A larger table has more cards to play and more to observe, so both are allowed for."""

    def playout(rules, observes):
        batch = learn.Batch(rules, SIZE, 1)
        while not batch.done.all():
            if observes:
                batch.observe(), batch.legal
            batch.step(batch.random_actions())

    def costs(rules):
        cards = rules.players * rules.layout.cards_each
        numbers = learn.Batch(rules, 1).observe().size
        return [
            min(seconds_each(partial(playout, rules, observes), 1) for _ in range(3)) / size
            for observes, size in ((False, cards), (True, cards * numbers))
        ]

    usual = costs(Rules.preset("standard"))
    for name, options in OTHER_RULES.items():
        played, observed = np.divide(costs(Rules.preset("standard", **options)), usual)
        report(f"Batch, {name}: a card, against standard", played, "×", most=2)
        report("  a number observed", observed, "×", most=2)


def run():
    on_one_core()
    batch_under_other_rules()
    if not find_spec("pyspiel"):
        return print("  Left out: it needs open-spiel, which has no wheel for this Python.")
    works = [*peer(), *ours(), *sampling()]
    times = [500, 10, 500, 20, 2, 1, 1000, 1000]
    units = [1, DECISIONS_A_HAND, 1, DECISIONS_A_HAND, SIZE, SIZE * DECISIONS_A_HAND, 1, 1]
    turns = np.array([list(map(seconds_each, works, times)) for _ in range(TURNS)]) * 1e6 / units
    for what, column, base, most in (
        ("OpenSpiel: copy a dealt hand and play it out", 0, None, None),
        ("State", 2, 0, 1.0),
        ("Batch, a hand", 4, 0, 0.1),
        ("OpenSpiel: a step with its observation", 1, None, None),
        ("env", 3, 1, 0.333),
        ("Batch, a row", 5, 1, 0.02),
        ("State.sample, with no void known", 6, None, None),
        ("with many", 7, 6, None),
    ):
        report(what, median(turns[:, column]), "µs")
        if base is not None:
            ratio = median(turns[:, column] / turns[:, base])
            report("  as a share of that", 100 * ratio, "%", most=most and 100 * most)
