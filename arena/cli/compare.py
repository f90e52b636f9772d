from typing import Any

import click

from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.output import ProgressBar, say
from arena.cli.playing import hosting_of, stop_with_advice, tally_of, tell_of_faults
from arena.ratings.sequential import BOUND, SequentialTest
from arena.results.sources import Sources
from arena.experiments.comparison import (
    DEFAULT_MAX_GAMES,
    MAX_ELO,
    as_comparison,
    compare,
    default_path,
)
from arena.tournament.config.settings import MAX_GAMES
from arena.views.faults import AUTHOR
from arena.views.tables.comparison import verdict

_ELO = click.FloatRange(-MAX_ELO, MAX_ELO)


@click.command(epilog="Example: arena compare ./mine ./mine-before")
@click.argument("new", type=click.Path())
@click.argument("old", type=click.Path())
@click.option(
    "--elo0", type=_ELO, default=0, metavar="ELO", help="A gain to rule out. The default is 0."
)
@click.option(
    "--elo1", type=_ELO, default=20, metavar="ELO", help="A gain worth finding. The default is 20."
)
@click.option(
    "--max-games",
    type=click.IntRange(2, MAX_GAMES),
    default=DEFAULT_MAX_GAMES,
    metavar="N",
    help=f"Give up undecided after this many. The default is {DEFAULT_MAX_GAMES:,}.",
)
@options.like_tournament
@options.game_rules
@options.clock
@options.hosting
@options.output_format
def command(new: str, old: str, elo0: float, elo1: float, max_games: int, **flags: Any) -> None:
    """Play duplicate sets until it can say whether the bot NEW is stronger than the bot OLD.

    It is wrong 5% of the time when the true gain is --elo0 or --elo1, and less often beyond them.
    The same command resumes, until a bot changes.
    """
    if not elo0 < elo1:
        raise click.UsageError(f"--elo0 ({elo0:g}) must be below --elo1 ({elo1:g}).")
    tournament = as_comparison(settings_for([new, old], flags), max_games)
    out = flags["out"] or default_path(tournament)
    test = SequentialTest(elo0, elo1)

    def status() -> str:
        lost, _, split, _, won = test.pairs
        return (
            f"sets won {won}, split {split}, lost {lost}; evidence {test.llr:+.2f} of ±{BOUND:.2f}"
        )

    with ProgressBar(not flags["trace"], status) as progress:
        comparison, run = compare(tournament, test, out, hosting_of(flags), progress)
    click.echo(verdict(comparison, flags["format"]), nl=False)
    tell_of_faults(Sources([out]), AUTHOR)
    if not run.finished:
        stop_with_advice(run, None)
    say(f"\n{tally_of(run)} The games are in {out}, with any that were played past the verdict.")
