"""A worker process: one table. It reads orders, delivers records, and ends with its input.

python -P -m arena.executors.local.worker [CORE...]
"""

import gc
import math
import os
import sys
from contextlib import suppress
from typing import NoReturn

import msgspec
import trio

from arena.errors import HostError
from arena.executors.local.messages import Delivery, Order, frame, receive
from arena.executors.sitting import play_sitting
from arena.records.record import GameRecord
from arena.referee.seating import close_seats
from arena.referee.tasks import open_nursery
from arena.referee.warm import WarmBots
from arena.system import system

# Records go in batches, since each write wakes the parent.
_REPORT_EVERY_S = 0.1
# If no order comes for this long, the games that the warm bots wait for have gone to another table.
_KEEP_WARM_S = 2


def _send(delivery: Delivery) -> None:
    with suppress(OSError):  # the parent has gone, and so our input has ended too
        sys.stdout.buffer.write(frame(delivery))
        sys.stdout.buffer.flush()


async def _report_regularly(finished: list[GameRecord]) -> NoReturn:
    while True:
        await trio.sleep(_REPORT_EVERY_S)
        if finished:
            _send(Delivery(finished))
            finished.clear()


async def _take_orders(orders: trio.MemorySendChannel[Order]) -> NoReturn:
    """Pass on each order. Raises EOFError when the parent goes, which also ends any sitting."""
    decode = msgspec.msgpack.Decoder(Order).decode
    while True:
        await orders.send(await receive(system.read_input, decode))


async def _serve() -> None:
    warm, (arriving, orders) = WarmBots(), trio.open_memory_channel[Order](1)
    try:
        async with open_nursery() as nursery:
            nursery.start_soon(_take_orders, arriving)
            while True:
                with trio.move_on_after(_KEEP_WARM_S if warm.waiting else math.inf) as idle:
                    order = await orders.receive()
                if idle.cancelled_caught:
                    await _send_home(warm)
                else:
                    await _play(order, warm)
    finally:
        await _send_home(warm)


async def _play(order: Order, warm: WarmBots) -> None:
    finished: list[GameRecord] = []
    trouble = None
    try:
        async with open_nursery() as nursery:
            nursery.start_soon(_report_regularly, finished)
            sitting, launches = order.sitting, order.launches
            await play_sitting(sitting, launches, {}, order.trace, finished.append, warm)
            nursery.cancel_scope.cancel()
    except HostError as error:
        trouble = str(error)
    except OSError as error:
        trouble = f"A table failed: {error.strerror}."
    # A stray process may be the helper of a warm bot, so the two must end together. A sandboxed bot
    # can't leave strays.
    strays = system.has_strays({pid for bot in warm.waiting for pid in bot.seat.process_ids})
    if not warm.waiting or (strays and not all(bot.launch.confinement for bot in warm.waiting)):
        await _send_home(warm)
    _send(Delivery(finished, True, trouble))


async def _send_home(warm: WarmBots) -> None:
    await close_seats(warm.keep((), (), 0))
    system.end_strays()


def main() -> NoReturn:
    system.pin([int(core) for core in sys.argv[1:]])
    gc.freeze()
    try:
        system.become_worker()
        trio.run(_serve)
    except EOFError:
        pass
    except OSError as error:
        _send(Delivery([], True, f"A worker could not start: {error.strerror}."))
    os._exit(0)  # with the parent gone, a normal exit would complain of the unflushed pipe


if __name__ == "__main__":
    main()
