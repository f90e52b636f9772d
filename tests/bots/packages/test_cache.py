"""`arena cache`."""

import os
import time

import pytest

from arena.bots import cache
from tests.support import PATIENCE_S, wait_until, wayward


def kept(arena):
    return {item["name"]: item for item in arena.json("cache")["items"]}


@pytest.mark.slow
def test_lists_and_prunes_by_age_and_spares_what_a_run_is_using(projects, index, arena):
    index.wheel("cards", files={"cards/table.txt": "x" * 2_000_000})
    projects.python("mine", "cards", "cards")
    projects.python("old", "")
    arena("run", arena.tournament(["old", "random"], file="old.toml"), "--jobs", 1)
    gate = arena.folder / "gate"
    file = arena.tournament(["mine", wayward("waits_for_file", gate)])
    run = arena.start("run", file, "--jobs", 1)
    wait_until((arena.folder / "gate.thinking").exists)

    items = kept(arena)
    assert items.keys() == {"old", "random", "mine", "wayward", "cards 1.0"}
    assert 2_000_000 < items["cards 1.0"]["bytes"] < 3_000_000
    for name in ("old", "cards 1.0"):
        os.utime(cache.folder() / items[name]["path"], (time.time() - 31 * 24 * 3600,) * 2)
    pruned = arena("cache", "--prune")
    assert "Removed 1 item" in pruned.stderr and "Kept 1 that a run is using" in pruned.stderr
    assert "cards 1.0" in pruned.stdout and "random" in pruned.stdout
    arena("cache", "--prune", "--older-than", 0)
    assert kept(arena).keys() == {"mine", "wayward", "cards 1.0"}

    gate.touch()
    run.communicate(timeout=PATIENCE_S)
    assert run.returncode == 0
    arena("cache", "--prune", "--older-than", 0)
    left = sorted(path.name for path in cache.folder().rglob("*") if path.is_file())
    assert [name for name in left if not name.endswith(".pyc")] == ["arena.py", "claims.lock"]


def test_cache_that_was_never_made_is_empty(projects, arena):
    assert "0 items" in arena("cache", "--prune").stdout
    assert "goes with --prune" in arena.refuses("cache", "--older-than", 1)
