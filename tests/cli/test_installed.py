"""The package works away from the checkout."""

import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT, missing, needs


def pip(*arguments):
    command = [sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps", "--no-index"]
    subprocess.run(command, check=True)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(arena, source):
    wheels, venv = arena.folder / "wheels", arena.folder / "venv"
    if source == "git":
        needs("git")
        if not (ROOT / ".git").exists():
            missing("a git checkout")
        pip("wheel", "--no-build-isolation", "-w", wheels, f"git+{ROOT.as_uri()}")
    else:  # by way of the source distribution, as a release is made
        build = [sys.executable, "-m", "build", "--no-isolation", "-o", wheels, ROOT]
        subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip("--python", venv / "bin/python", "install", *wheels.glob("*.whl"))
    # The libraries are borrowed. Python reads no .pth there, so the checkout is not found.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )

    where = [venv / "bin/python", "-P", "-c", "import arena; print(arena.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(venv))
    assert list(venv.glob("lib/*/site-packages/arena/py.typed"))
    arena.command = [str(venv / "bin/arena")]
    rows = arena.json("run", "demo", "--games", 2, "--target", 50)["standings"]
    assert [(row["games"], row["forfeits"]) for row in rows] == [(6, 0)] * 4
    arena.write("user.py", "import arena\narena.run_bot(lambda request, _: request['legal'][0])")
    games = arena.play(["user.py", "random"], limits={"sandbox": "auto"})
    assert not any(game["faults"] for game in games)
    arena("new", "mine", "--language", "python")
    arena("report", "--out", "report")
    assert (arena.folder / "report/index.html").exists()
