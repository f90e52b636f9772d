"""Choosing the cores that each table gets.

If the system's scheduler chooses, every message wakes an idle core, which costs several times as
much as the move. So a worker and its bots keep to cores of their own.
"""

import random
import time
from contextlib import ExitStack

from arena.system import system

# Several kernel ticks, so that a busy core shows.
_SAMPLE_S = 0.04
# With more runs than this to a core, it hardly matters which they share.
_MOST_CLAIMS = 64


def choose_cores(tables: int, per_table: int, claims: ExitStack) -> list[list[int]]:
    """Choose cores for each table: those that the fewest runs have claimed, and of those the
    idlest. They stay claimed until `claims` ends. If there are too few, tables share."""
    if not system.can_pin:
        return [[] for _ in range(tables)]
    # Runs in separate containers can't see each other's claims, so a tie is settled by lot.
    cores = sorted(system.our_cores())
    random.SystemRandom().shuffle(cores)
    needed = min(tables * per_table, len(cores))
    if needed < len(cores):
        before = system.core_times()
        time.sleep(_SAMPLE_S)
        after = system.core_times().items()
        idle = {n: round(now.idle_s - before.get(n, now).idle_s, 3) for n, now in after}
        cores.sort(key=lambda core: -idle.get(core, 0))

    # Claim the cores, since two runs that start together would both see the same one idle.
    claimed: list[int] = []
    for place in range(_MOST_CLAIMS):
        for core in cores:
            is_wanted = len(claimed) < needed and core not in claimed
            if is_wanted and system.claim_core(core, place, claims):
                claimed.append(core)
    order = claimed + [core for core in cores if core not in claimed]
    return [
        [order[(table * per_table + n) % len(order)] for n in range(per_table)]
        for table in range(tables)
    ]
