"""A site that the first release took to the end of its final. Never make it again.

ada replaced her bot and then sent a broken one, and cy's never worked. `answers.json` has what the
API said at the end, and the tokens, which are good only here.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.released.test_format_1 import still_holds
from tests.site.hosting import BOT, Site, bot_zip

pytestmark = pytest.mark.smoke

RELEASED = Path(__file__).with_name("format-1-final")
ANSWERS = json.loads((RELEASED / "answers.json").read_bytes())


@pytest.mark.slow
def test_it_opens_whole_and_its_final_stays_over(arena):
    site = Site(arena)
    shutil.copytree(RELEASED, arena.folder, dirs_exist_ok=True)
    arena.write("steady.py", BOT)
    site.start()
    assert still_holds(ANSWERS["contest"], site.ask("/api/contest").json)
    assert still_holds(ANSWERS["standings"], site.standings())
    for name, token in ANSWERS["tokens"].items():
        assert still_holds(ANSWERS["bots"][name], site.ask("/api/bots", token=token).json)
        assert site.upload(token, bot_zip()).status == 403
    assert site.ask("/games/final-1.html").status == site.ask("/health").status == 200
    site.stop()

    final = "results/t.final.db"
    assert (arena.folder / final).read_bytes() == (RELEASED / final).read_bytes()
    marks = csv.DictReader(arena("contest", "marks", "t.toml").stdout.splitlines())
    assert {row["entrant"]: (row["status"], row["upload"]) for row in marks} == {
        "ada": ("ranked", "3"),
        "Zoë": ("ranked", "2"),
        "cy": ("failed", ""),
    }
    with (arena.folder / "marks.csv").open("w") as file:
        arena("contest", "marks", "t.toml", stdout=file)
    assert (arena.folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfentrant,")
