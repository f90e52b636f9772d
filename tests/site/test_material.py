"""A course's kit and files on a site, and `--for` with the site's address."""

import io
import shutil
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from arena.bots.bot import admit
from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.organiser.files import back_up
from arena.tournament.config.file import loose_tournament, read_tournament
from arena.tournament.config.settings import Overrides
from arena.web.terms import fetch_terms
from tests.site.hosting import Site, form
from tests.tournament.test_material import HARNESS, STRATEGY


def names_in(answer):
    with zipfile.ZipFile(io.BytesIO(answer.body)) as archive:
        return sorted(archive.namelist())


@pytest.mark.slow
def test_a_strategy_alone_plays_from_the_check_to_the_final_and_a_restored_backup(arena):
    for name, text in {"bot.py": HARNESS, "strategy.py": STRATEGY, ".env": "KEY=1"}.items():
        arena.write(f"lab 1/{name}", text)
    site = Site(
        arena, ["greedy"], {}, kit=["lab 1", "java"], add_files="lab 1/bot.py",
        closes=datetime.now(UTC) + timedelta(days=1),
        limits={"memory_mb": 777, "packages": ["numpy"], "read": ["lab 1"]},
    ).start()  # fmt: skip
    page = site.ask("/bot.html").text
    assert "kits/lab%201.zip" in page and "kits/java.zip" in page and "python.zip" not in page
    assert names_in(site.ask("/kits/lab%201.zip")) == ["lab 1/bot.py", "lab 1/strategy.py"]
    assert site.ask("/kits/python.zip").status == 404
    assert "777 MB" in site.ask("/rules.html").text

    served = read_tournament(arena.folder / "t.toml")
    told = loose_tournament([], Overrides(), print, fetch_terms(site.url))
    assert (told.rules, told.clock) == (served.rules, served.clock)
    assert (told.limits.memory_mb, told.limits.packages, told.limits.read) == (777, ("numpy",), ())
    arena.write("strategy.py", STRATEGY)
    assert arena.json("check", "strategy.py", "--for", site.url)["passed"]

    # The site goes by its own copy, and the final keeps that.
    arena.write("lab 1/bot.py", "raise SystemExit('half an edit')")
    token = site.invite("ada")
    site.ask("/upload", **form(token, STRATEGY.encode(), "strategy.py"))
    assert site.verdict(token)["state"] == "passed"
    arena("contest", "deadline", "t.toml", "now")
    site.reach("finished")
    assert site.games_of("ada") == 2
    back_up(site.organiser(), arena.folder / "all.tar.gz")
    site.stop()

    shutil.rmtree(arena.folder / "results")
    with tarfile.open(arena.folder / "all.tar.gz") as backup:
        backup.extractall(arena.folder / "restored", filter="data")
    out = arena.folder / "restored/t/results/t.db"
    contest = Contest(read_tournament(out.parent.parent / "t.toml"), out, Ledger(out), 1)
    house, ada = contest.field.entries
    assert (house.added_files, ada.added_files["bot.py"].read_text()) == ({}, HARNESS)
    assert admit(ada).main == "bot.py"
