"""A file that holds a seed or tokens is for its owner alone, whatever the umask."""

import os
import shutil
import stat

import pytest

from arena import load
from arena.contest.ledger import Ledger
from arena.play.saving import save_game
from arena.records.terms import Clock, Terms
from arena.results.store.writer import open_store
from arena.review.store import open_reviews
from arena.spades.rules import CLASSIC
from tests.games import record_of
from tests.site.hosting import contest_file
from tests.site.test_losses import reopen
from tests.support import ROOT

pytestmark = pytest.mark.smoke

RELEASED = ROOT / "tests/released"


@pytest.fixture(autouse=True)
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def is_private(path):
    return not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def open_to_others(folder):
    return sorted(path.name for path in folder.iterdir() if not is_private(path))


def as_released(source, target):
    target.parent.mkdir(exist_ok=True)
    shutil.copyfile(RELEASED / source, target)
    assert not is_private(target)
    return target


def test_results_and_all_that_is_beside_them_are_private_and_a_report_is_not(arena):
    arena("run", arena.tournament(["random", "greedy"]), "--jobs", 1)
    results = arena.folder / "results"
    load(results / "t.db").save(results / "copy.db")
    terms = Terms(CLASSIC.replace(max_hands=1), Clock(), "test", is_casual=True)
    save_game(results / "play.db", terms, record_of(terms), {})
    with open_reviews(results / "t.db.reviews"), open_store(results / "t.db") as store:
        store.mark_as_a_sites("a change that is not committed")
        held = ["copy.db", "play.db", "t.db", "t.db-journal", "t.db.reviews"]
        assert (sorted(os.listdir(results)), open_to_others(results)) == (held, [])
    arena("report", "results/copy.db", "--reveal")
    assert (arena.folder / "report/games.jsonl").exists()
    assert not any(map(is_private, (arena.folder / "report").rglob("*")))


def test_a_file_of_an_earlier_release_becomes_private_when_it_is_written_to(tmp_path):
    path = as_released("format-3/results/house.db", tmp_path / "house.db")
    as_released("format-3/results/house.db.reviews", tmp_path / "house.db.reviews")
    assert load(path).standings
    assert open_to_others(tmp_path) == ["house.db", "house.db.reviews"]
    with open_store(path):
        assert open_to_others(tmp_path) == []


def test_one_that_fresh_sets_aside_becomes_private_but_a_file_that_is_not_ours_does_not(arena):
    as_released("format-1/results/t.db", arena.folder / "results/t.db")
    arena("run", file := arena.tournament(["random", "greedy"]), "--fresh", "--jobs", 1)
    assert is_private(arena.folder / "results/t.old.db")
    thesis = arena.write("thesis.db", "mine" * 100)
    arena.refuses("run", file, "--out", thesis)
    assert not is_private(thesis)


def test_a_new_site_and_its_backup_and_printed_tokens_are_private(arena):
    reopen((arena.folder / contest_file(arena, closes="2999-01-01T00:00Z")).parent)
    arena("contest", "backup", "t.toml", "results/b.tar.gz")
    results = arena.folder / "results"
    for command in (["invite", "t.toml", "ada"], ["contest", "token", "t.toml"]):
        with (results / f"{command[0]}.txt").open("w") as printed:
            arena(*command, stdout=printed)
    assert (results / "t.db.site/final.db").exists()
    assert open_to_others(results) == open_to_others(results / "t.db.site") == []


def test_a_finished_site_of_an_earlier_release_becomes_private_when_it_is_served(tmp_path):
    shutil.copytree(RELEASED / "format-3-site", tmp_path, dirs_exist_ok=True)
    for path in (results := tmp_path / "results").rglob("*"):
        path.chmod(0o755)
    reopen(tmp_path)
    assert open_to_others(results) == [] and is_private(Ledger(results / "t.db").path)
