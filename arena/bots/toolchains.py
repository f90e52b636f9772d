"""Finding compilers and interpreters, and the files that they need inside a sandbox."""

import os
import re
import shlex
import stat
import subprocess
import sys
from functools import cache
from pathlib import Path

from arena.errors import HostError, InputError
from arena.system import system
from arena.system.interface import SYSTEM_PROGRAMS

# Stands for the Python that runs the arena, on whichever machine the bot plays.
ARENA_PYTHON = "{python}"

SYSTEM_ROOTS = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store", "gnu/store")

_C = "a C and C++ compiler (apt-get install build-essential, or xcode-select --install)"
_JDK = "a Java JDK (apt-get install default-jdk-headless, or brew install openjdk)"
_RUST = "Rust (apt-get install rustc cargo, or rustup.rs)"
INSTALL = {
    **dict.fromkeys(("cc", "gcc", "c++", "g++", "make"), _C),
    **dict.fromkeys(("java", "javac"), _JDK),
    **dict.fromkeys(("rustc", "cargo"), _RUST),
    "cmake": "CMake (apt-get install cmake, or brew install cmake)",
    "go": "Go (go.dev/dl, or brew install go)",
    "dotnet": "the .NET SDK (dotnet.microsoft.com/download, or brew install dotnet)",
    "node": "Node.js (apt-get install nodejs, or brew install node)",
    "npm": "npm (apt-get install npm, or brew install node)",
    "python3": "Python 3 (apt-get install python3, or brew install python)",
    "jq": "jq (apt-get install jq, or brew install jq)",
    **system.installing,
}

# A version manager's shim needs the user's home, so ask the tool itself where it lives.
_WHERE = {
    r"(python|pypy)[\d.]*": ("-I", "-c", "import sys; print(sys.executable)"),
    r"node": ("-p", "process.execPath"),
    r"ruby": ("-e", "puts RbConfig.ruby"),
}
# What .NET needs of its folder. That is often ~/.dotnet, which also holds the user's certificates.
_DOTNET_PARTS = ("host", "shared", "sdk", "sdk-manifests", "packs", "library-packs")


def is_system(path: Path) -> bool:
    return any(path.is_relative_to(Path("/", root)) for root in SYSTEM_ROOTS)


def search_path() -> list[str]:
    """Return PATH without its relative folders, in which a stray file might be found."""
    return list(filter(os.path.isabs, os.get_exec_path()))


def system_path() -> str:
    """Return a PATH that finds the system's own commands. NixOS has almost none in /usr/bin."""
    return ":".join([*SYSTEM_PROGRAMS, *search_path()])


def find_tool(name: str) -> Path | None:
    if name == ARENA_PYTHON:
        return Path(sys.executable)
    return system.find_program(name, search_path())


def require_tool(name: str) -> Path:
    """Find a program on PATH.

    Raises HostError if it is missing and is one of `INSTALL`. Any other name may be a slip of the
    author's, and raises InputError.
    """
    if found := find_tool(name):
        return found
    if name == "python":
        raise InputError("`python` is not on PATH. Try `python3`.")
    if name in INSTALL:
        raise HostError(f"`{name}` is not on PATH. Install {INSTALL[name]}.")
    raise InputError(f"`{name}` is not on PATH. Check the spelling.", "If it is right, install it.")


@cache
def behind_shim(tool: Path) -> Path:
    """Return the real program behind one found on PATH, which may be a version manager's shim.

    Never call this on a contestant's file, since it may run the file.
    """
    if tool.name in ("rustc", "cargo"):
        sysroot = _ask(tool.with_name("rustc"), "--print", "sysroot")
        real = Path(sysroot, "bin", tool.name)
        return real if sysroot and real.is_file() else tool
    if tool.name == "go":
        root = _ask(tool, "env", "GOROOT")
        real = Path(root, "bin", "go")
        return real if root and real.is_file() else tool
    if tool.name == "dotnet" and not _is_dotnet(tool.resolve()):
        root_of = re.search(r"(?m)\[(/.*)/shared/[^/]+\]$", _ask(tool, "--list-runtimes"))
        return Path(root_of[1], "dotnet") if root_of else tool
    is_shim = tool.parent.name == "shims" or "shim" in tool.resolve().name
    if tool.name in ("java", "javac") and (is_shim or shebang(tool)):
        return _in_java_home(tool)
    if is_shim and tool.name in ("npm", "npx") and (node := find_tool("node")):
        beside = behind_shim(node).with_name(tool.name)
        return beside if beside.is_file() else tool
    if not is_shim:
        return tool
    for pattern, question in _WHERE.items():
        if re.fullmatch(pattern, tool.name):
            answer = _ask(tool, *question)
            if os.path.isfile(answer):
                return Path(answer)
    return tool


def _in_java_home(tool: Path) -> Path:
    prefix = "-J" if tool.name == "javac" else ""
    settings = _ask(tool, f"{prefix}-XshowSettings:properties", "-version", hear_errors=True)
    if home := re.search(r"java\.home = (.+)", settings):
        for folder in (Path(home[1]), Path(home[1]).parent):  # Java 8 names its jre/
            if (real := folder / "bin" / tool.name).is_file():
                return real
    return tool


def _ask(tool: Path, *question: str, hear_errors: bool = False) -> str:
    try:
        return subprocess.run(
            [tool, *question], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, errors="replace",
            stderr=subprocess.STDOUT if hear_errors else subprocess.DEVNULL, timeout=30,
            env=os.environ | {"GOTOOLCHAIN": "local"},  # or a go.mod here could start a download
        ).stdout.strip()  # fmt: skip
    except (FileNotFoundError, PermissionError, subprocess.TimeoutExpired):
        return ""


def installation(tool: Path) -> list[Path]:
    """List what a trusted program needs to run: itself, and the folder that it is installed in."""
    real = tool.resolve()
    prefixes = []
    if _is_dotnet(real):
        prefixes += [real.with_name(part) for part in _DOTNET_PARTS]
        # conda puts it in lib/dotnet, and ICU and the C++ library that it loads in lib/.
        if (real.parent.parent.parent / "conda-meta").is_dir():
            prefixes.append(real.parent.parent)
    elif real.parent.name == "bin":
        prefixes.append(real.parent.parent)
    elif tool == find_tool(tool.name) and _has_own_folder(real):
        prefixes.append(real.parent)
    # conda links bin/java to lib/jvm/bin/java, which needs the libraries in lib/.
    if tool.parent.name == "bin" and real.is_relative_to(tool.parent.parent.resolve() / "lib"):
        prefixes.append(tool.parent.parent)
    shared = (Path.home() / ".local", Path.home() / ".cargo")
    whole = [prefix for prefix in prefixes if not (is_too_wide(prefix) or prefix in shared)]
    return python_installation(tool) or [*whole, tool, real]


def _is_dotnet(program: Path) -> bool:
    return program.name == "dotnet" and (program.parent / "host/fxr").is_dir()


def _has_own_folder(program: Path) -> bool:
    """Return whether a program's folder is its own, and not shared with other things.

    A folder at the top of the home or of the disk, such as ~/Downloads or /opt, is taken to be
    shared unless it is named after the program.
    """
    folder = program.parent
    if folder.parent in (Path.home().resolve(), Path("/")):
        return program.name.lower() in folder.name.lower()
    return folder.name != "shims" and not folder.stat().st_mode & stat.S_ISVTX  # as /var/tmp is


def python_installation(tool: Path) -> list[Path]:
    """Return the paths of a Python and its virtual environment, or none if `tool` is no Python.

    A stranger may have named the path, so only folders with Python's own landmarks count.
    """
    real = tool.resolve()
    prefix = real.parent.parent
    environment = tool.parent.parent
    folders = []
    if (settings := environment / "pyvenv.cfg").is_file():
        folders.append(environment)
        if not system.can_confine:  # then nothing is mounted, and so nothing need be doubted
            return folders if tool.name.lower().startswith(("python", "pypy")) else []
        home = re.search(r"(?m)^home *= *(.+)$", settings.read_text("utf-8", "replace"))
        if home and real.is_relative_to(environment.resolve()):  # made with --copies
            prefix = Path(home[1].strip()).parent
    is_named = all(path.name.startswith(("python", "pypy")) for path in (tool, real))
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
    """Return whether a folder is /tmp, the user's home or above that. No bot is given such a folder
    unless `read` says so."""
    return Path.home().is_relative_to(folder) or folder == Path("/tmp")


def shebang(script: Path) -> list[str]:
    """Return the command in a script's #! line, without any `env`. It is empty if there is none."""
    with script.open("rb") as file:
        line = file.readline(256)
    if not line.startswith(b"#!"):
        return []
    if line.endswith(b"\r\n"):
        raise InputError(
            f"{script.name} has Windows line ends (CRLF), which break its #! line. "
            "Save it with LF line ends."
        )
    words = line[2:].decode(errors="replace").replace("\0", "").split()
    if words and Path(words[0]).name == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    return words


def check_program(program: Path, word: str) -> Path | None:
    """Raise `InputError` if a program would fail to start. Return a script's interpreter."""
    if not os.access(program, os.X_OK):
        raise InputError(f"{word} is not executable. Run: chmod +x {shlex.quote(word)}")
    with program.open("rb") as file:
        is_marked = file.read(4).startswith((b"#!", *system.program_marks))
        if not (is_marked or program.suffix.lower() in system.script_endings):
            raise InputError(
                f"{word} is not a program for this system. A script needs a first line such as "
                "#!/usr/bin/env python3, and a compiled bot needs its source and a `build`."
            )
    if not (line := shebang(program)):
        return None
    if "/" not in line[0] or not system.runs_scripts:
        return require_tool(Path(line[0]).name)
    if not os.path.isfile(line[0]):
        raise InputError(f"the first line of {word} names {line[0]}, which is not installed.")
    return Path(line[0])
