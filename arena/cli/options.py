"""Options that several commands share, so that they are spelt and explained alike."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from arena.bots.sandbox.limits import SandboxMode
from arena.spades.rules import MAX_POINTS, OPTIONS, PRESETS
from arena.text import suggest
from arena.tournament.config.settings import MAX_MILLISECONDS
from arena.userfiles.section import plain

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


FILE = click.Path(dir_okay=False, path_type=Path)
_PEM = click.Path(exists=True, dir_okay=False)

results = click.argument("results", required=False, type=click.Path())

output_format = click.option(
    "--format",
    type=choice("table", "json", "csv", "markdown"),
    default="table",
    help="How to print the result.",
)

extra_tables = together(
    click.option("--crosstable", is_flag=True, help="Add each entrant's games against each other."),
    click.option("--stats", is_flag=True, help="Add bids, contracts, nils and thinking times."),
    click.option("--faults", is_flag=True, help="Add the faults, with what to fix."),
    click.option("--history", is_flag=True, help="Add a ladder's ratings over time."),
)

like_tournament = click.option(
    "--for",
    "like",
    metavar="TOURNAMENT|URL",
    help="Use this tournament's or site's rules, clock, limits and added files.",
)

sandbox = click.option(
    "--sandbox",
    type=choice(*get_args(SandboxMode)),
    help="Confine the bots: where the machine can (the default), always, or never.",
)

trace = click.option("--trace", is_flag=True, help="Show every line to and from the bots.")

debug = click.option(
    "--debug",
    is_flag=True,
    help="Run your bot from its own folder, with the terminal and with no clock or sandbox.",
)

save = click.option(
    "--save", type=FILE, help="Write the bot's input lines here, to run it in any debugger."
)


def by(default: str) -> Callable[[Command], Command]:
    text = "Duplicate whole games, or single hands, which is quicker."
    kinds = choice("games", "hands")
    return click.option("--by", type=kinds, default=default, show_default=True, help=text)


def _seconds(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *(s|m|h|)(?:ecs?|ins?|rs?)?", text.strip().lower())
    if not (found and float(found[1])):
        raise click.BadParameter("give a length of time, such as 90s, 10m or 2h.")
    return float(found[1]) * {"m": 60, "h": 3600}.get(found[2], 1)


time = click.option(
    "--time", metavar="TIME", callback=_seconds, help="Play for about this long: 90s, 10m or 2h."
)


def _drawable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from arena.views.figures import refuse_unless_drawable  # most commands never need it

        refuse_unless_drawable(path)
    return path


plot = click.option(
    "--plot", type=FILE, callback=_drawable, help="Also save a figure, as .svg, .png or .pdf."
)


def _rules(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[Any, ...]:
    pairs = [text.partition("=") for text in given]
    for key, sign, _value in pairs:
        if not sign:
            raise click.BadParameter(f"give a key and its value, such as jokers=true, not {key}.")
        if plain(key) not in ("preset", *OPTIONS):
            raise click.BadParameter(f"there is no rule `{key}`. {suggest(key, OPTIONS)}")
    return tuple((plain(key), value.strip().strip("\"'")) for key, _sign, value in pairs)


table_rules = together(
    click.option(
        "--rule",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_rules,
        help="Any option of the rules, such as jokers=true. It can be repeated.",
    ),
    click.option("--rules", "preset", type=choice(*PRESETS), help="The rules' preset."),
    click.option("--players", type=int, metavar="N", help="The table's size: 2, 3, 4, 6 or 8."),
    click.option(
        "--target", type=click.IntRange(1, MAX_POINTS), metavar="N", help="The score that wins."
    ),
)

game_rules = together(
    table_rules,
    click.option("--seed", metavar="TEXT", show_default="a random secret", help="Fixes the deals."),
)

clock = together(
    click.option(
        "--move-ms", type=click.IntRange(1, MAX_MILLISECONDS), metavar="N", help="Time for a move."
    ),
    click.option("--no-clock", is_flag=True, help="Let nothing time out, as for a debugger."),
)

hosting = together(
    click.option("--out", type=FILE, show_default="one in results/", help="The results file."),
    click.option(
        "--jobs",
        type=click.IntRange(1, 100_000),
        metavar="N",
        show_default="one for each usable core",
        help="Tables at once.",
    ),
    click.option("--no-pin", is_flag=True, help="Don't keep each table to its own core."),
    click.option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    click.option("--tls-ca-file", type=_PEM, help="For a cluster with TLS: its authority."),
    click.option("--tls-cert", type=_PEM, help="For a cluster with TLS: your certificate."),
    click.option("--tls-key", type=_PEM, help="For a cluster with TLS: your key."),
    sandbox,
    trace,
)
