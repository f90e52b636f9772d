"""Whether a busy host can move the clock, and whether a bot can."""

import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import trio

from arena.bots.sandbox.launch import Launch
from arena.records.messages import HandMessages, game_start
from arena.records.terms import Clock
from arena.referee.faults import BotFault
from arena.referee.seating import open_seats
from arena.referee.table import settled
from arena.results.store.reader import open_results
from arena.spades.dealing import Deals
from arena.spades.game import Game
from arena.spades.rules import CLASSIC
from arena.system.linux_timeslice import let_bots_go_first
from tests.benchmarks.measure import HERE, arena, report, workshop
from tests.referee.crowding import crowded_core

WAYWARD = HERE.parent / "programs" / "wayward.py"
LOOPS, MOVE_MS, GAMES = 8, 100, 18  # a bot makes 28 moves in each game
HANGS = ("asleep", "spinning", "threads", "children", "brief_children", "uncounted_children")


def honest_bot_on_a_crowded_core(where="itself", games=GAMES):
    bot = f'{{ path = "{WAYWARD}", args = {json.dumps(["computes", "0.03", where])} }}'
    Path("t.toml").write_text(
        f'games = {games}\nbots = [{bot}, "a.c"]\n[rules]\nmax_hands = 1\n'
        f"[clock]\nmove_ms = {MOVE_MS}\nbank_ms = 0\n"
    )
    with crowded_core(LOOPS):
        cost = arena("run", "t.toml", "--jobs", 1, "--out", f"{where}.db")
    with closing(sqlite3.connect(f"{where}.db")) as database:
        (faults,) = database.execute("SELECT count(*) FROM faults").fetchone()
    with open_results(Path(f"{where}.db")) as results:
        timings = [
            timing
            for key, _, timings in results.seats()
            for name, timing in zip(key.seats(CLASSIC.layout), timings, strict=True)
            if name == "wayward"
        ]
    moves = sum(each.decisions for each in timings)
    report(f"30 ms of {MOVE_MS} in {where}, {LOOPS} busy loops: moves", moves)
    report("  faults", faults, most=0)
    report("  a move, on the wall", 1000 * cost.seconds / moves, "ms")
    report("  a move, as billed", sum(each.total_us for each in timings) / 1000 / moves, "ms")
    report("  the worst, as billed", max(each.worst_us for each in timings) / 1000, "ms")


async def time_to_time_out(how, move_ms):
    launch = Launch((sys.executable, "-SE", str(WAYWARD), "hangs", how), ".")
    async with open_seats([("hung", launch)], Clock(move_ms, bank_ms=0)) as (seat,):
        seat.tell(game_start(CLASSIC, 0))
        await seat.start()
        request, began = HandMessages(Game(CLASSIC, Deals("", "", 0))).request(), time.monotonic()
        try:
            await settled(seat.ask(request))
        except BotFault as fault:
            assert fault.kind == "timeout"
        taken = time.monotonic() - began
        seat.kill()
    return 1000 * taken / move_ms


def hung_bots():
    let_bots_go_first()  # as a worker does
    for move_ms in (MOVE_MS, 1000):
        for how in HANGS:
            with crowded_core(0):
                ratio = median(trio.run(time_to_time_out, how, move_ms) for _ in range(3))
            report(f"timed out at {move_ms:,} ms, over that: {how}", ratio, "×", most=1.2)


def run():
    report("load average", os.getloadavg()[0])
    with workshop():
        hung_bots()
        honest_bot_on_a_crowded_core()
        honest_bot_on_a_crowded_core("children", games=2)
