"""Tools for learning to play: environments, a numpy batch of hands, and their observation.

A bot that only needs `encode` loads nothing but the rules and numpy.
"""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any, Literal

from arena.learn.batch import Batch
from arena.learn.encoding import actions, encode, fields, mask
from arena.spades.errors import InputError, WrongValue
from arena.spades.rules import Rules, RulesLike

__all__ = ["Batch", "actions", "encode", "env", "fields", "mask"]


def env(
    rules: RulesLike = "classic",
    bots: Any = None,
    *,
    reward: Literal["win", "points"] = "win",
    sandbox: Literal["auto", "required", "off"] = "auto",
    move_ms: int | None = None,
    render_mode: Literal["ansi", "human"] | None = None,
    **options: Any,
) -> Any:
    """Return a PettingZoo AEC environment. `options` change the rules, as `max_hands=1` does.

    `bots` fills seats with bots: give one bot for every seat but 0, a list for seats 1 and up, or a
    dict by seat. If that leaves one seat, return a Gymnasium environment instead.
    """
    if not (find_spec("pettingzoo") and find_spec("gymnasium")):
        raise InputError(
            'Environments need the `learn` extra. In the arena\'s folder: pip install ".[learn]"'
        )
    from arena.learn.environments import SoloEnv, TableEnv
    from arena.learn.table import LearningTable

    rules = Rules.of(rules, **options)
    if reward not in ("win", "points"):
        raise WrongValue("reward", reward, '"win" or "points"')
    if render_mode not in (None, "ansi", "human"):
        raise WrongValue("render_mode", render_mode, '"ansi", "human" or None')
    if sandbox not in ("auto", "required", "off"):
        raise WrongValue("sandbox", sandbox, '"auto", "required" or "off"')
    limits = {"sandbox": sandbox, **({} if move_ms is None else {"move_ms": move_ms})}
    table = LearningTable(rules, _by_seat(bots, rules.players), reward, limits)
    return (SoloEnv if len(table.learners) == 1 else TableEnv)(table, render_mode)


def _by_seat(bots: Any, players: int) -> dict[int, Any]:
    if bots is None:
        return {}
    if isinstance(bots, Sequence) and not isinstance(bots, str):
        seated = dict(enumerate(bots, 1))
    elif isinstance(bots, Mapping) and not bots.keys() & {"path", "command", "function"}:
        seated = dict(bots)
    else:
        seated = dict.fromkeys(range(1, players), bots)
    if not seated.keys() < set(range(players)):
        raise WrongValue("bots", bots, f"for some of the seats 0 to {players - 1}, and not for all")
    return seated
