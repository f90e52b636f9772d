"""The final: where its games are kept, and its field, which is fixed when it begins."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from arena.bots import cache
from arena.bots.bot import admit
from arena.bots.source.entry import Entry
from arena.bots.transfer import handed_in
from arena.contest.deadlines import deadline, has_passed
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents, Final, Finalist, Upload
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import format_of
from arena.tournament.take_over import by_stored_name
from arena.views.html.addresses import slug

_FINAL = ".final"
_COPIES = "finalists"


def final_of(results: Path) -> Path:
    return results.with_name(f"{results.stem}{_FINAL}{results.suffix}")


def is_final(results: Path) -> bool:
    return results.stem.endswith(_FINAL)


def copy_house_bots(tournament: Tournament, ledger_folder: Path, practice: Path) -> list[Finalist]:
    """Copy the house bots into the site's folder, and return them as finalists.

    Nothing that is done to the originals later can then reach the final. A house bot that has
    played before the final is required in it.
    """
    with open_results(practice) as results:
        known = {entrant.name for entrant in results.setup.entrants}
    cache.remove(ledger_folder / _COPIES)
    finalists = []
    for entry in tournament.entries:
        finalist = Finalist(entry.name, None, entry.name in known)
        try:
            bot = admit(entry, tournament.secrets)
        except InputError:
            if not finalist.is_required:
                continue
        else:
            if bot.snapshot and not (entry.is_sample or bot.venv):
                path = Path(_COPIES, slug(entry.name), "bot")
                with handed_in(bot, "bot") as copy:
                    shutil.copytree(copy, ledger_folder / path, symlinks=True)
                finalist = replace(
                    finalist,
                    path=str(path),
                    args=entry.args,
                    env=entry.env | entry.variant_env,
                    outputs=tuple(map(str, entry.outputs)),
                )
        finalists.append(finalist)
    return finalists


def new_final(
    tournament: Tournament, ledger: Ledger, contents: Contents, house_bots: list[Finalist]
) -> Final:
    finalists = {
        finalist.name: finalist for finalist in house_bots if not contents.removal_of(finalist.name)
    }
    finalists |= {finalist.name: finalist for finalist in _entered(tournament, ledger, contents)}
    return Final(
        tuple(finalists.values()), tournament.format, tournament.games, tournament.rounds,
        tournament.anchor, tournament.house,
    )  # fmt: skip


def with_late_work(tournament: Tournament, ledger: Ledger, contents: Contents) -> Final | None:
    """Return the final, with any upload that has become due in a panel since it began."""
    final = contents.facts.final
    if not (final and final.takes_late_work):
        return final
    known = {finalist.name: finalist for finalist in final.finalists}
    for finalist in _entered(tournament, ledger, contents):
        if not (before := known.get(finalist.name)):
            final = final.with_finalist(finalist)
        elif before.path != finalist.path:
            final = final.with_finalist(replace(before, path=finalist.path))
    return final


def has_newer_upload(ledger: Ledger, contents: Contents, name: str) -> bool:
    """Return whether a panel's finalist has entered another bot, which is not in the final yet."""
    final, upload = contents.facts.final, contents.playing.get(name)
    finalist = final.finalist(name) if final and final.takes_late_work else None
    return bool(finalist and upload and finalist.path != _path_of(ledger, upload))


def _path_of(ledger: Ledger, upload: Upload) -> str:
    return str(ledger.path_of(upload).relative_to(ledger.folder.absolute()))


def _entered(tournament: Tournament, ledger: Ledger, contents: Contents) -> Iterator[Finalist]:
    """Yield each contestant's last good upload, as a finalist.

    In a panel, an upload is left out for as long as another may replace it.
    """
    awaited = {upload.name for upload in contents.awaited}
    for name, upload in contents.playing.items():
        is_settled = name not in awaited and has_passed(deadline(tournament, contents, name))
        if is_settled or not tournament.traits.has_house_bots:
            yield Finalist(name, _path_of(ledger, upload), True)


def adopted_final(tournament: Tournament, ledger: Ledger, contents: Contents) -> Final:
    """Return the record of a final that the first release began, and so did not record.

    The final's results file says who is in it, and whether it is over.
    """
    with open_results(final_of(ledger.results)) as results:
        setup, layout = results.setup, results.terms.layout
        if not setup.entrants:
            house_bots = [Finalist(entry.name, None, False) for entry in tournament.entries]
            return new_final(tournament, ledger, contents, house_bots)
        format = format_of(setup, layout)
        is_tied = any(t.second and not t.points for ties in format.rounds(results) for t in ties)
        is_finished = results.count() >= format.games() and not is_tied
    uploads = {
        finalist.name: finalist
        for finalist in new_final(tournament, ledger, contents, []).finalists
    }
    finalists = (uploads.get(e.name) or Finalist(e.name, None, True) for e in setup.entrants)
    games = setup.sets * layout.teams
    return Final(tuple(finalists), setup.format, games, setup.rounds, setup.anchor, (), is_finished)


def as_tournament(final: Final, tournament: Tournament, ledger: Ledger) -> Tournament:
    """Return the tournament that plays a final, with the finalists as its entries.

    A finalist that has left the tournament's file keeps a place, which nothing can fill.
    """
    listed = by_stored_name(tournament.entries, [finalist.name for finalist in final.finalists])

    def entry_of(finalist: Finalist) -> Entry:
        name, outputs = finalist.name, tuple(map(Path, finalist.outputs))
        if finalist.path:
            path = ledger.folder.absolute() / finalist.path
            entry = Entry(name, path, args=finalist.args, env=finalist.env, outputs=outputs)
            # A copy that was made for the final has the course's files already, if it needs them.
            return entry if finalist.path.startswith(_COPIES) else tournament.as_hand_in(entry)
        return replace(listed.get(name) or Entry(name, Path(name).absolute()), name=name)

    entries = tuple(map(entry_of, final.finalists))
    return replace(
        tournament, entries=entries, format=final.format, games=final.games, rounds=final.rounds,
        anchor=final.anchor, house=final.house,
    )  # fmt: skip
