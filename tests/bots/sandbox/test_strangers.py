"""On a machine with no sandbox, only the bots that the user names one by one may run."""

import pytest

from arena.bots.field import ready_field
from arena.tournament.config.file import read_tournament
from tests.bots.source.packing import PYTHON, zipped
from tests.support import needs_sandbox

QUICK = ("--games", 2, "--rule", "max_hands=1", "--move-ms", 30_000, "--jobs", 1)
ANA, BO = "Ana_101_assignsubmission_file", "Bo_102_assignsubmission_file"


@pytest.fixture
def mark(arena):
    """The file that any of the bots makes, if it runs outside the sandbox."""
    code = f"open({str(mark := arena.folder / 'mark')!r}, 'w').close()\n{PYTHON}"
    arena.write("download.zip", zipped({f"{ANA}/bot.py": code, f"{BO}/bot.py": code}))
    for name in ("entries/a", "entries/b", "class/a", "class/b", "class/c", f"{ANA}/bot", "mine"):
        arena.write(f"{name}.py", code)
    arena.tournament(["greedy", "class/a*"], limits={"sandbox": "auto"})
    arena.env["PATH"] = str(arena.folder / "no-bubblewrap")
    return mark


@pytest.mark.parametrize(
    "command",
    [
        "run download.zip",
        "run t.toml --skip-broken",
        "run entries/a.py entries/b.py",
        "check class/a.py class/b.py class/c.py",
        "check download.zip/Ana",
        f"compare {ANA} greedy",
        "submit download.zip/Bo --to t.toml",
    ],
)
def test_a_strangers_bot_is_refused_with_the_way_to_get_a_sandbox(arena, mark, command):
    refusal = " ".join(arena(*command.split(), status=1).stderr.split())
    assert "only in the sandbox" in refusal and "--sandbox off" in refusal
    assert "apt-get install bubblewrap" in refusal or "needs Linux" in refusal
    assert not mark.exists()


@pytest.mark.parametrize(
    "command",
    [
        ("run", "download.zip", "--sandbox", "off", *QUICK),
        ("run", "class/a.py", "class/b.py", "entries/a.py", *QUICK),
        ("submit", "mine.py", "--to", "t.toml"),
    ],
)
def test_bots_that_are_named_or_trusted_play(arena, mark, command):
    arena(*command)
    assert mark.exists()


def test_debugging_does_not_switch_the_sandbox_off_for_a_stranger(arena, mark):
    assert "--sandbox off" in arena.refuses("run", "t.toml", "--debug")
    assert not mark.exists()


def test_a_clusters_workers_are_told_that_they_need_it_too(arena, mark):
    needs_sandbox()
    tournament = read_tournament(arena.folder / "t.toml")
    assert (
        ready_field(tournament.entries, tournament.limits, [], print).limits.sandbox == "required"
    )
    assert (
        ready_field(tournament.entries[:1], tournament.limits, [], print).limits.sandbox == "auto"
    )
