"""What a site allows its visitors' tables."""

import os
from pathlib import Path

import pytest

from tests.play.tables import Sitter
from tests.site.hosting import Site
from tests.support import wait_until


def descendants(pid):
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, file.read_text().split()):
            yield from (child, *descendants(child))


def test_there_are_no_tables_unless_the_organiser_allows_them(site):
    assert "play.html" not in site.ask("/").text
    assert site.ask("/play.html").status == site.ask("/api/table").status == 404


@pytest.mark.slow
def test_a_table_is_sandboxed_held_back_and_given_up_when_idle(arena):
    site = Site(arena, ["greedy"], ["--visitors", 1, "--idle-minutes", 0.1]).start()
    visitor = Sitter(site.port)
    assert visitor.ask("/play.html", "against=greedy")[0] == 303
    turn = visitor.next_turn()
    assert not turn["may_take_back"]
    (table,) = (pid for pid, command in arena.processes().items() if "arena.play.table" in command)
    family = [table, *descendants(table)]
    assert {os.getpriority(os.PRIO_PROCESS, each) for each in family} == {10}
    groups = (Path(f"/proc/{each}/autogroup") for each in family)
    assert not any(each.exists() and each.read_text().endswith("nice 0\n") for each in groups)
    assert len({core for each in family for core in os.sched_getaffinity(each)}) == 1
    assert sum(Path(f"/proc/{each}/comm").read_text() == "bwrap\n" for each in family) >= 3

    assert "no move" in visitor.until(lambda: visitor.state["stage"] == "closed")["problem"]
    wait_until(lambda: table not in arena.processes())
    assert visitor.order("move", 3, turn["number"]) == 409
    assert Sitter(site.port).ask("/play.html", "against=greedy")[0] == 303
    assert site.stop() == 130
