"""Uploads, readers and play, all at once."""

import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.site.hosting import Site, zipped
from tests.support import ROOT, needs, wait_until

UPLOADS = 6
BOT = (ROOT / "tests/benchmarks/instant.c").read_text()
# A slow disk. A commit then spends nearly all its time with its journal written, which is when a
# reader that finds no lock would take the writer for dead, and undo the commit under it.
SLOW_SYNC = """
#include <unistd.h>
int fsync(int file) { return usleep(60000); }
int fdatasync(int file) { return usleep(60000); }
"""


@pytest.mark.slow
def test_play_goes_on_and_the_file_stays_sound_while_people_upload_and_read(arena):
    needs("cc")
    slow = arena.folder / "slow.so"
    source = arena.write("slow.c", SLOW_SYNC)
    subprocess.run(["cc", "-shared", "-fPIC", "-o", slow, source], check=True)
    arena.env["LD_PRELOAD"] = str(slow)
    house = [arena.write(name, BOT).name for name in ("one.c", "two.c")]
    site = Site(arena, house, ["--jobs", 1], format="ladder", games=10**6).start()
    wait_until(lambda: site.games_of("one"))
    done = threading.Event()

    def read():
        statuses = set()
        while not done.wait(0.01):
            statuses.add(site.ask("/api/history?name=one").status)
        return statuses

    with ThreadPoolExecutor() as threads:
        reading = threads.submit(read)
        try:
            for number in range(UPLOADS):
                token = site.invite(f"u{number}")
                site.upload(token, zipped({"bot.c": BOT}))
                assert site.verdict(token)["state"] == "passed"
            wait_until(lambda: "stopped" in site.log or site.games_of(f"u{UPLOADS - 1}"))
        finally:
            done.set()
    assert "stopped" not in site.log and reading.result() == {200}
    site.stop()
    with closing(sqlite3.connect(site.results)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
