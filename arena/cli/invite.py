import sys
from pathlib import Path
from typing import Any

import click

from arena.cli import organising
from arena.cli.output import keep_output_private, say
from arena.contest.organiser.invitations import invite, invite_roster
from arena.views.tables.table import render

_ROSTERS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


@click.command(
    epilog="\b\nExamples:\n  arena invite class.toml ada\n"
    "  arena invite class.toml roster.csv > tokens.csv"
)
@organising.tournament
@click.argument("name", metavar="NAME|ROSTER")
@click.option("--name-column", metavar="HEADING", help="The roster's column to name bots from.")
@click.option("--new-tokens", is_flag=True, help="Replace the tokens of those invited before too.")
@organising.out
def command(tournament: str, name: str, out: Path | None, **flags: Any) -> None:
    """Print a token with which a contestant uploads a bot, to play as NAME.

    Only its hash is kept. Inviting NAME again replaces the token. Given a ROSTER, a CSV file, it
    prints that with a token for each student who is new. It works at once, even while the site
    is running.
    """
    keep_output_private()
    if name.lower().endswith(_ROSTERS) or flags["name_column"] or flags["new_tokens"]:
        roster = organising.roster_at(name, flags["name_column"])
        organiser = organising.organiser_of(tournament, out, may_start=True)
        settings, ledger = organiser.tournament, organiser.ledger
        tokens = invite_roster(settings, ledger, roster, say, flags["new_tokens"])
        click.echo(render(tokens, "csv").encode(), nl=False)
        return
    organiser = organising.organiser_of(tournament, out, may_start=True)
    click.echo(invite(organiser.tournament, organiser.ledger, name, say))
    if sys.stderr.isatty():
        say(
            "Send it to them privately, with the site's address. They enter it on the page "
            '"Your bot", or run:\n  arena submit BOT --to URL --token TOKEN'
        )
