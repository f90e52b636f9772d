"""A course of 300: the cost of a short pairing, the front page, and a rush at the deadline."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.requirements import as_contest
from arena.records.key import GameKey
from arena.results.store.writer import open_store
from arena.tournament.config.file import read_tournament
from arena.tournament.formats import format_of, setup_of
from arena.views.html.pages import Pages
from arena.views.privacy import Reader
from arena.web.caching import Board
from tests.benchmarks.measure import HERE, on_one_core, report, workshop
from tests.games import entrant, record_of
from tests.site.hosting import Site, contest_file, zipped
from tests.support import Arena

ENTRANTS, IN_A_RUN = 300, 60
_COLD = "from arena.tournament.schedule import Schedule; Schedule.awaited = lambda *_: ();"


def run():
    for part in (_pairings, _front_page, _rush):
        with workshop() as folder, Arena(folder) as arena:
            part(arena)


def _pairings(arena):
    """On one core, so time is CPU. A second run, with nothing to play, gives the time to start."""

    def seconds(size, patch="", *flags):
        bots = [{"name": f"bot-{n}", "path": "a.c"} for n in range(size)]
        arena.tournament(bots, limits={"sandbox": "required"})
        command = [sys.executable, "-c", f"{patch}import arena.__main__", "run", "t.toml", *flags]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, preexec_fn=on_one_core)
        return time.perf_counter() - began

    def each_ms(size, patch=""):
        taken = seconds(size, patch, "--fresh") - seconds(size)
        return 1000 * taken / (size * (size - 1) / 2)

    seconds(2)
    cold, warm = each_ms(16, _COLD), each_ms(IN_A_RUN)
    report("a pairing of two one-hand games, sandboxed: cold", cold, "ms")
    report(f"  warm, among {IN_A_RUN} entrants", warm, "ms")
    report("  warm over cold", warm / cold, "×", most=0.25)


def _front_page(arena):
    tournament = as_contest(read_tournament(arena.folder / contest_file(arena)))
    out = arena.folder / "t.db"
    contest = Contest(tournament, out, Ledger(out), 1)
    setup = setup_of(tournament, tuple(entrant(f"bot-{n}") for n in range(ENTRANTS)))
    with open_store(out) as store:
        store.enter(setup, replan=False)
        games = [record_of(store.terms, seed=seed) for seed in range(0, 404, 4)]

        def play(pairing):
            due = store.reserve(pairing, range(1))
            store.add(
                pairing,
                [
                    replace(games[n % 101], id=n, key=GameKey(pairing, 0, turn))
                    for n, _, turn in due
                ],
            )

        pairings = list(format_of(setup, tournament.layout).pairings())
        for pairing in pairings[5:]:
            play(pairing)
        store.commit()
        board, costs = Board(contest, Pages("t", Reader(), live=True)), []
        for pairing in pairings[:5]:
            began = time.process_time()
            board.make_front()
            costs.append(time.process_time() - began)
            play(pairing)
            store.commit()
    after = sorted(costs[1:])[2]
    report(f"the front page of {ENTRANTS}, all against all: first", costs[0], "s")
    report("  after a new game", after, "s")
    report("  that, over the first", after / costs[0], "×", most=0.1)


def _rush(arena):
    site = Site(arena, ["greedy"], rules={"max_hands": 100}, clock={"move_ms": 1000}).start()
    source = (HERE / "instant.c").read_text()
    tokens = [site.invite(f"student-{n}") for n in range(ENTRANTS)]
    began = time.monotonic()
    with ThreadPoolExecutor(ENTRANTS) as crowd:  # each differs, so each must be built
        bots = (zipped({"bot.c": f"/* {n} */ {source}"}) for n in range(ENTRANTS))
        assert {answer.status for answer in crowd.map(site.upload, tokens, bots)} == {202}
    report(f"{ENTRANTS} uploads at once: all accepted", time.monotonic() - began, "s")
    while len((standings := site.standings())["standings"]) <= ENTRANTS:
        assert time.monotonic() < began + 1800, site.log
        time.sleep(2)
    report(f"  all rated, on {os.cpu_count()} cores", time.monotonic() - began, "s", most=300)
    report("  games played by then", standings["games"])
    report("  forfeits", sum(row["forfeits"] for row in standings["standings"]), most=0)
    site.stop()
