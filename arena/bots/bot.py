"""A bot that has been admitted: its files are fixed and it has a fingerprint."""

import errno
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from arena.bots import cache
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.languages.recognise import is_code, recognise
from arena.bots.packages import venvs
from arena.bots.source import fingerprint
from arena.bots.source.entry import Entry, missing, resolve
from arena.bots.source.files import Files, left_out
from arena.bots.source.names import inner_folder, is_archive
from arena.bots.source.snapshot import keep, source_folder, unwrapped
from arena.bots.toolchains import python_installation
from arena.errors import InputError
from arena.text import printable

_HOST_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN,
                errno.EFBIG, errno.EIO)  # fmt: skip
# Every Cargo project that has been built would get this.
_CARGOS_OWN = left_out("target", "a cache")


class Bot(Struct, frozen=True):
    """Runs in its `snapshot`, or without one in `home`. `home` is where the user keeps it.

    `first_fingerprint` is the one that the first release gave it, if that ran the same program.
    It did not cover `uncounted`. `aliases` are the names that its files came under.
    """

    name: str
    fingerprint: str
    first_fingerprint: str | None
    snapshot: str | None
    home: str
    recipes: tuple[Recipe, ...]
    main: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    single_file: bool = False
    venv: str | None = None
    aliases: tuple[str, ...] = ()
    uncounted: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    variant_env: dict[str, str] = {}


def admit(entry: Entry, leave_out: Container[Path] = (), holders: Container[Path] = ()) -> Bot:
    """`leave_out` must not go into its snapshot. `holders` are the folders that hold the
    tournament's own files, which change with no change to a bot. Both are real paths."""
    with blaming_the_bot():
        whole = replace(entry, env=entry.env | entry.variant_env)
        if entry.path is None:
            return _admit_command(whole, holders)
        bot = _admit_files(whole, entry.path, leave_out, holders)
        return replace(bot, env=entry.env, variant_env=entry.variant_env)


@contextmanager
def blaming_the_bot() -> Iterator[None]:
    """An unreadable file is the bot's problem. A full disk is not."""
    try:
        yield
    except OSError as error:
        if error.errno in _HOST_ERRORS:
            raise
        raise InputError(f"can't use {error.filename or 'it'}: {error.strerror}.") from None


def refuse_if_no_bot(entry: Entry) -> None:
    """As `admit` would, but it leaves nothing in the cache."""
    with (
        blaming_the_bot(),
        unwrapped(entry, is_code) as (files, wrappers),
        cache.scratch_folder() as scratch,
    ):
        files.copy_to(folder := Path(scratch, "bot"))
        recognise(Project(folder, files.paths, [entry.stem, *wrappers]), list(files.paths))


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
        snapshot = keep(files)
    cache.label(snapshot, entry.name)
    source = source_folder(snapshot)
    aliases = [entry.stem, *wrappers]
    project = Project(source, files.paths, aliases)
    main, recipes, flat = recognise(project, list(files.paths))

    venv = None
    if venvs.names_a_venv(word := recipes[0].command[0]):
        inner = path.joinpath(*wrappers, recipes[0].folder)
        python = Path(os.path.abspath(inner / os.path.expanduser(word)))
        if python_installation(python):
            venv = venvs.venv_of(python)
        elif not (recipes[0].build or source.joinpath(recipes[0].folder, word).exists()):
            del recipes[0]
    inputs = fingerprint.of_inputs(entry.args, entry.env, None, holders)
    inputs |= {venv: venvs.digest_of(venv)} if venv else {}

    copies = Files({name: source / name for name in files.paths})
    is_plain = not (files.links or files.folders)  # then the snapshot's name is the same digest
    content = snapshot if is_plain else fingerprint.of_files(copies.paths)
    first = None
    if flat:
        held = copies.within(inner_folder(files.paths)).paths
        digest = content if len(held) == len(files.paths) else fingerprint.of_files(held)
        first = fingerprint.of_bot(f"{digest}/{printable(flat)}", entry)
    folder_links = [f"{n}>{to}" for n, to in sorted(files.links.items()) if n not in files.paths]
    extras = [*inputs.values(), *map(printable, folder_links)]
    return Bot(
        name=entry.name,
        fingerprint=fingerprint.of_bot(f"{content}/{printable(main)}", entry, extras),
        first_fingerprint=first,
        snapshot=snapshot,
        home=str(path.joinpath(*wrappers) if path.is_dir() and not entry.parts else path),
        recipes=tuple(recipes),
        main=main,
        args=entry.args,
        env=entry.env,
        single_file=path.is_file() and not is_archive(path.name),
        venv=str(venv) if venv else None,
        aliases=tuple(aliases),
        uncounted=tuple(map(str, inputs)),
        notes=tuple(n for n in dict.fromkeys([*files.notes, *project.notes]) if n != _CARGOS_OWN),
    )


def _admit_command(entry: Entry, holders: Container[Path]) -> Bot:
    home = resolve(entry.dir, entry.base)
    if not home.is_dir():
        raise InputError(f"its `dir`, {entry.dir}, is not a folder.")
    command = entry.command + entry.args
    named = fingerprint.named_paths(command, home)
    files = {word: path for word, path in named.items() if path.is_file()}
    content = fingerprint.of_files(files)
    inputs = fingerprint.of_inputs(command[1:], entry.env, home, holders)
    inputs = {path: digest for path, digest in inputs.items() if path not in files.values()}
    if (python := named.get(command[0])) and (venv := venvs.venv_of(python)):
        inputs[venv] = venvs.digest_of(venv)
    return Bot(
        name=entry.name,
        fingerprint=fingerprint.of_bot(content, entry, list(inputs.values())),
        first_fingerprint=fingerprint.of_bot(content, entry),
        snapshot=None,
        home=str(home),
        recipes=(Recipe(command),),
        env=entry.env,
        uncounted=tuple(map(str, inputs)),
    )
