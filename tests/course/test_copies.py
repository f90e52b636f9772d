"""What counts as a copy, and what any student may have."""

import shutil

from arena import shipped
from arena.course.copies import copies_among
from arena.course.tutorial import write_tutorial_bots
from arena.tournament.config.file import read_tournament
from tests.support import needs_sandbox


def test_a_sample_is_a_copy_and_the_tutorial_and_the_courses_kit_are_not(arena):
    needs_sandbox()
    entries, counter = arena.folder / "entries", shipped.SAMPLES / "counter"
    *_, last = write_tutorial_bots(arena.folder)
    assert "def wants_tricks" in (last / "strategy.py").read_text()
    shutil.copytree(shipped.SAMPLES / "greedy", arena.folder / "starter")
    for name, source in {"al": last, "bo": last, "cy": counter}.items():
        shutil.copytree(source, entries / name)
    for name in ("di", "ed"):
        shutil.copytree(arena.folder / "starter", entries / name)
    for name in ("flo", "gus"):  # they followed the workbench's page
        strategy = shutil.copytree(shipped.KITS / "python", entries / name) / "strategy.py"
        assert "max(1, aces)" in strategy.read_text()
        strategy.write_text(strategy.read_text().replace("max(1, aces)", "aces + 2"))
    file = arena.tournament(["entries/*"], kit="starter", limits={"sandbox": "auto"})
    copies = copies_among(read_tournament(arena.folder / file), arena.folder / "r.db", {}, print)
    assert (copies.compared, copies.not_compared) == (7, [])
    assert [(lead.by, *lead.names) for lead in copies.leads] == [
        ("files", "counter (sample)", "cy"),
        ("moves", "counter (sample)", "cy"),
    ]
