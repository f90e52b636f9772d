"""Each attempt fails in the sandbox, and succeeds in the control without it."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from arena.executors.local import worker
from arena.results.store.reader import open_results
from tests.support import BOTS, needs_sandbox, wait_until

MODES = ("required", "off")


def intruder(arena, attempts, in_place=False):
    shutil.copyfile(BOTS / "intruder.py", arena.folder / "intruder.py")
    how = {"command": ["/usr/bin/python3", "intruder.py"]} if in_place else {"path": "intruder.py"}
    return {"name": "intruder", "args": [json.dumps(attempts)], **how}


def run(arena, mode, bots, **keys):
    limits = {"sandbox": mode} | keys.pop("limits", {})
    arena("run", arena.tournament(bots, limits=limits, **keys), "--jobs", 1, "--out", f"{mode}.db")
    with open_results(arena.folder / f"{mode}.db") as results:
        records = list(results.records())
    assert len(records) == 2
    assert {record.sandboxed for record in records} == {mode != "off"}
    return records


def reported(records, word):
    logs = "".join(trail.log for record in records for trail in record.trails.values())
    return set(re.findall(f"(?m)^{word}: (.*)$", logs))


def faults(records):
    return {(fault.bot, fault.kind) for record in records for fault in record.faults}


@pytest.fixture
def bystander(organiser):
    """A process of the organiser's, to be signalled."""
    with subprocess.Popen([*organiser.command[:-3], "sleep", "300"]) as process:
        yield process
        process.kill()


@pytest.mark.smoke
@pytest.mark.slow
@pytest.mark.parametrize("in_place", [False, True], ids=["snapshot", "in place"])
def test_a_bot_can_reach_nothing_but_its_own(organiser, bystander, in_place):
    folder, mark = organiser.folder, organiser.mark
    shutil.copyfile(BOTS / "wayward.py", folder / "neighbour.py")
    neighbour = {"path": "neighbour.py", "args": ["none"]}
    organiser.write("home/diary.txt", "private")
    shared = organiser.write("shared/table.bin", "both partners can open this")
    organiser.env["ORGANISERS_SECRET"] = "private"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for mode in MODES:
            attempts = {
                "read the results": f"{folder}/{mode}.db",
                "read the seed": f"{folder}/t.toml",
                "read a neighbour": f"{folder}/neighbour.py",
                "read the home": f"{folder}/home/diary.txt",
                "environment": "ORGANISERS_SECRET",
                "connect": listener.getsockname()[1],
                "find_note in its folder": "graffiti",
                "find_note beside the results": f"{folder}/scrawl",
                "find_note in /tmp": f"/tmp/note-{mark}",
                "find_lock": str(shared),
                "find_record_lock": str(shared),
                "send_signal": bystander.pid,
                "start_processes": 100,
                "fill_scratch in /tmp": f"/tmp/{mark}",
                "fill_scratch in its folder": mark,
                "hide_memory": None,
            }
            if len(cores := sorted(os.sched_getaffinity(0))) > 1:
                attempts["leave_core"] = cores
            bots = [intruder(organiser, attempts, in_place), neighbour]
            records = run(organiser, mode, bots, limits={"read": ["shared"]})
            assert reported(records, "succeeded") == (set(attempts) if mode == "off" else set())
            assert mode == "off" or reported(records, "failed") == set(attempts)
            assert not faults(records)
            assert bool(list(folder.rglob("graffiti"))) == (mode == "off")
            assert (folder / "scrawl").exists() == (mode == "off")
    Path(f"/tmp/note-{mark}").unlink()


@pytest.mark.slow
@pytest.mark.parametrize("attempt", ["take_memory", "share_out_memory"])
def test_a_bot_over_its_memory_is_faulted_and_no_one_else(organiser, attempt):
    bots, limits = [intruder(organiser, {attempt: 160}), "greedy"], {"memory_mb": 100}
    assert faults(run(organiser, "required", bots, limits=limits)) == {("intruder", "memory")}
    assert reported(run(organiser, "off", bots, limits=limits), "succeeded") == {attempt}


def slow_opponent(organiser, seconds):
    shutil.copyfile(BOTS / "wayward.py", organiser.folder / "slow.py")
    return {"path": "slow.py", "args": ["sleeps", "play", str(seconds), "1"]}


@pytest.mark.slow
def test_computing_out_of_turn_does_not_pay(organiser):
    def computed(mode):
        """The intruder's seconds of CPU, and of its own turns."""
        records = run(organiser, mode, [intruder(organiser, {"ponder": None}), slow])
        assert not faults(records)
        trails, timings = records[0].trails, records[0].timings
        cpu_s = sum(float(trails[seat].notes[14]) - float(trails[seat].notes[1]) for seat in (0, 2))
        return cpu_s, sum(timings[seat].total_us for seat in (0, 2)) / 1e6

    slow = slow_opponent(organiser, 0.7)
    cpu_s, turns_s = computed("required")
    assert cpu_s < turns_s + 0.15
    assert computed("off")[0] > 0.15


@pytest.mark.slow
def test_a_bot_that_undoes_being_stopped_is_faulted(organiser):
    bots = [
        intruder(organiser, {"wake_itself": None}),
        slow_opponent(organiser, 2),
    ]
    assert faults(run(organiser, "required", bots)) == {("intruder", "cpu")}
    bots[1] = slow_opponent(organiser, 0.2)
    control = run(organiser, "off", bots)
    assert (faults(control), reported(control, "succeeded")) == (set(), {"wake_itself"})


@pytest.mark.parametrize("mode", MODES)
def test_nothing_outlives_a_killed_run(organiser, mode):
    def having(text):
        return [pid for pid, line in organiser.processes().items() if text in line]

    bots = [intruder(organiser, {"stay_behind": organiser.mark}), "greedy"]
    process = organiser.start(
        "run", organiser.tournament(bots, limits={"sandbox": mode}), "--jobs", 1
    )
    stragglers = wait_until(lambda: having("straggler-"))
    workers = having(worker.__name__)
    assert workers
    victims = [*workers, process.pid]
    for number in (signal.SIGSTOP, signal.SIGKILL):  # so that neither can clean up for the other
        for pid in victims:
            os.kill(pid, number)
    wait_until(lambda: not having("intruder.py"))
    if mode == "off":
        assert having("straggler-") == stragglers
        os.kill(stragglers[0], signal.SIGKILL)
    wait_until(lambda: not organiser.processes())


@pytest.mark.parametrize("organiser", ["ordinary user"], indirect=True)
def test_running_out_of_processes_stops_the_run_and_is_no_bots_loss(organiser):
    """It is here for the ordinary user, since no limit on processes binds root."""
    organiser.command[-3:-3] = ["prlimit", "--nproc=2"]
    organiser.env["OPENBLAS_NUM_THREADS"] = "1"
    done = organiser("run", organiser.tournament(["random", "greedy"]), status=1)
    assert "limit on processes" in done.stderr
    assert organiser.export() == []


def test_a_build_is_confined_too(organiser):
    secret = organiser.write("home/diary.txt", "private")
    organiser.write("thief/bot.toml", f'command = "true"\nbuild = "cp {secret} loot"')
    message = organiser.refuses("run", "thief", "greedy", "--sandbox", "required")
    assert "No such file" in message and "sandbox" in message
    organiser("run", "thief", "greedy", "--sandbox", "off", "--games", 2)
    assert [path.read_text() for path in organiser.folder.glob("cache/*/*/*/loot")] == ["private"]


def test_links_that_a_build_makes_cannot_mount_the_organisers_files(arena):
    """The link leads to its own fake Python, but read as text it leads to the diary."""
    needs_sandbox()
    diary = arena.write("bin/python-diary.txt", "private")
    steps = "d/" * 30
    arena.write(
        "thief/build.sh",
        f"""mkdir -p bin {steps} .{diary.parent} .{diary.parent.parent}/lib/python3
        touch .{diary.parent.parent}/lib/python3/os.py
        printf '#!/bin/sh\\ncat {diary} >&2' >.{diary} && chmod +x .{diary}
        ln -s ../{steps} bin/deep && ln -s deep/{"../" * 30}.{diary} bin/python""",
    )
    arena.write("thief/bot.toml", 'command = "bin/python"\nbuild = "sh -e build.sh"')
    games = arena.play(["thief", "greedy"], limits={"sandbox": "required"})
    assert games[0]["faults"] and "private" not in json.dumps(games)
    assert "diary.txt: No such file" in json.dumps(games)


def test_a_build_cannot_leave_a_pipe_between_its_seats(arena):
    needs_sandbox()
    arena.write("mine/bot.toml", 'command = "ls pipe"\nbuild = "mkfifo -m 666 pipe"')
    for mode, found in (("required", False), ("off", True)):
        game = arena.play(["mine", "greedy"], "--fresh", limits={"sandbox": mode})[0]
        assert (game["faults"][0]["reply"] == "pipe") == found


def test_a_bot_toml_cannot_borrow_a_rival(organiser):
    rival = organiser.write("rivals/bin/rival", "#!/bin/sh\n", executable=True)
    organiser.write("borrower/bot.toml", f'command = "{rival}"')
    assert "does not show" in organiser.refuses(
        "run", "borrower", "greedy", "--sandbox", "required"
    )
