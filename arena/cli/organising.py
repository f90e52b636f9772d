"""The code that `invite` and `contest` share: finding a site, and reading a roster."""

from pathlib import Path
from typing import NamedTuple

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.ledger import Ledger
from arena.contest.location import find_run, find_site, remember_site
from arena.contest.organiser.actions import Organiser
from arena.contest.seeds import refuse_if_orphaned
from arena.course.roster import MAX_ROSTER_BYTES, Columns, Roster, read_roster
from arena.errors import InputError
from arena.results.paths import site_folder_of
from arena.tournament.config.file import find_tournament, read_tournament
from arena.tournament.config.settings import Tournament

tournament = click.argument("tournament", type=click.Path())
out = click.option(
    "--out", type=options.FILE, show_default="the one that `serve` uses", help="The results file."
)
roster_columns = options.together(
    click.option("--name-column", metavar="HEADING", help="The roster's column to name bots from."),
    click.option(
        "--team-column",
        metavar="HEADING",
        help="The roster's column of teams, if it is not headed `team`.",
    ),
)


class Run(NamedTuple):
    """A tournament with no site, and where `arena run` puts its games."""

    tournament: Tournament
    results: Path


def organiser_of(tournament: str, out: Path | None, may_start: bool = False) -> Organiser:
    """Return the organiser's tools for a tournament's site.

    If there is no site yet, start one if `may_start`, and otherwise raise InputError.
    """
    file, settings, results = _find(tournament, out)
    is_new = not site_folder_of(results).is_dir()
    if is_new:
        if not may_start:
            raise InputError(
                f"{file} has no site in {site_folder_of(results)}. `arena serve` or `arena invite` "
                "starts one, and --out names another."
            )
        say(f"Starting a new contest in {site_folder_of(results).absolute()}.")
    ledger = Ledger(results)
    if is_new:
        remember_site(file, results)
    return Organiser(settings, ledger)


def site_or_run(tournament: str, out: Path | None) -> Organiser | Run:
    file, settings, results = _find(tournament, out)
    if site_folder_of(results).is_dir():
        return Organiser(settings, Ledger(results))
    return Run(settings, find_run(file, settings.name, out))


def _find(tournament: str, out: Path | None) -> tuple[Path, Tournament, Path]:
    file = find_tournament(tournament)
    settings = read_tournament(file)
    results = find_site(file, settings.name, out)
    refuse_if_orphaned(results)
    return file, settings, results


def roster_at(path: str, name_column: str | None, team_column: str | None) -> Roster:
    with open(path, "rb") as file:
        roster = read_roster(
            file.read(MAX_ROSTER_BYTES + 1), path, Columns(name_column, team_column)
        )
    for note in roster.notes:
        say(note)
    return roster
