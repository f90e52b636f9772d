import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from arena.records.terms import Clock, Terms
from arena.results.store.reader import open_results
from arena.results.store.writer import open_store
from arena.spades.rules import CLASSIC
from tests.games import record_of

pytestmark = pytest.mark.smoke

TERMS = Terms(CLASSIC.replace(max_hands=1), Clock(), "test")


def test_storing_a_game_twice_is_harmless(save):
    first = record_of(TERMS)
    with open_results(
        save(TERMS, [first, record_of(TERMS, seed=9), replace(first, id=7)])
    ) as results:
        assert list(results.records()) == [first]


@pytest.mark.slow
def test_fresh_keeps_a_file_whole_although_a_kill_cut_its_commit_short(arena, save):
    path = save(TERMS, [record_of(TERMS, n + 1, n) for n in range(300)])
    cut_short = f"""
import os, sqlite3
database = sqlite3.connect({str(path)!r})
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE plays SET moves = zeroblob(3000)")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", cut_short], check=True)
    arena("run", "random", "greedy", "--games", 1, "--target", 1, "--out", path, "--fresh")
    assert "Verified 300" in arena("verify", "saved.old.db").stdout


def test_a_reader_that_holds_up_a_commit_holds_up_no_other_reader_and_loses_no_game(arena, save):
    first, *later = (record_of(TERMS, n + 1, n) for n in range(4))
    path = save(TERMS, [first])
    # In a process of its own, as SQLite's locks belong to a process.
    code = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1], timeout=0); db.execute('BEGIN')"
    code += "; print(*db.execute('SELECT count(*) FROM games').fetchone(), flush=True); input()"
    command, pipe = [sys.executable, "-c", code, path], subprocess.PIPE
    with open_store(path) as store, subprocess.Popen(command, stdin=pipe, stdout=pipe) as reader:
        assert reader.stdout.readline() == b"1\n"
        for record in later:
            store.reserve(record.key.pairing, range(record.key.set_number + 1))
            store.add(record.key.pairing, [record])
            assert not store.try_commit()
            assert subprocess.run(command, input=b"\n", stdout=pipe).stdout == b"1\n"
        assert store.count() == 4
        store.commit(warn=lambda _: reader.communicate(b"\n"))
    with open_results(path) as results:
        assert list(results.records()) == [first, *later]


@pytest.mark.parametrize("command", ["export", "games", "standings", "verify"])
def test_a_file_that_is_cut_short_is_refused_and_not_read_in_part(arena, save, command):
    path = save(TERMS, [record_of(TERMS, n + 1, n) for n in range(30)])
    path.write_bytes(path.read_bytes()[:-100])
    assert "cut short" in arena.refuses(command, path)


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


def newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("my thesis"), "not a Spades Arena results file"),
        (foreign, "not a Spades Arena results file"),
        (newer, "newer release"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_file_that_we_cannot_read_is_refused_and_left_untouched(arena, save, spoil, message):
    path = save(TERMS, [record_of(TERMS)])
    spoil(path)
    before = path.read_bytes()
    assert message in arena.refuses("run", "random", "greedy", "--out", path)
    assert message in arena.refuses("standings", path)
    assert path.read_bytes() == before
    assert list(arena.folder.iterdir()) == [path]


def test_with_no_results_it_says_how_to_get_some(arena):
    assert "arena run demo" in arena.refuses("standings")
    assert "No such file" in arena.refuses("export", "absent.db")
