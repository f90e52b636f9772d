"""A contest that is being served: who is in it, and how far it has got."""

from collections.abc import Set
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from arena.bots.source.entry import Entry
from arena.contest import seeds
from arena.contest.added_files import with_own_copy
from arena.contest.deadlines import deadline, has_passed, last_deadline
from arena.contest.final import as_tournament, final_of, new_final, with_late_work
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents, Final, Finalist, Upload
from arena.contest.ledger.database import RESTORE
from arena.contest.renaming import follow_renames
from arena.errors import InputError
from arena.text import count
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import fewest_entrants
from arena.views.privacy import Reader, site_visitor

Phase = Literal["open", "closed", "final", "finished"]


class Status(Struct, frozen=True):
    """A contest's public status. The fields are the API's JSON."""

    name: str
    phase: Phase
    closes: datetime | None
    entrants: int
    fewest_entrants: int
    max_bytes: int
    seed_sha256: str | None
    final_seed_sha256: str | None
    can_join: bool
    disqualified: tuple[str, ...]


def phase_of(tournament: Tournament, contents: Contents) -> Phase:
    if final := contents.facts.final:
        return "finished" if final.is_finished else "final"
    return "closed" if has_passed(deadline(tournament, contents)) else "open"


class Contest:
    """A served contest's ledger, results files and field.

    `contents` are the ledger's at the last `refresh`. `field` is the tournament with the bots that
    should be playing now. `troubles` say what is wrong now, by the part that has failed.
    """

    def __init__(
        self,
        tournament: Tournament,
        out: Path,
        ledger: Ledger,
        max_bytes: int,
        new_seed: bool = False,
    ) -> None:
        self.ledger = ledger
        self.max_bytes = max_bytes
        self.practice, self.final = out, final_of(out)
        self.troubles: dict[str, str] = {}
        self.arriving = 0
        """The number of uploads that have arrived whole, and are still being inspected."""
        hidden = (path.absolute() for path in (out, self.final, ledger.folder))
        self.tournament = replace(tournament, secrets=(*tournament.secrets, *hidden))
        self._samples = [entry.name for entry in tournament.entries if entry.is_sample]
        self._refuse_if_uploads_are_lost()
        seeds.open_files(self.tournament, ledger, new_seed)
        follow_renames(ledger)
        self.contents = ledger.read()
        is_fixed = self.contents.facts.final is not None
        self.tournament = with_own_copy(self.tournament, ledger.folder, is_fixed)
        self.field = self._gather_field()

    def _refuse_if_uploads_are_lost(self) -> None:
        contents = self.ledger.read()
        if not (contents.facts.final and contents.facts.final.is_finished):
            for upload in (*contents.playing.values(), *contents.awaited):
                path = self.ledger.path_of(upload)
                if not path.is_file() or not path.stat().st_size:
                    raise InputError(
                        f"{path} is missing or empty, and it held {upload.name}'s bot. {RESTORE} "
                        "To go on without it, use `arena contest withdraw`."
                    )

    def refresh(self) -> None:
        if (contents := self.ledger.read()) is not self.contents:
            self.contents = contents
            self.field = self._gather_field()

    def _gather_field(self) -> Tournament:
        contents, field = self.contents, self.tournament
        if final := contents.facts.final:
            field = as_tournament(final, field, self.ledger)
        entries = {e.name: e for e in field.entries if not contents.removal_of(e.name)}
        for name, upload in () if final else contents.playing.items():
            entries[name] = self.entry_of(upload)
        return replace(field, entries=tuple(entries.values()))

    def entry_of(self, upload: Upload) -> Entry:
        entry = Entry(upload.name, self.ledger.path_of(upload), is_a_strangers=True)
        return self.tournament.as_hand_in(entry)

    @property
    def is_final_due(self) -> bool:
        closes = last_deadline(self.tournament, self.contents)
        awaited = self.contents.awaited
        if self.tournament.traits.has_house_bots:  # late or held uploads can join its final later
            troubles = self.contents.troubles
            awaited = [
                u for u in awaited if closes and u.received < closes and u.id not in troubles
            ]
        return self.phase == "closed" and has_passed(closes) and not (self.arriving or awaited)

    def admit_late_work(self) -> None:
        if with_late_work(self.tournament, self.ledger, self.contents) == self.contents.facts.final:
            return
        with self.ledger.changing() as change:
            before = change.contents.facts.final
            final = with_late_work(self.tournament, self.ledger, change.contents)
            change.set_facts(final=final)
            if final and before:
                for finalist in final.finalists:
                    if finalist not in before.finalists:
                        upload = change.contents.playing[finalist.name]
                        joins = f"Upload {upload.id}, from {finalist.name}, joins the final."
                        change.log(seeds.SITE, joins)
        self.refresh()

    def begin_final(self, house_bots: list[Finalist]) -> None:
        """Begin the final, unless the organiser has just put it off."""
        with self.ledger.changing() as change:
            self.contents = change.contents
            self.field = self._gather_field()
            if not self.is_final_due:
                return
            final = new_final(self.tournament, self.ledger, self.contents, house_bots)
            change.set_facts(final=final)
            change.log(
                seeds.SITE, f"The final has begun, with {count(len(final.finalists), 'bot')}."
            )
        seeds.sealed_final(self.ledger).rename(self.final)
        self.refresh()

    def end_final(self, played: Final, removed: Set[str]) -> None:
        """Record that a final has been `played`, unless its field has changed meanwhile."""
        with self.ledger.changing() as change:
            facts = change.contents.facts
            if (facts.final, facts.removals.keys()) == (played, removed):
                # A removed entrant has not played, and stays pending in case they are reinstated.
                pending = tuple(name for name in played.pending if name in removed)
                change.set_facts(final=replace(played, is_finished=True, pending=pending))
                late = "The final has all its games again."
                change.log(seeds.SITE, late if played.is_finished else "The final is over.")
        self.refresh()

    @property
    def phase(self) -> Phase:
        return phase_of(self.tournament, self.contents)

    @property
    def results(self) -> Path:
        """The file in play, which the site shows."""
        return self.final if self.contents.facts.final else self.practice

    @property
    def visitor(self) -> Reader:
        """The `Reader` for any visitor, which says what the public may see now."""
        return site_visitor(
            samples=self._samples,
            house=self.field.house if self.field.traits.has_house_bots else None,
            is_published=self.contents.facts.is_published,
            is_in_final=self.phase == "final",
        )

    def status_for(self, reader: Reader) -> Status:
        status = self.status
        return replace(status, disqualified=tuple(filter(reader.knows_of, status.disqualified)))

    @property
    def status(self) -> Status:
        facts, closes = self.contents.facts, deadline(self.tournament, self.contents)
        return Status(
            name=self.tournament.name,
            phase=self.phase,
            closes=closes,
            entrants=len(self.field.entries),
            fewest_entrants=fewest_entrants(self.field),
            max_bytes=self.max_bytes,
            seed_sha256=facts.seed_sha256,
            final_seed_sha256=facts.final_seed_sha256 if closes else None,
            can_join=bool(facts.join_code) and self.phase == "open",
            disqualified=tuple(n for n, r in facts.removals.items() if r.how == "disqualified"),
        )
