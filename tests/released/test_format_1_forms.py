"""A gauntlet that the first release played, of bots in the forms that it took. It ran the helper
script of `misread` in place of the bot."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.bots.packages.indexes import wheel_files
from tests.bots.source.packing import zipped

pytestmark = pytest.mark.smoke

FORMS = Path(__file__).with_name("format-1-forms")
BY_FILE = "Ana Ruiz_1001_assignsubmission_file_bot"


@pytest.mark.slow
def test_stored_games_count_offline_unless_the_wrong_program_played_them(arena):
    shutil.copytree(FORMS, arena.folder, symlinks=True, dirs_exist_ok=True)
    package = zipped(wheel_files("a-package-for-training", "1.0"))  # which `listed` asks for
    arena.write("a_package_for_training-1.0-py3-none-any.whl", package)
    arena.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(arena.folder)}
    old = [game for game in arena.export() if "misread" not in game["seats"]]
    assert "Played 2 games, and kept 12 " in arena("run", "forms.toml").stderr
    games = arena.export()
    assert [game["faults"] for game in games] == [[]] * 14
    # The hand-in now goes by its student. Its deals, and so its `set`, go by its file.
    for game in old[:2]:
        names = json.dumps({key: game[key] for key in ("teams", "seats")})
        game |= json.loads(names.replace(BY_FILE, "Ana Ruiz"))
        game["first_names"] = {"Ana Ruiz": BY_FILE}
    assert games[:12] == old
    assert "Played 14 games, and kept 14 " in arena("run", "forms.toml", "--games", 4).stderr
    arena.write("games.jsonl", arena("export", "--reveal").stdout)
    assert "Verified 30" in arena("verify").stdout  # with those of the wrong program
    assert "Verified 28" in arena("verify", "games.jsonl").stdout

    arena.write("own/net.txt", "2")
    assert "Played 14 games, and kept 0 " in arena("run", "forms.toml").stderr


def test_a_hand_in_has_its_mark_before_a_run_has_renamed_it(arena):
    shutil.copytree(FORMS, arena.folder, symlinks=True, dirs_exist_ok=True)
    arena.write("r.csv", "Name\nAna Ruiz")
    row, *_ = csv.DictReader(arena("contest", "marks", "forms.toml", "r.csv").stdout.splitlines())
    assert (row["entrant"], row["status"], row["games"]) == (BY_FILE, "ranked", "2")


def test_a_file_that_played_alone_keeps_its_games_in_a_hand_in_of_several(arena):
    shutil.copytree(FORMS, arena.folder, symlinks=True, dirs_exist_ok=True)
    for path in (arena.folder / "entries").iterdir():
        if path.stem != BY_FILE:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    arena.write("entries/Ana Ruiz_1001_assignsubmission_file_essay.pdf", "words")
    assert "Played 0 games, and kept 2 " in arena("run", "forms.toml").stderr
