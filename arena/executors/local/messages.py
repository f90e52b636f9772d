"""The messages between a worker and its parent: length-prefixed MessagePack on pipes."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from arena.bots.sandbox.launch import Launch
from arena.executors.executor import Sitting
from arena.records.record import GameRecord

Read = Callable[[int], Awaitable[bytes | bytearray]]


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


async def receive(read: Read, decode: Callable[[bytes], Any]) -> Any:
    """Return the next message. Raise EOFError if the other side has gone."""
    size = int.from_bytes(await _exactly(read, 4))
    return decode(await _exactly(read, size))


async def _exactly(read: Read, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (more := await read(size - len(data))):
            raise EOFError
        data += more
    return bytes(data)
