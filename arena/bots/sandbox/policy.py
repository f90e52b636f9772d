"""The rule that only bots which the user has named one by one may run without the sandbox."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.bots.sandbox.confined import why_unavailable
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.errors import HostError, InputError
from arena.options import Message, Option
from arena.text import listing, shorten

_TRUST = Message("If you trust every bot here, add ", Option("sandbox", "off"), ".")


def limits_for(entries: Sequence[Entry], limits: Limits) -> Limits:
    """Return the limits with the sandbox that these bots need, here and on a cluster's workers.

    Raises `HostError` if a stranger's bot needs one and this machine has none.
    """
    strangers = [entry.name for entry in entries if entry.is_a_strangers and not entry.is_sample]
    is_debugged = any(entry.is_debugged for entry in entries)
    if limits.sandbox == "off" or not (strangers or is_debugged):
        return limits
    if not strangers:
        return replace(limits, sandbox="off")
    rule = (
        f"A bot from a download, a pattern or an upload ({shorten(listing(strangers), 100)}) runs "
        "only in the sandbox"
    )
    if is_debugged:
        raise InputError(Message(f"{rule}, and a debugger can't. ", _TRUST))
    if problem := why_unavailable():
        raise HostError(Message(f"{rule}, and this machine has none: {problem} ", _TRUST))
    return replace(limits, sandbox="required")
