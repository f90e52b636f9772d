"""A course's site in format 3, taken to the end of its final. Never make it again.

Its students came from a roster. cy was disqualified, and di sent nothing. `answers.json` has what
the site said at the end, and the tokens, which are good only here.
"""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.released.test_format_1 import still_holds
from tests.site.hosting import Site

pytestmark = pytest.mark.smoke

RELEASED = Path(__file__).with_name("format-3-site")
ANSWERS = json.loads((RELEASED / "answers.json").read_bytes())


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("kept_as", ["folder", "backup"])
def test_it_opens_whole(arena, kept_as):
    site = Site(arena)
    if kept_as == "folder":
        shutil.copytree(RELEASED, arena.folder, dirs_exist_ok=True)
    else:
        unpack = ["tar", "xzf", RELEASED / "backup.tar.gz", "--strip-components=1"]
        subprocess.run(unpack, cwd=arena.folder, check=True)
    site.start()
    key = ANSWERS["organiser"]  # it is a panel, so only they see everyone
    assert still_holds(ANSWERS["contest"], site.ask("/api/contest", token=key).json)
    assert still_holds(ANSWERS["standings"], site.standings(key))
    for name, token in ANSWERS["tokens"].items():
        assert still_holds(ANSWERS["bots"][name], site.ask("/api/bots", token=token).json)
    marks = site.ask("/organiser/marks.csv", token=key)
    released = rows(ANSWERS["marks"])
    released[-1]["why"] = "Nothing was handed in."  # it gave no reason for that zero
    assert still_holds(released, rows(marks.text))
    site.stop()
