"""Nothing that looks at a file takes SQLite's locks on it away from the process."""

import hashlib
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from arena.bots.bot import admit
from arena.bots.sandbox.mounts import Mounts, Secrets
from arena.bots.source.entry import Entry
from arena.bots.source.files import bot_files, is_program, is_results
from arena.cli.authoring import save_input
from arena.contest.ledger import Ledger
from arena.errors import InputError
from arena.records.terms import Clock, Terms
from arena.results.sources import is_database
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.review.store import open_reviews
from arena.spades.rules import CLASSIC
from arena.userfiles.databases import sha256_of
from tests.games import record_of
from tests.support import ROOT, needs

pytestmark = pytest.mark.smoke

TERMS = Terms(CLASSIC.replace(max_hands=1), Clock(), "test")
BOT = ROOT / "sample_bots/random/bot.py"
FILES = ["t.out", "t.out.reviews", "t.out.site/ledger.db"]


@pytest.fixture
def folder(save, tmp_path):
    """A bot's folder, which also holds results with their reviews and their site."""
    results = save(TERMS, [record_of(TERMS)], "t.out")
    Ledger(results)
    with open_reviews(tmp_path / "t.out.reviews"):
        (tmp_path / "bot.py").write_bytes(BOT.read_bytes())
    return tmp_path


def is_locked(path):
    """As another process sees it."""
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    return b"locked" in subprocess.run([sys.executable, "-c", code, path], stderr=-1).stderr


def read(path):
    with open_results(path) as results:
        results.count()


@pytest.mark.parametrize("name", FILES)
def test_no_look_at_a_file_drops_its_lock(folder, name):
    needs("bwrap")
    path = folder / name
    looks = {
        "is_results": lambda: is_results(path),
        "is_database": lambda: is_database(path),
        "is_program": lambda: is_program(path),
        "reading it": lambda: read(path),
        "copying it": lambda: database.save_copy(path, folder / "copies/t.db"),
        "--save": lambda: save_input(path, []),
        "as a bot": lambda: admit(Entry("a", path)),
        "in a bot": lambda: admit(Entry("a", folder)),
        "as an argument": lambda: admit(Entry("a", BOT, args=(f"--book={path}",))),
        "in an argument": lambda: admit(Entry("a", BOT, args=(str(path.parent),))),
        "as a variable": lambda: admit(Entry("a", BOT, env={"BOOK": str(path)})),
        "in a command": lambda: admit(Entry("a", command=("sh", name), base=folder)),
        "in the sandbox": lambda: Mounts(Secrets([folder / "t.toml"]), 1).show([folder]),
    }
    with closing(sqlite3.connect(path)) as db:
        db.execute("BEGIN IMMEDIATE")
        for how, look in looks.items():
            with suppress(InputError):
                look()
            assert is_locked(path), how
        path.read_bytes()
        assert not is_locked(path)


def test_looking_again_and_again_at_a_locked_file_piles_up_no_descriptors(folder):
    with closing(sqlite3.connect(path := folder / "t.out")) as db:
        db.execute("BEGIN IMMEDIATE")
        before = len(os.listdir("/dev/fd"))
        assert all(is_results(path) for _ in range(50))
        assert len(os.listdir("/dev/fd")) <= before + 1


def test_a_database_has_the_digest_of_its_bytes(folder):
    for path in (folder / "t.out", BOT):
        assert sha256_of(path) == hashlib.sha256(path.read_bytes()).digest()


def test_a_bot_keeps_its_own_database_untouched_and_gets_none_of_ours(folder):
    with closing(sqlite3.connect(folder / "book.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE openings (name)")
    (folder / "cut short?#%").write_bytes((folder / "t.out").read_bytes()[:5000])
    Ledger(folder / "only invited.db")
    before = sorted(folder.iterdir())
    assert sorted(bot_files(folder).paths) == ["book.db", "bot.py"]
    assert sorted(folder.iterdir()) == before
