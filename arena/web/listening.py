"""An HTTP server, and the work that goes on beside it, until Ctrl-C or SIGTERM."""

import asyncio
import logging
import socket
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from arena.errors import HostError, InputError
from arena.system import system

# How long an upload in progress may hold up a stop. Its sender is told, and can send it again.
_LAST_REQUESTS_S = 1
_LAST_ANSWERS_S = 5

Work = Callable[[], Coroutine[None, None, None]]


def run_server(
    app: ASGIApp, listener: socket.socket, works: Sequence[Work], say: Callable[[str], None]
) -> None:
    logging.basicConfig(level=logging.ERROR, handlers=[_OneLine(say)])
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_LAST_REQUESTS_S,
    )
    asyncio.run(_run(_Server(config), listener, works))


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


class _Server(uvicorn.Server):
    def handle_exit(self, *_: object) -> None:
        """Ask the server to stop.

        uvicorn's own handler would raise the signal again, before the jobs have been stopped.
        """
        self.should_exit = True
        logging.disable()  # or uvicorn would log the requests that a stop cuts short as errors


async def _run(server: uvicorn.Server, listener: socket.socket, works: Sequence[Work]) -> None:
    tasks = [asyncio.create_task(work()) for work in works]
    for task in tasks:
        # A site that takes uploads and never plays them is worse than one that stops.
        task.add_done_callback(lambda _: setattr(server, "should_exit", True))
    try:
        await server.serve([listener])
        if cut_short := server.server_state.tasks:  # each is telling its sender of the stop
            await asyncio.wait(cut_short, timeout=_LAST_ANSWERS_S)
    finally:
        for task in tasks:
            task.cancel()
        for task in tasks:
            with suppress(asyncio.CancelledError):
                await task


def listen(host: str, port: int, flags: str = "--port or --host") -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise InputError(
            f"--host {host} is not an address. Try 0.0.0.0, for all of IPv4."
        ) from None
    family, kind, protocol, _, address = min(found, key=lambda option: option[0] != socket.AF_INET)
    # With its protocol named, asyncio turns Nagle's delay off for each connection.
    listener = socket.socket(family, kind, protocol)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, system.holds_old_ports)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        raise HostError(
            f"Can't listen on {host}, port {port}: {error.strerror}. Try another {flags}."
        ) from None
    return listener


class _OneLine(logging.Handler):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(logging.ERROR)
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        self._say(record.getMessage().strip() + (f": {error!r}" if error else ""))
