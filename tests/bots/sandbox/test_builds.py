"""A build's limits, lowered so that passing them costs little."""

import pytest

from arena.bots.field import ready_field
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from tests.support import needs_sandbox


def problem_with(arena, script, mode):
    arena.write("mine/bot.toml", f'command = "true"\nbuild = ["sh", "-c", "{script}"]')
    field = ready_field(
        [Entry("mine", arena.folder / "mine")], Limits(sandbox=mode), [], pytest.fail
    )
    return str(field.broken["mine"]) if field.broken else None


def test_a_build_that_fills_the_disk_fails_and_leaves_nothing(arena, monkeypatch):
    needs_sandbox()
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := arena.folder / "cache"))
    monkeypatch.setattr("arena.bots.sandbox.running.BUILD_MB", 2)
    script = "head -c 5000000 /dev/urandom > hoard"
    assert "wrote over 2 MB" in problem_with(arena, script, "required")
    assert not list(cache.glob("*/*/*/hoard"))
    assert problem_with(arena, script, "off") is None
    assert list(cache.glob("*/*/*/hoard"))


def test_a_build_that_never_ends_is_stopped(arena, monkeypatch):
    monkeypatch.setattr("arena.bots.build.BUILD_SECONDS", 0.2)
    assert "did not finish within 0.2 s" in problem_with(arena, "sleep 300", "off")
