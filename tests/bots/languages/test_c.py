"""C and C++."""

import shutil
from pathlib import Path

import pytest

from arena.errors import HostError
from tests.bots.languages.support import c, cases, follow_the_advice, refusal, who_plays
from tests.support import needs

HEADER = "const char *name(void);\n"
CARDS = '#include "cards.h"\nconst char *name(void) { return "the bot"; }\n'
MAIN = c("name()", '#include "cards.h"')
TRIAL = "int main(void) { return 0; }\n"
OTHER = c('"another"')
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\n"
CURRENT = """#include <concepts>
#include <utility>
enum class Suit { spades };
constexpr const char *name(std::integral auto) { if consteval { return ""; } return "the bot"; }
"""


@pytest.fixture(autouse=True)
def compilers():
    needs("cc", "c++", "make")


def rule(program, source, flags=""):
    return f"{program}: {source}\n\t$(CC) {flags} -o $@ $^\n"


@cases({
    "a second main": ({"main.cpp": c(), "test_cards.cpp": TRIAL}, ""),
    "src and include": ({
        "src/play.c": MAIN, "src/game/cards.c": CARDS, "include/cards.h": HEADER,
        "tests/cards.c": CARDS, "tests/all.c": TRIAL, "tools/deal.c": TRIAL,
    }, ""),
    "C++23": ({"bot.cpp": c("name(std::to_underlying(Suit::spades))", CURRENT)}, ""),
    "C with C++": ({
        "main.cpp": c("name()", f'extern "C" {HEADER}'), "cards.h": HEADER,
        "cards.c": f"int class;\n{CARDS}",
    }, ""),
    "source that is included": ({
        "main.c": c("name()", '#include "cards.c"'), "cards.c": CARDS, "cards.h": HEADER,
    }, ""),
    "a module with a main for testing it": ({
        "src/main.c": MAIN, "src/cards.h": HEADER, "tests/all.c": TRIAL,
        "src/cards.c": f"{CARDS}#ifdef TRIAL\n{TRIAL}#endif\n",
    }, ""),
    "UTF-16": ({"bot.cpp": c().encode("utf-16")}, ""),
    "a Makefile's own flags": ({
        "Makefile": "all: play checks\n" + rule("checks", "checks.c") + rule(
            "play", "src/play.c",
            "-std=c99 -Wall -Wextra -pedantic -Werror -O2 -flto -s -fdata-sections "
            "-DNAME='\"the bot\"'"),
        "src/play.c": c("NAME"), "checks.c": TRIAL,
    }, ""),
    "a Makefile that builds one of two": ({
        "Makefile": rule("spades", "smart.c"), "smart.c": c(), "main.c": OTHER,
    }, ""),
    "a Makefile that builds a sparring partner too": ({
        "Makefile": "all: spades bot\n" + rule("spades", "main.c") + rule("bot", "simple.c"),
        "main.c": c(), "simple.c": OTHER,
    }, ""),
    "a Makefile whose first rule chooses": ({
        "Makefile": rule("one", "mcts.c") + rule("two", "simple.c"),
        "mcts.c": c(), "simple.c": OTHER,
    }, ""),
    "a Makefile that makes a folder": ({
        "Makefile": "bin/bot: bot.c | bin\n\tcc -o $@ bot.c\nbin:\n\tmkdir bin\n",
        "bot.c": c(), "bin/bot": "#!/bin/sh\n",
    }, ""),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert who_plays(project(files)) == "the bot"


@cases({
    "older C++": ({"bot.cpp": c("concept", 'const char *concept = "the bot";')}, "concept"),
    "an old copy": ({
        "main.c": MAIN, "cards.c": CARDS, "cards.h": HEADER, "cards2.c": CARDS.replace("the", "a"),
    }, "cards2.c"),
    "a Makefile whose first program is not the bot": ({
        "Makefile": rule("x", "sim.c") + rule("bot", "bot.c"), "bot.c": c(), "sim.c": OTHER,
    }, "did not make the bot's program"),
    "a Makefile for debugging": ({
        "Makefile": rule("bot", "bot.c", "-fsanitize=address"), "bot.c": c(),
    }, "-fsanitize"),
    "a Makefile for another compiler, beside a report": ({
        "code/Makefile": "CC = gcc-99\n" + rule("bot", "bot.c"), "code/bot.c": c(), "a.pdf": "",
    }, "gcc-99"),
    "a Makefile that allows no warning": ({
        "Makefile": rule("bot", "bot.c", "-Wall -Werror"), "bot.c": c(head="static int unused;"),
    }, "unused"),
})  # fmt: skip
def test_a_plainer_build_is_offered_and_never_played(project, files, expected):
    assert expected in refusal(folder := project(files))
    assert who_plays(follow_the_advice(folder)) == "the bot"


def test_a_compiler_that_the_host_lacks_is_not_the_bots_fault(project, tmp_path, monkeypatch):
    (tools := tmp_path / "bin").mkdir()
    for name in ("make", "bwrap"):
        (tools / name).symlink_to(shutil.which(name) or "absent")
    monkeypatch.setenv("PATH", str(tools))
    with pytest.raises(HostError, match="`cc` is not on PATH"):
        refusal(project({"Makefile": rule("bot", "bot.c"), "bot.c": c('"a host with no cc"')}))


@pytest.mark.parametrize(
    "makefile",
    [{}, {"Makefile": rule("bot", "main.o cards.o")}, {"Makefile": "bot:\n\tcc -o bot *.c"}],
)
def test_what_came_already_built_does_not_play(project, makefile):
    program = Path(shutil.which("true")).read_bytes()
    stale = {"bot": program, "a.out": program, "main.o": "stale", "cards.o": "stale"}
    folder = project({"main.c": MAIN, "cards.c": CARDS, "cards.h": HEADER, **makefile, **stale})
    assert who_plays(folder) == "the bot"
    assert "oops" in refusal(project({"cards.c": "oops"}))


def test_cmake_builds_the_bot_and_not_its_tests(project):
    needs("cmake")
    folder = project({
        "CMakeLists.txt": CMAKE + "add_executable(${PROJECT_NAME} src/main.c src/cards.c)\n"
        "target_include_directories(mine PRIVATE include)\nadd_executable(unit_tests tests/all.c)",
        "src/main.c": MAIN, "src/cards.c": CARDS, "include/cards.h": HEADER,
        "tests/all.c": f"#include <absent.h>\n{TRIAL}",
        "build/CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/home/ana\n",
        "build/CMakeFiles/CMakeCCompilerId.c": TRIAL,
    })  # fmt: skip
    assert who_plays(folder) == "the bot"


def test_a_missing_library_gets_advice(project):
    assert "bring their headers" in refusal(project({"bot.c": c(head="#include <absent/json.h>")}))


VARIANTS = (
    "all: one two\n"
    + rule("one", "play.c", "-DNAME='\"the bot\"'")
    + rule("two", "play.c", "-DNAME='\"two\"'")
)


@cases({
    "loose": ({"one.c": MAIN, "two.c": OTHER, "cards.c": CARDS, "cards.h": HEADER}, ()),
    "make, beside a report": ({
        "code/Makefile": "all: one two\n", "code/one.c": c(), "code/two.c": OTHER, "report.pdf": "",
    }, ()),
    "two from one source": ({
        "Makefile": VARIANTS.replace("play.c", "src/play.c"),
        "src/play.c": c("NAME", '#ifndef NAME\n#define NAME "neither"\n#endif'),
    }, ()),
    "cmake": ({
        "CMakeLists.txt": CMAKE + "add_executable(one one.c)\nadd_executable(two two.c)\n",
        "one.c": c(), "two.c": OTHER,
    }, ("cmake",)),
})  # fmt: skip
def test_the_bot_toml_that_is_offered_settles_it(project, files, expected):
    needs(*expected)
    assert who_plays(follow_the_advice(project(files), "one", "two")) == "the bot"
