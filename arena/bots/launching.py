"""The launch of a bot's command on this machine: the program it names, and what that needs."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from arena.bots import toolchains
from arena.bots.bot import Bot
from arena.bots.languages import LANGUAGES
from arena.bots.languages.language import Language
from arena.bots.languages.recipe import Command, Recipe
from arena.bots.packages.environments import Environment
from arena.bots.sandbox.launch import Launch, Program, Sandbox
from arena.bots.source.fingerprint import named_paths
from arena.errors import InputError
from arena.options import Message, Option
from arena.system import system

# The other tools that each of these tools runs.
_ALSO_RUN = {
    "npm": ("node",),
    "npx": ("node",),
    "cargo": ("rustc", "cc"),
    "rustc": ("cc",),
    "cmake": ("make", "cc", "c++"),
}


@dataclass
class Launcher:
    bot: Bot
    environments: Sequence[Environment]
    sandbox: Sandbox

    @property
    def recipe(self) -> Recipe:
        return self.bot.recipe

    @property
    def language(self) -> Language:
        return LANGUAGES.get(self.recipe.language, Language())

    def launch(self, command: Command, root: Path | None, is_build: bool = False) -> Launch:
        """Return the launch for one of the bot's commands. `root` is the bot's copy, or None if it
        runs in place."""
        cwd = root / self.recipe.folder if root else Path(self.bot.home)
        command = system.spelt(command)
        if (installed := self._in_packages(command[0], cwd)) and self.sandbox.confines:
            # The command has another path inside the sandbox.
            command, installed = ("env", *command), None
        program = installed or self._find(command[0], cwd)
        # Otherwise a missing one would look like the bot's fault.
        for tool in _ALSO_RUN.get(command[0], ()):
            toolchains.require_tool(tool)
        is_inside = program.is_relative_to(root or cwd)
        is_own = installed or (is_inside and not toolchains.python_installation(program))
        tools = [] if is_own else [program]
        if "/" in command[0] and (interpreter := toolchains.check_program(program, command[0])):
            if not system.runs_scripts:
                words = (*toolchains.shebang(program)[1:], str(program), *command[1:])
                return self.launch((interpreter.as_posix(), *words), root, is_build)
            tools.append(interpreter)
        # The real program must be found, since packages are fetched for one interpreter, and a
        # version manager's shim would choose by the bot's own files.
        is_exact = self.sandbox.confines or self.environments or command[0] == "cargo"
        tools, shown = self._toolchain(command, tools) if is_exact else ([], [])
        first = str(program)
        if is_own and self.sandbox.confines:
            first = command[0]
        elif is_exact and not is_own:
            first = str(tools[0])
        launch = self.sandbox.launch(
            Program(
                argv=(first, *command[1:]),
                cwd=cwd,
                env=self.language.variables(is_build) | self.bot.env,
                root=root,
                own=[] if root else own_paths(self.bot),
                tools=sorted(tools, key=lambda tool: tool not in self._interpreters()),
                shown=shown,
                packages=[environment.folder for environment in self.environments],
                is_build=is_build,
            )
        )
        env = launch.env | self._search_paths(launch)
        return replace(launch, env=env, single_file=self.bot.single_file)

    def _interpreters(self) -> list[Path]:
        return [tool for environment in self.environments for tool in environment.needs.tools()]

    def _search_paths(self, launch: Launch) -> dict[str, str]:
        """Return the search-path variables, with the recipe's and the packages' folders in front of
        any that are already set."""
        paths = {
            name: [os.path.normpath(Path(launch.cwd, folder)) for folder in folders]
            for name, folders in self.recipe.paths.items()
        }
        for environment in self.environments:
            place = self.sandbox.place_of(environment.folder)
            for name, folder in environment.needs.variables(place).items():
                paths.setdefault(name, []).append(folder)
        known = launch.env if launch.confinement else os.environ | launch.env
        paths = {name: [*new, known.get(name, "")] for name, new in paths.items()}
        python = paths.setdefault("PYTHONPATH", [known.get("PYTHONPATH", "")])
        python.append(str(self.sandbox.library()))  # last, so that a bot's own arena.py wins
        return {name: os.pathsep.join(filter(None, folders)) for name, folders in paths.items()}

    def _in_packages(self, word: str, cwd: Path) -> Path | None:
        """Find a command that one of the bot's packages installs, such as tsc."""
        folders = [cwd / folder for folder in self.recipe.paths.get("PATH", ())]
        fetched = (
            environment.needs.variables(environment.folder).get("PATH")
            for environment in self.environments
        )
        folders += map(Path, filter(None, fetched))
        found = (system.program_at(folder / word) for folder in folders if "/" not in word)
        return next(filter(None, found), None)

    def _find(self, word: str, folder: Path) -> Path:
        if "/" not in word:
            if not toolchains.find_tool(word) and system.program_at(folder / word):
                raise InputError(
                    f"`{word}` is not on PATH. For the bot's own file, write ./{word}."
                )
            return toolchains.require_tool(word)
        # A virtual environment stays where the author made it.
        for base in (folder, Path(self.bot.home, self.recipe.folder)):
            path = system.program_at(Path(os.path.abspath(base / os.path.expanduser(word))))
            if path and (base == folder or toolchains.python_installation(path)):
                return path
        if not self.bot.snapshot:
            advice = ""
        elif self.recipe.build:
            advice = "Its build did not make it."
        else:
            advice = "Does it need a `build`?"
        raise InputError(f"there is no file {word} to run. {advice}".strip())

    def _toolchain(self, command: Command, tools: list[Path]) -> tuple[list[Path], list[Path]]:
        """Return the real programs behind `tools`, and the paths that they need inside a
        sandbox."""
        # A script or a Makefile may call a compiler or an interpreter outside the system.
        words = {word for argument in command[1:] for word in argument.split()}
        words.update(*(_ALSO_RUN.get(word, ()) for word in (command[0], *words)))
        if "PATH" in self.recipe.paths:
            words.add("node")
        called = map(toolchains.find_tool, sorted(words & toolchains.INSTALL.keys()))
        trusted = [Path(sys.executable), *self._interpreters()]
        tools = [*tools, *self._interpreters(), *filter(None, called)]
        paths: list[Path] = []
        for index, tool in enumerate(tools):
            if tool in trusted or tool == toolchains.find_tool(tool.name):
                tools[index] = toolchains.behind_shim(tool)
                paths += toolchains.installation(tools[index])
            elif self.bot.snapshot is None:  # the organiser wrote this command
                paths += toolchains.installation(tool)
            elif self.sandbox.confines:
                paths += self._named_by_a_stranger(tool)
        return tools, paths

    def _named_by_a_stranger(self, tool: Path) -> list[Path]:
        """Return the paths to show for a tool that a bot.toml names, or raise `InputError`.

        A bot.toml may name any Python, but must not be able to mount a rival's files by naming
        them.
        """
        if python := toolchains.python_installation(tool):
            return python
        if toolchains.is_system(tool) or any(map(tool.is_relative_to, self.sandbox.limits.read)):
            return []
        raise InputError(
            f"it runs {tool}, which the sandbox does not show.",
            Message(
                "Put that on PATH, or add its folder to `read` under [limits]. For a bot that you "
                "trust, there is ",
                Option("sandbox", "off"),
                ".",
            ),
        )


def own_paths(bot: Bot) -> list[Path]:
    """Return the files of a bot that runs in place, which are a secret from the other bots."""
    return [Path(bot.home), *named_paths(bot.recipe.command, Path(bot.home)).values()]
