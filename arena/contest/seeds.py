"""A contest's two results files, and the promise that their seeds never change unnoticed.

The final's file is made early, so that its seed's digest can be shown from then. It waits in the
site's folder, and is moved out when the final begins. The ledger holds both digests, and each file
holds the site's id, so the loss of either is seen from the other.
"""

import secrets
from pathlib import Path

from arena.contest.deadlines import deadline, has_passed, last_deadline
from arena.contest.final import adopted_final, final_of
from arena.contest.ledger import Ledger
from arena.contest.ledger.database import RESTORE
from arena.contest.requirements import resumable_seed
from arena.errors import InputError
from arena.results.paths import has_been_served, site_folder_of
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.writer import open_store
from arena.results.verify import seed_digest
from arena.text import dated
from arena.tournament.config.settings import Tournament
from arena.tournament.play import start_results

SITE = "the site"
_START_OVER = (
    "To start its games over on a new seed instead, run `arena serve` once with --new-seed."
)


def sealed_final(ledger: Ledger) -> Path:
    return ledger.folder / "final.db"


def refuse_if_orphaned(out: Path) -> None:
    """Raise InputError if `out` belongs to a site whose folder is missing.

    Call this before opening the ledger, which would make a new folder.
    """
    if database.has_results(out) and not site_folder_of(out).exists():
        with open_results(out) as results:
            if results.site:
                raise InputError(
                    f"{site_folder_of(out)} is missing, and it held the tokens and the uploads of "
                    f"{out}. {RESTORE}"
                )


def open_files(tournament: Tournament, ledger: Ledger, new_seed: bool = False) -> None:
    """Check or create a site's results files, as `serve` starts.

    A lost file raises InputError, unless `new_seed` has it made anew.
    """
    for path in (ledger.results, final_of(ledger.results), sealed_final(ledger)):
        database.keep_private(path)
    _refuse_if_born_closed(tournament, ledger)
    _settle_phase(tournament, ledger, new_seed)
    contents, out = ledger.read(), ledger.results
    facts = contents.facts
    # The first release kept no digests.
    was_checked = any(upload.state != "queued" for upload in contents.uploads)
    was_served = facts.seed_sha256 or was_checked or facts.final or sealed_final(ledger).exists()
    is_lost = not database.has_results(out)
    _make_or_refuse(tournament, ledger, out, "seed_sha256", bool(was_served), new_seed)
    if is_lost and not facts.final:  # it may have been moved away for the sake of other terms
        _drop_if_on_other_terms(tournament, sealed_final(ledger))
    if facts.final or facts.final_seed_sha256 or deadline(tournament, contents):
        seal_final(tournament, ledger, new_seed)


def _refuse_if_born_closed(tournament: Tournament, ledger: Ledger) -> None:
    contents, closes = ledger.read(), tournament.closes
    is_new = not (contents.facts.site or contents.uploads or has_been_served(ledger.results))
    is_moved = contents.facts.moved_to and contents.facts.moved_from == closes
    if closes and has_passed(closes) and is_new and not is_moved:
        raise InputError(
            f"{tournament.source}: `closes` is {dated(closes)}, which has passed, so the contest "
            "would be over before anyone could enter. Set a later time."
        )


def seal_final(tournament: Tournament, ledger: Ledger, new_seed: bool = False) -> None:
    facts = ledger.read().facts
    path = final_of(ledger.results) if facts.final else sealed_final(ledger)
    was_made = bool(facts.final or facts.final_seed_sha256 or path.exists())
    _make_or_refuse(tournament, ledger, path, "final_seed_sha256", was_made, new_seed)


def _drop_if_on_other_terms(tournament: Tournament, sealed: Path) -> None:
    try:
        resumable_seed(tournament, sealed)
    except InputError:
        sealed.unlink(missing_ok=True)


def _settle_phase(tournament: Tournament, ledger: Ledger, new_seed: bool) -> None:
    final, sealed = final_of(ledger.results), sealed_final(ledger)
    with ledger.changing() as change:
        facts = change.contents.facts
        change.set_facts(site=facts.site or secrets.token_hex(16))
        if facts.moved_to and facts.moved_from != tournament.closes:
            change.set_facts(moved_to=None, moved_from=None)
            change.log(SITE, f"`closes` has changed in {tournament.source}, and is the deadline.")
        if not (facts.final or facts.seed_sha256) and final.exists():
            _refuse_if_lost(final, new_seed=False)
            change.set_facts(final=adopted_final(tournament, ledger, change.contents))
    contents = ledger.read()
    if not contents.facts.final:
        if final.exists():
            raise InputError(
                f"{ledger.path} knows nothing of the final in {final}. Restore a later copy of it, "
                "or move that file away."
            )
        return
    is_open = not has_passed(last_deadline(tournament, contents))
    if not final.exists() and sealed.exists():  # a kill came between the ledger and the move
        sealed.rename(final)
    if is_open and final.exists():
        raise InputError(
            f"The final has begun, in {final}, but `closes` is no longer in the past. "
            "To reopen the contest, move that file away: the next final gets a new seed."
        )
    if is_open or (new_seed and not database.has_results(final)):
        final.unlink(missing_ok=True)
        with ledger.changing() as change:
            change.set_facts(final=None, final_seed_sha256=None)
            change.log(SITE, "The final's file is gone, so another will be played on a new seed.")


def _refuse_if_lost(path: Path, new_seed: bool) -> None:
    if not (database.has_results(path) or new_seed):
        raise InputError(
            f"{path} is {'empty' if path.exists() else 'missing'}, and it held a seed whose "
            f"SHA-256 has been published. {RESTORE} {_START_OVER}"
        )


def _make_or_refuse(
    tournament: Tournament, ledger: Ledger, path: Path, key: str, was_made: bool, new_seed: bool
) -> None:
    facts = ledger.read().facts
    promised = getattr(facts, key)
    if was_made:
        _refuse_if_lost(path, new_seed)
    if not database.has_results(path):
        with database.locked(path):
            start_results(tournament, path)
        promised = None
    digest = seed_digest(resumable_seed(tournament, path))
    with open_results(path) as results:
        owner = results.site
    if promised not in (None, digest) or owner not in (None, facts.site):
        raise InputError(
            f"{path} and {ledger.path} are not from the same contest. Restore both from one backup."
        )
    if not owner and not facts.final:
        with open_store(path) as store:
            store.mark_as_a_sites(facts.site)
            store.commit()
    if digest != getattr(facts, key):
        with ledger.changing() as change:
            change.set_facts(**{key: digest})
            if was_made and getattr(facts, key):
                change.log(SITE, f"{path} was lost, and has been made anew with another seed.")
