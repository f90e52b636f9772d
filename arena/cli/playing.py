"""The code that `run` and `compare` share."""

import shlex
import sys
from pathlib import Path
from typing import NoReturn

from arena.cli.flags import Flags
from arena.cli.main import INTERRUPTED
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.executor import Hosting, Tls
from arena.results.sources import Sources
from arena.results.tables.faults import groups_in_play
from arena.text import count
from arena.tournament.play import Run
from arena.views.privacy import Reader
from arena.views.tables.details import fault_story

# A class may have dozens of broken bots, and the standings should stay on the screen.
_FAULTS_SHOWN = 5


def hosting_of(flags: Flags) -> Hosting:
    files = [file for file in (flags["tls_ca_file"], flags["tls_cert"], flags["tls_key"]) if file]
    if files and not (len(files) == len(Tls.__struct_fields__) and flags["cluster"]):
        raise InputError("--tls-ca-file, --tls-cert and --tls-key go together, with --cluster.")
    tls = Tls(*files) if files else None
    return Hosting(flags["jobs"], not flags["no_pin"], flags["trace"], flags["cluster"], tls)


def tell_of_faults(sources: Sources, reader: Reader) -> None:
    groups = groups_in_play(sources.faults())
    for group in groups[:_FAULTS_SHOWN]:
        heading = f"{count(group.count, group.first.fault.kind + ' fault')}. The first:"
        say(f"\n{heading} {fault_story(group.first, reader)}")
    if len(groups) > _FAULTS_SHOWN:
        command = shlex.join(["arena", "standings", "--faults", *map(str, sources.databases)])
        say(f"\nThere are more: {command}")


def tally_of(run: Run) -> str:
    return f"Played {count(run.played, 'game')}, and kept {run.kept:,} from earlier runs."


def stop_with_advice(run: Run, out: Path | None) -> NoReturn:
    """Say how to resume an interrupted run, and exit.

    `out` is the results file to name, if the same command would not find it again.
    """
    words = [word for word in sys.argv[1:] if word != "--fresh"]
    command = shlex.join(["arena", *words, *(["--out", str(out)] if out else [])])
    say(f"\nInterrupted. {tally_of(run)} They are saved. To go on, run it again: {command}")
    sys.exit(INTERRUPTED)
