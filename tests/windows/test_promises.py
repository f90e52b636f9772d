"""What the referee promises, on Windows."""

import os
import signal
from contextlib import suppress

from tests.support import BOTS, PATIENCE_S, wait_until, wayward


def bot(habit, *arguments, name="wayward"):
    return wayward(habit, *arguments, name=name) | {"path": f"Z:{BOTS}/wayward.py"}


def faults_of(windows, habits, **keys):
    """Play each against a sample, and return the kinds and causes of its faults."""
    bots = [bot(*habit.split(), name=habit[:40]) for habit in habits]
    windows("run", windows.tournament(["greedy", *bots], format="gauntlet", **keys), "--jobs", 1)
    games = windows.export("--logs")
    assert len(games) == 2 * len(habits)
    faults = [fault for game in games for fault in game["faults"]]
    return {
        h: {(f["kind"], f["cause"]) for f in faults if f["bot"] == h[:40]} for h in habits
    }, faults


def test_bots_that_flood_crash_or_stay_are_dealt_with(windows):
    expected = {
        "prints_endlessly x": {("flood", "long_line")},
        "prints_endlessly NL": {("flood", "much_output")},
        "exits bid": {("crash", "exited")},
        "leaves_a_child": {("crash", "exited")},
        "says bid {id:ID,move:3}": {("malformed", "not_json")},
        "replies_oddly pieces": set(),
        f"notes {'x' * 10_000}": set(),  # more in all than its log's pipe holds
        "will_not_leave": set(),
    }
    found, faults = faults_of(windows, expected)
    assert found == expected
    assert {each["facts"].get("status") for each in faults if each["kind"] == "crash"} == {3, 4}
    assert not windows.processes()


def test_a_bot_that_hangs_is_timed_out_and_its_cpu_time_is_known(windows):
    found, faults = faults_of(windows, ["hangs busy 0"], clock={"move_ms": 300, "bank_ms": 0})
    assert found == {"hangs busy 0": {("timeout", "silent")}}
    assert all(each["facts"]["cpu_ms"] >= 100 for each in faults)


def test_a_bot_is_held_to_its_memory(windows):
    limits = {"sandbox": "auto", "memory_mb": 100}
    found, _ = faults_of(windows, ["hoards 200", "hoards 10"], limits=limits)
    assert found == {"hoards 200": {("memory", "over_memory")}, "hoards 10": set()}


def thinking_run(windows):
    """Start a run, and return it once a bot is in the middle of a move."""
    bots = [bot("waits_for_file", f"Z:{windows.folder}/go"), bot("will_not_leave", name="stays")]
    run = windows.start("run", windows.tournament(bots), "--jobs", 1)
    wait_until((windows.folder / "go.thinking").exists)
    return run


def test_ctrl_c_stops_a_run_which_then_resumes(windows):
    run = thinking_run(windows)
    assert "Another run is writing" in windows.refuses("run", "t.toml")
    for pid in windows.processes():  # all share one console
        os.kill(pid, signal.SIGINT)  # which Wine makes a Ctrl-C
    _, said = run.communicate(timeout=PATIENCE_S)
    assert run.returncode == 130 and "Traceback" not in said
    assert not windows.processes()
    windows.write("go", "")
    windows("run", "t.toml", "--jobs", 1)
    assert [game["faults"] for game in windows.export()] == [[], []]


def test_no_bot_outlives_a_run_and_its_workers_that_are_killed(windows):
    thinking_run(windows)
    for pid, command in windows.processes().items():
        if "wayward.py" not in command:
            with suppress(ProcessLookupError):  # it has gone with its launcher
                os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not windows.processes())
    windows.write("go", "")
    windows("run", "t.toml", "--jobs", 1)
    assert len(windows.export()) == 2
