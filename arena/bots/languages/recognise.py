"""The one rule that picks a project's program. Nothing here runs a bot's code."""

import posixpath
import shlex
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.languages import BOT_TOML, LANGUAGES, SOURCE_ENDINGS, roles
from arena.bots.languages.executable import Built, Script
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.offers import Unclear
from arena.bots.languages.others import NeedsBotToml, Other
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.source.files import is_program
from arena.bots.source.names import UNREAD_ARCHIVE_ENDINGS, inner_folder, is_paper
from arena.errors import InputError
from arena.text import listing, shorten

_MANIFESTS = tuple(name for language in LANGUAGES.values() for name in language.manifests)
# Each program is read to see whether it is the bot, so their number needs a limit.
_MOST_PROGRAMS = 500


def recognise(project: Project) -> Candidate:
    """Pick the program that plays, or raise `InputError`.

    1. A bot.toml settles it.
    2. Otherwise it is the program that the manifest declares.
    3. Otherwise it is the only program, outside tests and tools, that speaks the protocol.
    4. Otherwise it is the only one of them that has a main file's name, and lies no deeper than
       the others.

    A bot.toml or a manifest speaks for its own folder only. If a program that might have been
    meant is passed over, `project.notes` says so.
    """
    top = project.at(inner_folder(project.names))
    found = candidates_in(project)
    if found and found[0].language is BOT_TOML and found[0].project is top:
        return found[0]
    declared = [program for program in found if program.is_declared]
    if not (programs := _without_old_builds(found, project)):
        raise InputError(_why_no_program(top))

    left = [program for program in programs if not any(_overrules(d, program) for d in declared)]
    if len(left) > 1:
        left = [program for program in left if program.speaks] or left
    bot = left[0] if len(left) == 1 else _by_name(left)
    if isinstance(bot.language, Other):
        raise NeedsBotToml(bot)
    if rivals := [program for program in found if _might_have_been_meant(program, bot)]:
        names = _names_of([bot, *rivals])
        others = shorten(listing(names[1:], "or"), 400)
        project.notes.append(f"{names[0]} plays, not {others}. A bot.toml can say which.")
    return bot


def candidates_in(project: Project) -> list[Candidate]:
    """Find every program that may be the bot. With a bot.toml at the top, there is only one."""
    top = project.at(inner_folder(project.names))
    declared = list(_declared(project, BOT_TOML))
    if declared and declared[0].project is top:
        return declared[:1]
    declared += (
        program for language in LANGUAGES.values() for program in _declared(project, language)
    )
    return [*declared, *_loose(top, declared)]


def _declared(project: Project, language: Language) -> Iterator[Candidate]:
    """Yield the programs that a language's manifests declare. A manifest within a project of the
    same language is a part of that project."""
    tops: list[PurePosixPath] = []
    for manifest in language.manifests_in(project)[:_MOST_PROGRAMS]:
        top = PurePosixPath(manifest).parent
        if not (any(map(top.is_relative_to, tops)) or roles.is_test_or_tool(str(top / "any"))):
            tops.append(top)
            yield from language.declared(project.at(top))


def _loose(top: Project, declared: list[Candidate]) -> list[Candidate]:
    """Find the programs that no manifest names. A lone test_bot.py counts, since it must be the
    bot."""
    known = {program.full_name for program in declared}
    is_lone = len(top.own(*SOURCE_ENDINGS)) == 1 and "/" not in top.own(*SOURCE_ENDINGS)[0]
    is_passed_over = roles.is_build_file if is_lone else roles.is_test_or_tool
    found = [
        (language, name)
        for language in LANGUAGES.values()
        for name in language.programs(top)
        if not (is_passed_over(name) or top.full_name(name) in known)
    ]
    if len(found) > _MOST_PROGRAMS:
        if declared:
            return []
        raise InputError(f"it has over {_MOST_PROGRAMS} programs. Add a bot.toml that names one.")
    return [_in_its_project(language, top, name) for language, name in found]


def _in_its_project(language: Language, top: Project, name: str) -> Candidate:
    """Return a source file's candidate, in the nearest project above the file."""
    parts = (top.at(top.folder / up) for up in PurePosixPath(name).parents)
    part = next(
        (part for part in parts if any(manifest in part for manifest in language.manifests)), top
    )
    return Candidate(language, part, str((top.folder / name).relative_to(part.folder)))


def _without_old_builds(programs: list[Candidate], project: Project) -> list[Candidate]:
    """Return the programs without those that came already built, if there is source. An old build
    never plays in place of source, even source that is broken."""
    sources = [program for program in programs if program.is_declared or not program.is_built]
    known = [program for program in sources if not isinstance(program.language, Other)]
    if len(known) == len(programs):
        return programs
    compiled = [
        ending
        for language in LANGUAGES.values()
        if language.is_compiled
        for ending in language.endings
    ]
    has_source = any(not roles.is_test_or_tool(name) for name in project.own(*compiled))
    if has_source or any(program.speaks or program.has_main_name for program in known):
        programs = sources
    # A language that can't be built here may come with its own way to start.
    can_start = [program for program in programs if isinstance(program.language, Script | Built)]
    if any(program.speaks for program in can_start):
        return [program for program in programs if not isinstance(program.language, Other)]
    return programs


def _overrules(declared: Candidate, other: Candidate) -> bool:
    """Return whether a declared program rules another out. A manifest that is only for a tool does
    not overrule a bot in another language."""
    folder = declared.project.folder
    if not PurePosixPath(other.full_name).is_relative_to(folder):
        return False
    if other.is_declared and other.project.folder == folder:
        return declared.language is BOT_TOML and other is not declared
    return declared.language is other.language or declared.speaks


def _by_name(programs: list[Candidate]) -> Candidate:
    """Return the shallowest program that has a main file's name, or raise `Unclear`.

    If two have such a name and one uses the other's file, the one that uses it is the bot.
    """
    programs = sorted(programs, key=lambda program: (_depth(program), not program.speaks))
    named = [p for p in programs if p.has_main_name and _depth(p) == _depth(programs[0])]
    named = [p for p in named if not any(other.uses_file_of(p) for other in named)]
    if len(named) == 1:
        return named[0]
    folder = posixpath.commonpath([program.project.folder for program in programs]) or "."
    landmark = PurePosixPath(programs[0].full_name).relative_to(folder).parts[0]
    recipe = placed_recipe(programs[0], folder)
    raise Unclear(_names_of(programs), recipe, posixpath.normpath(f"{folder}/{landmark}"))


def _depth(program: Candidate) -> int:
    path = program.project.folder if program.is_declared else Path(program.full_name).parent
    return len(path.parts)


def _might_have_been_meant(other: Candidate, bot: Candidate) -> bool:
    if other is bot or (bot.language is BOT_TOML and _overrules(bot, other)):
        return False
    if other.is_built and not other.is_declared:
        if isinstance(other.language, Script):  # a run.sh may have given the bot flags too
            return other.has_main_name
        is_usual_output = other.has_main_name or Path(other.main).stem in ("a", Path(bot.main).stem)
        return not (
            bot.language.is_compiled and (is_usual_output or roles.is_generated(other.main))
        )
    is_joined = bot.uses_file_of(other) or other.uses_file_of(bot)
    if (
        is_joined
        and not other.is_declared
        and (bot.is_declared or isinstance(other.language, Other))
    ):
        return False  # it is a part of the same bot
    return other.speaks or (other.has_main_name and not bot.uses_file_of(other))


def _names_of(programs: list[Candidate]) -> list[str]:
    """Return the programs' file names, or their labels if two of them are in one file."""
    files = [program.full_name for program in programs]
    is_clear = len(set(files)) == len(files)
    return files if is_clear else [program.label or program.full_name for program in programs]


def placed_recipe(bot: Candidate, within: str = ".") -> Recipe:
    """Return the bot's recipe, with links to the data beside its main file or above its project.

    Its author may have run it from either place. `within` is the folder that the paths are relative
    to.
    """
    project, links = bot.project, {}
    taken = {name.partition("/")[0] for name in project.names}
    above = [up for up in project.folder.parents if up.is_relative_to(within)]
    for folder in [project.folder / posixpath.dirname(bot.main), *above]:
        for name in project.at(folder).names:
            data = name.partition("/")[0]
            is_own_folder = project.folder.is_relative_to(folder / data)
            if not (data in taken or is_own_folder or name.lower().endswith(SOURCE_ENDINGS)):
                links[data] = posixpath.relpath(f"/{folder}/{data}", f"/{project.folder}")
                taken.add(data)
    return replace(bot.recipe(), folder=str(project.folder.relative_to(within)), data_links=links)


def is_code(name: str, path: Path) -> bool:
    file = PurePosixPath(name)
    is_manifest = file.suffix != ".txt" and any(map(file.match, _MANIFESTS))
    is_told = file.name.lower() == "bot.toml"
    return is_manifest or is_told or name.lower().endswith(SOURCE_ENDINGS) or is_program(path)


def _why_no_program(project: Project) -> str:
    names = [name for name in project.names if not is_paper(PurePosixPath(name))] or project.names
    if sources := project.own(*SOURCE_ENDINGS):
        if all(name.lower().endswith(".jar") for name in sources):
            return f"{sources[0]} is not a runnable jar: its manifest needs a Main-Class."
        if sources := [name for name in sources if not roles.is_build_file(name)]:
            return (
                f"none of its source files ({shorten(listing(sources))}) is a main program outside "
                "its tests and tools. If one is the bot, add a bot.toml that starts it."
            )
    if manifests := project.named(*_MANIFESTS):
        return f"it has {manifests[0]}, but no source file with a main program. Is any missing?"
    if len(names) != 1:
        return "it has no source file, program or bot.toml."
    file = PurePosixPath(names[0])
    if file.with_suffix("").suffix.lower() in SOURCE_ENDINGS:
        advice = f"Rename it to {file.stem}."
    elif file.suffix.lower() in UNREAD_ARCHIVE_ENDINGS:
        advice = "The only archives that are read are zips and tars."
    elif is_program(project.path(names[0])):
        return f"{file} is not executable. Run: chmod +x {shlex.quote(str(file))}"
    elif is_paper(file) or file.suffix.lower() in (".class", ".exe", ".ipynb"):
        advice = "Enter the bot's source, or a folder with a bot.toml."
    else:
        advice = "Give a script its #! line, or add a bot.toml with the `command` that starts it."
    return f"{file} is not a program, nor source in a language that is known. {advice}"
