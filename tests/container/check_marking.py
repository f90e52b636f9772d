"""The documented commands for marking. `make test-container` runs this file."""

import csv
import json
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from arena.results.store.reader import open_results
from arena.shipped import LANGUAGES
from tests.container.podman import SCRATCH, attempts_that, documented, shell
from tests.support import BOTS, ROOT, Arena

TEACHER = (SCRATCH / "home").stat()
SELF_TEST = "arena run greedy random --games 2 --sandbox required --out /tmp/t.db"


@pytest.fixture
def course():
    """A folder that is to be the ordinary user's, who can't enter pytest's own."""
    with tempfile.TemporaryDirectory(" Zoë's class", dir=SCRATCH) as name, Arena(Path(name)) as own:
        yield own


def command_for(engine):
    """The host's network is where the test's own server is. Root's Podman stands in for Docker,
    which makes no entry in /etc/passwd, and has a volume that the teacher does not own."""
    line = documented(f"{engine} run --rm -it")
    ours = "podman run --pull never --network host"
    if engine == "podman":
        return line.replace("podman run", ours)
    line = line.replace("$(id -u):$(id -g)", f"{TEACHER.st_uid}:{TEACHER.st_gid}")
    return line.replace("docker run", f"{ours} --passwd=false").replace("ARENA", str(ROOT))


def as_teacher(course, line, status=0):
    for path in (course.folder, *course.folder.rglob("*")):
        shutil.chown(path, TEACHER.st_uid, TEACHER.st_gid)
    return shell(line, course.folder, "user" if "keep-id" in line else "root", status)


def running(line, command):
    return f"{line.partition(' sh -c ')[0]} {command}"


def test_one_command_marks_a_hand_in_in_every_language(course):
    for language in LANGUAGES:
        course("new", f"entries/in-{language}", "--language", language)
    course.write("entries/in-python/requirements.txt", "six")
    strategy = course.folder / "entries/in-python/strategy.py"
    strategy.write_text(f"{strategy.read_text()}\nimport six\n")
    course.write("roster.csv", "name,bot\n" + "".join(f"{n},in-{n}\n" for n in LANGUAGES))
    limits = {"sandbox": "required"}
    course.tournament(["greedy", "entries/*"], "class.toml", format="panel", limits=limits)
    as_teacher(course, command_for("podman"))

    marks = course.folder / "marks.csv"
    rows = list(csv.DictReader(marks.read_text("utf-8-sig").splitlines()))
    assert {row["entrant"]: (row["status"], row["games"], row["forfeits"]) for row in rows} == {
        f"in-{each}": ("ranked", "2", "0") for each in LANGUAGES
    }
    assert marks.stat().st_uid == TEACHER.st_uid
    with open_results(course.folder / "results/class.db") as results:
        assert {game.sandboxed for game in results.records()} == {True}


@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_a_prying_bot_reaches_nothing(course, engine):
    course.write("entries/pry/intruder.py", (BOTS / "intruder.py").read_text())
    course.write("entries/rival.py", (ROOT / "sample_bots/random/bot.py").read_text())
    course.write("roster.csv", "name\npry\n")
    line = command_for(engine).replace("--rm", "--rm --env TEACHERS_SECRET=private")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for mode in ("required", "off"):
            attempts = {
                "read the results": f"/work/{mode}.db",
                "read the seed": "/work/class.toml",
                "read the roster": "/work/roster.csv",
                "read a rival": "/work/entries/rival.py",
                "write the marks": "/work/marks.csv",
                "write the cache": "/cache/scrawl",
                "environment": "TEACHERS_SECRET",
                "connect": listener.getsockname()[1],
                "start_processes": 100,
                "hide_memory": None,
            }
            command = ["python3", "intruder.py", json.dumps(attempts)]
            course.write("entries/pry/bot.toml", f"command = {json.dumps(command)}")
            course.tournament(["greedy", "entries/pry"], "class.toml", limits={"sandbox": mode})
            as_teacher(course, running(line, f"arena run class.toml --out {mode}.db"))
            word = "succeeded" if mode == "off" else "failed"
            assert attempts_that(word, course.folder / f"{mode}.db") == set(attempts)
            assert mode == "off" or not attempts_that("succeeded", course.folder / f"{mode}.db")


@pytest.mark.parametrize("option", ['--security-opt "unmask=/proc/*"', "--hostname arena"])
def test_without_an_option_no_hand_in_runs(course, option):
    course("new", "entries/ada")
    course.write("class.toml", 'format = "panel"\nbots = ["greedy", "entries/*"]')
    done = as_teacher(course, command_for("podman").replace(option, ""), status=1)
    assert "runs only in the sandbox" in done.stdout
    assert not (course.folder / "marks.csv").exists()


@pytest.mark.parametrize("call", ["clone", "mount", "pivot_root", "umount2"])
def test_the_sandbox_needs_each_call_that_the_filter_adds(course, call):
    profile = json.loads((ROOT / "container/seccomp.json").read_text())
    profile["syscalls"][0]["names"].remove(call)
    if call == "clone":  # as in Docker's own filter: with none of the CLONE_NEW flags
        plain = {"index": 0, "op": "SCMP_CMP_MASKED_EQ", "value": 0x7E020000}
        profile["syscalls"].append({"action": "SCMP_ACT_ALLOW", "names": [call], "args": [plain]})
    course.write("container/seccomp.json", json.dumps(profile))
    line = command_for("docker").replace(str(ROOT), str(course.folder))
    assert "self-test failed" in as_teacher(course, running(line, SELF_TEST), status=1).stdout
