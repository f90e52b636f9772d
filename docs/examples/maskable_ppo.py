"""A standard trainer on the environment: python maskable_ppo.py [STEPS]

It needs `pip install sb3-contrib`, and the arena's `learn` extra.
"""

import sys

from sb3_contrib import MaskablePPO

import arena
from arena import learn

rules = arena.Rules.preset("classic", max_hands=1)


def first_legal(request, rules):
    return 3 if request["type"] == "bid" else request["legal"][0]


def trained(request, rules):
    seen, legal = learn.encode(request, rules), learn.mask(request, rules)
    action, _ = model.predict(seen, action_masks=legal, deterministic=True)
    return learn.actions(rules)[action]


def show(when):
    rows = arena.run([trained, first_legal], rules=rules, games=200, seed="ppo").standings
    print(when, rows, sep="\n")


with learn.env(rules, bots=first_legal, reward="points") as env:
    model = MaskablePPO("MlpPolicy", env, seed=1)
    show("Before training:")
    model.learn(int(sys.argv[1]) if sys.argv[1:] else 50_000)
    show("After:")
