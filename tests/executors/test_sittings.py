import json
import os
import sys
from collections import defaultdict
from contextlib import ExitStack

import pytest

from arena.executors.local.cores import choose_cores
from tests.support import wayward

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's CPU affinity")


def bids_by_process(arena, *flags):
    """For each process of the wayward bot: its cores, and the sets that it played."""
    games = arena.play([wayward("notes_its_process"), "greedy"], *flags, games=12)
    sets = {game["id"]: game["set"] for game in games}
    processes = defaultdict(list)
    for decision in arena.export("--decisions"):
        if decision["note"]:
            pid, cores = json.loads(decision["note"])
            processes[pid, tuple(cores)].append(sets[decision["game"]])
    return processes


def test_a_process_plays_several_games_but_never_the_same_deals_twice(arena):
    processes = bids_by_process(arena, "--jobs", 1)
    assert all(len(set(sets)) == len(sets) for sets in processes.values())
    assert len(processes) < 24
    assert {len(cores) for _, cores in processes} == {1}


@pytest.mark.slow
def test_a_process_stays_warm_from_one_short_pairing_to_the_next(arena):
    bots = [wayward("notes_its_process", name=f"bot{n}") for n in range(4)]
    games = {game["id"]: game for game in arena.play(bots)}
    sets = defaultdict(list)
    for decision in arena.export("--decisions"):
        if decision["note"]:
            sets[json.loads(decision["note"])[0]].append(games[decision["game"]]["set"])
    assert all(len(set(each)) == len(each) for each in sets.values())
    assert len(sets) <= 4 * len(games) / 2


def test_no_pin_leaves_the_bots_every_core(arena):
    everything = tuple(sorted(os.sched_getaffinity(0)))
    assert {cores for _, cores in bids_by_process(arena, "--no-pin")} == {everything}


def test_tables_get_cores_of_their_own_while_there_are_enough():
    cores = sorted(os.sched_getaffinity(0))
    with ExitStack() as claims:
        assert sorted(choose_cores(len(cores), 1, claims)) == [[core] for core in cores]
        assert sorted(choose_cores(1, len(cores), claims)[0]) == cores


def test_separate_runs_spread_over_the_cores(monkeypatch):
    mine = set(range(10**6 + 4 * os.getpid(), 10**6 + 4 * os.getpid() + 4))  # no real run's
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: mine)
    with ExitStack() as claims:
        chosen = [choose_cores(1, 1, claims)[0][0] for _ in range(8)]
    assert set(chosen[:4]) == set(chosen[4:]) == mine
