"""What the machine does wrong. None of it is ever a bot's loss."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from arena.executors.local import worker
from tests.support import wait_until, wayward


def stored(arena, name="results/t.db"):
    if not (arena.folder / name).exists():
        return 0
    with closing(sqlite3.connect(arena.folder / name)) as database:
        return database.execute("SELECT count(*) FROM games").fetchone()[0]


def workers(arena):
    return [pid for pid, command in arena.processes().items() if worker.__name__ in command]


def start_thinking(arena, *flags, other="greedy", **keys):
    """A run in which a bot thinks until the returned file is made."""
    gate = arena.folder / "gate"
    run = arena.start(
        "run", arena.tournament([wayward("waits_for_file", gate), other], **keys), *flags
    )
    wait_until((arena.folder / "gate.thinking").exists)
    return run, gate


@pytest.mark.slow
def test_one_seed_gives_the_same_games_for_any_jobs_and_after_kill_9(arena):
    file = arena.tournament(["random", "greedy", "heuristic"], games=100)
    arena("run", file, "--jobs", 1, "--out", "one.db")
    arena("run", file, "--jobs", 2, "--out", "two.db")

    run = arena.start("run", file, "--jobs", 2)
    wait_until(lambda: stored(arena))
    run.kill()
    wait_until(lambda: not arena.processes())
    assert 0 < arena.json("standings")["games"] < 300
    shutil.copy(arena.folder / "results/t.db", arena.folder / "copy.db")
    assert stored(arena, "copy.db") == stored(arena)

    run = arena.start("run", file, "--jobs", 1)
    os.kill(wait_until(lambda: workers(arena))[0], signal.SIGKILL)
    assert "played again" in run.communicate()[1]
    assert run.returncode == 0

    expected = arena("export", "one.db").stdout
    assert expected.count("\n") == 300
    assert arena("export", "two.db").stdout == expected
    assert arena("export", "results/t.db").stdout == expected


@pytest.mark.parametrize("victims", ["run", "worker", "both"])
def test_kill_9_leaves_no_process_even_of_a_bot_that_will_not_leave(arena, victims):
    stubborn = wayward("will_not_leave", name="stubborn")
    gate = arena.folder / "gate"
    file = arena.tournament([stubborn, wayward("waits_for_file", gate, name="a-thinker")])
    run = arena.start("run", file, "--jobs", 2)
    wait_until(lambda: sum("time.sleep(300)" in c for c in arena.processes().values()))
    before = set(arena.processes()) - {run.pid}
    doomed = {"run": [run.pid], "worker": workers(arena), "both": [run.pid, *workers(arena)]}
    assert doomed["worker"]
    for pid in doomed[victims]:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not before & set(arena.processes()))
    assert stored(arena) == 0


def test_a_daemon_that_a_bot_starts_is_ended(arena):
    assert not any(game["faults"] for game in arena.play([wayward("starts_a_daemon"), "greedy"]))
    assert not arena.processes()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_ends_every_bot_and_says_how_to_go_on(arena, number):
    run, gate = start_thinking(arena, "--no-clock", other=wayward("will_not_leave", name="x"))
    run.send_signal(number)
    stdout, stderr = run.communicate()
    assert run.returncode == 130
    assert "t: 0 games" in stdout and "arena run t.toml --no-clock" in stderr
    assert not arena.processes()
    gate.touch()
    arena("run", "t.toml", "--no-clock")
    assert [game["faults"] for game in arena.export()] == [[], []]


@pytest.mark.slow
@pytest.mark.parametrize("whom", ["everything", "the referee"])
def test_a_suspension_longer_than_the_clock_is_no_timeout(arena, whom):
    run, gate = start_thinking(arena, "--jobs", 1, clock={"move_ms": 2500, "bank_ms": 0})
    stopped = list(arena.processes()) if whom == "everything" else [run.pid, *workers(arena)]
    for pid in stopped:
        os.kill(pid, signal.SIGSTOP)
    gate.touch()
    time.sleep(3)
    for pid in stopped:
        os.kill(pid, signal.SIGCONT)
    assert run.wait() == 0
    assert [game["faults"] for game in arena.export()] == [[], []]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        (resource.RLIMIT_NOFILE, 20, "Too many open files"),
        (resource.RLIMIT_FSIZE, 70_000, "disk"),
    ],
)
def test_running_out_stops_with_the_cause_and_keeps_what_was_stored(arena, limit, value, cause):
    file = arena.tournament(["random", "greedy"], games=200)
    arena("run", file, "--games", 2)
    done = arena(
        "run", file, status=1, preexec_fn=lambda: resource.setrlimit(limit, (value, value))
    )
    assert cause in done.stderr
    arena("verify")
    assert 2 <= len(games := arena.export()) < 200
    assert not any(game["faults"] for game in games)


def test_a_second_run_on_one_file_is_refused_while_standings_still_work(arena):
    start_thinking(arena)
    assert "Another run" in arena.refuses("run", "t.toml")
    assert "Another run" in arena.refuses("run", "t.toml", "--fresh")
    assert arena.json("standings")["waiting"] == ["wayward", "greedy"]


def test_output_piped_to_head_ends_quietly(arena):
    arena("run", arena.tournament(["random", "greedy"], games=200))
    export = arena.start("export", "--decisions")
    assert subprocess.run(["head", "-n1"], stdin=export.stdout, capture_output=True).stdout
    export.stdout.close()
    assert (export.wait(), export.stderr.read()) == (0, "")


def test_a_full_disk_under_the_output_is_reported(arena):
    if not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    with open("/dev/full", "w") as full:
        assert "No space left" in arena("schema", stdout=full, status=1).stderr
