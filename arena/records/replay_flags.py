"""The flags by which `arena replay` names one decision of a stored game."""

from arena.spades.decisions import BID, BLIND, DRAW, PASS, Kind, Request, kind_of
from arena.spades.rules import Rules


def flags_for(request: Request) -> str:
    """Return the flags that pick this decision out."""
    kind, words = kind_of(request), [f"--hand {request['hand_number']}"]
    if kind.unit:
        words.append(f"--{kind.unit} {kind.number(request)}")
    elif kind is BLIND:
        words.append("--blind")
    return " ".join([*words, f"--seat {request['seat']}"])


def why_not_asked(kind: Kind, rules: Rules, seat: int, hand: int) -> str:
    """Explain why a seat made no such decision in a hand that was played to its end."""
    if kind is BID:
        return f"seat {seat} bid blind nil in hand {hand}. That choice is --blind"
    if kind is BLIND:
        return f"seat {seat} was not offered a blind nil in hand {hand}"
    if kind is PASS:
        return f"seat {seat} passed no such card in hand {hand}"
    if kind is DRAW and not kind.is_asked(rules):
        return "only two players draw their hands"
    return f"a hand has {kind.most(rules)} {kind.unit}s"
