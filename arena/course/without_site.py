"""A class that `arena run` has played, and whose marks may change when it is run again."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from arena.bots.bot import admit
from arena.bots.source.entry import Entry
from arena.course.lines import Class, class_of
from arena.course.roster import Roster
from arena.errors import InputError
from arena.records.key import Entrant
from arena.results.store.database import has_results
from arena.results.store.follower import Follower
from arena.results.store.reader import Results, open_results
from arena.results.store.revision import bots_of
from arena.tournament.config.settings import Tournament
from arena.tournament.formats.panel import Panel
from arena.tournament.take_over import by_stored_name
from arena.tournament.unfinished import why_unfinished

_RUN_AGAIN = "`arena run` plays the rest."


def class_of_run(tournament: Tournament, results: Path, roster: Roster | None) -> Class:
    if not has_results(results):
        raise InputError(
            f"{tournament.source} has no games in {results}, and no site. Play them with "
            "`arena run`, or name another file with --out."
        )
    return with_unplayed(class_of(tournament, results, roster.students if roster else []))


def with_unplayed(made: Class) -> Class:
    """Mark as not final each line that another run would change."""
    assert made.results
    tournament = made.tournament
    with open_results(made.results) as results:
        setup = results.setup
        known = setup.names
        entries = by_stored_name(tournament.entries, known)
        reasons = {
            name: f"there are no games of {name}"
            for name in tournament.teams or entries
            if name not in known
        }
        for entrant in setup.entrants:
            if _has_changed(entrant, entries.get(entrant.name), tournament, results):
                reasons[entrant.name] = f"{entrant.name} has changed since it played"
        if results.terms.is_panel:
            reasons = _games_left(tournament, results) | reasons
            # Only a house bot can change everyone's mark.
            common = [reasons[name] for name in tournament.house if name in reasons]
        else:
            common = [*filter(None, [why_unfinished(made.results)]), *reasons.values()]
    lines = []
    for line in made.lines:
        reason = next(iter(common), None) or reasons.get(line.entrant)
        is_affected = reason and line.entrant and not line.status
        lines.append(replace(line, not_final=f"{reason}. {_RUN_AGAIN}") if is_affected else line)
    return replace(made, lines=lines)


def _games_left(tournament: Tournament, results: Results) -> dict[str, str]:
    """Return a reason for each of a panel's entrants with games to play under today's scheme."""
    panel = Panel(structs.replace(results.setup, scheme=tournament.scheme), results.terms.layout)
    so_far = Follower()
    so_far.catch_up(results)
    return {
        entrant.name: f"{entrant.name} has games still to play"
        for entrant in panel.entrants
        if panel.games_left(entrant, so_far)
    }


def _has_changed(
    entrant: Entrant, entry: Entry | None, tournament: Tournament, results: Results
) -> bool:
    played = bots_of(entrant, results)
    if entry and entry.path and len(played) == 1:
        with suppress(InputError):
            return admit(entry, tournament.secrets).program != played[0].program
        return True
    return False
