"""Running the site, until Ctrl-C or SIGTERM."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.host import usable_cores
from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.requirements import as_contest
from arena.contest.running.scheduler import Scheduler
from arena.contest.seeds import refuse_if_orphaned
from arena.executors.executor import Hosting
from arena.executors.local.cores import choose_cores
from arena.results.paths import site_folder_of
from arena.results.store.database import locked
from arena.tournament.config.settings import Tournament
from arena.web import editor
from arena.web.app import make_app
from arena.web.listening import listen, run_server, url_of
from arena.web.tables import Visiting


def serve(
    tournament: Tournament,
    out: Path,
    address: tuple[str, int],
    hosting: Hosting,
    max_bytes: int,
    announce: Callable[[str], None],
    say: Callable[[str], None],
    new_seed: bool = False,
    visiting: Visiting | None = None,
) -> None:
    """Serve a contest until Ctrl-C or SIGTERM. `announce` gets its URL, once it can be reached."""
    tournament, file_sha256 = as_contest(tournament), tournament.file_sha256()
    open_sandbox(tournament.limits, (), say)
    with listen(*address) as listener, locked(site_folder_of(out)), ExitStack() as claims:
        refuse_if_orphaned(out)
        contest = Contest(tournament, out, Ledger(out), max_bytes, new_seed)
        if tournament.anchor and tournament.anchor not in contest.field.lineups:
            say(
                f"The anchor, {tournament.anchor}, has not entered. Until it does, 1500 is average."
            )
        # One table's cores are always left over, for the pages and the checks.
        cores_per_table = tournament.limits.cores
        tables = hosting.jobs or max(1, usable_cores() // cores_per_table - 1)
        groups = max(tables + 1, usable_cores() // cores_per_table)
        cores = choose_cores(groups, cores_per_table, claims) if hosting.pin else [[]] * groups
        scheduler = Scheduler(contest, cores, tables, say)
        visiting = visiting and replace(visiting, cores=cores[-1])
        app, room = make_app(contest, scheduler.turns, say, visiting)
        works = [scheduler.run, room.keep]
        if trouble := editor.trouble():
            say(trouble)
        with contest.ledger.changing() as change:
            change.set_facts(served_at=url_of(listener), served_file_sha256=file_sha256)
        announce(url_of(listener))
        run_server(app, listener, works, say)
