import re
import shlex
import sys
from pathlib import Path
from typing import Unpack

import click

from arena.bots.source.entry import Entry, locate
from arena.bots.source.finding import entry_at
from arena.bots.source.variants import variant_in
from arena.cli import options
from arena.cli.authoring import refuse_missing, settings_for
from arena.cli.flags import Flags
from arena.cli.main import FAILED
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.text import listing, one_line
from arena.tournament.config.file import find_tournament
from arena.tournament.entries_folder import Place
from arena.tournament.submission import submit
from arena.userfiles.paths import path_from
from arena.views.check import worded
from arena.views.faults import AFAR
from arena.views.terminal.check import check_text
from arena.views.terminal.style import show

# A host, with any port and path.
_ADDRESS = re.compile(
    r"(localhost|[\w-]+(\.[\w-]+)+|\[[\da-f:]+\]|[\w-]+(?=:))(?P<port>:\d+)?(/.*)?"
)


@click.command(
    epilog="\b\nExamples:\n  arena submit ./mine --to class.toml\n"
    "  arena submit ./mine --to https://contest.example.org --token TOKEN"
)
@click.argument("bot", type=click.Path())
@click.option("--to", required=True, metavar="TOURNAMENT|URL", help="A file, or a contest site.")
@click.option("--name", metavar="NAME", show_default="the bot's", help="The name to play under.")
@click.option(
    "--token", envvar="ARENA_TOKEN", metavar="TOKEN", help="For a site. Or set ARENA_TOKEN."
)
@options.sandbox
def command(bot: str, to: str, name: str | None, token: str | None, **flags: Unpack[Flags]) -> None:
    """Check BOT under a tournament's rules, clock and limits, and enter a copy of it.

    The copy goes to entries/NAME beside the file, where the next `arena run` finds it.
    Submitting again replaces it. A bot that fails changes nothing, and the exit status is 1.
    """
    refuse_missing([bot])
    _refuse_variant(bot)
    if "://" in to:
        entered = _to_site(entry_at(locate(bot)), to, name, token)
    else:
        entered = _to_file(entry_at(locate(bot)), to, name, flags)
    if not entered:
        sys.exit(FAILED)


def _refuse_variant(bot: str) -> None:
    if variant := variant_in(bot):
        settings = [f"{name}={value}" for name, value in variant.variant_env.items()]
        raise InputError(
            f"An entry is only the bot's files, so it would play without "
            f"`{shlex.join([*settings, *variant.args])}`. Make those its defaults, in its code or "
            "in the `command` of a bot.toml. Then submit its path alone."
        )


def _to_site(bot: Entry, url: str, name: str | None, token: str | None) -> bool:
    from arena.web.client import submit_to_site

    if name is not None:
        raise click.UsageError("--name is for a file. On a site, your token says who you are.")
    if not (token and token.strip()):
        raise click.UsageError("A site needs your token: give --token, or set ARENA_TOKEN.")
    return submit_to_site(bot, url, token.strip(), say)


def _tournament_file(target: str) -> Path:
    try:
        return find_tournament(target)
    except InputError as error:
        address = _ADDRESS.fullmatch(target)
        if not address or target.lower().endswith(".toml"):
            raise
        if address["port"] or target.startswith(("localhost", "127.")):
            raise InputError(f"A site's address needs its scheme: --to http://{target}") from None
        raise InputError(f"{error} If it is a site, write https://{target}, or http://.") from None


def _to_file(bot: Entry, to: str, name: str | None, flags: Flags) -> bool:
    place = Place(_tournament_file(to), bot.name if name is None else name)
    with leaving_no_strays():
        report, replaced, file_edited = submit(
            bot, place, settings_for([], flags | {"like": to}), say
        )
    show(check_text(worded(report, AFAR), "table"), newline=False)
    if not report.passed:
        say("\nIt was not entered, and nothing has changed.")
        return False
    entrants = place.entrants()
    names = listing(entry.name for entry in entrants)
    where = path_from(".", entrants[0].path or place.path)
    show(one_line(f"{'Replaced' if replaced else 'Entered'} {where}, which plays as {names}."))
    if file_edited:
        say(f"It was added to `bots` in {place.file}.")
    if place.lacks_a_team():
        say("It won't play until a team under [teams] names it.")
    say(f"Next: arena run {shlex.quote(str(place.file))}")
    return True
