"""What `invite` and `contest` share: finding a tournament's site."""

from pathlib import Path

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.ledger import Ledger
from arena.contest.location import find_site, remember_site
from arena.contest.organiser.actions import Organiser
from arena.contest.seeds import refuse_if_orphaned
from arena.errors import InputError
from arena.results.paths import site_folder_of
from arena.tournament.config.file import find_tournament, read_tournament

tournament = click.argument("tournament", type=click.Path())
out = click.option(
    "--out", type=options.FILE, help="The results file. The default is the one that `serve` uses."
)


def organiser_of(tournament: str, out: Path | None, may_start: bool = False) -> Organiser:
    """With `may_start`, a contest that has no site yet gets one."""
    settings = read_tournament(file := find_tournament(tournament))
    results = find_site(file, settings.name, out)
    refuse_if_orphaned(results)
    if is_new := not site_folder_of(results).is_dir():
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
