"""A bot that has been admitted: its files are fixed and it has a fingerprint."""

import errno
import os
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from arena.bots import cache
from arena.bots.languages import SOURCE_ENDINGS
from arena.bots.languages.language import Candidate
from arena.bots.languages.many import refuse_many
from arena.bots.languages.offers import as_bot_toml
from arena.bots.languages.project import Project
from arena.bots.languages.python import Python
from arena.bots.languages.recipe import Recipe
from arena.bots.languages.recognise import is_code, placed_recipe, recognise
from arena.bots.packages import venvs
from arena.bots.source import fingerprint
from arena.bots.source.added_files import with_added
from arena.bots.source.entry import Entry, missing, resolve
from arena.bots.source.files import Files, left_out
from arena.bots.source.names import inner_folder, is_archive
from arena.bots.source.snapshot import keep, source_folder, unwrapped
from arena.bots.toolchains import ARENA_PYTHON, python_installation
from arena.errors import HostError, InputError
from arena.options import joined
from arena.system import system
from arena.text import printable

_HOST_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN,
                errno.EFBIG, errno.EIO)  # fmt: skip
# Every Cargo project that has been built would get this.
_CARGOS_OWN = left_out("target", "a cache")


class Bot(Struct, frozen=True):
    """An admitted bot, which runs in its `snapshot`, or in `home` if it has none.

    `home` is where the user keeps it. `aliases` are the names that its files came under.

    `fingerprint` is `of_bot` of three things: its entry, its `program` (its files and main file)
    and the digests of its other `inputs`, by their paths. A revision is made of the same three.

    `first_fingerprint` is the one that the first release gave it, if that release ran the same
    program. It does not cover the paths in `uncounted`.
    """

    name: str
    fingerprint: str
    first_fingerprint: str | None
    snapshot: str | None
    home: str
    recipe: Recipe
    main: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    single_file: bool = False
    venv: str | None = None
    stand_in: Recipe | None = None
    """The recipe for a machine that can't see the bot's `venv`. It has the same packages."""
    aliases: tuple[str, ...] = ()
    uncounted: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    variant_env: dict[str, str] = {}
    program: str = ""
    inputs: dict[str, str] = {}


def admit(entry: Entry, leave_out: Container[Path] = (), holders: Container[Path] = ()) -> Bot:
    """Fix an entry's files in a snapshot, recognise its program, and return the `Bot`.

    `leave_out` holds what must not go into the snapshot. `holders` are the folders that hold the
    tournament's own files, which change with no change to a bot. Both are real paths. Raises
    `InputError` if the bot is to blame, and `HostError` if this machine is.
    """
    with blaming_the_bot():
        whole = replace(entry, env=entry.env | entry.variant_env)
        if entry.path is None:
            return _admit_command(whole, holders)
        bot = _admit_files(whole, entry.path, leave_out, holders)
        return replace(bot, env=entry.env, variant_env=entry.variant_env)


@contextmanager
def blaming_the_bot() -> Iterator[None]:
    """Turn an OSError into an `InputError` if it is the bot's problem, as an unreadable file is.
    One that is the host's, such as a full disk, becomes a `HostError`."""
    try:
        yield
    except OSError as error:
        if error.errno in _HOST_ERRORS:
            raise HostError(
                f"Can't use {error.filename or 'the system'}: {error.strerror}."
            ) from None
        raise InputError(f"can't use {error.filename or 'it'}: {error.strerror}.") from None


@contextmanager
def with_notes(notes: Iterable[str]) -> Iterator[None]:
    """Add a bot's notes to its error, since a file that it lacks may be the cause."""
    try:
        yield
    except InputError as error:
        error.cause = joined("\n", [error.cause, *notes])
        raise


def refuse_if_no_bot(entry: Entry) -> None:
    """Raise `InputError` if the entry holds no bot, as `admit` would, but cache nothing."""
    with (
        blaming_the_bot(),
        unwrapped(entry, is_code) as (files, wrappers),
        cache.scratch_folder() as scratch,
    ):
        if entry.added_files:
            files = with_added(files, wrappers, entry.added_files, is_code)
        folder = Path(scratch, "bot")
        files.copy_to(folder)
        recognise(Project(folder, files.paths, [entry.stem, *wrappers])).recipe()


def _admit_files(
    entry: Entry, path: Path, leave_out: Container[Path], holders: Container[Path]
) -> Bot:
    if not (path.is_file() or path.is_dir()):
        raise InputError(missing(path))
    with unwrapped(entry, is_code, leave_out) as (files, wrappers):
        if not files.paths:
            raise InputError(
                " ".join(["it has no source file, program or bot.toml.", *files.notes])
            )
        aliases = [entry.stem, *wrappers]
        snapshot = keep(files)
        cache.label(snapshot, entry.name)
        if entry.may_be_a_class:  # before a bot.toml of the course's says that it is one bot
            with with_notes(note for note in files.notes if note != _CARGOS_OWN):
                refuse_many(Project(source_folder(snapshot), files.paths, aliases))
        if entry.added_files:
            files = with_added(files, wrappers, entry.added_files, is_code)
            snapshot = keep(files)
            cache.label(snapshot, entry.name)
    source = source_folder(snapshot)
    project = Project(source, files.paths, aliases)
    notes = [note for note in files.notes if note != _CARGOS_OWN]
    with with_notes(notes):
        program = recognise(project)
        recipe, venv = placed_recipe(program), None
    word = recipe.command[0]
    if venvs.names_a_venv(word):
        inner = path.joinpath(*wrappers, recipe.folder)
        python = Path(os.path.abspath(inner / os.path.expanduser(word)))
        if python_installation(system.program_at(python) or python):
            venv = venvs.venv_of(python)
        elif not (recipe.build or word.removeprefix("./") in program.project):
            recipe = _without_its_venv(program.project, recipe)
    inputs = fingerprint.of_inputs(entry, holders)
    if venv:
        inputs[venv] = venvs.digest_of(venv)

    copies = Files({name: source / name for name in files.paths})
    is_plain = not (files.links or files.folders)  # then the snapshot's name is the same digest
    content = snapshot if is_plain else fingerprint.of_files(copies.paths)
    first = _first_fingerprint(program, copies, content, entry)
    folder_links = [f"{n}>{to}" for n, to in sorted(files.links.items()) if n not in files.paths]
    extras = {printable(path.as_posix()): digest for path, digest in inputs.items()}
    extras |= {link: link for link in map(printable, folder_links)}
    version = f"{content}/{printable(program.full_name)}"
    return Bot(
        name=entry.name,
        fingerprint=fingerprint.of_bot(version, entry, list(extras.values())),
        program=version,
        inputs=extras,
        first_fingerprint=first,
        snapshot=snapshot,
        home=str(path.joinpath(*wrappers) if path.is_dir() and not entry.parts else path),
        recipe=recipe,
        main=program.full_name,
        args=entry.args,
        env=entry.env,
        single_file=path.is_file() and not is_archive(path.name),
        venv=str(venv) if venv else None,
        aliases=tuple(aliases),
        uncounted=tuple(map(str, inputs)),
        notes=tuple(dict.fromkeys([*notes, *project.notes])),
    )


def _without_its_venv(project: Project, recipe: Recipe) -> Recipe:
    """Return a recipe that uses the stand-in which `arena submit` left in place of the bot's
    virtual environment. Raises `InputError` if there is no stand-in."""
    if f"{venvs.STAND_IN}/requirements.txt" in project:
        moved = replace(recipe, command=(ARENA_PYTHON, *recipe.command[1:]))
        return Python().with_packages(project, moved, ARENA_PYTHON)
    raise InputError(
        f"its bot.toml runs {recipe.command[0]}, and that virtual environment is not here. Hand "
        "the bot in with `arena submit`, which sends its packages' versions. Or list them in "
        "requirements.txt, and make this its bot.toml:"
        + as_bot_toml(Recipe((ARENA_PYTHON, *recipe.command[1:])))
    )


def _first_fingerprint(program: Candidate, files: Files, content: str, entry: Entry) -> str | None:
    """Return the fingerprint that results of format 1 have for this bot, or None if they can't be
    of the same program.

    Those results are of a flat folder, without the documents that lay beside it.
    """
    folder, main = inner_folder(files.paths), PurePosixPath(program.full_name)
    if main.parent != folder:
        return None
    held = files.within(folder).paths
    if len(held) < len(files.paths):
        beside = {Path(name).name for name in files.paths if not name.startswith(f"{folder}/")}
        texts = map(program.project.text, program.project.own(*SOURCE_ENDINGS, main.name))
        # Format 1 played without that file.
        if any(name in text for text in texts for name in beside):
            return None
        content = fingerprint.of_files(held)
    return fingerprint.of_bot(f"{content}/{printable(main.name)}", entry)


def _admit_command(entry: Entry, holders: Container[Path]) -> Bot:
    home = resolve(entry.dir, entry.base)
    if not home.is_dir():
        raise InputError(f"its `dir`, {entry.dir}, is not a folder.")
    command = entry.command + entry.args
    named = fingerprint.named_paths(command, home)
    files = {word: path for word, path in named.items() if path.is_file()}
    files = {word: path for word, path in files.items() if not fingerprint.is_output(path, entry)}
    content = fingerprint.of_named_files(files)
    inputs = fingerprint.of_inputs(entry, holders)
    inputs = {path: digest for path, digest in inputs.items() if path not in files.values()}
    if (python := named.get(command[0])) and (venv := venvs.venv_of(python)):
        inputs[venv] = venvs.digest_of(venv)
    return Bot(
        name=entry.name,
        fingerprint=fingerprint.of_bot(content, entry, list(inputs.values())),
        program=content,
        inputs={printable(path.as_posix()): digest for path, digest in inputs.items()},
        first_fingerprint=fingerprint.of_bot(content, entry),
        snapshot=None,
        home=str(home),
        recipe=Recipe(command),
        env=entry.env,
        uncounted=tuple(map(str, inputs)),
    )
