"""Three ways to search, on made-up bots whose best values are known. Each gets the same number of
duplicated hands, with the noise that real ones have. TPE is left out unless Optuna is installed."""

from importlib.util import find_spec

import numpy as np

from arena.ratings.clop import Axis, Clop, Trial
from arena.ratings.sequential import ELO_PER_SHARE
from tests.benchmarks.measure import report

SETS, SETS_A_TRIAL, BATCH, NOISE, REPEATS = 5200, 50, 8, 0.4, 20
# The Elo lost, for a step from the best values.
SHAPES = {
    "a gentle bowl": lambda step: 250 * (step**2).sum(),
    "a steep bowl": lambda step: 1500 * (step**2).sum(),
    "a slope and a cliff": lambda step: (np.where(step > 0, 600, 100) * abs(step)).sum(),
}


def clop(size, match, dice):
    trials = []
    while len(trials) < SETS // SETS_A_TRIAL:
        points = Clop([Axis()] * size, trials).sample(dice, 2 * BATCH).reshape(BATCH, 2, size)
        trials += [Trial(one, other, match(one, other)) for one, other in points]
    return Clop([Axis()] * size, trials).best()


def spsa(size, match, dice, rate):
    """With fishtest's schedule. As there, a batch is played from one point."""
    point, steps = np.full(size, 0.5), SETS // SETS_A_TRIAL
    for step in range(1, steps + 1):
        if step % BATCH == 1:
            base = point
        reach = 0.15 * (steps / step) ** 0.101 * dice.choice([-1, 1], size)
        gain = match((base + reach).clip(0, 1), (base - reach).clip(0, 1)).mean()
        stride = rate * (1.1 * steps / (0.1 * steps + step)) ** 0.602
        point = (point + stride * gain / (2 * reach)).clip(0, 1)
    return point


def tpe(size, match, dice):
    import optuna

    def gain(trial):
        point = np.array([trial.suggest_float(str(n), 0, 1) for n in range(size)])
        return match(point, np.full(size, 0.5)).mean()

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=int(dice.integers(2**31)))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(gain, SETS // SETS_A_TRIAL)
    return np.array(list(study.best_params.values()))


def elo_lost(search, shape, size, seed):
    dice = np.random.default_rng(seed)
    best = dice.uniform(0.15, 0.85, size)

    def match(one, other):
        gain = (shape(other - best) - shape(one - best)) / ELO_PER_SHARE
        return dice.normal(gain, NOISE, SETS_A_TRIAL)

    return shape(search(size, match, dice) - best)


def run():
    searches = {"none: the middle": lambda size, *_: np.full(size, 0.5), "CLOP": clop}
    for rate in (0.01, 0.03):
        searches[f"SPSA, at a rate of {rate}"] = lambda *given, rate=rate: spsa(*given, rate)
    searches |= {"Optuna's TPE": tpe} if find_spec("optuna") else {}
    for name, shape in SHAPES.items():
        for size in (2, 6):
            print(f"  {name}, with {size} parameters")
            for method, search in searches.items():
                lost = [elo_lost(search, shape, size, seed) for seed in range(REPEATS)]
                report(method, np.mean(lost), "Elo")
