"""Choosing what a site should be playing now."""

from collections.abc import Iterable

from msgspec.structs import replace

from arena.contest.contest import Contest
from arena.contest.deadlines import deadline, has_passed
from arena.contest.running.jobs import PlayJob
from arena.tournament.config.settings import Tournament


def due_job(contest: Contest, cores: list[list[int]], tables: int) -> PlayJob | None:
    """Return the job for the contest as it stands, or None if nothing is left to play.

    After the final, that is its late entrants, and then the games of those with an extension.
    """
    contents, facts = contest.contents, contest.contents.facts
    final = facts.final
    job = PlayJob(
        tournament=contest.field,
        out=contest.results,
        practice=contest.practice,
        final=final,
        required=frozenset(
            [finalist.name for finalist in final.finalists if finalist.is_required]
            if final
            else contents.playing
        ),
        struck_out=frozenset(contest.status.disqualified),
        removed=frozenset(facts.removals),
        renames=facts.renames,
        keeps_others=bool(final and final.is_finished),
        cores=cores,
        tables=tables,
    )
    if not (final and final.is_finished):
        return job
    if pending := [name for name in final.pending if name in contest.field.lineups]:
        field = _house_and(contest.field, pending) if final.takes_late_work else contest.field
        return replace(job, tournament=field)
    extended = [
        contest.entry_of(upload)
        for name, upload in contents.playing.items()
        if final.takes_late_work and not has_passed(deadline(contest.tournament, contents, name))
    ]
    if not extended:
        return None
    house_only = _house_and(contest.tournament, ())
    return replace(
        job,
        tournament=replace(house_only, entries=(*house_only.entries, *extended)),
        out=contest.practice,
        final=None,
        required=frozenset(entry.name for entry in extended),
    )


def _house_and(field: Tournament, names: Iterable[str]) -> Tournament:
    """Return the field with only the house bots and `names`. The others' files stay hidden."""
    wanted = {*names, *field.house}
    kept = tuple(entry for entry in field.entries if entry.name in wanted)
    others = (entry for entry in field.entries if entry.name not in wanted)
    return replace(field.hiding(others), entries=kept)
