"""The reason why one move is better than another, in the game's own terms."""

from typing import NamedTuple

from arena.records.values import Outcomes
from arena.spades.decisions import Move
from arena.spades.rules import Rules

# The swing in points between making an ordinary contract and missing it.
_CONTRACT_SWING = 120
# What ending the game now is worth, in the same points.
_GAME_SWING = 100
# A gap of fewer points than this explains nothing.
_LEAST_POINTS = 1
# Nor does an outcome that accounts for less than this share of the gap between the moves.
_LEAST_SHARE = 0.25


class _Outcome(NamedTuple):
    """Something that can happen in a hand. One more of it is worth about `points` to the mover."""

    name: str
    words: str
    points: float


class Reason(NamedTuple):
    """A `sentence` about the judge's outcome that `outcome` names."""

    outcome: str
    sentence: str


def plain_move(move: Move) -> str:
    return "nil" if str(move) == "0" else str(move).replace("_", " ")


def reason_for(rules: Rules, move: Move, better: Move, outcomes: Outcomes) -> Reason:
    """Explain the outcome that differs most. The sentence is empty if the judge gave none."""
    made, best = outcomes.get(str(move), {}), outcomes.get(str(better), {})
    first, second = _doing(move), _doing(better)
    lead = best.get("points", 0) - made.get("points", 0)
    if "blind_nil" in (move, better):
        return _blind_reason(outcomes.get("blind_nil", {}), better, lead)
    if "nil" in made and "nil" not in best and 0 <= made["nil"] < 0.7:
        how_often = f"only {_times(made['nil'])}" if made["nil"] > 0.05 else "almost never"
        return Reason("nil", f"A nil on these cards survives {how_often}.")
    if "nil" in best and "nil" not in made and 0.5 <= best["nil"] <= 1:
        return Reason("nil", f"A nil on these cards survives {_times(best['nil'])}.")
    gains = [
        (candidate.points * (best[candidate.name] - made[candidate.name]), candidate)
        for candidate in _outcomes(rules)
        if candidate.name in made and candidate.name in best
    ]
    gain, outcome = max(gains, default=(0, None))
    if not outcome or gain < max(_LEAST_POINTS, _LEAST_SHARE * min(lead, _CONTRACT_SWING / 2)):
        is_contract = isinstance(better, int) and better and "contract" in best
        risk = f"is made {_times(best['contract'])}, and " if is_contract else ""
        sentence = f"{second[0].upper()}{second[1:]} {risk}is worth about {lead:.0f} points more."
        return Reason("points", sentence if lead >= _LEAST_POINTS else "")
    worse, improved = made[outcome.name], best[outcome.name]
    if outcome.name == "bags":
        before, after = f"{worse:.1f} bags", f"{improved:.1f}"
    else:
        out_of = 10 if abs(round(10 * worse) - round(10 * improved)) >= 2 else 100
        before, after = _times(worse, out_of), str(round(out_of * improved))
    return Reason(outcome.name, f"After {first} {outcome.words} {before}; after {second}, {after}.")


def _blind_reason(blind: dict[str, float], better: Move, lead: float) -> Reason:
    if "nil" not in blind:
        return Reason("nil", "")
    sentence = f"A blind nil here survives {_times(blind['nil'])}"
    if lead >= _LEAST_POINTS:
        choice = "bidding it" if better == "blind_nil" else "looking"
        sentence += f", so {choice} is worth about {lead:.0f} points more"
    return Reason("nil", f"{sentence}.")


def _outcomes(rules: Rules) -> list[_Outcome]:
    nil, rivals = 2 * (rules.nil or 0), rules.layout.teams - 1
    bag = rules.bag_penalty / rules.bag_limit if rules.bag_limit else 0
    opponents = "your opponent is" if rules.players == 2 else "the opponents are"
    return [
        _Outcome("contract", "you make your contract", _CONTRACT_SWING),
        _Outcome("nil", "your nil survives", nil),
        _Outcome("partner_nil", "your partner's nil survives", nil),
        _Outcome("opponent_nil", "an opponent's nil survives", -nil / rivals),
        _Outcome("opponents_set", f"{opponents} set", _CONTRACT_SWING / rivals),
        _Outcome("bags", "you can expect", -bag),
        _Outcome("game_won", "you win the game in this hand", _GAME_SWING),
        _Outcome("game_lost", "you lose the game in this hand", -_GAME_SWING),
    ]


def _doing(move: Move) -> str:
    return f"a bid of {plain_move(move)}" if isinstance(move, int) else plain_move(move)


def _times(chance: float, out_of: int = 10) -> str:
    times = round(out_of * chance)
    return f"{times} time{'' if times == 1 else 's'} in {out_of}"
