"""Submitting to a tournament file: freeze the bot, check that copy, and enter the same copy."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot import Bot, admit
from arena.bots.packages.environments import Environments, NotAllowed
from arena.bots.packages.needs import CannotFetch, TooLarge
from arena.bots.source.entry import Entry
from arena.bots.transfer import handed_in, remove_credentials
from arena.check.examination import check_bot
from arena.check.steps import CheckReport, unbuilt
from arena.errors import InputError
from arena.results import paths
from arena.tournament.config.settings import Tournament
from arena.tournament.entries_folder import Place

Warn = Callable[[str], None]


class Submission(NamedTuple):
    report: CheckReport
    replaced: bool = False
    file_edited: bool = False


def check_under(settings: Tournament, entry: Entry, warn: Warn, trace: bool = False) -> CheckReport:
    secrets = [*settings.secrets, paths.FOLDER]
    return check_bot(entry, settings.rules, settings.clock, settings.limits, secrets, warn, trace)


def check_as_submitted(settings: Tournament, entry: Entry, warn: Warn, trace: bool) -> CheckReport:
    """Check a bot where it lies, and then as a submitted copy if it has a virtual environment.

    The environment stays behind, so the bot must pass without it too.
    """
    report = check_under(settings, entry, warn, trace)
    if not (report.passed and entry.path):
        return report
    bot = admit(entry)
    if not bot.venv:
        return report
    try:
        with _frozen(bot, settings, warn) as copy:
            moved = replace(entry, path=copy, student="", parts={})
            second = check_under(settings, moved, warn, trace)
    except InputError as error:
        second = unbuilt(entry.name, settings.rules, error)
    if second.passed:
        return report
    warn(f"{entry.name} passes in its virtual environment, but not as it would be submitted.")
    return second


def submit(given: Entry, place: Place, settings: Tournament, warn: Warn) -> Submission:
    # An entry that is there already keeps the `args` and `env` that the file gives it.
    entry = next(iter(place.entrants()), Entry(place.name, place.path))
    entry = settings.as_hand_in(replace(entry, is_a_strangers=given.is_a_strangers))
    assert entry.path and given.path and given.address
    if given.address.resolve() == entry.path.resolve():
        report = check_under(settings, entry, warn)
        if not report.passed:
            return Submission(report)
        return Submission(report, file_edited=place.fill(None))

    _refuse_overlap(given.address.resolve(), place)
    with ExitStack() as held:
        try:
            bot = admit(settings.as_hand_in(replace(given, name=place.name)))
            frozen = held.enter_context(_frozen(bot, settings, warn))
        except InputError as error:
            return Submission(unbuilt(place.name, settings.rules, error))
        for note in filter(None, [*bot.notes, remove_credentials(frozen)]):
            warn(f"{bot.name}: {note}")
        # A lone file is the same bot as a folder that holds it, and gets better advice.
        checked = frozen / given.path.name if bot.single_file and not entry.added_files else frozen
        report = check_under(settings, replace(entry, path=checked), warn)
        if not report.passed:
            return Submission(report)
        return Submission(report, entry.path.exists(), place.fill(frozen))


def _frozen(bot: Bot, settings: Tournament, warn: Warn) -> AbstractContextManager[Path]:
    carry_all = bool(bot.venv) and not _can_fetch_for(bot, settings, warn)
    return handed_in(bot, bot.name, carry_all)


def _can_fetch_for(bot: Bot, settings: Tournament, warn: Warn) -> bool:
    """Return whether the packages in the bot's virtual environment can be fetched again.

    Forbidden packages count as fetchable, since it is for the check to refuse them.
    """
    with handed_in(bot, "bot") as copy:
        try:
            for needs in admit(Entry(bot.name, copy)).recipe.needs:
                Environments(settings.limits, warn).get(needs)
        except (CannotFetch, NotAllowed) as error:
            return isinstance(error, NotAllowed | TooLarge)
    return True


def _refuse_overlap(bot: Path, place: Place) -> None:
    entry = place.path.parent.resolve() / place.name
    if bot.is_relative_to(entry):
        raise InputError(f"The bot lies in {entry}, which would be replaced. Move it out first.")
    if entry.is_relative_to(bot):
        raise InputError(
            f"{place.file} lies inside the bot's folder, so the entry would hold the tournament "
            "and its rivals. Keep the two in folders of their own."
        )
