"""The forms that a bot comes in, and the ways in which one is broken."""

import os
import sys

import pytest

from arena.bots.bot import admit
from arena.bots.kits import kit_files
from arena.bots.source.entry import Entry
from arena.errors import InputError
from tests.bots.source.packing import PYTHON, zipped
from tests.support import ROOT, needs, wait_until, wayward

C = (ROOT / "tests/benchmarks/instant.c").read_text()
JQ = "exec jq --unbuffered -c 'select(.legal) | {id, move: .legal[0]}'\n"


@pytest.mark.slow
def test_every_form_of_bot_plays_from_a_path_with_spaces_and_accents(arena):
    needs("cc", "c++", "jq", "node", "java", "rustc")
    kits = ROOT / "sample_bots/kits"
    via_jq = JQ.strip().replace("\\", "\\\\")
    files = {
        "random.py": PYTHON,
        "黑桃.c": C,
        "plus.cpp": f'#include <cstdlib>\nint main() {{ return std::system("{via_jq}"); }}',
        "shell.sh": JQ,
        "node.js": f'require("child_process").execSync("{via_jq}", {{stdio: "inherit"}})',
        "my rust.rs": f'fn main() {{ std::process::Command::new("sh").args(["-c", "{via_jq}"])'
        ".status().unwrap(); }",
        "coffee.java": "class Any { public static void main(String[] a) throws Exception { new "
        f'ProcessBuilder("sh", "-c", "{via_jq}").inheritIO().start().waitFor(); }} }}',
        "folder/main.py": "import helper\nhelper.main()\n",
        "folder/helper.py": PYTHON,
        "mac.zip": zipped({"mac/bot.py": PYTHON, "__MACOSX/mac/._bot.py": "x", ".DS_Store": ""}),
        "windows.zip": zipped(
            {"w\\Bot.toml": 'Command = "./go\u00a0on"\r\n'.encode("utf-16"),
             "w\\go": f"#!/bin/sh\n{JQ}"},
            create_system=0,
        ),
        "kit.zip": zipped({p.name: p.read_bytes() for p in (kits / "java").glob("*.java")}
                          | {"bot.toml": (kits / "java/bot.toml").read_text()}),
    }  # fmt: skip
    for name, content in files.items():
        arena.write(f"Zoë's bots/{name}", content)
    arena.write("Zoë's bots/depth=3", f"#!/usr/bin/env sh\n{JQ}", executable=True)
    games = arena.play(["greedy", "Zoë's bots/*"], format="gauntlet", limits={"sandbox": "auto"})
    assert [fault["detail"] for game in games for fault in game["faults"]] == []
    assert len(games) == 2 * 12


def test_every_broken_bot_is_reported_at_once_and_can_be_skipped(arena):
    needs("cc")
    arena.write("no-run-bit", "#!/bin/sh\n")
    arena.write("crlf", "#!/bin/sh\r\n", executable=True)
    arena.write("alien", "#!/opt/absent/ruby\n", executable=True)
    arena.write("text", "just words", executable=True)
    arena.write("typo.c", "int main() { return oops; }")
    arena.write("vague/a.py", ""), arena.write("vague/b.py", "")
    arena.write("misspelt/bot.toml", 'comand = "x"')
    arena.write("rar.zip", "Rar!")
    causes = {
        "no-run-bit": "chmod +x", "crlf": "CRLF", "alien": "not installed", "text": "#!",
        "typo.c": "oops", "vague": "a.py and b.py", "misspelt": "Did you mean `command`",
        "rar.zip": "not a zip", "gredy": "Did you mean `greedy`",
    }  # fmt: skip
    file = arena.tournament(["greedy", "random", *causes, {"command": "no-such-program x"}])
    message = arena.refuses("run", file)
    assert "10 bots can't play" in message and "`no-such-program` is not on PATH" in message
    assert not (arena.folder / "results/t.db").exists()

    standings = arena.json("run", file, "--skip-broken")
    reasons = {each["name"]: each["reason"] for each in standings["unranked"]}
    for name, cause in causes.items():
        assert cause in reasons[name.partition(".")[0]] and cause in message
    assert standings["games"] == 2 and "Not ranked: typo" in arena("standings").stdout


def test_files_named_like_commands_and_modules_are_not_run_by_mistake(arena):
    for name in ("python3", "bwrap", "sh", "chmod"):
        arena.write(name, "#!/bin/sh\necho >tripped\n", executable=True)
    for name in ("protocol.py", "arena.py", "trio.py", "json.py"):
        arena.write(name, "open('tripped', 'w')")
    arena.write("mine/bot.py", PYTHON), arena.write("mine/bot.toml", 'command = "python3 bot.py"')
    arena.env["PATH"] = f".::{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    games = arena.play(["mine", "greedy"], limits={"sandbox": "auto"})
    assert [game["faults"] for game in games] == [[], []]
    assert not (arena.folder / "tripped").exists()


def test_a_single_file_that_needs_its_neighbour_is_told_to_enter_the_folder(arena):
    arena.write("mine.py", "import helper"), arena.write("helper.py", PYTHON)
    assert "enter its folder" in arena.play(["mine.py", "greedy"])[0]["faults"][0]["detail"]


def test_an_edit_during_a_run_does_not_reach_the_game_and_a_build_runs_once(arena):
    gate, builds = arena.folder / "gate", arena.folder / "builds"
    arena.write("mine/bot.py", PYTHON)
    recipe = f'command = "{sys.executable} bot.py"\nbuild = ["sh", "-c", "echo >> {builds}"]'
    arena.write("mine/bot.toml", recipe)
    run = arena.start(
        "run", arena.tournament(["mine", wayward("waits_for_file", gate)]), "--jobs", 1
    )
    wait_until((arena.folder / "gate.thinking").exists)
    arena.write("mine/bot.py", "half-written")
    gate.touch()
    assert run.wait() == 0
    assert [game["faults"] for game in arena.export()] == [[], []]
    arena.write("mine/bot.py", PYTHON)
    arena("run", "t.toml", "--fresh")
    assert builds.read_text() == "\n"


def test_what_counts_as_a_change(arena, tmp_path):
    def fingerprints(**settings):
        entries = [{"path": tmp_path / "mine"}, {"command": ("cat", "bot.py"), "dir": "mine"}]
        return [admit(Entry("x", base=tmp_path, **e, **settings)).fingerprint for e in entries]

    arena.write("mine/bot.py", PYTHON)
    before = fingerprints()
    for clutter in (
        ".git/HEAD",
        "__pycache__/x.pyc",
        "results/t.db",
        "env/pyvenv.cfg",
        ".DS_Store",
    ):
        arena.write(f"mine/{clutter}", "x")
    assert fingerprints() == before
    assert not set(before) & {*fingerprints(args=("-v",)), *fingerprints(env={"A": "1"})}
    arena.write("mine/bot.py", PYTHON + "#")
    assert not set(before) & set(fingerprints())


def test_results_inside_a_bots_own_folder_are_no_change_to_it(arena):
    arena.write("bot.py", PYTHON)
    for _ in range(2):
        arena("run", ".", "greedy", "--games", 2, "--target", 1, "--out", "here.db")
    assert [game["revisions"] for game in arena.export("here.db")] == [[1, 1]] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_a_file_name_that_is_not_utf8_is_refused(arena):
    assert "Rename it" in arena.refuses("run", arena.write("caf\udce9.py", PYTHON), "greedy")


def test_the_same_files_with_another_main_file_are_another_bot(arena):
    for folder in ("good", "bad"):
        arena.write(f"{folder}/good.py", PYTHON)
        arena.write(f"{folder}/bad.py", f"exit(1)\n{PYTHON}")
    assert {game["faults"][0]["bot"] for game in arena.play(["good", "bad"])} == {"bad"}


def test_a_bot_whose_folder_holds_the_tournament_gets_neither_it_nor_the_rivals(arena):
    arena.write("bot.py", f"import os\nassert os.listdir() == ['bot.py']\n{PYTHON}")
    arena.write("entries/rival.py", PYTHON)
    for games in (2, 4):
        played = arena.play([{"name": "me", "path": "."}, "entries/*"], games=games)
    assert [(game["faults"], game["revisions"]) for game in played] == [([], [1, 1])] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="needs ELF programs")
def test_a_program_for_another_system_loses_by_itself(arena):
    needs("cc")
    arena.write("alien/a.c", C)
    build = "cc -o a a.c -Wl,--dynamic-linker=/lib/absent.so"
    arena.write("alien/bot.toml", f'command = "./a"\nbuild = "{build}"')
    assert [game["faults"][0]["kind"] for game in arena.play(["alien", "greedy"])] == [
        "startup"
    ] * 2


@pytest.mark.parametrize(
    ("language", "main"),
    [("python", "strategy.py"), ("javascript", "main.js"), ("java", "Spades.java"),
     ("c", "main.c"), ("cpp", "main.cpp"), ("rust", "spades.rs")],
)  # fmt: skip
def test_a_kit_is_known_without_its_bot_toml_and_beside_a_report(arena, language, main):
    files = {f"src/{name}": path.read_bytes() for name, path in kit_files(language).items()}
    del files["src/bot.toml"]
    bot = admit(Entry("x", arena.write("x.zip", zipped(files | {"report.pdf": "", "README": ""}))))
    assert bot.main == f"src/{main}"


@pytest.mark.parametrize(
    ("name", "advice"),
    [("bot.py.txt", "Rename it to bot.py"), ("x.rar", "zips and tars"), ("grades.xlsx", "source")],
)
def test_a_file_that_is_no_bot_gets_advice_that_fits(arena, name, advice):
    with pytest.raises(InputError, match=advice):
        admit(Entry("x", arena.write(name, "")))


def test_a_long_stack_does_not_hide_the_error(arena):
    needs("node")
    arena.write("mine.js", "const f = (n) => (n ? f(n - 1) : null.cards); f(20);")
    detail = arena.play(["mine.js", "greedy"])[0]["faults"][0]["detail"]
    assert "TypeError" in detail and "mine.js:1" in detail
