import shlex
from typing import Unpack

import click
from msgspec.structs import replace

from arena.bots.source.variants import variant_in
from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.experimenting import end_experiment
from arena.cli.flags import Flags
from arena.cli.output import ProgressBar
from arena.cli.playing import hosting_of, tell_of_faults
from arena.experiments.comparison import Experiment, default_path
from arena.experiments.parameters import read_parameter
from arena.experiments.tuning import DEFAULT_GAMES, FEWEST_GAMES, Budget, NeverPlays, Tuner
from arena.tournament.config.settings import MAX_GAMES
from arena.views.faults import AUTHOR
from arena.views.figures import draw_tuning
from arena.views.tables.tuning import as_variant, tuning_text


class _Flags(Flags, total=False):
    against: str | None


@click.command(
    epilog="\b\nExamples:\n  arena tune ./mine --arg depth=1:8@3 --arg style=safe,wild\n"
    "  arena tune ./mine --env BOLDNESS=0.0:1.0 --time 10m --plot boldness.svg"
)
@click.argument("bot", type=click.Path())
@click.option(
    "--arg", multiple=True, metavar="NAME=RANGE", help="A parameter that BOT gets as --NAME VALUE."
)
@click.option(
    "--env", multiple=True, metavar="NAME=RANGE", help="A parameter that BOT gets as a variable."
)
@click.option("--against", metavar="BOT", help="Try values against this bot, not one another.")
@click.option(
    "--games",
    type=click.IntRange(FEWEST_GAMES, MAX_GAMES),
    metavar="N",
    show_default=f"{DEFAULT_GAMES:,}",
    help="Play about as many hands as N games have.",
)
@options.time
@options.by("hands")
@options.plot
@options.like_tournament
@options.game_rules
@options.clock
@options.hosting
@options.output_format
def command(bot: str, arg: tuple[str, ...], env: tuple[str, ...], **flags: Unpack[_Flags]) -> None:
    """Search for the best values of BOT's parameters, and test them against the starting ones.

    A RANGE is 1:8 for whole numbers, 0.0:1.0 for any, 0.001:1:log for a scale of ratios, or
    safe,wild for names. Add @VALUE for where it starts, if not at the middle or the first name.
    The same command resumes, and so does one with a larger budget.
    """
    parameters = [read_parameter(text, "argument") for text in arg]
    parameters += [read_parameter(text, "environment") for text in env]
    settings = settings_for([bot], flags)
    rivals = settings_for([flags["against"]], flags).entries if flags["against"] else ()
    settings = replace(settings, name=f"tune-{settings.name}", entries=settings.entries + rivals)
    out = flags["out"] or default_path(settings, parameters, flags["by"])
    with ProgressBar(not flags["trace"], lambda: tuner.status) as progress:
        experiment = Experiment(out, hosting_of(flags), progress)
        tuner = Tuner(settings, parameters, experiment)
        try:
            tuning = tuner.tune(Budget(flags["games"], flags["time"]), flags["by"])
        except NeverPlays as error:
            tell_of_faults(error.sources, AUTHOR)
            raise
    to_use = as_variant(bot if variant_in(bot) else shlex.quote(bot), parameters, tuning.best)
    click.echo(tuning_text(tuning, flags["format"], to_use), nl=False)
    if flags["plot"]:
        draw_tuning(flags["plot"], tuning)
    end_experiment(experiment)
