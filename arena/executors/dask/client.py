"""A Dask client, made usable from trio. Nothing else here imports Dask."""

import logging
import warnings
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import trio
from distributed import Client, Security

from arena.errors import HostError, InputError
from arena.executors.executor import Tls, WorkerLost

T = TypeVar("T")

_CONNECT_S = 4
_ANSWER_S = 15
# Ctrl-C must be done within 2 s, even with the scheduler gone.
_GOODBYE_S = 0.6


async def _in_thread(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    call = partial(function, *arguments, **options)
    return await trio.to_thread.run_sync(call, abandon_on_cancel=True)


class _Client(Client):
    def __del__(self) -> None:
        """Do nothing. Dask's version waits seconds to close a client that never connected, and then
        fails."""


class DaskClient:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address

    async def workers(self) -> dict[str, int]:
        """Return each worker's number of threads, by its address.

        Raises `HostError` if the scheduler has stopped answering.
        """
        with suppress(Exception), trio.move_on_after(_ANSWER_S):
            if self._client.status == "running":
                return dict(await _in_thread(self._client.nthreads))
        raise HostError(
            f"The scheduler at {self._address} has stopped answering. The finished games are "
            "saved: run this again when it is back."
        )

    async def call(self, worker: str, function: Callable[..., T], *arguments: Any) -> T:
        """Run a task on that worker. Cancel this if the worker leaves, or it waits for ever."""
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def wake(_: object) -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(done.set)

        try:
            future = self._client.submit(function, *arguments, workers=[worker], pure=False)
            future.add_done_callback(wake)
            await done.wait()
            result: T = await _in_thread(future.result)
        except (HostError, WorkerLost):
            raise
        except Exception as error:  # whatever the task, its worker or Dask itself can raise
            await self.workers()
            raise WorkerLost(f"A task on {worker} failed: {error!r}.") from None
        return result

    async def tell_all(self, function: Callable[..., None], *arguments: Any) -> None:
        """Run a function on every worker as we leave. Wait only briefly, and ignore any failure."""
        with trio.move_on_after(_GOODBYE_S, shield=True), suppress(Exception):
            await _in_thread(self._client.run, function, *arguments, on_error="ignore")


def _silence_dask() -> ExitStack:
    """Silence Dask's logs and warnings, so that each failure is reported once, in our own words.

    Closing the returned stack gives a notebook its logs back. Close it only after a clean end,
    since a client that has failed may go on complaining.
    """
    silence = ExitStack()
    for logger in map(logging.getLogger, ("distributed", "tornado", "asyncio")):
        silence.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL + 1)
    silence.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="distributed")
    return silence


@asynccontextmanager
async def connect(address: str, tls: Tls | None) -> AsyncIterator[DaskClient]:
    silence, security = _silence_dask(), None
    try:
        if tls:
            address = address if "://" in address else f"tls://{address}"
            security = Security(
                tls_ca_file=tls.ca_file,
                tls_client_cert=tls.cert,
                tls_client_key=tls.key,
                require_encryption=True,
            )
        client = await _in_thread(
            _Client, address, timeout=_CONNECT_S, security=security, set_as_default=False
        )
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"Can't use {address} as a cluster: {error}. An address is like tcp://HOST:8786, or "
            "tls://HOST:8786 with --tls-ca-file, --tls-cert and --tls-key."
        ) from None
    except Exception as error:
        cause = str(error.__cause__ or error).rpartition(">: ")[2].rstrip(".")
        raise HostError(
            f"Can't reach a Dask scheduler at {address}: {cause}. Check that `dask scheduler` "
            "runs there, and if it uses TLS, the certificates."
        ) from None
    try:
        yield DaskClient(client, address)
    finally:
        with trio.move_on_after(_GOODBYE_S, shield=True), suppress(Exception):
            await _in_thread(client.close, timeout=_GOODBYE_S)
    if client.status == "closed":
        silence.close()
