import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.support import ROOT, Arena, missing, needs, needs_sandbox

NOBODY = 65534


@pytest.fixture(scope="session")
def public_install():
    """The arena where an ordinary user can run it, since root's checkout may be closed to them."""
    needs("setpriv")
    python = f"/usr/bin/python{sys.version_info.major}.{sys.version_info.minor}"
    if not os.path.exists(python):
        python = sys.executable
        if any(not folder.stat().st_mode & 0o001 for folder in Path(python).resolve().parents):
            missing(f"a Python {sysconfig.get_python_version()} that an ordinary user may run")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for package in ("arena", "protocol", "sample_bots"):
            shutil.copytree(ROOT / package, folder / package, copy_function=shutil.copyfile)
        libraries = Path(sysconfig.get_path("purelib"))
        if any(not parent.stat().st_mode & 0o001 for parent in libraries.parents):
            libraries = shutil.copytree(libraries, folder / "libraries")
        yield python, f"{folder}:{libraries}"


@pytest.fixture(params=["root", "ordinary user"])
def organiser(request):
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
            drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            arena.command = [*drop, python, "-m", "arena"]
            arena.env |= {"PYTHONPATH": path, "PATH": "/usr/bin:/bin"}
        yield arena
