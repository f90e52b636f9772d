"""Windows' own Python, under Wine, with the arena installed as a user would have it."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

from packaging.requirements import Requirement

from tests.support import ROOT, Arena
from tests.windows import zig

# Before 3.13, so that `time.monotonic` is the coarse one.
PYTHON = "3.12"
FROM_CONDA = (f"python={PYTHON}", "nodejs=20")
HOME = Path(sys.prefix, "wine")
PREFIX, BASE, ZIG = HOME / "prefix", HOME / "base", HOME / "zig"
VENV = PREFIX / "drive_c" / "Zoë & co" / ".venv"
SITE = VENV / "Lib/site-packages"
# pip reads markers for the machine that it runs on, and so misses what trio and click need there.
_INDIRECT = ("cffi", "colorama")


def windows_path(path):
    on_c = Path(path).is_relative_to(PREFIX / "drive_c")
    whole = f"C:/{Path(path).relative_to(PREFIX / 'drive_c')}" if on_c else f"Z:{path}"
    return whole.replace("/", "\\")


def linux_path(path):
    return PREFIX / "dosdevices" / f"{path[0].lower()}{path[1:]}".replace("\\", "/")


ENV = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
    "WINEPATH": ";".join(windows_path(each) for each in (BASE, BASE / "Library/bin")),
    "LC_ALL": "C.UTF-8",  # for Wine's file names. Its programs still get code page 1252.
    "XDG_CACHE_HOME": "",
    "PYTHONPATH": "",
    "PYTHONDONTWRITEBYTECODE": "",
}


class WindowsArena(Arena):
    """Its folder is on Z:, and the arena is on C:."""

    def __init__(self, folder):
        super().__init__(folder)
        self.env |= ENV
        self.command = ["wine", windows_path(VENV / "Scripts/arena.exe")]

    def start(self, *arguments, **options):
        return super().start(*arguments, **{"encoding": "cp1252"} | options)

    def python(self, *arguments):
        """Run that Python in the folder, and return what it printed."""
        command = ["wine", windows_path(VENV / "Scripts/python.exe"), *arguments]
        return _run(*command, cwd=self.folder, env=self.env)


@contextmanager
def installed():
    """Set up what is missing or out of date, and keep Wine running meanwhile."""
    wanted = "\n".join([*FROM_CONDA, *_requirements(), (ROOT / "constraints.txt").read_text()])
    receipt = HOME / "receipt"
    if is_stale := not (receipt.exists() and receipt.read_text() == wanted):
        shutil.rmtree(HOME, ignore_errors=True)
        PREFIX.mkdir(parents=True)
    try:
        # Wine's own services would otherwise start with a test's pipes, and hold them open.
        _start("wineserver", "--persistent")
        _start("wine", "winecfg", "-v", "win10")
        if is_stale:
            _make_venv()
            receipt.write_text(wanted)
        _install_arena()
        with zig.compiling(ZIG, linux_path):
            yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=os.environ | ENV)


def _requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["learn"])
    ours = (r for r in listed if not r.marker or r.marker.evaluate({"sys_platform": "win32"}))
    return [*(str(each).partition(";")[0] for each in ours), *_INDIRECT]


def _make_venv():
    _run("micromamba", "create", "--yes", "--prefix", BASE, "--platform", "win-64",
         "--override-channels", "--channel", "conda-forge", *FROM_CONDA)  # fmt: skip
    _run("wine", BASE / "python.exe", "-m", "venv", "--without-pip", windows_path(VENV))
    _run(sys.executable, "-m", "pip", "install", "--no-compile", "--target", SITE,
         "--platform", "win_amd64", "--python-version", PYTHON, "--only-binary=:all:",
         "--constraint", ROOT / "constraints.txt", *_requirements())  # fmt: skip
    _run(sys.executable, "-m", "pip", "install", "--no-compile", "--target", ZIG,
         "--constraint", ROOT / "constraints.txt", "ziglang")  # fmt: skip
    zig.replace(SITE, windows_path(VENV / "Scripts/python.exe"), windows_path(ZIG))
    # Its first build makes the C library, which takes longer than a test will wait.
    # In Zig's own folder it would be cached under other paths, and so be made again.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "first.c").write_text("int main(void) { return 0; }")
        zig.compile_in(folder, ZIG, "cc", "-O2", "first.c", "-lm").check_returncode()


def _install_arena():
    shutil.copy(Path(__file__).with_name("wine_gaps.py"), SITE)
    (SITE / "wine_gaps.pth").write_text("import wine_gaps\n")
    with tempfile.TemporaryDirectory() as folder:
        _run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
        _run("wine", windows_path(VENV / "Scripts/python.exe"), "-m", "pip", "install",
             "--isolated", "--no-index", "--no-deps", "--no-compile", "--force-reinstall",
             *map(windows_path, Path(folder).iterdir()))  # fmt: skip


def _start(*command):
    nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(command, env=os.environ | ENV, timeout=600, **nowhere)


def _run(*command, cwd=None, env=ENV):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True,
        encoding="cp1252", errors="replace", timeout=900,
    )  # fmt: skip
    assert done.returncode == 0, f"{done.stdout}\n{done.stderr}"
    return done.stdout
