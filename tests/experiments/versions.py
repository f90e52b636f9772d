"""Versions of `counter`, played in this process, so that the two ways of comparing can be measured
over many hands."""

import random
import runpy
from functools import cache

from arena.experiments.hands import FIRST_GAMES, HandScorer
from arena.spades.dealing import Deals
from arena.spades.game import Game
from tests.support import ROOT


def sample(name, **changes):
    """`changes` wrap the sample's functions."""
    choose = runpy.run_path(ROOT / "sample_bots" / name / "bot.py")["choose"]
    for key, wrap in changes.items():
        choose.__globals__[key] = wrap(choose.__globals__[key])
    return choose


def careless(choose, share=0.03):
    def sometimes(request, rules):
        if request["type"] == "play" and random.random() < share:
            return random.choice(request["legal"])
        return choose(request, rules)

    return sometimes


def gambler(choose, hopeless=160):
    """It throws points away once the game is as good as lost."""

    def desperately(request, rules):
        team, scores = request["seat"] % 2, request["scores"]
        is_lost = (
            request["hand_number"] == rules["max_hands"]
            and scores[1 - team] > scores[team] + hopeless
        )
        return 13 if is_lost and request["type"] == "bid" else choose(request, rules)

    return desperately


@cache
def version(name):
    if name == "3% random cards":
        return careless(sample("counter"))
    if name == "gambler":
        return gambler(sample("counter"))
    changes = {
        "bidding 0.3 higher": {"expected_tricks": lambda f: lambda hand: f(hand) + 0.3},
        "bolder nils": {"nil_chance": lambda f: lambda hand: f(hand) ** 0.7},
    }
    return sample("counter", **changes[name]) if name in changes else sample(name)


def play(rules, deals, teams):
    """The game, and its hands."""
    game, hands, told = Game(rules, deals), [], dict(rules)
    while not game.ending:
        hands.append(state := game.state)
        while not state.is_over:
            state.apply(teams[state.seat % 2](state.view(), told))
        game.finish_hand()
    return game, hands


def by_games(rules, new, old, sets, seed):
    """For each set, the new bot's share of the wins less a half, and its lead. Then the hands."""
    found, hands = [], []
    for number in range(sets):
        deals = Deals(seed, f"games/{number}", number)
        (one, first), (other, second) = (play(rules, deals, t) for t in ((new, old), (old, new)))
        leads = [each.ending.scores[0] - each.ending.scores[1] for each in (one, other)]
        wins = [(lead > 0) - (lead < 0) for lead in leads]
        found.append(((wins[0] - wins[1]) / 4, (leads[0] - leads[1]) / 2))
        hands += first + second
    return found, hands


def by_hands(rules, new, old, sets, seed):
    scorer = HandScorer(rules, by_games(rules, new, old, FIRST_GAMES // 2, seed)[1])
    dice, gains = random.Random(seed), []
    for number in range(sets):
        start = dice.randrange(len(scorer.starts))
        deals = Deals(seed, f"hands/{number}", number, start=scorer.starts[start])
        ends = [play(rules, deals, teams)[1][0] for teams in ((new, old), (old, new))]
        ends = [(hand.scores, [score.new_bags for score in hand.result]) for hand in ends]
        same = ends[0] == ends[1]
        gains.append(0 if same else scorer.gain(start, *(scorer.chance(start, *e) for e in ends)))
    return gains, scorer
