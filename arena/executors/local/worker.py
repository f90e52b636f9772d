"""A worker process: one table. It reads orders, delivers records, and ends with its input.

python -P -m arena.executors.local.worker [CORE...]
"""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

import msgspec
import trio

from arena.errors import HostError
from arena.executors.local.messages import Delivery, Order, frame, receive
from arena.executors.local.orphans import adopt_orphans, end_strays
from arena.executors.local.timeslice import let_bots_go_first
from arena.executors.sitting import play_sitting
from arena.records.record import GameRecord
from arena.referee.tasks import open_nursery

# Records go in batches, since each write wakes the parent.
_REPORT_EVERY_S = 0.1


def _send(delivery: Delivery) -> None:
    sys.stdout.buffer.write(frame(delivery))
    sys.stdout.buffer.flush()


async def _report_regularly(finished: list[GameRecord]) -> NoReturn:
    while True:
        await trio.sleep(_REPORT_EVERY_S)
        if finished:
            _send(Delivery(finished))
            finished.clear()


async def _stop_with_input() -> NoReturn:
    """The parent sends nothing during a sitting, so only its going makes this readable."""
    await trio.lowlevel.wait_readable(0)
    raise EOFError


async def _serve() -> None:
    os.set_blocking(0, False)
    decode = msgspec.msgpack.Decoder(Order).decode
    while True:
        order = await receive(0, decode)
        finished: list[GameRecord] = []
        trouble = None
        try:
            async with open_nursery() as nursery:
                nursery.start_soon(_stop_with_input)
                nursery.start_soon(_report_regularly, finished)
                await play_sitting(order.sitting, order.launches, {}, order.trace, finished.append)
                nursery.cancel_scope.cancel()
        except HostError as error:
            trouble = str(error)
        except OSError as error:
            trouble = f"A table failed: {error.strerror}."
        finally:
            end_strays()
        _send(Delivery(finished, True, trouble))


def main() -> NoReturn:
    if cores := [int(core) for core in sys.argv[1:]]:
        with suppress(OSError):  # the core has been taken away, and we can play without
            os.sched_setaffinity(0, cores)
    adopt_orphans()
    let_bots_go_first()
    gc.freeze()
    try:
        trio.run(_serve)
    except (EOFError, BrokenPipeError):
        pass
    except OSError as error:
        _send(Delivery([], True, f"A worker could not start: {error.strerror}."))
    os._exit(0)  # with the parent gone, a normal exit would complain of the unflushed pipe


if __name__ == "__main__":
    main()
