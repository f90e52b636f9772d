"""Which of a project's files are not the bot, by the names that people and tools give them."""

import re
from pathlib import PurePosixPath

from arena.bots.packages.venvs import STAND_IN
from arena.bots.source.names import is_leftover

MAIN_NAMES = ("main", "bot", "__main__", "index", "run")

_BROUGHT = ("vendor", "third_party", "thirdparty", "external", "extern", "deps", "site-packages")
_GENERATED = ("CMakeFiles", "_deps", STAND_IN)
_TESTS = {
    *("test", "tests", "unittest", "unittests", "spec", "specs"),
    *("bench", "benches", "benchmark", "benchmarks"),
}
_ASIDE = {
    *("scripts", "tools", "examples", "example", "samples", "docs", "doc", "notebooks"),
    *("experiments", "training", "old", "backup", "archive", "opponents", "baselines"),
}
_PACKAGING = {"setup", "conftest", "noxfile", "mvnw", "gradlew", "configure", "gulpfile"}
# `train_bot` is a tool, and `tournament_bot` is not.
_CHORES = {
    *(
        "setup",
        "install",
        "build",
        "compile",
        "clean",
        "deploy",
        "lint",
        "format",
        "package",
        "pack",
    ),
    *("zip", "submit", "train", "tune", "evaluate", "plot", "simulate", "generate", "gen", "check"),
    *("analyse", "analyze", "debug", "profile", "release", "upload", "download", "export"),
}
_TOOLS = {
    *("trainer", "training", "tuner", "eval", "sim", "simulator", "simulation", "match", "matches"),
    *("tournament", "referee", "config", "selfplay", "helper", "tool", "old", "backup", "copy"),
}
_BOT_WORDS = {"bot", "agent", "player"}


def is_foreign(name: str) -> bool:
    """In a folder that its author did not write."""
    folders = PurePosixPath(name).parts[:-1]
    return is_generated(name) or any(folder.lower() in _BROUGHT for folder in folders)


def is_generated(name: str) -> bool:
    folders = PurePosixPath(name).parts[:-1]
    own = folders[: folders.index("src")] if "src" in folders else folders  # src/build is code
    is_hidden = any(
        folder in (*_GENERATED, "node_modules") or folder[0] == "." for folder in folders
    )
    return is_hidden or any(map(is_leftover, own))


def is_in_tests(name: str) -> bool:
    return any(folder.lower().strip("_") in _TESTS for folder in PurePosixPath(name).parts[:-1])


def is_test(name: str) -> bool:
    words = _words(name)
    return is_in_tests(name) or not _TESTS.isdisjoint((*words[:1], *words[-1:]))


def is_packaging(name: str) -> bool:
    path = PurePosixPath(name)
    return (
        path.stem.lower() in _PACKAGING or path.stem.endswith(".config") or path.name == "build.rs"
    )


def is_aside(name: str) -> bool:
    return any(folder.lower() in _ASIDE for folder in PurePosixPath(name).parts[:-1])


def is_tool(name: str) -> bool:
    words = _words(name)
    is_chore = bool(words) and words[0] in _CHORES
    is_named_so = _BOT_WORDS.isdisjoint(words) and not (_TOOLS | _CHORES).isdisjoint(words)
    return is_aside(name) or is_chore or is_named_so or is_test(name) or is_packaging(name)


def sounds_like_a_bot(name: str) -> bool:
    return not _BOT_WORDS.isdisjoint(_words(name))


def _words(name: str) -> list[str]:
    stem = PurePosixPath(name).stem
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", stem)]
