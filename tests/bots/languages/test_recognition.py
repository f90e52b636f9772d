"""Which of a hand-in's programs plays, whatever their languages."""

import pytest

from arena.bots.bot import admit
from arena.bots.source.entry import Entry
from tests.bots.languages.support import (
    c,
    cargo_toml,
    cases,
    follow_the_advice,
    java,
    javascript,
    main_of,
    needs_esbuild,
    python,
    refused_at_once,
    rust,
    typescript,
    who_plays,
    zipped,
)
from tests.support import needs, needs_sandbox

MATCH = "#!/bin/sh\narena run . greedy\n"
SCRIPT = '[project]\nname = "mine"\n[project.scripts]\nmine = "smart:main"\n'
REFEREE = """import json, subprocess
if __name__ == "__main__":
    bot = subprocess.Popen(["python3", "src/smart.py"], stdin=subprocess.PIPE)
    bot.stdin.write(json.dumps({"id": 0, "legal": ["ready"]}))
"""
PLOT = 'if __name__ == "__main__":\n    print("a plot")\n'


@cases({
    "main": ({"main.py": "exit(1)", "simple.py": python()}, "main.py"),
    "after its folder": ({"ana.py": "exit(1)", "simple.py": python()}, "ana.py"),
    "empty": ({"bot.py": "", "simple.py": python()}, "bot.py"),
    "in src": ({
        "src/main.py": "def main(:", "src/simple.py": python(), "setup.py": "",
    }, "src/main.py"),
    "javascript": ({"bot.js": "oops(", "simple.js": javascript()}, "bot.js"),
    "typescript": ({"bot.ts": "oops(", "simple.ts": typescript()}, "bot.ts"),
    "java": ({
        "src/Main.java": "class Main { public static void main(String[] a) {} }", "pom.xml": "",
        "src/Simple.java": java(called="Simple"),
    }, "src/Main.java"),
    "c": ({"main.c": "int main() { oops }", "simple.c": c()}, "main.c"),
    "rust": ({
        "Cargo.toml": cargo_toml(), "src/main.rs": "fn main() {}", "src/bin/simple.rs": rust(),
    }, "src/main.rs"),
    "shell": ({"bot.sh": "exit 1", "simple.py": python()}, "bot.sh"),
})  # fmt: skip
def test_a_broken_main_file_is_not_replaced_by_another_bot(project, files, expected):
    assert main_of(project(files)) == expected


@cases({
    "a named file": ({"main.py": PLOT, "smart.py": python()}, "main.py plays, not smart.py."),
    "a loose bot": ({
        "pyproject.toml": SCRIPT, "smart.py": python(tail=""), "simple.py": python(),
    }, "smart.py plays, not simple.py."),
})  # fmt: skip
def test_the_author_is_told_when_the_signs_disagree(project, files, expected):
    assert expected in " ".join(admit(Entry("x", project(files))).notes)


@cases({
    "a manifest says so": ({
        "main.py": PLOT, "smart.py": python(), "pyproject.toml": SCRIPT,
    }, "smart.py"),
    "it is a module of the bot": ({
        "bot.py": "BID = 3", "play.py": python(head="import bot"),
    }, "play.py"),
    "the other is named so too": ({"main.py": PLOT, "bot.py": python(tail="main()")}, "bot.py"),
    "it starts a match": ({"main.sh": MATCH, "smart.py": python()}, "smart.py"),
    "it starts a match, in Python": ({
        "main.py": 'import subprocess\nsubprocess.run(["arena", "run", "smart.py", "greedy"])',
        "smart.py": python(),
    }, "smart.py"),
    "it is as uv made it": ({
        "main.py": PLOT.replace("a plot", "Hello from ana!"), "smart.py": python(),
    }, "smart.py"),
    "it is a referee": ({"main.py": REFEREE, "src/smart.py": python()}, "src/smart.py"),
    "it builds": ({"ana.sh": "cc smart.c", "smart.c": c()}, "smart.c"),
    "it plots for a Java project": ({
        "main.py": PLOT, "pom.xml": "", "src/main/java/App.java": java(called="App"),
    }, "src/main/java/App.java"),
    "it is a page's script": ({"site/index.js": "draw()", "smart.py": python()}, "smart.py"),
    "it runs what is not built yet": ({
        "run.sh": "java -cp out Main", "src/Main.java": java(),
    }, "src/Main.java"),
    "it runs something else": ({
        "run.sh": "python3 src/game.py >log.txt", "log.txt": "", "src/game.py": PLOT,
        "src/smart.py": python(),
    }, "src/smart.py"),
    "it feeds an old build": ({
        "demo.sh": "./bot <hands", "bot": b"\x7fELF", "Makefile": "", "src/smart.c": c(),
    }, "src/smart.c"),
    "it builds and runs": ({
        "run.sh": "#!/bin/sh\ncargo run --release\n", "Cargo.toml": cargo_toml(),
        "src/main.rs": rust(),
    }, "src/main.rs"),
})  # fmt: skip
def test_a_file_with_a_main_name_gives_way_if(project, files, expected):
    assert main_of(project(files)) == expected


@cases({
    "a lone test": ({"test_bot.py": python()}, "test_bot.py"),
    "a script that starts it": ({
        "run.sh": "exec python3 smart.py --deep", "smart.py": python(),
    }, "run.sh"),
    "a script that starts a module": ({
        "go.sh": "exec python3 -m mine.smart --deep", "mine/smart.py": python(),
    }, "go.sh"),
    "a script that starts a class": ({
        "run.sh": "java -cp out mine.Main", "src/Main.java": java(), "out/mine/Main.class": "",
    }, "run.sh"),
    "no sign of the protocol": ({"main.py": "import base64", "simple.py": python()}, "main.py"),
    "a tool's name": ({
        "sim.js": 'require("./wire")', "wire.js": javascript(),
    }, "sim.js"),
    "a tool's name, and a module that does work": ({
        "match.py": python(), "simple.py": python(tail="main()"),
    }, "match.py"),
    "a Makefile": ({"bot.c": c(), "Makefile": "bot: bot.c"}, "bot.c"),
    "a Makefile for a tool": ({
        "bot.py": python(), "tables.c": "int main() {}", "Makefile": "tables: tables.c",
    }, "bot.py"),
    "a bot in a folder below": ({
        "bot.py": python(), "rival/bot.py": python(), "rival/bot.toml": 'command = "./bot.py"',
    }, "bot.py"),
    "a manifest for a second bot": ({
        "bot.py": python(), "pyproject.toml": SCRIPT, "src/smart.py": python(),
    }, "bot.py"),
    "a manifest for another language": ({
        "bot.py": python(), "package.json": '{"scripts": {"start": "node site/serve.js"}}',
        "site/serve.js": "serve()",
    }, "bot.py"),
})  # fmt: skip
def test_a_flat_folder_keeps_its_program_and_its_games(project, files, expected):
    bot = admit(Entry("x", project(files, "sim")))
    assert bot.main == expected and bot.first_fingerprint


def test_a_build_tools_wrapper_is_not_worth_a_note(project):
    files = {"build.gradle": "", "gradlew": "#!/bin/sh\nexec java", "src/Main.java": java()}
    assert admit(Entry("x", project(files))).notes == ()


def test_games_that_a_script_lost_are_not_the_projects(project):
    bot = admit(Entry("x", project({"try.sh": MATCH, "src/main.c": c()})))
    assert (bot.main, bot.first_fingerprint) == ("src/main.c", None)


@pytest.mark.parametrize("manifest", ["pom.xml", "Cargo.toml", "setup.py"])
def test_a_project_without_its_source_is_told_so(project, manifest):
    folder = project({manifest: "", "mvnw": "#!/bin/sh\nexec java"})
    assert f"it has {manifest}, but no source" in refused_at_once(folder)


def test_two_bots_with_a_bot_toml_each_are_offered_a_third(project):
    for name in ("one", "two"):
        folder = project({f"{name}/bot.py": python(repr(name))})
        project({f"{name}/bot.toml": 'command = "python3 bot.py"'})
    assert who_plays(follow_the_advice(folder, "one/bot.toml", "two/bot.toml")) == "one"


def test_a_mixed_class_is_ranked_in_the_sandbox(arena, project, tmp_path):
    needs("cc", "c++", "make", "cargo", "javac")
    needs_sandbox()
    needs_esbuild(tmp_path)
    folders = {
        "ada": {"pyproject.toml": SCRIPT, "src/smart.py": python(tail=""), "try.sh": MATCH},
        "bo": {"package.json": '{"main": "lib/play.js"}', "lib/play.js": javascript()},
        "cy": {"Makefile": "cy: src/play.c\n\tcc -o $@ $^", "src/play.c": c()},
        "di": {"Cargo.toml": cargo_toml(), "src/main.rs": rust(), "try.sh": MATCH},
    }
    zips = {
        "ed": {"spades/src/index.ts": typescript(), "spades/tsconfig.json": "{}"},
        "flo": {"pom.xml": "", "src/main/java/spades/Main.java": java(head="package spades;")},
        "gus": {"code/main.cpp": c(), "code/test_cards.cpp": "int main() {}", "report.pdf": ""},
    }
    for name, files in folders.items():
        project(files, f"entries/{name}")
    project({f"{name}.zip": zipped(files) for name, files in zips.items()}, "entries")
    project({"marking scheme.pdf": "%PDF-1.4"}, "entries")
    file = arena.tournament(
        ["greedy", "entries/*"], format="gauntlet", limits={"sandbox": "required"}
    )
    standings = arena.json("run", file, "--jobs", 1)
    assert {each["name"] for each in standings["standings"]} == {"greedy", *folders, *zips}
    assert [game["faults"] for game in arena.export()] == [[]] * 14
