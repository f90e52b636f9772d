"""Files made by the first release. Never make them again: they stand for those that users hold.

`t` is a contest with one upload, and `token.txt` is good only for it. The `table` tournaments have
a transcript of what the version 1 bot, `steady.py`, was told and answered.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.site.hosting import Site

pytestmark = pytest.mark.smoke

RELEASED = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def copied(arena):
    shutil.copytree(RELEASED, arena.folder, dirs_exist_ok=True)


def still_holds(old, new):
    """Later versions may add fields, and change none."""
    if isinstance(old, dict):
        return all(key in new and still_holds(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(still_holds, old, new))
    return old == (pytest.approx(new, abs=0.11) if isinstance(old, float) else new)


def lines_of(name):
    return [json.loads(line) for line in (RELEASED / name).read_text().splitlines()]


def exchange(trace, kinds=None):
    messages = [
        json.loads(line[len("a (seat 0) >> ") :])
        for line in trace.splitlines()
        if line.startswith("a (seat 0)")
    ]
    return [each for each in messages if not kinds or "legal" in each or each.get("type") in kinds]


@pytest.mark.parametrize("name", ["t", "table-2", "table-6"])
def test_the_results_open_whole(arena, name):
    assert still_holds(lines_of(f"{name}.jsonl"), arena.export(name))
    arena("verify", name)
    arena("verify", f"{name}.jsonl")
    log = arena("replay", 1, name, "--log").stdout
    assert "why not" in log and "asked to" in log


def test_the_standings_are_the_same(arena):
    assert still_holds(lines_of("t.json")[0], arena.json("standings", "t", "--stats"))


@pytest.mark.parametrize("name", ["table-2", "table-6"])
def test_the_tournament_has_nothing_to_play_again_and_its_bot_is_served_as_it_was(arena, name):
    assert not exchange(arena("run", f"{name}.toml", "--trace").stderr)
    old = exchange((RELEASED / f"{name}.transcript").read_text())
    trace = arena("run", f"{name}.toml", "--trace", "--jobs", 1, "--fresh").stderr
    assert old and still_holds(old, exchange(trace, {each.get("type") for each in old}))


@pytest.mark.slow
def test_the_contest_is_served_with_its_tokens_and_uploads(arena):
    site = Site(arena)
    shutil.copy(RELEASED / "t.toml", arena.folder)
    site.start()
    (upload,) = site.uploads((RELEASED / "token.txt").read_text().strip())
    assert (upload["name"], upload["playing"]) == ("ada", True)
    assert still_holds(lines_of("t.json")[0]["standings"], site.standings()["standings"])
    assert site.ask("/games/1.html").status == 200
    site.stop()
