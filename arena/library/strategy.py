"""The Python kit's `strategy` module, as a function that can take a seat."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.errors import InputError
from arena.spades.rules import Rules

_DECISIONS = ("bid", "play", "blind", "draw")


class Strategy:
    """A kit's `strategy` module, called as a function.

    Requests go through the module's own copy of the kit, so it gets just what it would as a
    program.
    """

    def __init__(self, module: ModuleType) -> None:
        if missing := [name for name in _DECISIONS if not callable(getattr(module, name, None))]:
            raise InputError(
                f"{module.__name__} is not a kit's strategy: it has no `{missing[0]}`."
            )
        kit = sys.modules.get(getattr(getattr(module, "run", None), "__module__", ""))
        if not kit or not all(hasattr(kit, name) for name in ("_request", "_known", "_above_ace")):
            raise InputError(
                f"{module.__name__} must import `run` from a current spades.py, as `arena new` "
                "makes it. Or give the path of its folder."
            )
        self._module, self._kit = module, kit
        file = Path(module.__file__ or module.__name__).absolute()
        self.__name__ = file.parent.name if file.stem == "strategy" else file.stem

    def __call__(self, message: dict[str, Any], rules: Rules) -> Any:
        kit, module, deck = self._kit, self._module, rules.deck
        kit._above_ace[:] = deck[deck.index("AS") + 1 :]
        request = kit._request(message, kit.Rules(**kit._known(kit.Rules, dict(rules))))
        match message["type"]:
            case "bid":
                return module.bid(request)
            case "blind":
                return "blind_nil" if module.blind(request) else "look"
            case "draw":
                return "keep" if module.draw(request) else "discard"
        return module.play(request)
