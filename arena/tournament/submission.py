"""`arena submit` to a file: freeze the bot, check that copy, and enter the same copy."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import tomlkit
from msgspec.structs import replace

from arena.bots.bot import Bot, admit
from arena.bots.languages.recipe import Recipe, recipe_of
from arena.bots.source.entry import Entry
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import copy_files, scratch_folder, source_folder
from arena.errors import InputError
from arena.referee.conformance import CheckReport, check_bot, unbuilt
from arena.results import places
from arena.tournament.entries_folder import Place
from arena.tournament.settings import Tournament


class Submission(NamedTuple):
    report: CheckReport
    replaced: bool = False
    file_edited: bool = False


def check_under(
    settings: Tournament, entry: Entry, warn: Callable[[str], None], trace: bool = False
) -> CheckReport:
    secrets = [*settings.secrets, places.FOLDER]
    return check_bot(entry, settings.rules, settings.clock, settings.limits, secrets, warn, trace)


def submit(
    path: Path, place: Place, settings: Tournament, warn: Callable[[str], None]
) -> Submission:
    # With the `args` and `env` that the file gives it, if it is there already.
    entry = next(iter(place.entrants()), Entry(place.name, place.path))
    assert entry.path
    if path.resolve() == entry.path.resolve():
        report = check_under(settings, entry, warn)
        return Submission(report, file_edited=report.passed and place.fill(None))

    _refuse_overlap(path.resolve(), place)
    try:
        bot = admit(Entry(place.name, path))
    except InputError as error:
        return Submission(unbuilt(place.name, str(error), settings.rules))
    with scratch_folder() as scratch:
        frozen = _freeze(bot, Path(scratch, place.name))
        # A lone file is the same bot as a folder that holds it, and gets better advice.
        checked = frozen / path.name if bot.single_file else frozen
        report = check_under(settings, replace(entry, path=checked), warn)
        if not report.passed:
            return Submission(report)
        return Submission(report, entry.path.exists(), place.fill(frozen))


def _refuse_overlap(bot: Path, place: Place) -> None:
    entry = place.path.parent.resolve() / place.name
    if bot.is_relative_to(entry):
        raise InputError(f"The bot lies in {entry}, which would be replaced. Move it out first.")
    if entry.is_relative_to(bot):
        raise InputError(
            f"{place.file} lies inside the bot's folder, so the entry would hold the tournament "
            "and its rivals. Keep the two in folders of their own."
        )


def _freeze(bot: Bot, folder: Path) -> Path:
    assert bot.snapshot
    copy_files(bot_files(source_folder(bot.snapshot)), folder)
    with suppress(InputError):
        if recipe_of(folder, folder.stem) == Recipe(bot.command, bot.build):
            return folder
    # Its main file was known by the folder's old name, so that must now be spelt out.
    recipe = {"command": list(bot.command), "build": list(bot.build)}
    (folder / "bot.toml").write_text(tomlkit.dumps(recipe), encoding="utf-8")
    return folder
