import sys
from pathlib import Path

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.invitations import invite
from arena.results import paths
from arena.tournament.config.file import find_tournament, read_tournament


@click.command(epilog="Example: arena invite class.toml ada")
@click.argument("tournament", type=click.Path())
@click.argument("name")
@click.option("--out", type=options.FILE, help="The results file, if `serve` is given one.")
def command(tournament: str, name: str, out: Path | None) -> None:
    """Print a token with which a contestant uploads a bot, to play as NAME.

    Only its hash is kept. Inviting NAME again replaces the token. It works at once, even while
    the site is running.
    """
    settings = read_tournament(find_tournament(tournament))
    click.echo(invite(settings, out or paths.path_for(settings.name), name, say))
    if sys.stderr.isatty():
        say(
            "Send it to them privately, with the site's address. They enter it on the page "
            '"Your bot", or run:\n  arena submit BOT --to URL --token TOKEN'
        )
