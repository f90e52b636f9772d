"""Starting a launch, and running one such as a compiler to its end, within limits."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.bots.cache import size_of
from arena.bots.sandbox.bubblewrap import ConfinedChild
from arena.bots.sandbox.child import Child, SandboxFailure, Unstartable, describe_exit
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import BUILD_MB
from arena.bots.sandbox.log import Log
from arena.bots.sandbox.meter import Meter
from arena.bots.sandbox.stopwatch import InDoubt, Stopwatch
from arena.system import monotonic

_LOOK_S = 0.1
_MAX_BUILT_FILES = 100_000

# Says why the program should be stopped now, if it should.
Guard = Callable[[], str | None]


@dataclass
class Allowance:
    """The time that several programs have between them. A `Stopwatch` bills each."""

    seconds: float
    spent_s: float = 0


def start(launch: Launch) -> Child:
    return ConfinedChild(launch) if launch.confinement else Child(launch)


def run_to_end(
    launch: Launch, seconds: float | Allowance, guard: Guard | None = None,
    log: Log | None = None, sent: bytes = b"",
) -> tuple[str | None, Log]:  # fmt: skip
    """Run a program until it ends. Return what went wrong, if anything, and all that it printed.

    With `sent`, those bytes are written to its input, which stays open. Raises `InDoubt` if the
    machine is too busy to time it.
    """
    log = log or Log()
    allowance = seconds if isinstance(seconds, Allowance) else Allowance(seconds)
    try:
        child = start(launch)
    except Unstartable as error:
        return f"could not start: {error}", log
    try:
        with suppress(BrokenPipeError):
            if sent:
                child.group.write(sent)
            else:
                child.group.close_input()
        problem = _watch(
            child, log, allowance, lambda: _excess(child) or (guard() if guard else None)
        )
        if child.sandbox_failed():
            raise SandboxFailure(log.ending(1).strip())
        return problem, log
    finally:
        child.kill()


def _watch(child: Child, log: Log, allowance: Allowance, guard: Guard) -> str | None:
    watch = Stopwatch(Meter(child.group), monotonic(), allowance.seconds - allowance.spent_s)
    look_at = watch.started + _LOOK_S
    while True:
        status = child.exit_status()
        ready = child.group.receive(0 if status is not None else 2, 2**16)
        for _, data in ready:
            log.add(data)
        if status is not None:
            allowance.spent_s += watch.billed
            return describe_exit(status) if status else guard()
        watch.tick(bool(ready), lambda: child.group.poll(0))
        if watch.is_up and child.exit_status() is None:
            if watch.is_in_doubt:
                raise InDoubt("a build or an installer")
            return f"did not finish within {allowance.seconds:g} s"
        if (now := monotonic()) > look_at:
            if reason := guard():
                return reason
            # Counting a large folder takes long, and must not take the program's core.
            look_at = now + max(_LOOK_S, 4 * (monotonic() - now))


def _excess(child: Child) -> str | None:
    if not (confinement := child.confinement):
        return None
    if (usage := child.usage()) and usage.memory_mb > confinement.memory_mb:
        return f"took over {confinement.memory_mb:,} MB of memory"
    if confinement.writable:
        size, files = size_of(Path(confinement.writable), _MAX_BUILT_FILES)
        if size > BUILD_MB * 2**20 or files > _MAX_BUILT_FILES:
            return f"wrote over {BUILD_MB:,} MB or {_MAX_BUILT_FILES:,} files"
    return None
