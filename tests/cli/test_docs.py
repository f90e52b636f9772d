"""The docs say what the product does: their commands run, and their defaults are the code's."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import msgspec
import pytest

from arena.bots.kits import copy_kit
from arena.bots.sandbox.limits import Limits
from arena.cli.main import COMMANDS, arena
from arena.experiments.comparison import Comparison
from arena.experiments.curves import Curve
from arena.experiments.tuning import Tuning
from arena.records.terms import Clock
from arena.results.tables.standings import Standing, Standings
from arena.results.tables.statistics import Statistics
from arena.review.changes import Change, Changes
from arena.review.findings import Finding
from arena.review.habits import HABITS
from arena.review.mistakes import Mistake
from arena.review.summary import KindLoss, Review
from arena.spades.rules import OPTIONS, PRESETS
from arena.tournament.config.file import KEYS, read_tournament
from tests.support import ARENA, PATIENCE_S, ROOT

PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
COMMAND = {name: arena.get_command(click.Context(arena), name) for name in COMMANDS}


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", PAGES[page])


def cells(page, key):
    """The rest of the table row that gives this key's default."""
    return re.search(rf'(?m)^\| `{key}` \|( (?:[\d"[]|false|true).*)\|$', PAGES[page])[1].split("|")


def value(cell):
    found = tomllib.loads(f"x = {cell}")["x"]
    return None if found is False else found


def parameters(command):
    """With those of its subcommands."""
    return [
        p for each in (command, *getattr(command, "commands", {}).values()) for p in each.params
    ]


def flags(command):
    return {flag for each in parameters(command) for flag in each.opts if flag[:2] == "--"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["for-authors.md", "tournaments.md", "results.md", "experiments.md"]
)
def test_the_commands_on_a_page_run(page, tmp_path):
    (tmp_path / "club.toml").write_text(blocks("tournaments.md", "toml")[0])
    env = os.environ | {"PATH": f"{Path(ARENA).parent}:{os.environ['PATH']}"}
    script = "".join(blocks(page, "sh"))
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, timeout=PATIENCE_S
    )
    assert done.returncode == 0, done.stderr
    assert b"greedy" in done.stdout


@pytest.mark.slow
def test_the_researchers_first_script_runs(tmp_path):
    command = [sys.executable, "-c", *blocks("for-researchers.md", "python")]
    printed = subprocess.check_output(command, cwd=tmp_path, timeout=PATIENCE_S)
    assert b"counter" in printed and (tmp_path / "ratings.png").exists()


def test_the_example_tournaments_are_valid(tmp_path):
    examples = blocks("tournaments.md", "toml") + blocks("for-organisers.md", "toml")
    for number, block in enumerate(examples):
        (tmp_path / f"{number}.toml").write_text(block)
    files = [*tmp_path.iterdir(), *ROOT.glob("tournaments/*.toml")]
    copy_kit("python", tmp_path / "starter")
    assert all(len(read_tournament(path).lineups) >= 2 for path in files)


def test_the_guide_shows_the_class_file_that_ships():
    assert blocks("for-organisers.md", "toml")[0] == (ROOT / "tournaments/class.toml").read_text()


def test_every_command_shown_anywhere_has_the_flags_that_it_is_shown_with():
    texts = [*PAGES.values(), *(command.epilog for command in COMMAND.values())]
    shown = [
        found for text in texts for found in re.findall(r"(?m)(?:^ *|`)arena (\w+)([^`\n]*)", text)
    ]
    assert len(shown) > 50
    for name, rest in shown:
        if name != "COMMAND":
            own = re.sub(r'"[^"]*"', "", rest)  # What is in quotes is a bot's command.
            assert set(re.findall(r"--[a-z0-9-]+", own)) <= flags(COMMAND[name]) | {"--help"}, rest


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_every_flag_is_explained_and_documented(name):
    command = COMMAND[name]
    assert f"arena {name}" in command.epilog and f"`arena {name}" in PAGES["commands.md"]
    assert all(each.help for each in parameters(command) if isinstance(each, click.Option))
    for action in getattr(command, "commands", ()):
        assert f"`{action}" in PAGES["contests.md"]
    documented = set(re.findall(r"--[a-z0-9-]+", "".join(PAGES.values())))
    assert flags(command) <= documented


def test_the_documented_defaults_are_the_codes(tmp_path):
    for key in OPTIONS:
        documented = [value(cell) for cell in cells("rules.md", key)[:2]]
        assert documented == [PRESETS[name][key] or None for name in ("classic", "standard")]

    (tmp_path / "t.toml").write_text("bots = []")
    plain = read_tournament(tmp_path / "t.toml")
    defaults = msgspec.to_builtins(plain.clock) | msgspec.to_builtins(plain.limits)
    defaults |= {"format": plain.format, "games": plain.games, "read": list(plain.limits.read)}
    for key in {"format", "games", *Clock.__struct_fields__, *Limits.__struct_fields__} - {
        "enforced"
    }:
        assert value(cells("tournaments.md", key)[0]) == defaults[key]
    for parameter in COMMAND["compare"].params:
        if parameter.name in ("elo0", "elo1", "max_games"):
            assert re.search(
                f'`{parameter.opts[0]}`"? \\({parameter.default:,}\\)', PAGES["experiments.md"]
            )


def test_every_key_and_field_is_documented():
    for key in KEYS:
        assert re.search(rf"`\[?{key}\]?`", PAGES["tournaments.md"]), key
    for page, kinds in (
        ("results.md", (Standings, Standing, Statistics)),
        ("experiments.md", (Comparison, Tuning, Curve)),
        ("review.md", (Review, Finding, KindLoss, Mistake, Changes, Change)),
    ):
        for kind in kinds:
            assert [key for key in kind.__annotations__ if f"`{key}`" not in PAGES[page]] == []


def test_every_habit_is_documented():
    assert [name for name in HABITS if f"`{name}`" not in PAGES["review.md"]] == []


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        folder = ROOT if page == "README.md" else ROOT / "docs"
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = folder / (target or page)
            assert path.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
                slugs = {
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                }
                assert anchor in slugs, f"{page}: {target}#{anchor}"
