"""Finding compilers and interpreters, and the files that they need inside a sandbox."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from arena.errors import InputError

_C = "a C and C++ compiler (apt-get install build-essential, or xcode-select --install)"
_JDK = "a Java JDK (apt-get install default-jdk-headless, or brew install openjdk)"
_RUST = "Rust (apt-get install rustc cargo, or rustup.rs)"
INSTALL = {
    **dict.fromkeys(("cc", "gcc", "c++", "g++", "make"), _C),
    **dict.fromkeys(("java", "javac"), _JDK),
    **dict.fromkeys(("rustc", "cargo"), _RUST),
    "node": "Node.js (apt-get install nodejs, or brew install node)",
    "python3": "Python 3 (apt-get install python3, or brew install python)",
    "jq": "jq (apt-get install jq, or brew install jq)",
}

# A version manager's shim needs the user's home, so ask the tool itself where it lives.
_WHERE = {
    r"(python|pypy)[\d.]*": ("-I", "-c", "import sys; print(sys.executable)"),
    r"node": ("-p", "process.execPath"),
    r"ruby": ("-e", "puts RbConfig.ruby"),
}


def search_path() -> list[str]:
    """PATH less its relative entries, which would find a stray file in the working folder."""
    return [each for each in os.environ.get("PATH", os.defpath).split(":") if os.path.isabs(each)]


def find_tool(name: str) -> Path | None:
    found = shutil.which(name, path=":".join(search_path()))
    return Path(found) if found else None


def require_tool(name: str) -> Path:
    if found := find_tool(name):
        return found
    advice = (
        f"Install {INSTALL[name]}." if name in INSTALL else "Install it, or check the spelling."
    )
    if name == "python":
        advice = "Try `python3`."
    raise InputError(f"`{name}` is not on PATH. {advice}")


@cache
def behind_shim(tool: Path) -> Path:
    """The real program for one found on PATH. Never call this on a contestant's file: it runs."""
    if tool.name in ("rustc", "cargo"):
        sysroot = _ask(tool.with_name("rustc"), "--print", "sysroot")
        real = Path(sysroot, "bin", tool.name)
        return real if sysroot and real.is_file() else tool
    if tool.parent.name == "shims" or "shim" in tool.resolve().name:
        for pattern, question in _WHERE.items():
            if re.fullmatch(pattern, tool.name) and os.path.isfile(answer := _ask(tool, *question)):
                return Path(answer)
    return tool


def _ask(tool: Path, *question: str) -> str:
    try:
        return subprocess.run(
            [tool, *question], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30
        ).stdout.strip()
    except (FileNotFoundError, PermissionError, subprocess.TimeoutExpired):
        return ""


def installation(tool: Path) -> list[Path]:
    """What a trusted program needs to run: itself, and the folder that it is installed in."""
    real = tool.resolve()
    prefix = real.parent.parent
    shared = is_too_wide(prefix) or prefix in (Path.home() / ".local", Path.home() / ".cargo")
    whole = [prefix] if real.parent.name == "bin" and not shared else []
    return python_installation(tool) or [*whole, tool, real]


def python_installation(tool: Path) -> list[Path]:
    """A Python and its virtual environment, or nothing if `tool` is not one.

    A stranger may have named the path, so only folders with Python's own landmarks count.
    """
    real = tool.resolve()
    prefix = real.parent.parent
    environment = tool.parent.parent
    folders = []
    if (settings := environment / "pyvenv.cfg").is_file():
        folders.append(environment)
        home = re.search(r"(?m)^home *= *(.+)$", settings.read_text(errors="replace"))
        if home and real.is_relative_to(environment.resolve()):  # made with --copies
            prefix = Path(home[1].strip()).parent
    is_named = all(each.name.startswith(("python", "pypy")) for each in (tool, real))
    if not (is_named and real.parent.name == "bin" and any(prefix.glob("lib*/p*y*/os.py"))):
        return []
    # The environment may lead to its Python through further links, which must be there too.
    links = [tool]
    while links[-1].is_symlink() and len(links) < 10:
        links.append(Path(os.path.normpath(links[-1].parent / links[-1].readlink())))
    links = [link for link in links if link.resolve() == real]  # `..` can mislead normpath
    aliases = [link.parent.parent for link in links if link.parent.parent.resolve() == prefix]
    folders += [prefix, *aliases]
    narrow = [folder / "lib" if is_too_wide(folder) else folder for folder in folders]
    return [*narrow, *links, real]


def is_too_wide(folder: Path) -> bool:
    """The user's home or a folder above it, which no bot is given unless `read` says so."""
    return Path.home().is_relative_to(folder) or folder == Path("/tmp")
