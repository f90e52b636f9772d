"""The folders and files of a project in which a bot is not looked for."""

import re
from pathlib import PurePosixPath

from arena.bots.packages.venvs import STAND_IN
from arena.bots.source.names import is_leftover

_BROUGHT = ("vendor", "third_party", "thirdparty", "external", "extern", "deps", "site-packages")
_GENERATED = ("CMakeFiles", "_deps", "node_modules", STAND_IN)
_TEST_FOLDERS = re.compile(r"(?i)_*((unit)?tests?|specs?|bench(es|marks?)?)_*")
_TOOL_FOLDERS = (
    "scripts", "tools", "examples", "example", "samples", "docs", "doc", "notebooks",
    "experiments", "training", "old", "backup", "archive", "opponents", "baselines",
)  # fmt: skip
# The names by which test runners find tests, and build tools their own files.
_TEST_FILES = re.compile(r"tests?|test_.*|.*[._](test|spec)|Test[A-Z].*|.*[a-z]Tests?")
_BUILD_FILES = re.compile(r"(setup|conftest)\.py|mvnw|gradlew|configure|build\.rs|.*\.config\.\w+")


def is_foreign(name: str) -> bool:
    """Return whether a file is in a folder that the bot's author did not write."""
    return is_generated(name) or any(folder.lower() in _BROUGHT for folder in _folders(name))


def is_generated(name: str) -> bool:
    folders = _folders(name)
    above_source = folders[: folders.index("src")] if "src" in folders else folders
    is_hidden = any(folder in _GENERATED or folder[0] == "." for folder in folders)
    return is_hidden or any(map(is_leftover, above_source))  # src/build is code


def is_in_tests(name: str) -> bool:
    return any(map(_TEST_FOLDERS.fullmatch, _folders(name)))


def is_test_or_tool(name: str) -> bool:
    path = PurePosixPath(name)
    if _TEST_FILES.fullmatch(path.stem) or is_build_file(name):
        return True
    return is_in_tests(name) or any(folder.lower() in _TOOL_FOLDERS for folder in _folders(name))


def is_build_file(name: str) -> bool:
    return bool(_BUILD_FILES.fullmatch(PurePosixPath(name).name))


def _folders(name: str) -> tuple[str, ...]:
    return PurePosixPath(name).parts[:-1]
