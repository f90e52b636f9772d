import sys
from pathlib import Path

import click

from arena.cli import organising
from arena.cli.output import keep_output_private, say
from arena.contest.organiser import invitations
from arena.views.tables.table import for_excel, render

_ROSTERS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


@click.command(
    epilog="\b\nExamples:\n  arena invite class.toml ada\n"
    "  arena invite class.toml roster.csv --address https://example.org/spades/ > tokens.csv"
)
@organising.tournament
@click.argument("name", metavar="NAME|ROSTER")
@organising.roster_columns
@click.option("--new-tokens", is_flag=True, help="End the earlier tokens of all in the roster.")
@click.option(
    "--address", metavar="URL", help="Where people reach the site, for the links. It is remembered."
)
@organising.out
def command(
    tournament: str,
    name: str,
    name_column: str | None,
    team_column: str | None,
    new_tokens: bool,
    address: str | None,
    out: Path | None,
) -> None:
    """Print a token with which NAME signs in and uploads a bot. It replaces any that they had.

    Given a ROSTER, a CSV or .xlsx file, it prints that with a token and a sign-in link for each
    student. Their earlier tokens still work. It works at once, even while the site is running.
    """
    keep_output_private()
    is_roster = name.lower().endswith(_ROSTERS) or name_column or team_column or new_tokens
    roster = organising.roster_at(name, name_column, team_column) if is_roster else None
    organiser = organising.organiser_of(tournament, out, may_start=True)
    settings, ledger = organiser.tournament, organiser.ledger
    if address:
        invitations.set_address(ledger, address)
    if roster:
        table, tokens = invitations.invite_roster(settings, ledger, roster, say)
        click.echo(for_excel(render(table, "csv")).encode(), nl=False)
    else:
        tokens = [invitations.invite(settings, ledger, name, say)]
        click.echo(tokens[0])
    # Only now, so that a full disk leaves everyone their old way in.
    if new_tokens or not roster:
        invitations.revoke_older(ledger, tokens)
    contents = ledger.read()
    if not roster and sys.stderr.isatty():
        say(f"Send them this link, privately: {invitations.link_for(tokens[0], contents)}")
    if not contents.facts.address and (roster or sys.stderr.isatty()):
        site = invitations.address_of(contents)
        say(f"Links lead to {site}. If people reach the site elsewhere, give --address.")
