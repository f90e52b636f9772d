"""The copy of a snapshot that a bot runs in, built once."""

import hashlib
import os
import re
import shlex
import subprocess
from pathlib import Path

import msgspec

from arena.bots import cache, toolchains
from arena.bots.languages.offers import offer_of
from arena.bots.languages.recipe import HERE, Command
from arena.bots.launching import Launcher
from arena.bots.sandbox.running import Allowance, run_to_end
from arena.bots.sandbox.working_folder import BOT_FOLDER, BUILD_FOLDER
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import source_folder
from arena.errors import HostError, InputError
from arena.system import system
from arena.text import shorten
from arena.userfiles.locks import holding

BUILD_SECONDS = 300

_CONFINED = re.compile(
    "(?i)no such file|not found(?! in | for module)|denied|read-only|network|resolve host|connect"
)


def built_folder(launcher: Launcher, snapshot: str) -> Path:
    """Return the copy of the snapshot that the bot runs in, building it if that is not yet done."""
    source = source_folder(snapshot)
    cache.claim(snapshot)
    folder = source.with_name(_name(launcher))
    done = folder.with_suffix(".done")
    with holding(folder.with_suffix(".lock")):
        if done.exists() and folder.is_dir():
            return folder
        done.unlink(missing_ok=True)
        cache.remove(folder)
        try:
            bot_files(source).copy_to(folder)
            _build(launcher, folder)
        except BaseException:
            cache.remove(folder)
            raise
        done.touch()
    return folder


def _name(launcher: Launcher) -> str:
    """Return the name of a build's folder, made from all that the build can depend on.

    Builds bake paths in, so confined and unconfined builds have separate folders.
    """
    recipe, sandbox = launcher.recipe, launcher.sandbox
    facts: list[object] = [recipe.folder, recipe.language, recipe.links, recipe.files]
    facts += [recipe.data_links, recipe.other_mains]
    facts += [
        (environment.folder.name, environment.installed.versions)
        for environment in launcher.environments
    ]
    if recipe.build:
        tools = filter(None, (toolchains.find_tool(command[0]) for command in recipe.build))
        stamps = [(os.fsencode(tool.resolve()), tool.stat().st_mtime_ns) for tool in tools]
        facts += [recipe.build, sorted(launcher.bot.env.items()), sandbox.limits.read, stamps]
        facts.append(launcher.bot.venv)
    digest = hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]
    return f"{'confined' if sandbox.confines else 'plain'}-{digest}"


def _build(launcher: Launcher, root: Path) -> None:
    recipe, sandbox = launcher.recipe, launcher.sandbox
    folder, language = root / recipe.folder, launcher.language
    _furnish(launcher, folder)
    language.before_build(folder, recipe)
    allowance = Allowance(BUILD_SECONDS + system.extra_build_s)
    as_seen = (BOT_FOLDER if sandbox.confines else root) / recipe.folder
    for command in recipe.build:
        command = tuple(word.replace(HERE, str(as_seen)) for word in command)
        launch = launcher.launch(command, root, is_build=True)
        problem, log = run_to_end(launch, allowance)
        if sandbox.confines:
            # A seat plays as a different user from the one that built. chmod follows no link.
            _run_own("chmod", "-R", "u+rwX,go+rX,ug-s", root)
            # A pipe or a socket works even on a read-only mount, and would let the bot's seats
            # talk.
            _run_own("find", root, "(", "-type", "p", "-o", "-type", "s", ")", "-delete")
        if folder.resolve() != root.resolve() / recipe.folder:
            raise InputError(f"its build has put a link in place of {recipe.folder}.")
        if problem is None:
            continue
        if cache.is_full(root):
            raise HostError(f"The disk is full, so {launcher.bot.name} could not be built.")
        advice = language.advice(log.text()) or _advice(command, log.text(), sandbox.confines)
        shown = shorten(shlex.join(command), 160)
        lines = [f"its build, `{shown}`, {problem}:{log.ending(25)}", advice, offer_of(recipe)]
        raise InputError("\n".join(filter(None, lines)))
    language.after_build(folder, recipe)
    _link(folder, recipe.data_links)


def _run_own(*command: str | Path) -> None:
    subprocess.run(command, env={"PATH": toolchains.system_path()}, capture_output=True)


def _furnish(launcher: Launcher, folder: Path) -> None:
    """Add the links and files that the recipe and the packages need to the bot's copy."""
    recipe, ours = launcher.recipe, folder / BUILD_FOLDER
    if ours.is_symlink():
        ours.unlink()
    else:
        cache.remove(ours)
    for name in (*recipe.links, *recipe.files):
        for up in reversed(Path(name).parents):
            (folder / up).mkdir(exist_ok=True)
            (folder / up).chmod(0o755)
    _link(folder, recipe.links)
    for name, text in recipe.files.items():
        (folder / name).write_text(text, encoding="utf-8")
        (folder / name).chmod(0o644)
    for environment in launcher.environments:
        environment.needs.link(
            environment.folder, launcher.sandbox.place_of(environment.folder), folder
        )


def _link(folder: Path, links: dict[str, str]) -> None:
    for name, target in links.items():
        link = folder / name
        if not os.path.lexists(link):
            system.link_or_copy(link, Path(os.path.relpath(folder / target, link.parent)))


def _advice(command: Command, log: str, is_confined: bool) -> str:
    if any("*" in word for word in command) and "-c" not in command:
        return 'No shell runs `build`, so * is not expanded. Write ["sh", "-c", "..."].'
    if "undefined reference" in log:
        return "Is every source file and library there, and in its build?"
    if is_confined and _CONFINED.search(log):
        return "It was built in the sandbox, with no network and only its own files."
    return ""
