"""Finding and starting on Windows the programs that a recipe names as Linux does."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

_GNU = "MSYS2's GCC and make (msys2.org), or name `cc` or `c++` in the bot.toml's `build`"
INSTALLING = {
    **dict.fromkeys(("cc", "c++"), "Zig's compiler (pip install ziglang)"),
    **dict.fromkeys(("gcc", "g++", "make"), _GNU),
    **dict.fromkeys(("java", "javac"), "a Java JDK (adoptium.net)"),
    **dict.fromkeys(("rustc", "cargo"), "Rust (rustup.rs)"),
    **dict.fromkeys(("node", "npm"), "Node.js (nodejs.org)"),
    **dict.fromkeys(("sh", "bash"), "Git for Windows (git-scm.com), and run the arena in Git Bash"),
    "cmake": "CMake (cmake.org)",
    "go": "Go (go.dev/dl)",
    "dotnet": "the .NET SDK (dotnet.microsoft.com/download)",
    "jq": "jq (jqlang.org)",
}

_COMPILERS = ("cc", "c++")
BATCH = (".cmd", ".bat")
_CLASS_PATH = ("-cp", "-classpath", "--class-path")
# A line that any shell would only split at its spaces.
_PLAIN_LINE = re.compile(r"(?!exec )[\w./-]+( +[\w./:=@-]+)*")


def find(name: str, folders: Sequence[str]) -> Path | None:
    """Find a program by its bare name. `shutil.which` would look in the working folder too."""
    if name in ("python", "python3"):  # on PATH, they may only open the Microsoft Store
        return Path(sys.executable)
    if name in _COMPILERS:
        zig = find_spec("ziglang")
        return Path(zig.origin).with_name("zig.exe") if zig and zig.origin else None
    return next(filter(None, (_with_ending(Path(folder, name)) for folder in folders)), None)


def at(path: Path) -> Path | None:
    """Return the file that a path stands for.

    Told to make `bot`, some compilers make bot.exe. A `bot` beside that is from another system.
    """
    if not os.path.isfile(path):
        return _with_ending(path)
    with path.open("rb") as file:
        return path if file.read(2) == b"MZ" else _with_ending(path) or path


def _with_ending(path: Path) -> Path | None:
    endings = (".exe", ".com", *BATCH)
    names = [path] if path.suffix.lower() in endings else [Path(f"{path}{e}") for e in endings]
    return next(filter(os.path.isfile, names), None)


def spelt(command: tuple[str, ...]) -> tuple[str, ...]:
    program, *words = command
    if command[:2] == ("sh", "-c") and len(words) == 2 and _PLAIN_LINE.fullmatch(words[1]):
        return spelt(tuple(words[1].split()))
    if program in _COMPILERS:
        return (program, program, *words)  # which starts `zig cc`
    if program in ("java", "javac"):
        pairs = zip(command, words, strict=False)
        words = [_class_path(word) if before in _CLASS_PATH else word for before, word in pairs]
    return (program.replace("\\", "/"), *words)


def _class_path(text: str) -> str:
    return text if ";" in text or os.path.splitdrive(text)[0] else text.replace(":", ";")


def split(line: str) -> list[str]:
    """Split a line as a shell would, except that a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


def command_line(argv: Sequence[str]) -> tuple[str, str]:
    """Return the file to start, and its command line.

    A batch file, such as npm.cmd, is run by cmd, which obeys & and the like outside quotes."""
    if not argv[0].lower().endswith(BATCH):
        return argv[0], subprocess.list2cmdline(argv)
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return shell, f'cmd /d /s /c "{" ".join(map(_for_cmd, argv))}"'


def _for_cmd(word: str) -> str:
    if re.fullmatch(r"[\w./:\\+-]+", word):
        return word
    # Double any final backslashes, or the program would read them as escaping the quote.
    return '"' + re.sub(r"(\\+)$", r"\1\1", word).replace('"', '""') + '"'
