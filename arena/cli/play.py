import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Unpack

import click
from msgspec.structs import replace

from arena.bots.field import Field
from arena.bots.source.entry import locate
from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.flags import Flags
from arena.cli.main import INTERRUPTED
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.play.game import CasualGame, Invitation
from arena.play.hints import Adviser
from arena.play.seats import YOU, seat_bots
from arena.referee.person_game import PERSON_SEAT
from arena.results import paths
from arena.results.store.database import locked
from arena.shipped import SAMPLES
from arena.spades.decisions import Request
from arena.system import system
from arena.views.faults import AUTHOR, fault_text
from arena.views.terminal.person import Person

# The sample is named by its path, so that a folder of the same name does not take its seat.
_USUAL_BOT = str(SAMPLES / "heuristic")


class _Flags(Flags, total=False):
    browser: bool
    port: int | None


@click.command(
    epilog="\b\nExamples:\n  arena play\n  arena play counter --partner ./mine --target 200\n"
    "  arena play --players 2\n  arena play search --browser"
)
@click.argument("bots", nargs=-1, metavar="[BOT]...", type=click.Path())
@click.option("--partner", metavar="BOT", help="The bot that sits opposite you, on your side.")
@click.option("--browser", is_flag=True, help="Play at a card table in your browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    show_default="any that is free",
    help="Where that table is, on this machine.",
)
@click.option("--out", type=options.FILE, help="Save the games in this results file.")
@options.like_tournament
@options.game_rules
@options.clock
@options.sandbox
def command(bots: tuple[str, ...], partner: str | None, **flags: Unpack[_Flags]) -> None:
    """Take a seat at the table yourself. Type cards as qs or 10h, `hint` for advice, and
    `quit` to leave.

    The BOTs fill the other seats from your left, repeating if there are too few. The default is
    heuristic. You have no clock. A saved game can be replayed and reviewed like a bot's.
    """
    if flags["port"] is not None and not flags["browser"]:
        raise InputError("--port is for the table in a browser. Add --browser.")
    out = flags.pop("out")
    bots = bots or (_USUAL_BOT,)
    given = {locate(bot): bot for bot in ([*bots, partner] if partner else bots)}
    settings = settings_for(list(given.values()), flags)
    names = {path: entry.name for path, entry in zip(given, settings.entries, strict=True)}
    seated = [names[locate(bot)] for bot in seat_bots(bots, partner, settings.layout)]
    if out:
        settings = replace(settings, secrets=(*settings.secrets, out.absolute()))
    invitation = Invitation(settings, seated)

    with locked(out) if out else nullcontext(), leaving_no_strays():
        game = CasualGame(invitation, out)
        field = invitation.ready(say)
        field.tell_notes(say)
        if flags["browser"]:
            _in_the_browser(invitation, out, flags["port"] or 0)
        else:
            _in_the_terminal(invitation, game, field, out)


def _in_the_terminal(
    invitation: Invitation, game: CasualGame, field: Field, out: Path | None
) -> None:
    adviser = Adviser(invitation.settings, say)

    async def hint(request: Request) -> str:
        return (await adviser.hint(request))[1]

    person = Person(invitation.seated, hint)
    record = game.play(person, field)
    if person.has_left:
        say("You left the table.")
    # Only now, since a fault's sentence may give away the bot's cards.
    for fault in record.faults:
        if fault.seat != PERSON_SEAT:
            say(f"\n{fault_text(fault, AUTHOR)}")
    if person.wants_it_saved and not out:
        out = paths.unused(paths.path_for("play"))
        with locked(out):
            game.save(record, out)
    elif out:
        game.save(record, out)
    if out:
        file = shlex.quote(str(out))
        say(f"It is saved. To see it with all hands open: arena replay {record.id} {file}")
        if record.hands:
            say(f"To review it: arena review {file} --bot {YOU} --game {record.id}")


def _in_the_browser(invitation: Invitation, out: Path | None, port: int) -> None:
    from arena.web.own_table import host_table

    def announce(url: str) -> None:
        click.echo(f"Your table is at {url}")
        kept = f"Finished games are saved in {out}." if out else "Add --out FILE to keep the games."
        say(f"Ctrl-C closes it. {kept}")
        # With no desktop, it would start a text browser in this terminal.
        if system.has_desktop() and sys.stdout.isatty():
            click.launch(url)

    host_table(invitation, out, port, announce, say)
    sys.exit(INTERRUPTED)
