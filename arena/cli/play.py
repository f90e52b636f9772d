import secrets
from typing import Any

import click

from arena.bots.field import ready_field, refuse_broken
from arena.bots.source.entry import locate
from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.records.fault import Fault
from arena.records.terms import Terms
from arena.referee.person_game import play_with_person, seat_bots
from arena.views.faults import AUTHOR, fault_text, own_fault_text
from arena.views.terminal.person import Left, Person

_USUAL_BOT = "heuristic"


@click.command(
    epilog="\b\nExamples:\n  arena play\n  arena play counter --partner ./mine --target 200\n"
    "  arena play --players 2"
)
@click.argument("bots", nargs=-1, metavar="[BOT]...", type=click.Path())
@click.option("--partner", metavar="BOT", help="The bot that sits opposite you, on your side.")
@options.like_tournament
@options.game_rules
@options.clock
@options.sandbox
def command(bots: tuple[str, ...], partner: str | None, **flags: Any) -> None:
    """Take a seat at the table yourself. Type cards as qs or 10h, and `quit` to leave.

    The BOTs fill the other seats from your left, repeating if there are too few. The default is
    heuristic. You have no clock, and the game is not stored.
    """
    bots = bots or (_USUAL_BOT,)
    given = {locate(bot): bot for bot in ([*bots, partner] if partner else bots)}
    settings = settings_for(list(given.values()), flags)
    names = {path: entry.name for path, entry in zip(given, settings.entries, strict=True)}
    seated = [names[locate(bot)] for bot in seat_bots(bots, partner, settings.layout)]
    terms = Terms(settings.rules, settings.clock, settings.seed or secrets.token_hex())

    with leaving_no_strays():
        field = ready_field(settings.entries, settings.limits, settings.secrets, say)
        refuse_broken(settings.entries, field)
        field.tell_notes(say)
        launches = [(name, field.prepared[name].launch) for name in seated]
        try:
            record = play_with_person(
                Person(seated), launches, terms, settings.limits.faults_allowed
            )
        except Left:
            return say("You left the table.")
    if isinstance(record, Fault):
        raise InputError(own_fault_text(record, AUTHOR))
    # Only now, since a fault's sentence may give away the bot's cards.
    for fault in record.faults:
        say(f"\n{fault_text(fault, AUTHOR)}")
