from typing import Unpack

import click

from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.experimenting import end_experiment, evidence_so_far
from arena.cli.flags import Flags
from arena.cli.output import ProgressBar
from arena.cli.playing import hosting_of
from arena.experiments.comparison import (
    DEFAULT_MAX_GAMES,
    Experiment,
    as_comparison,
    default_path,
    test_between,
)
from arena.tournament.config.settings import MAX_GAMES
from arena.views.figures import draw_course
from arena.views.tables.comparison import verdict


@click.command(
    epilog="\b\nExamples:\n  arena compare ./mine ./mine-before\n"
    '  arena compare "./mine --depth 3" ./mine --by hands'
)
@click.argument("new", type=click.Path())
@click.argument("old", type=click.Path())
@click.option(
    "--elo0", type=float, default=0, metavar="ELO", show_default=True, help="A gain to rule out."
)
@click.option(
    "--elo1", type=float, default=20, metavar="ELO", show_default=True, help="A gain worth finding."
)
@click.option(
    "--max-games",
    type=click.IntRange(2, MAX_GAMES),
    default=DEFAULT_MAX_GAMES,
    metavar="N",
    show_default=True,
    help="Give up undecided after this many.",
)
@options.by("games")
@options.plot
@options.like_tournament
@options.game_rules
@options.clock
@options.hosting
@options.output_format
def command(
    new: str, old: str, elo0: float, elo1: float, max_games: int, **flags: Unpack[Flags]
) -> None:
    """Play duplicate sets until it can say whether the bot NEW is stronger than the bot OLD.

    It is wrong 5% of the time when the true gain is --elo0 or --elo1, and less often beyond them.
    The same command resumes, until a bot changes.
    """
    test = test_between(elo0, elo1)
    tournament = as_comparison(settings_for([new, old], flags), max_games)
    by = flags["by"]
    in_the_name = [] if by == "games" else [by]
    out = flags["out"] or default_path(tournament, *in_the_name)
    with ProgressBar(not flags["trace"], lambda: evidence_so_far(experiment)) as progress:
        experiment = Experiment(out, hosting_of(flags), progress)
        comparison = experiment.compare(tournament, test, by)
    click.echo(verdict(comparison, flags["format"]), nl=False)
    if flags["plot"] and experiment.test:
        draw_course(flags["plot"], comparison, experiment.test.course)
    end_experiment(experiment, ", with any that were played past the verdict")
