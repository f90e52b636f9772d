"""TypeScript that has no build of its own. esbuild makes one JavaScript file of it, whichever way
it spells its imports, and checks no types."""

import re
from pathlib import PurePosixPath

from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Command, Recipe

ENDINGS = (".ts", ".mts", ".cts")

# Fetched for a bot that calls one and does not list it.
_TOOLS = {"esbuild": ("esbuild", "0.28.2"), "tsc": ("typescript", "5.9.3")}
_NEEDS_A_MODULE = re.compile(r"(?m)import\.meta|^(?:\S.*\s)?await\b")


def tools_for(commands: str) -> dict[str, str]:
    return dict(tool for word, tool in _TOOLS.items() if re.search(rf"\b{word}\b", commands))


def source_of(project: Project, entry_point: str) -> str | None:
    """Return the file that is compiled to `entry_point`, such as src/main.ts for dist/main.js."""
    path = PurePosixPath(entry_point)
    if not path.stem or path.suffix not in (".js", ".mjs", ".cjs", *ENDINGS):
        return None
    source = path.with_suffix(path.suffix.replace("js", "ts"))
    inner = "/".join(source.parts[1:])
    return next((n for n in (str(source), f"src/{inner}", inner) if n in project), None)


def recipe(project: Project, main: str, arguments: Command, is_module: bool) -> Recipe:
    is_module = (
        is_module or main.endswith(".mts") or bool(_NEEDS_A_MODULE.search(project.text(main)))
    )
    # Beside its source, so that it finds the files that it reads.
    made = f"./{PurePosixPath(main).with_suffix('.arena.mjs' if is_module else '.arena.cjs')}"
    options = ("--bundle", "--platform=node", "--packages=external", "--sourcemap")
    build = ("esbuild", f"./{main}", *options, f"--format={'esm' if is_module else 'cjs'}")
    command = ("node", "--enable-source-maps", made, *arguments)
    return Recipe(command, ((*build, f"--outfile={made}"),))
