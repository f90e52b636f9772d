"""A gauntlet in format 3, whose fingerprints missed much. Never make it again.

They lacked `priors`' LOG_PRIORS and its empty file, the log that `logger` is given, and the version
of `unpinned`'s package. `late` was played without its package, and forfeited every game.
"""

import shutil
from pathlib import Path

import pytest

from tests.bots.packages.conftest import index, projects  # noqa: F401

pytestmark = [pytest.mark.smoke, pytest.mark.slow]

RELEASED = Path(__file__).with_name("format-3-inputs")


@pytest.fixture(autouse=True)
def copied(arena, index, projects):  # noqa: F811
    shutil.copytree(RELEASED, arena.folder, dirs_exist_ok=True)
    index.wheel("brain"), index.wheel("later")


def test_revisions_that_ran_are_taken_over_once(arena):
    old = [game for game in arena.export() if "late" not in game["seats"]]
    notes = arena("run", "t.toml", "--jobs", 1).stderr
    assert "Played 2 games, and kept 6 " in notes
    assert "priors.txt and " in notes and "the versions of its packages" in notes
    games = arena.export()
    assert games[:6] == old and [game["faults"] for game in games] == [[]] * 8

    # Declaring an output loses nothing, and a change to what was missed now shows.
    arena.write("own/seen.log", "more"), arena.write("own/priors.txt", "2")
    text = (arena.folder / "t.toml").read_text()
    arena.write("t.toml", text.replace('"seen.log" }', '"seen.log" }, outputs = ["seen.log"]'))
    assert "Played 2 games, and kept 6 " in arena("run", "t.toml", "--jobs", 1).stderr
    assert "priors@2" in arena.export()[-1]["set"]


def test_a_revision_is_not_taken_over_if_a_file_that_it_covered_has_changed(arena):
    arena.write("own/net.txt", "2")
    assert "Played 4 games, and kept 4 " in arena("run", "t.toml", "--jobs", 1).stderr
