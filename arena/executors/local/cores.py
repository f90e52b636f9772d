"""Which cores each table gets.

Left to the scheduler, every message wakes an idle core, which costs several times the move.
So a worker and its bots keep to cores of their own.
"""

import random
import socket
import sys
import time
from contextlib import ExitStack

from arena.bots.sandbox.host import core_times, our_cores

# Several kernel ticks, so that a busy core shows.
_SAMPLE_S = 0.04
# With more runs than this to a core, it hardly matters which they share.
_MOST_CLAIMS = 64


def choose_cores(tables: int, each: int, claims: ExitStack) -> list[list[int]]:
    """Choose cores for each table: those that the fewest runs have claimed, and of those the
    idlest. They stay claimed until `claims` ends. If there are too few, tables share."""
    if sys.platform != "linux":
        return [[] for _ in range(tables)]
    # Runs in separate containers can't see each other's claims, so a tie is settled by lot.
    cores = random.SystemRandom().sample(sorted(our_cores()), len(our_cores()))
    needed = min(tables * each, len(cores))
    if needed < len(cores):
        before = core_times()
        time.sleep(_SAMPLE_S)
        idle = {
            n: round(now.idle_s - before.get(n, now).idle_s, 3) for n, now in core_times().items()
        }
        cores.sort(key=lambda core: -idle.get(core, 0))

    claimed: list[int] = []
    for place in range(_MOST_CLAIMS):
        for core in cores:
            if len(claimed) < needed and core not in claimed and _claim(core, place, claims):
                claimed.append(core)
    order = claimed + [core for core in cores if core not in claimed]
    return [
        [order[(table * each + n) % len(order)] for n in range(each)] for table in range(tables)
    ]


def _claim(core: int, place: int, claims: ExitStack) -> bool:
    """Two runs that start together see the same idle core. An abstract socket's name is a lock
    that every user shares, and that goes with its process. Nothing listens on it."""
    claim = claims.enter_context(socket.socket(socket.AF_UNIX))
    try:
        claim.bind(f"\0spades-arena-core-{core}-{place}")
    except OSError:
        claim.close()
        return False
    return True
