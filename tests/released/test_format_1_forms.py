"""A gauntlet that the first release played, of bots in the forms that it took. It ran the helper
script of `misread` in place of the bot."""

import shutil
from pathlib import Path

FORMS = Path(__file__).with_name("format-1-forms")


def test_stored_games_count_offline_unless_the_wrong_program_played_them(arena):
    shutil.copytree(FORMS, arena.folder, symlinks=True, dirs_exist_ok=True)
    arena.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(arena.folder)}
    old = [game for game in arena.export() if "misread" not in game["seats"]]
    assert "Played 2 games, and kept 12 " in arena("run", "forms.toml").stderr
    games = arena.export()
    assert games[:12] == old and [game["faults"] for game in games] == [[]] * 14

    arena.write("own/net.txt", "2")
    assert "Played 14 games, and kept 0 " in arena("run", "forms.toml").stderr
