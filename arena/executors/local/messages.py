"""What a worker and its parent say to each other: length-prefixed MessagePack on pipes."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import trio
from msgspec import Struct

from arena.bots.sandbox.launch import Launch
from arena.executors.executor import Sitting
from arena.records.record import GameRecord


class Order(Struct):
    sitting: Sitting
    launches: dict[str, Launch]
    trace: bool

    @classmethod
    def of(cls, sitting: Sitting, launches: Mapping[str, Launch], trace: bool) -> "Order":
        return cls(sitting, {bot: launches[bot] for bot in sitting.bots}, trace)


class Delivery(Struct):
    records: list[GameRecord]
    done: bool = False
    trouble: str | None = None


def frame(message: Order | Delivery) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(4) + body


async def receive(fd: int, decode: Callable[[bytes], Any]) -> Any:
    """The next message. Raises EOFError if the other side has gone."""
    size = int.from_bytes(await _read(fd, 4))
    return decode(await _read(fd, size))


async def _read(fd: int, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        try:
            more = os.read(fd, size - len(data))
        except BlockingIOError:
            await trio.lowlevel.wait_readable(fd)
            continue
        if not more:
            raise EOFError
        data += more
    return bytes(data)
