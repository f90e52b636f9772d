"""What a reader may see of what bots printed.

A log or a compiler's message may quote a bot's source. So may a fault's sentence, which ends with
the log, and the reason that an entrant is unranked.
"""

from dataclasses import dataclass

from arena.records.record import Fault, FaultKind
from arena.results.store.setup import Unranked

_WHAT_HAPPENED: dict[FaultKind, str] = {
    "startup": "did not start, or did not answer `hello`",
    "timeout": "ran out of time",
    "malformed": "sent a reply that could not be read",
    "crash": "exited or closed its pipes",
    "flood": "printed too much",
    "memory": "passed its memory limit",
    "cpu": "computed outside its turn",
    "unplayed": "is benched until it changes, since it hung in every game",
}


@dataclass(frozen=True)
class Discretion:
    """By default the reader sees nobody's. `own` names the one bot that is theirs."""

    own: str | None = None
    sees_all: bool = False

    def sees(self, bot: str) -> bool:
        return self.sees_all or bot == self.own

    def fault(self, fault: Fault) -> str:
        # An illegal move is explained by the rules, and quotes nothing but the move.
        if self.sees(fault.bot) or fault.kind == "illegal":
            return fault.detail
        when = f" in hand {fault.hand}" if fault.hand and fault.kind != "startup" else ""
        when += f", trick {fault.trick}" if when and fault.trick else ""
        return f"{fault.bot} (seat {fault.seat}) {_WHAT_HAPPENED[fault.kind]}{when}."

    def reason(self, unranked: Unranked) -> str:
        return unranked.reason if self.sees(unranked.name) else "it could not be built or started."
