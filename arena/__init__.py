"""Spades Arena. The names here and in `arena.learn` are the whole public Python API: see
docs/library.md.

A name is loaded when it is first used. So a bot that imports `State` loads only the rules, and the
command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena import learn
    from arena.errors import HostError
    from arena.library.program import run_bot
    from arena.library.results import Comparison, Results, Tuning, load
    from arena.library.running import compare, run, tune
    from arena.spades.errors import ArenaError, IllegalMove, InputError
    from arena.spades.rules import Rules
    from arena.spades.state import State

__version__ = "2.0.0"
__all__ = [
    "ArenaError", "Comparison", "HostError", "IllegalMove", "InputError", "Results", "Rules",
    "State", "Tuning", "compare", "learn", "load", "run", "run_bot", "tune",
]  # fmt: skip

_HOMES = {
    **dict.fromkeys(("ArenaError", "IllegalMove", "InputError"), "spades.errors"),
    **dict.fromkeys(("Comparison", "Results", "Tuning", "load"), "library.results"),
    **dict.fromkeys(("compare", "run", "tune"), "library.running"),
    "HostError": "errors",
    "Rules": "spades.rules",
    "State": "spades.state",
    "run_bot": "library.program",
}

if not TYPE_CHECKING:  # hidden, or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name == "learn":
            return import_module("arena.learn")
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
