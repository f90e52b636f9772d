"""A contest: its tournament, its two results files, who is in it, and how far it has got.

The final's results file is made at the start, so that its seed's digest can be shown from then. It
waits in the site's folder, and the final begins when it is moved out. So a restart needs no more
than the files to know where it was.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from arena.bots.source.entry import Entry
from arena.contest.final import final_of
from arena.contest.ledger import Ledger
from arena.contest.requirements import resumable_seed
from arena.errors import InputError
from arena.results.store import database
from arena.results.verify import seed_digest
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import fewest_entrants
from arena.tournament.play import start_results

Phase = Literal["open", "closed", "final", "finished"]


class Status(Struct, frozen=True):
    """What anyone may know. The fields are the API's JSON."""

    name: str
    phase: Phase
    closes: datetime | None
    entrants: int
    fewest_entrants: int
    max_bytes: int
    seed_sha256: str
    final_seed_sha256: str | None


class Contest:
    """`field` is the tournament with the last good uploads in it."""

    def __init__(self, tournament: Tournament, out: Path, ledger: Ledger, max_bytes: int) -> None:
        self.ledger = ledger
        self.max_bytes = max_bytes
        self.final = final_of(out)
        self.final_has_begun = self.final.exists()
        self.is_finished = False
        self._practice = out
        self._sealed_final = ledger.folder / "final.db"
        hidden = (path.absolute() for path in (out, self.final, ledger.folder))
        self.tournament = replace(tournament, secrets=(*tournament.secrets, *hidden))
        if self.final_has_begun and not self._time_is_up():
            raise InputError(
                f"The final has begun, in {self.final}, but `closes` is no longer in the past. "
                "To reopen the contest, move that file away: the next final gets a new seed."
            )
        self._open_results()
        self.gather_field()

    def _open_results(self) -> None:
        is_new = not database.has_results(self._practice)
        if is_new:
            with database.locked(self._practice):
                start_results(self.tournament, self._practice)
        self._digest = seed_digest(resumable_seed(self.tournament, self._practice))
        self._final_digest = None
        if is_new:  # one that was sealed for an earlier contest has that contest's terms
            self._sealed_final.unlink(missing_ok=True)
        if self.tournament.closes:
            final = self.final if self.final_has_begun else self._sealed_final
            if not final.exists():
                start_results(self.tournament, final)
            self._final_digest = seed_digest(resumable_seed(self.tournament, final))

    def gather_field(self) -> None:
        tournament = self.tournament
        entries = {entry.name: entry for entry in tournament.entries}
        for upload in self.ledger.playing():
            entries[upload.name] = Entry(upload.name, self.ledger.path_of(upload))
        # The anchor may be a contestant still to come.
        self.field = replace(
            tournament,
            entries=tuple(entries.values()),
            anchor=tournament.anchor if tournament.anchor in entries else None,
        )

    def _time_is_up(self) -> bool:
        return self.tournament.closes is not None and datetime.now(UTC) >= self.tournament.closes

    def begin_final(self) -> None:
        self.gather_field()
        self._sealed_final.rename(self.final)
        self.final_has_begun = True

    @property
    def phase(self) -> Phase:
        if self.final_has_begun:
            return "finished" if self.is_finished else "final"
        return "closed" if self._time_is_up() else "open"

    @property
    def results(self) -> Path:
        """The file in play, which the site shows."""
        return self.final if self.final_has_begun else self._practice

    @property
    def status(self) -> Status:
        return Status(
            name=self.tournament.name,
            phase=self.phase,
            closes=self.tournament.closes,
            entrants=len(self.field.entries),
            fewest_entrants=fewest_entrants(self.tournament),
            max_bytes=self.max_bytes,
            seed_sha256=self._digest,
            final_seed_sha256=self._final_digest,
        )
