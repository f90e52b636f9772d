"""Playing again after a timeout in doubt: one that may be the host's doing, and not the bot's.

Each try waits longer, so that an honest bot gets through on a machine that stays busy. If the last
try is in doubt too, the run stops. Such a timeout is never scored.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from arena.bots.sandbox.stopwatch import MOST_PATIENCE, InDoubt

Result = TypeVar("Result")

# How many times its limit a bot may spend in doubt, in each try before the last.
_EARLY_PATIENCES = (1, 4)


async def beyond_doubt(attempt: Callable[[int], Awaitable[Result]]) -> Result:
    """Return the result of the first try that is not in doubt, or raise the last try's `InDoubt`.

    `attempt` is given the patience for its try, and must use processes that have not seen the
    cards.
    """
    for patience in _EARLY_PATIENCES:
        with suppress(InDoubt):
            return await attempt(patience)
    return await attempt(MOST_PATIENCE)
