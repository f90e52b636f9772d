"""Which of a hand-in's programs plays, whatever their languages."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from arena.bots.bot import admit
from arena.bots.languages.project import Project
from arena.bots.languages.recognise import recognise
from arena.bots.source.entry import Entry
from arena.errors import InputError
from tests.bots.languages.support import (
    c,
    cargo_toml,
    cases,
    csharp,
    csproj,
    follow_the_advice,
    go,
    java,
    javascript,
    needs_esbuild,
    python,
    refused_at_once,
    rust,
    typescript,
    who_plays,
    write,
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
TRAIN = 'import smart\ndef main():\n    print(smart.json)\nif __name__ == "__main__":\n    main()\n'
RUBY = 'STDIN.each_line { |line| puts JSON.parse(line)["legal"] }\n'
ELF = b"\x7fELF"


def choice_in(folder):
    bot = admit(Entry("x", folder))
    return bot.main, " ".join(bot.notes)


@cases({
    "a bot.toml": ({
        "bot.toml": 'command = "python3 smart.py"', "smart.py": python(), "main.py": python(),
        "pyproject.toml": SCRIPT,
    }, "bot.toml"),
    "a bot.toml beside a plot": ({
        "code/bot.toml": 'command = "python3 one.py"', "code/one.py": python(),
        "code/two.py": python(), "plot.py": PLOT,
    }, "code/bot.toml"),
    "a manifest, and another way into the same bot": ({
        "pyproject.toml": SCRIPT, "smart.py": python(),
        "__main__.py": "from smart import main\nmain()",
    }, "smart.py"),
    "a manifest for a tool": ({
        "smart.py": python(), "tables.c": "int main() {}", "Makefile": "tables: tables.c",
    }, "smart.py"),
    "a manifest for a web page": ({
        "smart.py": python(), "package.json": '{"scripts": {"start": "node site/serve.js"}}',
        "site/serve.js": "serve()",
    }, "smart.py"),
    "a script that trains it": ({"smart.py": python(), "train.py": TRAIN}, "smart.py"),
    "a module with a main file's name": ({
        "bot.py": "BID = 3", "play.py": python(head="import bot"),
    }, "play.py"),
    "a module that has the loop": ({
        "bot.py": python(tail=""), "play.py": "from bot import main as go\ngo()",
    }, "play.py"),
    "a JavaScript module that has the loop": ({
        "sim.js": 'require("./wire")', "wire.js": javascript(),
    }, "sim.js"),
    "a function for run_bot": ({
        "smart.py": "import arena\narena.run_bot(max)", "plot.py": PLOT,
    }, "smart.py"),
    "a script that feeds it": ({
        "smart.py": python(), "try.sh": "python3 smart.py <hands\necho {} | python3 smart.py",
    }, "smart.py"),
    "a script that packs it": ({"smart.py": python(), "pack.sh": "zip a smart.py"}, "smart.py"),
    "a script that builds it": ({"go.sh": "cc smart.c && ./a.out", "smart.c": c()}, "smart.c"),
    "a build tool's wrapper": ({
        "build.gradle": "", "gradlew": "#!/bin/sh\nexec java", "src/Main.java": java(),
    }, "src/Main.java"),
    "an old build": ({
        "demo.sh": "./bot", "bot": ELF, "Makefile": "", "src/smart.c": c(),
    }, "src/smart.c"),
    "a program with no source": ({"smart": ELF, "plot.py": PLOT}, "smart"),
    "a script for another language": ({"go.sh": "exec ruby bot.rb", "bot.rb": RUBY}, "go.sh"),
    "a lone test": ({"test_bot.py": python()}, "test_bot.py"),
    "a lone file with no sign of the protocol": ({"smart.py": "import base64"}, "smart.py"),
})  # fmt: skip
def test_a_clear_choice_needs_no_note(project, files, expected):
    assert choice_in(project(files)) == (expected, "")


@cases({
    "a manifest, over a main file": ({
        "pyproject.toml": SCRIPT, "src/smart.py": python(), "bot.py": python(),
    }, ("src/smart.py", "bot.py")),
    "the one that speaks, over a main file": ({
        "main.py": PLOT, "smart.py": python(),
    }, ("smart.py", "main.py")),
    "the one that speaks, over a referee": ({
        "main.py": REFEREE, "src/smart.py": python(),
    }, ("src/smart.py", "main.py")),
    "the one that speaks, over a match": ({
        "main.py": 'import subprocess\nsubprocess.run(["arena", "run", "smart.py", "greedy"])',
        "smart.py": python(),
    }, ("smart.py", "main.py")),
    "a main file": ({"main.py": python(), "smart.py": python()}, ("main.py", "smart.py")),
    "one named after its folder": ({"ana.c": c(), "smart.py": python()}, ("ana.c", "smart.py")),
    "a main file with a syntax error": ({
        "main.py": python(head="def oops(:"), "simple.py": python(),
    }, ("main.py", "simple.py")),
    "a main file that starts another": ({
        "main.py": "import bot\nbot.main()", "bot.py": python(),
    }, ("main.py", "bot.py")),
    "a script that starts it": ({
        "run.sh": "exec python3 -m mine.bot --deep", "mine/bot.py": python(),
    }, ("run.sh", "mine/bot.py")),
    "the source, over a script that builds it": ({
        "run.sh": "#!/bin/sh\ncargo run --release\n", "Cargo.toml": cargo_toml(),
        "src/main.rs": rust(),
    }, ("src/main.rs", "run.sh")),
    "the source, over a script for its old classes": ({
        "run.sh": "java -cp out Main", "src/Main.java": java(), "out/Main.class": "",
    }, ("src/Main.java", "run.sh")),
    "a main file, over a bot in a folder below": ({
        "bot.py": python(), "rival/bot.py": python(), "rival/bot.toml": 'command = "./bot.py"',
    }, ("bot.py", "rival/bot.toml or rival/bot.py")),
})  # fmt: skip
def test_the_author_is_told_what_was_passed_over(project, files, expected):
    note = "{} plays, not {}. A bot.toml can say which.".format(*expected)
    assert choice_in(project(files)) == (expected[0], note)


@cases({
    "two with no main file": ({"mcts.py": python(), "random_player.py": python()}, ()),
    "two main files": ({"main.py": python(), "bot.js": javascript()}, ()),
    "a main file in a folder below": ({"mcts.py": python(), "rival/bot.py": python()}, ()),
    "one that borrows the other's loop": ({
        "mcts.py": python(), "random_player.py": "import mcts\nmcts.main()",
    }, ()),
    "one in a language that is not built": ({"mcts.rb": RUBY, "simple.py": python()}, ()),
})  # fmt: skip
def test_an_unclear_project_is_refused(project, files, expected):
    named = refused_at_once(project(files)).partition("could be the bot")[0]
    assert all(name in named for name in files)


@cases({
    "c": ({"bot.c": "int mian(void) {}", "bot": ELF}, "bot.c"),
    "rust": ({"main.rs": "fn mian() {}", "main": ELF}, "main.rs"),
    "go": ({"main.go": "package mian", "mine": ELF}, "main.go"),
    "java": ({
        "Main.java": "class Main {}",
        "old.jar": zipped({"META-INF/MANIFEST.MF": "Main-Class: Main\n"}),
    }, "Main.java"),
})  # fmt: skip
def test_an_old_build_does_not_play_for_source_with_no_main(project, files, expected):
    assert expected in refused_at_once(project(files))


def bots_called(name):
    """One bot, in each of the forms that a project may have it."""
    start = f'{{"scripts": {{"start": "node {name}.js"}}}}'
    return [
        {f"{name}.py": python()},
        {f"{name}.py": python(tail=""), "pyproject.toml": SCRIPT.replace("smart", name)},
        {f"{name}.js": javascript()},
        {f"{name}.js": javascript(), "package.json": start},
        {f"{name}.ts": typescript()},
        {f"{name.title()}.java": java(called=name.title())},
        {f"{name}.c": c()},
        {f"{name}.c": c(), "Makefile": f"{name}: {name}.c"},
        {f"{name}.rs": rust()},
        {"src/main.rs": rust(), "Cargo.toml": cargo_toml(name)},
        {f"{name}.go": go(), "go.mod": f"module {name}"},
        {"Program.cs": csharp(), f"{name}.csproj": csproj()},
        {f"{name}.sh": "exec jq -c '{id, move: .legal[0]}'"},
    ]


@st.composite
def bots(draw):
    name = draw(st.sampled_from(["main", "bot", "ana", "mcts", "random_player", "train"]))
    folder = draw(st.sampled_from(["", "", "src/", "rival/"]))
    if "rival" not in folder and draw(st.integers(0, 9)) == 0:
        return {f"{folder}{name}-engine": ELF}
    return {folder + file: text for file, text in draw(st.sampled_from(bots_called(name))).items()}


def picked_from(files):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(write(Path(folder), files), files, ["ana"])
        try:
            return recognise(project).full_name, " ".join(project.notes)
        except InputError:
            return None, ""


@pytest.mark.slow
@settings(max_examples=600)
@given(bots(), bots())
def test_adding_a_second_bot_never_changes_the_choice_in_silence(first, second):
    assume(not first.keys() & second.keys())
    before, _ = picked_from(first)
    after, note = picked_from(first | second)
    assume(before)
    assert after in (before, None) or before in note.partition(" not ")[2]


def test_only_a_flat_folder_can_have_games_of_format_1(project):
    assert admit(Entry("x", project({"try.sh": MATCH, "main.c": c()}))).first_fingerprint
    bot = admit(Entry("x", project({"try.sh": MATCH, "src/main.c": c()}, "bo")))
    assert (bot.main, bot.first_fingerprint) == ("src/main.c", None)


@pytest.mark.parametrize("manifest", ["pom.xml", "Cargo.toml", "setup.py", "go.mod"])
def test_a_project_without_its_source_is_told_so(project, manifest):
    folder = project({manifest: "", "mvnw": "#!/bin/sh\nexec java"})
    assert f"it has {manifest}, but no source" in refused_at_once(folder)


def test_two_bots_with_a_bot_toml_each_are_offered_a_third(project):
    for name in ("one", "two"):
        folder = project({f"{name}/bot.py": python(repr(name))})
        project({f"{name}/bot.toml": 'command = "python3 bot.py"'})
    assert who_plays(follow_the_advice(folder, "one/bot.toml", "two/bot.toml")) == "one"


def test_another_language_is_given_a_bot_toml_to_start_from(project):
    needs("perl")
    perl = """$| = 1; print STDERR "I am the bot\\n";
while (<STDIN>) { print qq({"id":$1,"move":$2}\\n) if /"id":(\\d+).*"legal":\\[([^,\\]]+)/ }"""
    folder = project({"my bot.pl": perl, "plot.py": PLOT})
    assert "my bot.pl is in Perl" in refused_at_once(folder)
    assert who_plays(follow_the_advice(folder)) == "the bot"


@pytest.mark.slow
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
