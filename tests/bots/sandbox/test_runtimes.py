"""What Go, .NET and their like need of the sandbox."""

import os
import re
import shutil
from pathlib import Path

import pytest

from arena.bots.kits import copy_kit
from arena.bots.toolchains import behind_shim, installation, require_tool
from arena.errors import HostError, InputError
from tests.support import ROOT, needs, needs_sandbox

RANDOM = (ROOT / "sample_bots/random/bot.py").read_text()
CONFINED = {"sandbox": "required"}

# Each keeps about half of MEMORY_MB alive, and makes several times that in garbage.
MEMORY_MB = 160
LITTER = {
    "go": (
        "go",
        "strategy.go",
        """
        var kept = make([][]byte, 1500)

        func init() {
            for i := 0; i < 10000; i++ {
                block := make([]byte, 1<<16)
                for j := range block {
                    block[j] = 1
                }
                kept[i%len(kept)] = block
            }
        }
        """,
    ),
    "csharp": (
        "dotnet",
        "Strategy.cs",
        """
        static class Litter
        {
            static readonly byte[][] Kept = new byte[1000][];

            [System.Runtime.CompilerServices.ModuleInitializer]
            internal static void Drop()
            {
                for (int i = 0; i < 10000; i++)
                {
                    Array.Fill(Kept[i % Kept.Length] = new byte[1 << 16], (byte)1);
                }
            }
        }
        """,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("language", LITTER)
def test_a_collector_keeps_its_bot_within_the_memory_limit(organiser, language):
    tool, strategy, litter = LITTER[language]
    needs(tool)
    organiser.env["PATH"] = f"{Path(shutil.which(tool)).parent}:/usr/bin:/bin"
    copy_kit(language, organiser.folder / "mine")
    with (organiser.folder / "mine" / strategy).open("a") as file:
        file.write(litter)
    games = organiser.play(["mine", "greedy"], limits=CONFINED | {"memory_mb": MEMORY_MB})
    assert [game["faults"] for game in games] == [[], []]


@pytest.mark.slow
@pytest.mark.parametrize("read", [[], ["/etc/passwd"]])
def test_a_seat_knows_its_own_user_and_none_of_the_hosts(organiser, read):
    organiser.write("mine.sh", 'echo "$(id -u):$(id -g) in $(cat /etc/passwd)." >&2')
    games = organiser.play(["mine.sh", "greedy"], limits=CONFINED | {"read": read})
    detail = games[0]["faults"][0]["detail"]
    assert re.search(r"(\d+:\d+) in bot:x:\1::/tmp:/bin/sh\.", detail), detail


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("exit 131", "exited with status 131 before"),
        ("kill -s SEGV $$", "exited with status 139 (which usually means SIGSEGV) before"),
    ],
)
def test_a_high_exit_status_is_not_claimed_to_be_a_signal(arena, script, told):
    needs_sandbox()
    arena.write("mine.sh", script)
    games = arena.play(["mine.sh", "greedy"], limits=CONFINED)
    assert told in games[0]["faults"][0]["detail"]


@pytest.mark.slow
def test_a_program_on_the_path_with_no_bin_brings_its_folder(arena):
    needs_sandbox()
    arena.write("sdk/host/start", 'exec /usr/bin/python3 "$@"')
    arena.write("sdk/runtime", '#!/bin/sh\n. "$(dirname "$0")/host/start"\n', executable=True)
    arena.env["PATH"] = f"{os.environ['PATH']}:{arena.folder / 'sdk'}"
    arena.write("mine/mine.txt", RANDOM)
    arena.write("mine/bot.toml", 'command = "runtime mine.txt"')
    assert [game["faults"] for game in arena.play(["mine", "greedy"], limits=CONFINED)] == [[], []]


@pytest.mark.parametrize(
    ("folder", "is_brought"),
    [("sdks/new", True), ("zig-0.14", True), (".", False), ("bin", False), (".local/bin", False),
     (".local", False), ("Downloads", False), (".asdf/shims", False)],
)  # fmt: skip
def test_a_program_never_brings_a_folder_that_it_shares(arena, monkeypatch, folder, is_brought):
    tool = arena.write(f"home/{folder}/zig", "", executable=True)
    monkeypatch.setenv("HOME", str(arena.folder / "home"))
    monkeypatch.setenv("PATH", str(tool.parent))
    assert set(installation(tool)) - {tool} == ({tool.parent} if is_brought else set())


def test_a_program_that_is_not_on_the_path_brings_only_itself(arena):
    tool = arena.write("course/tools/zig", "", executable=True)
    assert set(installation(tool)) == {tool}


def test_dotnet_brings_its_runtime_and_not_the_users_certificates(arena):
    tool = arena.write(".dotnet/dotnet", "", executable=True)
    runtime = arena.write(".dotnet/host/fxr/8.0.0/libhostfxr.so", "")
    key = arena.write(".dotnet/corefx/cryptography/x509stores/my/key.pfx", "")
    assert any(map(runtime.is_relative_to, installation(tool)))
    assert not any(map(key.is_relative_to, installation(tool)))


@pytest.mark.parametrize("name", ["go", "dotnet"])
def test_a_toolchain_is_found_behind_a_shim(arena, name):
    needs(name)
    real = behind_shim(require_tool(name))
    shim = arena.write(f"shims/{name}", f'#!/bin/sh\nexec "{real}" "$@"\n', executable=True)
    assert behind_shim(shim).resolve() == real.resolve()


def test_a_missing_toolchain_is_the_hosts_trouble_and_an_unknown_name_is_not(arena, monkeypatch):
    monkeypatch.setenv("PATH", str(arena.folder))
    with pytest.raises(HostError, match=r"Install the \.NET SDK"):
        require_tool("dotnet")
    with pytest.raises(InputError, match="Check the spelling"):
        require_tool("dotnte")
