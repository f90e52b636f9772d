import math
import os
import shlex
import time
from pathlib import Path
from typing import Unpack

import click

from arena import shipped
from arena.bots.languages import SOURCE_ENDINGS
from arena.bots.source.finding import entries_in
from arena.bots.source.names import is_archive
from arena.cli import options
from arena.cli.flags import Flags, extra_tables_in, overrides_in
from arena.cli.output import ProgressBar, say
from arena.cli.playing import hosting_of, stop_with_advice, tally_of, tell_of_faults
from arena.errors import InputError
from arena.results import paths
from arena.results.sources import Sources
from arena.tournament.config.file import find_tournament, loose_tournament, read_tournament
from arena.tournament.config.settings import DEFAULT_GAMES, MAX_GAMES
from arena.tournament.play import play_tournament
from arena.views.faults import ORGANISER
from arena.views.tables.summary import draw_standings, summary


class _Flags(Flags, total=False):
    gauntlet: bool
    same_deals: bool
    fresh: bool
    skip_broken: bool


@click.command(epilog="\b\nExamples:\n  arena run demo\n  arena run ./mine heuristic --games 200")
@click.argument(
    "what", nargs=-1, required=True, metavar="TOURNAMENT | BOT BOT...", type=click.Path()
)
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    metavar="N",
    show_default=f"{DEFAULT_GAMES}",
    help="Games per pairing.",
)
@options.time
@click.option("--gauntlet", is_flag=True, help="Play only the first entrant against each other.")
@click.option("--same-deals", is_flag=True, help="A gauntlet in which all get the same deals.")
@options.game_rules
@options.clock
@click.option("--fresh", is_flag=True, help="Start over, keeping the old results beside the new.")
@click.option("--skip-broken", is_flag=True, help="Leave out bots that can't be built or found.")
@options.hosting
@options.debug
@options.output_format
@options.extra_tables
@options.plot
def command(what: tuple[str, ...], **flags: Unpack[_Flags]) -> None:
    """Play what is still unplayed, then print the standings.

    TOURNAMENT is a TOML file, or the name of one that ships, such as demo. BOT is a file, a
    folder, an archive, a class's download, or the name of a sample, such as heuristic. A flag
    overrides the file.
    """
    overrides = overrides_in(flags)
    is_loose = len(what) > 1 or _is_a_class(what[0])
    if is_loose:
        tournament = loose_tournament(what, overrides, say, as_class=True)
        default = paths.unused(
            paths.path_for(f"{tournament.name[:60]}-{time.strftime('%F-%H%M%S')}")
        )
    else:
        tournament = read_tournament(_file_for(what[0]), overrides)
        default = paths.path_for(tournament.name)
        if flags["debug"]:  # games with no clock must not be counted with the real ones
            default = paths.unused(paths.path_for(f"{tournament.name}-debug"))
    if is_loose and flags["time"] and not flags["games"]:
        tournament = tournament.open_ended()
    for note in tournament.notes:
        say(note)
    out = flags["out"] or default
    if paths.has_been_served(out):
        raise InputError(
            f"{out} belongs to a contest site, whose uploads `arena run` would drop from the "
            "standings. Go on with `arena serve`, or choose another --out."
        )

    deadline = time.monotonic() + (flags["time"] or math.inf)

    def time_left() -> str:
        return f"{max(0, deadline - time.monotonic()):,.0f} s left"

    status = time_left if flags["time"] else None
    with ProgressBar(not (flags["trace"] or flags["debug"]), status) as progress:
        run = play_tournament(
            tournament, out, hosting_of(flags), progress, flags["fresh"], flags["skip_broken"],
            deadline=deadline,
        )  # fmt: skip
    sources = Sources([out])
    click.echo(summary(sources, flags["format"], extra_tables_in(flags)), nl=False)
    draw_standings(flags["plot"], sources)
    if not flags["faults"]:
        tell_of_faults(sources, ORGANISER)
    if not run.finished:
        stop_with_advice(run, out if (is_loose or flags["debug"]) and not flags["out"] else None)
    say(f"\n{tally_of(run)} The games are in {out}.")


def _is_a_class(text: str) -> bool:
    is_there = os.path.exists(text) and not os.path.exists(f"{text}.toml")
    return is_there and len(entries_in(Path(text).absolute(), lambda _: None)) > 1


def _file_for(text: str) -> Path:
    _refuse_lone_bot(text)
    path = find_tournament(text)
    if path == shipped.TOURNAMENTS / "class.toml" and os.path.isdir("entries"):
        raise InputError(
            "`class` is the template that ships with the arena, and does not see ./entries. "
            f"Copy it here first: cp {shlex.quote(str(path))} ."
        )
    return path


def _refuse_lone_bot(text: str) -> None:
    ending = os.path.splitext(text)[1].lower()
    is_tournament = ending == ".toml" or any(
        os.path.exists(f"{folder}{text}.toml") for folder in ("", f"{shipped.TOURNAMENTS}/")
    )
    is_bot = (
        text in shipped.SAMPLE_NAMES
        or os.path.isdir(text)
        or ending in SOURCE_ENDINGS
        or is_archive(text)
    )
    if is_bot and not is_tournament:
        raise InputError(
            f"{text} is one bot, and a tournament needs at least two entrants. "
            f"Try: arena run {text} heuristic"
        )
