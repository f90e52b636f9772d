"""A tournament's file means its own results, and its final once that has begun."""

import shutil
from pathlib import Path

import pytest

from arena import load
from arena.contest.location import find_results, find_site
from arena.errors import InputError
from tests.support import ROOT

SITE = ROOT / "tests/released/format-3-site"
BEFORE, FINAL = Path("results/t.db"), Path("results/t.final.db")


@pytest.fixture(autouse=True)
def finished_site(tmp_path, monkeypatch):
    shutil.copytree(SITE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def found(given):
    said = []
    path = find_results(given, said.append)
    assert str(path) == given or str(path) in said[0]
    return path


def test_the_commands_and_the_library_read_the_final_and_say_so(arena, caplog):
    for command in (["standings"], ["games"], ["verify"], ["export"], ["replay", 1], ["report"]):
        done = arena(*command, "t.toml")
        assert f"Reading the final, {FINAL}." in done.stderr
    assert "final" in (arena.folder / "report/index.html").read_text()
    assert f"read from {FINAL}." in arena("contest", "marks", "t.toml").stderr
    assert load("t.toml").path == FINAL.absolute() and str(FINAL) in caplog.text


def test_only_its_own_path_gives_the_games_before_the_final():
    BEFORE.touch()
    assert [found(given) for given in ("t.toml", "t", None)] == [FINAL] * 3
    assert found(str(BEFORE)) == BEFORE


def test_a_tournament_goes_by_its_name_even_if_its_bots_are_gone(arena):
    arena.write("class.toml", '\ufeffName = "t"\r\nbots = ["gone/*"]\r\ndeals = "gone.jsonl"\r\n')
    shutil.copy(BEFORE, "results/class.db")
    assert found("class.toml") == found("class") == FINAL
    arena.write("class.toml", 'name = "Spring"')
    with pytest.raises(InputError, match=r"class\.toml has no games in results/Spring\.db"):
        found("class.toml")
    assert found("class") == Path("results/class.db")


def test_a_namesake_in_this_folder_is_not_taken_for_it():
    shutil.copytree(SITE, "monday")
    assert found("monday/t.toml") == "monday" / FINAL
    assert find_site(Path("monday/t.toml"), "t", None) == "monday" / BEFORE
    shutil.rmtree("monday/results")
    with pytest.raises(InputError, match="no games in monday/results"):
        found("monday/t.toml")
    Path("t.toml").unlink()  # as after `arena run monday/t.toml`
    assert found("monday/t.toml") == FINAL


def test_a_lost_final_is_not_replaced_by_the_games_before_it():
    FINAL.unlink()
    with pytest.raises(InputError, match=r"Can't read .*results/t\.final\.db"):
        load("t.toml")


def test_a_final_left_from_a_site_that_is_gone_is_not_a_later_runs():
    shutil.rmtree("results/t.db.site")
    assert found("t.toml") == FINAL
    shutil.copy(ROOT / "tests/released/format-1/results/t.db", BEFORE)
    assert found("t.toml") == BEFORE
