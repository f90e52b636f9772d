"""The `arena` command, and the one place where failures become messages and exit statuses."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

import click

from arena import __version__
from arena.errors import HostError, InputError
from arena.system import system
from arena.text import printable, suggest
from arena.userfiles.writing import NO_ROOM, writing_to

FAILED, WRONG_INPUT, INTERRUPTED = 1, 2, 130

# Listed here so that `arena --help` imports none of them.
SECTIONS = {
    "For everyone": {
        "run": "Play a tournament, then print the standings.",
        "standings": "Print the standings of stored games.",
        "play": "Take a seat at the table yourself.",
        "rules": "Print the rules in force, as plain sentences.",
    },
    "For bot authors": {
        "new": "Start a bot from a working kit.",
        "check": "Check that a bot follows the protocol.",
        "review": "Show where a bot's points went, and which decisions cost it.",
        "games": "List stored games.",
        "replay": "Show one game, or put one of its decisions to a bot.",
        "ask": "Put a position to a bot, or test it on a file of them.",
        "submit": "Check a bot, and enter it in a tournament or a contest.",
        "schema": "Print the protocol's JSON Schema.",
    },
    "For researchers": {
        "compare": "Play two bots until one is shown to be stronger, or not.",
        "tune": "Search for the best values of a bot's parameters.",
        "export": "Print the games as JSON lines.",
    },
    "For organisers": {
        "report": "Write the standings and replays as static HTML.",
        "serve": "Host a contest site that takes uploads.",
        "invite": "Make a contestant's token, or a whole roster's.",
        "contest": "Run a contest: status, deadlines, marks, backups and more.",
        "verify": "Deal and referee every stored game again.",
        "cache": "Show or prune the bots' snapshots, builds and packages.",
    },
}
COMMANDS = {name: summary for section in SECTIONS.values() for name, summary in section.items()}

_WRONG_PATH = (
    errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP,
    errno.EEXIST,
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command `{cmd_name}`. {suggest(cmd_name, COMMANDS)}")
        gc.disable()  # imports make no garbage, and looking for it is a tenth of start-up
        command: click.Command = import_module(f"arena.cli.{cmd_name}").command
        gc.freeze()
        gc.enable()
        command.short_help = COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), text) for name, text in section.items()])

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # `head` has read enough, which is no failure
            _discard_output()


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: arena run demo",
)
@click.version_option(__version__, prog_name="spades-arena")
def arena() -> None:
    """Tournaments between Spades bots written in any language."""


def _discard_output() -> None:
    """Send standard output to the null device, or Python fails again at exit as it flushes."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _printing() -> Iterator[None]:
    try:
        with writing_to("standard output"):
            yield
    except OSError as error:
        if error.errno in system.closed_pipe_errors:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None
        raise


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(status)


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Or numpy's threads spin on every core for a tenth of a second after it is imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", newline="\n")
        system.prepare_terminal()
        # All that is printed goes through this one call, whose errors name no file.
        raw: Any = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        raw.write = _printing()(raw.write)
    try:
        sys.exit(arena.main(prog_name="arena", standalone_mode=False) or 0)
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        click.echo(printable(shown.getvalue()), err=True, nl=False)
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except InputError as error:
        _fail(str(error), WRONG_INPUT)
    except HostError as error:
        _fail(str(error), FAILED)
    except UnicodeEncodeError as error:
        _fail(f"{error.object[:100]!r} can't be written as {error.encoding}.", WRONG_INPUT)
    except MemoryError:
        _fail("The machine is out of memory.", FAILED)
    except OSError as error:
        if error.errno in NO_ROOM:
            _discard_output()
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
        _fail(cause, WRONG_INPUT if error.errno in _WRONG_PATH else FAILED)
