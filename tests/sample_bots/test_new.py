import pytest

from arena import shipped
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.check.examination import check_bot
from arena.records.terms import Clock
from arena.spades.layout import LAYOUTS
from arena.spades.rules import STANDARD
from tests.sample_bots.kits import TOOLS
from tests.support import needs, needs_sandbox


@pytest.mark.slow
@pytest.mark.parametrize("language", shipped.LANGUAGES)
def test_kit_passes_the_check_and_plays_as_the_python_kit_does_in_the_sandbox(arena, language):
    needs(*TOOLS[language])
    needs_sandbox()
    arena("new", "my bot é", "--language", language)
    rules = {"jokers": True, "deuces": "both", "bidding": "whiz", "blind_nil": 200, "nil_pass": 2}
    settings = {"limits": {"sandbox": "required"}, "rules": rules}
    file = arena.tournament(["my bot é", str(shipped.KITS / "python")], **settings)
    steps = arena.json("check", "my bot é", "--for", file)["steps"]
    assert {step["status"] for step in steps} == {"passed"}
    arena("run", file, "--jobs", 1)
    games = arena.export()
    assert [(game["faults"], game["sandboxed"]) for game in games] == [([], True)] * 2
    # The two games have the same deal, and the bots change seats.
    assert games[0]["hands"] == games[1]["hands"]


@pytest.mark.slow
@pytest.mark.parametrize("language", shipped.LANGUAGES)
def test_kit_plays_every_other_table_size_with_blind_nil_in_the_sandbox(arena, language):
    needs(*TOOLS[language])
    needs_sandbox()
    arena("new", "mine", "--language", language)
    entry, clock = Entry("mine", arena.folder / "mine"), Clock(30_000, 0, 60_000)
    for players in LAYOUTS.keys() - {4}:
        rules = STANDARD.replace(players=players, blind_nil=200, max_hands=2)
        rules = rules.replace(**{2: {"jokers": True}, 3: {"bidding": "whiz"}}.get(players, {}))
        report = check_bot(entry, rules, clock, Limits(sandbox="required"), [], print)
        assert [step for step in report.steps if step.status != "passed"] == [], players


@pytest.mark.parametrize(
    ("alias", "strategy"),
    [("C++", "strategy.cpp"), ("cxx", "strategy.cpp"), ("ts", "strategy.ts"),
     ("golang", "strategy.go"), ("C#", "Strategy.cs"), ("dotnet", "Strategy.cs")],
)  # fmt: skip
def test_new_takes_a_short_name_and_says_which_file_to_edit(arena, alias, strategy):
    assert f"in mine/{strategy}. Then" in arena("new", "mine", "-l", alias).stderr
    assert (arena.folder / "mine" / strategy).is_file()


def test_new_never_overwrites(arena):
    strategy = arena.write("mine/strategy.py", "a week's work")
    assert "already holds strategy.py" in arena.refuses("new", "mine")
    assert "is a file" in arena.refuses("new", strategy)
    assert strategy.read_text() == "a week's work"
    assert list(strategy.parent.iterdir()) == [strategy]


def test_new_fills_an_editors_empty_project(arena):
    for name in (".git/HEAD", ".gitignore", ".idea/misc.xml", "mine.iml", "venv/pyvenv.cfg"):
        arena.write(name, "")
    assert "already holds .gitignore. To start the bot inside" in arena.refuses(
        "new", ".", "-l", "ts"
    )
    arena("new", ".")
    assert (arena.folder / "strategy.py").is_file()


def test_missing_toolchain_is_named_and_the_kit_is_still_made(arena):
    arena.env["PATH"] = str(arena.folder)
    assert "`rustc` is not on PATH. Install Rust" in arena("new", "mine", "-l", "RS").stderr
    assert (arena.folder / "mine" / "strategy.rs").is_file()


def test_unknown_language_makes_nothing(arena):
    assert "javascript" in arena.refuses("new", "mine", "--language", "cobol")
    assert not (arena.folder / "mine").exists()
