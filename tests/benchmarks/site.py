"""The report and the contest site, on a results file of 100,000 games."""

import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from arena.results.store.writer import open_store
from tests.site.hosting import Site
from tests.support import Arena, wait_until

ENTRANTS = 10
# Enough are really played to fill the report's replays.
PLAYED_SETS = 23
STORED_SETS = 1112
READERS = 50
READING_S = 10
TARGET_MS = 200

_INSTANT = str(Path(__file__).with_name("instant.c"))
_SETTINGS = {
    "bots": [{"name": f"bot-{number}", "path": _INSTANT} for number in range(ENTRANTS)],
    "rules": {"max_hands": 10},
    "clock": {"move_ms": 1000, "startup_ms": 10_000},
}


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder)) as arena:
        site = Site(arena, games=4 * STORED_SETS, **_SETTINGS)
        arena("run", "t.toml", "--games", 2 * PLAYED_SETS)
        games = _pad(site.results)
        _time_report(arena, games)
        _time_site(site.start(), games)


def _pad(path: Path) -> int:
    """Store each game again in later sets. The copies count everywhere, but are never replayed."""
    with open_store(path) as store:
        played = defaultdict(list)
        for record in store.records():
            played[record.key.pairing].append(record)
        for pairing, records in played.items():
            copies = []
            for game_id, number, rotation in store.reserve(pairing, range(STORED_SETS)):
                record = records[2 * (number % PLAYED_SETS) + rotation]
                copies.append(
                    replace(record, id=game_id, key=replace(record.key, set_number=number))
                )
            store.add(pairing, copies)
        store.commit()
        return store.count()


def _time_report(arena: Arena, games: int) -> None:
    began = time.monotonic()
    arena("report")
    seconds = time.monotonic() - began
    files = list((arena.folder / "report").rglob("*.*"))
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    front_kb = (arena.folder / "report" / "index.html").stat().st_size / 1e3
    print(
        f"report of {games:,} games: {seconds:.1f} s, {len(files):,} files, {megabytes:.0f} MB, "
        f"front page {front_kb:.0f} kB"
    )


def _time_site(site: Site, games: int) -> None:
    wait_until(lambda: site.standings()["games"] > games)
    for path in ("/api/standings", "/"):
        waits = sorted(asyncio.run(_crowd(site.port, path)))
        p95 = waits[len(waits) * 95 // 100]
        print(
            f"site, {READERS} readers of {path} with no pause: {len(waits) / READING_S:,.0f} a "
            f"second, median {statistics.median(waits):.0f} ms, 95th percentile {p95:.0f} ms "
            f"(target {TARGET_MS}), worst {waits[-1]:,.0f} ms"
        )
    site.stop()
    after = site.arena.json("standings", "--faults")
    faults = sum(group["count"] for group in after["faults"])
    print(f"site: {after['games'] - games:,} games played meanwhile, with {faults} faults")


async def _crowd(port: int, path: str) -> list[float]:
    waits = []
    until = time.monotonic() + READING_S

    async def read() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (began := time.monotonic()) < until:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
            waits.append(1000 * (time.monotonic() - began))
        writer.close()

    await asyncio.gather(*(read() for _ in range(READERS)))
    return waits
