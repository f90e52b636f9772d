"""Running the site, until Ctrl-C or SIGTERM."""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn

from arena.bots.sandbox.confined import open_sandbox
from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.requirements import as_contest
from arena.contest.running.scheduler import Scheduler
from arena.contest.seeds import refuse_if_orphaned
from arena.errors import HostError, InputError
from arena.executors.executor import Hosting
from arena.executors.local.cores import choose_cores, usable_cores
from arena.results.paths import site_folder_of
from arena.results.store.database import locked
from arena.tournament.config.settings import Tournament
from arena.web.app import make_app

# How long an upload in progress may hold up a stop. Its sender is told, and can send it again.
_LAST_REQUESTS_S = 1


def serve(
    tournament: Tournament,
    out: Path,
    address: tuple[str, int],
    hosting: Hosting,
    max_bytes: int,
    announce: Callable[[str], None],
    say: Callable[[str], None],
    new_seed: bool = False,
) -> None:
    """`announce` gets the site's URL, once it can be reached."""
    tournament = as_contest(tournament)
    open_sandbox(tournament.limits, (), say)
    with _listen(*address) as listener, locked(site_folder_of(out)), ExitStack() as claims:
        refuse_if_orphaned(out)
        contest = Contest(tournament, out, Ledger(out), max_bytes, new_seed)
        if tournament.anchor and tournament.anchor not in contest.field.lineups:
            say(
                f"The anchor, {tournament.anchor}, has not entered. Until it does, 1500 is average."
            )
        # One table's cores are always left over, for the pages and the checks.
        each = tournament.limits.cores
        tables = hosting.jobs or max(1, usable_cores() // each - 1)
        groups = max(tables + 1, usable_cores() // each)
        cores = choose_cores(groups, each, claims) if hosting.pin else [[]] * groups
        logging.basicConfig(level=logging.ERROR, handlers=[_OneLine(say)])
        config = uvicorn.Config(
            make_app(contest, say),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_LAST_REQUESTS_S,
        )
        scheduler = Scheduler(contest, cores, tables, say)
        host, port = listener.getsockname()[:2]
        announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
        asyncio.run(_run(_Server(config), listener, scheduler))


class _Server(uvicorn.Server):
    def handle_exit(self, *_: object) -> None:
        """uvicorn would raise the signal again, before the jobs have been stopped."""
        self.should_exit = True
        logging.disable()  # it takes the requests that a stop cuts short for errors


async def _run(server: uvicorn.Server, listener: socket.socket, scheduler: Scheduler) -> None:
    scheduling = asyncio.create_task(scheduler.run())
    # A site that takes uploads and never plays them is worse than one that stops.
    scheduling.add_done_callback(lambda _: setattr(server, "should_exit", True))
    try:
        await server.serve([listener])
    finally:
        scheduling.cancel()
        with suppress(asyncio.CancelledError):
            await scheduling


def _listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise InputError(
            f"--host {host} is not an address. Try 0.0.0.0, for all of IPv4."
        ) from None
    family, kind, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    # With its protocol named, asyncio turns Nagle's delay off for each connection.
    listener = socket.socket(family, kind, protocol)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        raise HostError(
            f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    return listener


class _OneLine(logging.Handler):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(logging.ERROR)
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        self._say(record.getMessage().strip() + (f": {error!r}" if error else ""))
