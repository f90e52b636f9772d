"""Which program a snapshot holds: by its bot.toml, or else its manifest, its layout and last its
loose files."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.languages import LANGUAGES, SOURCE_ENDINGS, roles
from arena.bots.languages.bot_toml import read_bot_toml
from arena.bots.languages.flat import flat_main
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.languages.unclear import Unclear, narrowed
from arena.bots.packages.venvs import names_a_venv
from arena.bots.source.files import is_program
from arena.bots.source.names import UNREAD_ARCHIVE_ENDINGS, inner_folder, is_paper
from arena.bots.toolchains import ARENA_PYTHON
from arena.errors import InputError
from arena.text import listing, shorten

_MANIFESTS = {name: each for each in LANGUAGES.values() for name in each.manifests}
# Each is read to see whether it is the bot.
_MOST_CANDIDATES = 200
# What uv, Cargo and the editors put in a new project's main file.
_TEMPLATE = re.compile(r'(?i)"Hello(,? world| from | and welcome)|print_hi\(')


class Recognised(NamedTuple):
    """`main` is named from the snapshot's top. `flat` is the file that `flat_main` picks, if that
    is the same program with the same files within reach."""

    main: str
    recipes: list[Recipe]
    flat: str | None


def is_code(name: str, path: Path) -> bool:
    file = posixpath.basename(name)
    is_manifest = file.lower() == "bot.toml" or (file in _MANIFESTS and file[-4:] != ".txt")
    return is_manifest or file.lower().endswith(SOURCE_ENDINGS) or is_program(path)


def recognise(project: Project, names: list[str]) -> Recognised:
    """`names` are all the snapshot's files."""
    inner = project.at(inner_folder(names))
    if told := _bot_tomls(inner):
        return _as_told(inner, told)
    flat_name = flat_main(inner.path(), project.aliases[0])
    flat = Candidate(_language_of(flat_name), inner, flat_name) if flat_name else None
    problems: list[InputError] = []
    declared = list(_declared(project, problems))
    candidates = [*declared, *_loose(inner, {each.full_name for each in declared})]
    if flat:
        flat = next((each for each in candidates if each.full_name == flat.full_name), flat)
        candidates += [flat] if flat not in candidates else []
    if problems and not (flat and flat.speaks):
        raise problems[0]

    chosen = _choose(_without_helpers(candidates, flat), flat)
    if not chosen:
        raise InputError(_why_no_program(inner))
    rivals = [c for c in declared if c.declared and not roles.is_tool(c.label or c.full_name)]
    if flat not in chosen and (named := _named_over(chosen, inner, candidates)):
        chosen, rivals = [named], [] if named.speaks else chosen
    elif chosen[0].declared:
        is_rival = flat and flat not in chosen and not roles.is_tool(flat.main)
        rivals = [flat] if flat and is_rival and _is_whole_bot(flat, flat) else []
    if len(chosen) > 1:
        shown = [each.full_name for each in chosen]
        labels = [each.label or each.full_name for each in chosen]
        raise Unclear(shown if len({*shown}) > 1 else labels, _recipes(chosen[0])[0], shown[0])

    (bot,) = chosen
    recipes = _recipes(bot)
    is_same = flat is not None and flat.full_name == bot.full_name
    if flat and not is_same and flat.is_made and flat.speaks and not roles.is_tool(flat.main):
        is_same = True
        recipes += [replace(each, caveat=f"{flat.main} plays instead.") for each in _recipes(flat)]
    if rival := next((each for each in rivals if not bot.starts(each)), None):
        project.notes.append(
            f"{bot.full_name} plays, not {rival.full_name}. A bot.toml can say which."
        )
    is_whole = not _reads_outside(inner, bot.project, bot.reached)
    return Recognised(bot.full_name, recipes, flat_name if is_same and is_whole else None)


def _bot_tomls(project: Project) -> list[str]:
    """The one at its top. If it has no code there, those in its folders."""
    names = [name for name in project.own("bot.toml") if name.lower().split("/")[-1] == "bot.toml"]
    if at_top := [name for name in names if "/" not in name]:
        return at_top[:1]
    for name in project.names:
        if name.lower() == "bot.toml.txt":
            raise InputError(f"its {name} must be named bot.toml.")
    if any(is_code(name, project.path(name)) and not roles.is_tool(name)
           for name in project.names if "/" not in name):  # fmt: skip
        return []
    return [name for name in names if not roles.is_tool(name)]


def _as_told(inner: Project, files: list[str]) -> Recognised:
    project = inner.at(inner.folder / posixpath.dirname(files[0]))
    recipe = read_bot_toml(inner.path(files[0]))
    if len(files) > 1:
        shown = [inner.full_name(file) for file in files]
        raise Unclear(shown, replace(recipe, folder=str(project.folder)), shown[0])
    if names_a_venv(recipe.command[0]):  # which may not have come with it
        elsewhere = replace(recipe, command=(ARENA_PYTHON, *recipe.command[1:]))
        recipes = [recipe, *_with_any_packages(project, elsewhere)]
    else:
        recipes = _with_any_packages(project, recipe)
    code = project.own(*SOURCE_ENDINGS, "bot.toml")[:_MOST_CANDIDATES]
    is_flat = project is inner and not _reads_outside(inner, project, code)
    recipes = [_placed(project, each, "", code) for each in recipes]
    return Recognised(inner.full_name(files[0]), recipes, files[0] if is_flat else None)


def _with_any_packages(project: Project, recipe: Recipe) -> list[Recipe]:
    """Those of whichever languages its commands, and the scripts that they name, seem to run."""
    words = [word for command in (recipe.command, *recipe.build) for word in command]
    files = (posixpath.normpath(part) for word in words for part in word.split())
    texts = (project.text(name) for name in files if name in project)
    scripts = (
        t if "sh" in t.partition("\n")[0] else t.partition("\n")[0] for t in texts if t[:2] == "#!"
    )
    plain = (project.text(posixpath.normpath(word)) for word in words if word.endswith(".sh"))
    commands = "\n".join([" ".join(words), *scripts, *plain]).replace("#!", "")
    recipes = [recipe]
    for language in LANGUAGES.values():
        if language.commands.search(commands):
            recipes = [
                r for each in recipes for r in language.with_packages(project, each, commands)
            ]
    return recipes


def _language_of(name: str) -> Language:
    languages = (each for each in LANGUAGES.values() if name.lower().endswith(each.endings))
    return next(languages, LANGUAGES["executable"])


def _declared(project: Project, problems: list[InputError]) -> Iterator[Candidate]:
    for language in LANGUAGES.values():
        tops: list[PurePosixPath] = []
        for manifest in project.named(*language.manifests):
            top = PurePosixPath(manifest).parent
            is_within = any(map(top.is_relative_to, tops))
            if not (is_within or roles.is_in_tests(manifest) or roles.is_aside(manifest)):
                tops.append(top)
        for top in tops[:_MOST_CANDIDATES]:
            try:
                yield from language.declared(project.at(top))
            except InputError as error:
                problems.append(error)


def _loose(inner: Project, known: set[str]) -> Iterator[Candidate]:
    for language in LANGUAGES.values():
        names = sorted(language.programs(inner), key=lambda n: (roles.is_tool(n), n.count("/")))
        for name in names[:_MOST_CANDIDATES]:
            if _language_of(name) is language and inner.full_name(name) not in known:
                yield _in_its_project(inner, name)


def _in_its_project(inner: Project, name: str) -> Candidate:
    """A source file belongs to the nearest project above it."""
    language = _language_of(name)
    tops = (inner.at(inner.folder / up) for up in PurePosixPath(name).parents)
    top = next((top for top in tops if any(each in top for each in language.manifests)), inner)
    return Candidate(language, top, str((inner.folder / name).relative_to(top.folder)))


def _without_helpers(candidates: list[Candidate], flat: Candidate | None) -> list[Candidate]:
    """A lone test_bot.py is somebody's bot, but a setup.py never is."""
    left = [c for c in candidates if not (roles.is_test(c.main) or roles.is_packaging(c.main))]
    if flat and (
        len(flat.project.names) == 1 or (flat.speaks and not roles.is_packaging(flat.main))
    ):
        return left if any(each.speaks for each in left) else [flat]
    return left


def _choose(candidates: list[Candidate], flat: Candidate | None) -> list[Candidate]:
    left = narrowed(
        candidates,
        lambda each: each.speaks,
        lambda each: not roles.is_tool(each.label or each.full_name) or _is_whole_bot(each, flat),
        lambda each: each.declared or not each.is_made,
    )
    if flat in left and _holds_its_place(flat, left):
        return [flat]
    return narrowed(
        left,
        lambda each: each.declared,
        lambda each: not any(other.starts(each) and not each.starts(other) for other in left),
        lambda each: each.make_recipes and not each.declared,  # package.json's `main`
        lambda each: posixpath.dirname(each.main) in ("", "src") or each.label,
        lambda each: each.project.is_main_name(each.label or each.main),
        lambda each: each.project.is_main_name(each.main) and each.main.count("/") < 2,
        lambda each: roles.sounds_like_a_bot(each.label or each.main),
    )


def _is_whole_bot(each: Candidate, flat: Candidate | None) -> bool:
    """One that has played by itself keeps its place, whatever its name."""
    return each is flat and each.language.speaks(each.project, [each.main])


def _named_over(
    chosen: list[Candidate], inner: Project, candidates: list[Candidate]
) -> Candidate | None:
    """A file beside or above those that look like bots, which is named as the main one. If it is
    broken it must fail, and not have a sparring partner play in its place."""
    if any(inner.is_main_name(each.label or each.main) for each in chosen):
        return None
    known = {each.full_name: each for each in reversed(candidates)}
    for name in sorted(inner.own(*SOURCE_ENDINGS), key=lambda name: name.count("/")):
        path = inner.folder / name
        if not inner.is_main_name(name) or path.stem.lower() == "run" or roles.is_test(name):
            continue
        named = known.get(str(path)) or _in_its_project(inner, name)
        is_over = (
            PurePosixPath(each.full_name).is_relative_to(path.parent)
            and each.full_name != named.full_name
            and not each.starts(named)
            and named.declared >= each.declared
            for each in chosen
        )
        if not all(is_over) or named.is_helper or named.is_made or roles.is_packaging(name):
            continue
        if named.speaks or not _TEMPLATE.search(inner.text(name)):
            return named
    return None


def _holds_its_place(flat: Candidate, candidates: list[Candidate]) -> bool:
    """Against a manifest, it must start that program, or be a bot with a main file's name. Any
    other may be only a sparring partner."""
    rivals = [each for each in candidates if each.declared and each is not flat]
    if not rivals or flat.declared:
        return True
    if flat.language.name == "c" and any(each.language is flat.language for each in rivals):
        return False  # their two mains could not be compiled together
    return flat.speaks and (flat.project.is_main_name(flat.main) or any(map(flat.starts, rivals)))


def _recipes(bot: Candidate) -> list[Recipe]:
    recipes = bot.recipes()
    if bot.language.name in ("shell", "executable"):
        recipes = _with_any_packages(bot.project, recipes[0])
    return [_placed(bot.project, each, bot.main, bot.reached) for each in recipes]


def _placed(project: Project, recipe: Recipe, main: str, code: set[str] | list[str]) -> Recipe:
    """Its author may have run it from above its folder, or from its main file's, so the files
    that it would find from there are linked into the folder where it runs."""
    quoted = _quoted_names(project, code)
    taken = {name.partition("/")[0] for name in project.names}
    links = {alias: "." for alias in project.aliases if f"{alias}/" in quoted}
    for folder in dict.fromkeys(
        [project.folder / posixpath.dirname(main), *project.folder.parents]
    ):
        is_above = not folder.is_relative_to(project.folder)
        for name in project.at(folder).names:
            top = name.partition("/")[0]
            is_wanted = {top, f"{top}/"} & quoted or top == "resources"
            if is_wanted or (is_above and top == name and is_paper(PurePosixPath(name))):
                links.setdefault(top, posixpath.relpath(f"/{folder}/{top}", f"/{project.folder}"))
    links = {name: target for name, target in links.items() if name not in taken}
    return replace(recipe, folder=str(project.folder), links=links | recipe.links)


def _quoted_names(project: Project, code: set[str] | list[str]) -> set[str]:
    """The first part of each relative path in its strings. A folder's keeps its slash."""
    pattern = re.compile(r"""["'`](?:\.{1,2}/)*(\w[^"'`/\n]{0,100})(/|(?=["'`]))""")
    return {name + slash for file in code for name, slash in pattern.findall(project.text(file))}


def _reads_outside(inner: Project, project: Project, code: set[str] | list[str]) -> bool:
    """Whether it names a file that lies beside the inner folder."""
    outside = [n for n in inner.whole.names if not PurePosixPath(n).is_relative_to(inner.folder)]
    data = {posixpath.basename(name) for name in outside if not name.lower().startswith("readme")}
    texts = [project.text(file) for file in code] if data else []
    return any(re.search(f"""["'`/]{re.escape(name)}["'`]""", t) for name in data for t in texts)


def _why_no_program(project: Project) -> str:
    names = [name for name in project.names if not is_paper(PurePosixPath(name))] or project.names
    if manifest := next((name for name in project.names if name in _MANIFESTS), None):
        return f"it has {manifest}, but no source file with a main program. Is any missing?"
    if sources := project.own(*SOURCE_ENDINGS):
        if all(name.lower().endswith(".jar") for name in sources):
            return f"{sources[0]} is not a runnable jar: its manifest needs a Main-Class."
        return f"none of its source files ({shorten(listing(sources))}) is a main program."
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
        advice = "For another language, add a bot.toml with the `command` that starts it."
    return f"{file} is not a program, nor source in a language that is known. {advice}"
