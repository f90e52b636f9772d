import sys
from collections.abc import Iterator
from functools import cache
from typing import Unpack

import click

from arena.check.steps import CheckReport
from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.flags import Flags
from arena.cli.main import FAILED
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.tournament.submission import check_as_submitted
from arena.views.check import worded
from arena.views.faults import AUTHOR
from arena.views.terminal.check import check_text, checks_text
from arena.views.terminal.style import show


@click.command(epilog="\b\nExamples:\n  arena check ./mine\n  arena check entries/* --for class")
@click.argument("bots", metavar="BOT...", nargs=-1, required=True, type=click.Path())
@options.like_tournament
@options.table_rules
@options.clock
@options.sandbox
@options.trace
@options.debug
@options.output_format
def command(bots: tuple[str, ...], **flags: Unpack[Flags]) -> None:
    """Check, step by step, that each BOT follows the protocol. A failure says what to fix.

    BOT is a file, a folder, an archive or a class's download. The exit status is 1 if any fails.
    """
    settings = settings_for(bots, flags, as_class=True)
    if not settings.entries:
        raise InputError("None of these is a bot.")
    warn = cache(say)  # or a missing sandbox is reported for every bot
    verdicts = []

    def reports() -> Iterator[CheckReport]:
        for entry in settings.entries:
            with leaving_no_strays():
                report = check_as_submitted(settings, entry, warn, flags["trace"])
            verdicts.append(report.passed)
            yield worded(report, AUTHOR)

    if len(bots) == len(settings.entries) == 1:
        show(check_text(next(reports()), flags["format"]), newline=False)
    else:
        for text in checks_text(reports(), flags["format"]):
            show(text, newline=False)
    if not all(verdicts):
        sys.exit(FAILED)
