import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.support import ROOT, Arena, missing, needs, needs_sandbox

NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def public_python(libraries):
    """One that an ordinary user can start, and that loads the libraries compiled for ours."""
    version = sysconfig.get_python_version()
    named = (Path(folder, f"python{version}") for folder in ("/usr/bin", *os.get_exec_path()))
    env = {"PYTHONPATH": str(libraries), "PATH": "/usr/bin:/bin"}
    # Resolved, since a virtual environment may be closed to them while its base is open.
    for python in map(os.path.realpath, (sys.executable, *named)):
        # By way of env, since setpriv itself still has root's leave to start any program.
        trial = [*AS_NOBODY, "env", python, "-c", "import msgspec, sqlite3"]
        if subprocess.run(trial, env=env, capture_output=True).returncode == 0:
            return [*AS_NOBODY, python]
    missing(f"a Python {version} that an ordinary user may run")


@pytest.fixture(scope="session")
def public_install():
    """The arena where an ordinary user can run it, since root's checkout may be closed to them."""
    needs("setpriv")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for package in ("arena", "protocol", "sample_bots"):
            shutil.copytree(ROOT / package, folder / package, copy_function=shutil.copyfile)
        libraries = Path(sysconfig.get_path("purelib"))
        if any(not parent.stat().st_mode & 0o001 for parent in libraries.parents):
            libraries = shutil.copytree(libraries, folder / "libraries")
        yield public_python(libraries), f"{folder}:{libraries}"


@pytest.fixture(params=["root", "ordinary user"])
def organiser(request, warnings_log):
    """An `arena` with a home of its own, run by each kind of user."""
    needs_sandbox()
    is_root = os.geteuid() == 0
    if request.param == "root" and not is_root:
        pytest.skip("needs to be run as root")
    # Not under /tmp, where a write would land in the bot's scratch space and seem to succeed.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name, Arena(Path(name)) as arena:
        arena.folder.chmod(0o777)
        arena.env |= {"HOME": f"{name}/home", "XDG_CACHE_HOME": f"{name}/cache"}
        if request.param == "ordinary user" and is_root:
            python, path = request.getfixturevalue("public_install")
            arena.command = [*python, "-m", "arena"]
            arena.env |= {"PYTHONPATH": f"{warnings_log.parent}:{path}", "PATH": "/usr/bin:/bin"}
        yield arena
