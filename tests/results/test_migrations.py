"""Files of format 1, which held each fault as a sentence."""

import shutil
import sqlite3
import zlib
from contextlib import closing

import msgspec
import pytest

from arena.results.store import migrations
from arena.results.store.reader import open_results
from arena.results.store.schema import FORMAT_VERSION, TABLES
from arena.results.store.writer import open_store
from arena.results.verify import Verification
from arena.views.faults import AFAR, fault_text
from tests.support import ROOT

pytestmark = [pytest.mark.quick, pytest.mark.smoke]


@pytest.fixture
def old(tmp_path):
    return shutil.copy(ROOT / "tests/released/format-1-forms/results/forms.db", tmp_path / "old.db")


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_every_released_format_has_a_step():
    assert list(migrations.STEPS) == list(range(1, FORMAT_VERSION))


def test_reading_an_old_file_leaves_it_as_it_was(arena, old):
    before = old.read_bytes(), old.stat().st_mtime_ns
    for command in (["standings", "--faults"], ["export"], ["verify"], ["games"], ["report"]):
        arena(*command, old)
    assert "this would start a match" in arena("replay", 9, old).stdout
    assert (old.read_bytes(), old.stat().st_mtime_ns) == before


def test_writing_upgrades_it_to_a_file_like_a_new_one_with_the_same_games(old, tmp_path):
    sentences = query(old, "SELECT json_extract(fault, '$.detail') FROM faults")
    with open_results(old) as results:
        before = list(results.records())
    with open_store(old):
        pass
    assert query(old, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    with open_results(old) as results:
        assert list(results.records()) == before
        assert [(fault.facts.detail,) for _, _, fault in results.faults()] == sentences != []
    with closing(sqlite3.connect(new := tmp_path / "new.db")) as database:
        database.executescript(TABLES)
    columns = "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
    assert query(old, columns) == query(new, columns)


def test_an_upgrade_that_fails_changes_nothing(old, monkeypatch):
    def fails_at_the_end(database, step=migrations.STEPS[1]):
        step(database)
        raise KeyboardInterrupt

    before = old.read_bytes()
    monkeypatch.setitem(migrations.STEPS, 1, fails_at_the_end)
    with pytest.raises(KeyboardInterrupt), open_store(old):
        pass
    assert old.read_bytes() == before


def test_the_hosts_flags_leave_the_sentences_that_format_1_stored(old):
    advice = (
        "(It was sandboxed. If it needs more than its own files, add `read` under [limits], or if "
        "you trust it, run with --sandbox off --fresh.)"
    )
    query(old, f"UPDATE faults SET fault = json_set(fault, '$.detail', 'It left. {advice}')")
    for (game,) in query(old, "SELECT game FROM faults"):
        tables = "games JOIN plays ON plays.game = id JOIN faults ON faults.game = id"
        (row,) = query(old, f"SELECT games.*, moves, seats, fault FROM {tables} WHERE id = {game}")
        checksum = zlib.crc32(msgspec.msgpack.encode(row))
        query(old, f"UPDATE plays SET checksum = {checksum} WHERE game = {game}")
    with open_results(old) as results:
        told = {fault_text(fault, AFAR) for _, _, fault in results.faults()}
    assert told == {"It left. (It was sandboxed.)"}
    assert not list(Verification(old).problems())


def test_an_upgrade_does_not_hide_that_a_game_was_altered(old):
    assert not list(Verification(old).problems())
    query(old, "UPDATE faults SET fault = replace(fault, 'match', 'game') WHERE game = 9")
    with open_store(old):
        pass
    assert [problem[:17] for problem in Verification(old).problems()] == ["Game 9 is damaged"]
