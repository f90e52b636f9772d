import sys
from typing import Any

import click

from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.main import FAILED
from arena.cli.output import say
from arena.executors.strays import leaving_no_strays
from arena.tournament.submission import check_under
from arena.views.check import check_text
from arena.views.terminal import show


@click.command(epilog="\b\nExamples:\n  arena check ./mine\n  arena check ./mine --for class")
@click.argument("bot", type=click.Path())
@options.like_tournament
@options.table_rules
@options.clock
@options.sandbox
@options.trace
@options.output_format
def command(bot: str, **flags: Any) -> None:
    """Check, step by step, that BOT follows the protocol. A failure says what to fix.

    BOT is a file, a folder or a zip. The exit status is 1 if it fails.
    """
    settings = settings_for([bot], flags)
    with leaving_no_strays():
        report = check_under(settings, settings.entries[0], say, flags["trace"])
    show(check_text(report, flags["format"]), newline=False)
    if not report.passed:
        sys.exit(FAILED)
