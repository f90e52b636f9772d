"""A bot's faults, found out from its pipes, its exit and its log."""

import re
from typing import Any

from msgspec.structs import replace

from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.records.fault import Cause, Facts, Fault, FaultKind
from arena.records.messages import plain
from arena.spades.decisions import PLAY, Request
from protocol import messages

Asked = messages.Request | messages.Hello

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|out of memory|bad_alloc|memory allocation of|Cannot allocate memory"
    r"|allocation failed|OutOfMemoryException",
    re.IGNORECASE,
)
# The error for a missing package, by the manifest that would list the package.
_MISSING_MODULE = {
    "requirements.txt": re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,100})'"),
    "package.json": re.compile(r"Cannot find (?:module|package) '([\w@][\w@./-]{0,100})'"),
}
# The arena has a package named `protocol`, which a lone bot finds in place of its own.
_MISSING_FILE = re.compile(
    r"ImportError|Cannot find module|cannot find symbol|No such file|ENOENT|module 'protocol'"
)


class BotFault(Exception):
    """A fault at a seat, before the table has said where in the game it came."""

    def __init__(
        self, kind: FaultKind, cause: Cause, request: Asked, reply: str | None = None,
        **facts: Any,
    ) -> None:  # fmt: skip
        super().__init__(kind, cause)
        self.kind: FaultKind = kind
        self.cause: Cause = cause
        self.request = plain(request)
        self.reply = reply
        self.facts = Facts(**facts)
        self.log = ""

    def add_log(self, log: Log, launch: Launch) -> "BotFault":
        """Add the log of a bot that has left or fallen silent, and any cause that the log shows."""
        self.log, said = log.last_lines(), log.last_lines(40)
        found: dict[str, Any] = {"sandboxed": bool(launch.confinement)}
        found["single_file"] = launch.single_file
        found["lacks_file"] = bool(_MISSING_FILE.search(said))
        for manifest, pattern in _MISSING_MODULE.items():
            if module := pattern.search(said):
                found |= {"missing": module[1], "manifest": manifest}
        has_left = self.cause in ("exited", "closed_input", "closed_output")
        if has_left and launch.memory_limit_mb and _OUT_OF_MEMORY.search(said):
            self.kind, found["limit_mb"] = "memory", launch.memory_limit_mb
        self.facts = replace(self.facts, **found)
        return self

    def renumber(self, number: int) -> None:
        """Give the request and its reply the id that they have in a replay.

        A process's own ids depend on how the run was split up, and a stored game must not. A fault
        about the id itself is left as it is.
        """
        if self.cause != "unknown_id":
            sent = rf"""(["']id["']\s*:\s*){self.request["id"]}\b"""
            self.reply = self.reply and re.sub(sent, rf"\g<1>{number}", self.reply)
            self.request["id"] = number

    def as_fault(self, bot: str, due: Request | None = None, after_moves: int = 0) -> Fault:
        """Return this as a `Fault` to store. `due` is the decision that a game was waiting for,
        even if the fault came at `hello`."""
        return Fault(
            seat=due["seat"] if due else 0,
            bot=bot,
            kind=self.kind,
            hand=due["hand_number"] if due else None,
            trick=PLAY.number(due) if due and "trick" in due else None,
            request=self.request,
            reply=self.reply,
            after_moves=after_moves,
            cause=self.cause,
            facts=self.facts,
            log=self.log,
        )


class Resignation(BotFault):
    """A person's giving up of the game. No allowance for faults covers it."""

    def __init__(self, request: messages.Request) -> None:
        super().__init__("resigned", "resigned", request)
