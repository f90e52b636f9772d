"""Hosts that are laid out otherwise than Debian."""

import os
import shutil
import sys

from tests.support import BOTS, needs_sandbox

# As bubblewrap was before 0.7.
OLD_BWRAP = """#!/bin/sh
case " $* " in
  *" --help "*) {real} --help | grep -v -e --size; exit ;;
  *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1 ;;
esac
exec {real} "$@"
"""
FILLS_ITS_FOLDER = """
for number in range(15):
    with open(f"{number}.bin", "wb") as file:
        file.write(bytes(10 * 2**20))
"""


def test_with_a_bubblewrap_that_cannot_cap_a_folder_what_is_written_counts_as_memory(arena):
    needs_sandbox()
    arena.write("bin/bwrap", OLD_BWRAP.format(real=shutil.which("bwrap")), executable=True)
    arena.env["PATH"] = f"{arena.folder / 'bin'}:{os.environ['PATH']}"
    arena.write("hoarder.py", FILLS_ITS_FOLDER + (BOTS / "wayward.py").read_text())
    bots = ["greedy", "random", {"path": "hoarder.py", "args": ["sleeps", "play", "0.3", "1"]}]
    games = arena.play(bots, format="gauntlet", limits={"sandbox": "required", "memory_mb": 100})
    faults = [(fault["bot"], fault["kind"]) for game in games for fault in game["faults"]]
    assert len(games) == 4 and faults == [("hoarder", "memory")] * 2


def test_the_sandboxs_own_programs_are_found_on_the_path_and_behind_links(arena):
    """As on NixOS, where a profile's folder of links leads into the store."""
    needs_sandbox()
    store, profile = arena.folder / "store/bin", arena.folder / "profile/bin"
    profile.mkdir(parents=True)
    real = shutil.which("prlimit")
    arena.write(
        "store/bin/prlimit", f'#!/bin/sh\necho moved >&2\nexec {real} "$@"', executable=True
    )
    (profile / "prlimit").symlink_to(store / "prlimit")
    arena.env["PATH"] = f"{profile}:{os.environ['PATH']}"
    hide = "from arena.bots import toolchains; toolchains.SYSTEM_PROGRAMS = ()"
    arena.command = [sys.executable, "-c", f"{hide}; import arena.__main__"]
    games = arena.play(["greedy", "random"], limits={"sandbox": "required"})
    assert [game["faults"] for game in games] == [[], []]
    assert "moved" in arena("replay", 1, "--log").stdout
