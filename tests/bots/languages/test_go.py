import pytest

from tests.bots.languages.support import cases, follow_the_advice, go, main_of, refusal, who_plays
from tests.support import needs

MODULE = "module example.org/mine\n\ngo 1.19\n"
NAMES = 'package names\n\nconst Mine = "the bot"\n'
NAME = 'package main\n\nconst name = "the bot"\n'
OTHER = go('"another"')
NEEDS_NAMES = {
    "go.mod": f"{MODULE}\nrequire example.org/names v1.0.0\n",
    "main.go": go("names.Mine", '; "example.org/names"'),
}


@pytest.fixture(autouse=True)
def compiler():
    needs("go")


@cases({
    "a module": ({
        "go.mod": MODULE, "main.go": go("name"), "name_linux.go": NAME,
        "name_darwin.go": NAME, "main_test.go": "package main\noops",
        "tables.go": f"//go:build ignore\n\n{OTHER}", "mine": b"\x7fELF",
    }, "main.go"),
    "several commands": ({
        "go.mod": MODULE, "internal/names/names.go": NAMES, "cmd/simple/main.go": OTHER,
        "cmd/bot/main.go": go("names.Mine", '; "example.org/mine/internal/names"'),
    }, "cmd/bot/main.go"),
    "a vendored library": ({
        **NEEDS_NAMES, "vendor/example.org/names/names.go": NAMES,
        "vendor/modules.txt": "# example.org/names v1.0.0\n## explicit\nexample.org/names\n",
    }, "main.go"),
    "loose files": ({
        "smart.go": go("name"), "name.go": NAME,
        "deal.go": "package main\nfunc main() {}",
    }, "smart.go"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    """In the sandbox, each build compiles Go's own library again."""
    folder = project(files)
    assert (main_of(folder), who_plays(folder, sandbox="off")) == (expected, "the bot")


def test_a_missing_library_gets_advice(project):
    assert "go mod vendor" in refusal(project(NEEDS_NAMES))


def test_the_bot_toml_that_is_offered_settles_it(project):
    folder = project({"go.mod": MODULE, "cmd/one/main.go": go(), "cmd/two/main.go": OTHER})
    assert who_plays(follow_the_advice(folder, "cmd/one/main.go", "cmd/two/main.go")) == "the bot"
