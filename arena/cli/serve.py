import sys
from datetime import datetime
from importlib.util import find_spec
from typing import Unpack

import click

from arena.bots.sandbox.confined import NEEDS_LINUX
from arena.bots.source.archives import MAX_ZIP_BYTES
from arena.cli import options
from arena.cli.flags import Flags
from arena.cli.main import INTERRUPTED
from arena.cli.output import say
from arena.contest.location import find_site, remember_site
from arena.errors import HostError, InputError
from arena.executors.executor import Hosting
from arena.system import system
from arena.text import printable
from arena.tournament.config.file import find_tournament, read_tournament

_EXTRA = ("python_multipart", "markdown_it")
_MAX_UPLOAD_MB = MAX_ZIP_BYTES // 10**6


def _log(message: str) -> None:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    say("\n".join(f"{now} {line}" for line in printable(message).split("\n")))


class _Flags(Flags, total=False):
    host: str
    port: int
    max_upload_mb: int
    new_seed: bool
    visitors: int
    idle_minutes: float


@click.command(
    epilog="\b\nExamples:\n  arena serve class.toml\n  arena serve class.toml --host 0.0.0.0"
)
@click.argument("tournament", type=click.Path())
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="Where to listen. 127.0.0.1 is for this machine alone.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    show_default=True,
    help="The port. 0 takes any that is free.",
)
@click.option("--out", type=options.FILE, show_default="one in results/", help="The results file.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Tables at once. The default leaves a core for the site and its checks.",
)
@click.option("--no-pin", is_flag=True, help="Don't keep each table and check to its own core.")
@click.option(
    "--max-upload-mb",
    type=click.IntRange(1, _MAX_UPLOAD_MB),
    default=_MAX_UPLOAD_MB,
    metavar="N",
    show_default=True,
    help="The largest upload.",
)
@click.option(
    "--new-seed", is_flag=True, help="If a results file is lost for good, start its games over."
)
@click.option(
    "--visitors",
    type=click.IntRange(0, 100),
    default=0,
    metavar="N",
    help="Let visitors play the entrants in their browsers, at up to N tables at once.",
)
@click.option(
    "--idle-minutes",
    type=click.FloatRange(0, 1440, min_open=True),
    default=10,
    metavar="N",
    show_default=True,
    help="How long a visitor may go without a move, and keep the table.",
)
def command(tournament: str, **flags: Unpack[_Flags]) -> None:
    """Host a contest: live standings and replays, and uploads that are checked and then play.

    TOURNAMENT is a TOML file, whose `bots` may be empty. `arena invite` lets a contestant in.
    It prints the site's address, and runs until Ctrl-C. Started again, it goes on where it was.
    """
    if not system.can_confine:
        raise HostError(f"A contest runs strangers' bots in the sandbox, and {NEEDS_LINUX}")
    if not all(map(find_spec, _EXTRA)):
        raise InputError(
            "`arena serve` needs the `server` extra. In the arena's folder, run: "
            'pip install ".[server]"'
        )
    from arena.web.server import serve
    from arena.web.tables import Visiting

    file = find_tournament(tournament)
    settings = read_tournament(file)
    out = find_site(file, settings.name, flags["out"], to_serve=True)

    def announce(url: str) -> None:
        remember_site(file, out)
        click.echo(f"The contest is at {url}")
        _log(f"Serving {out} at {url}")

    for note in settings.notes:
        _log(note)
    serve(
        settings,
        out,
        (flags["host"], flags["port"]),
        Hosting(flags["jobs"], pin=not flags["no_pin"]),
        flags["max_upload_mb"] * 10**6,
        announce,
        _log,
        flags["new_seed"],
        Visiting(flags["visitors"], flags["idle_minutes"]) if flags["visitors"] else None,
    )
    _log("Stopped. Uploads and finished games are saved. To go on, run the same command again.")
    sys.exit(INTERRUPTED)
