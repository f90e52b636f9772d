"""The changes that an organiser may make. Each is logged, and a site acts on it within a second."""

import secrets
import shutil
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal

from arena.check.steps import Step
from arena.contest.deadlines import deadline, has_passed, is_barred
from arena.contest.final import final_of
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents, Final, Removal, Upload
from arena.contest.ledger.ledger import Change, digest_of, new_token
from arena.contest.organiser.invitations import COMMAND, people_called
from arena.contest.uploads import Refusal, inspect, safe_name
from arena.errors import HostError, InputError
from arena.results.store.reader import open_results
from arena.text import dated, names_meant, one_line, shorten, suggest
from arena.tournament.config.file import as_moment
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import format_of
from arena.userfiles.writing import writing_to

# No letter or digit that is easily taken for another.
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_MAX_REASON_CHARACTERS = 500


@dataclass(frozen=True)
class Organiser:
    """An organiser's actions on a contest. `who` names the organiser in the log.

    Unless a method says otherwise, it returns the sentence that it has logged.
    """

    tournament: Tournament
    ledger: Ledger
    who: str = COMMAND

    def new_token(self) -> str:
        """Make a new organiser's token in place of the last, and return the token."""
        token = new_token()
        with self.ledger.changing() as change:
            change.set_facts(organiser_sha256=digest_of(token))
            change.log(self.who, "Made a new organiser's token.")
        return token

    def new_join_code(self) -> str:
        """Make a new join code, and return it. Its 59 bits are too many to guess over the web."""
        code = "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))
        with self.ledger.changing() as change:
            change.set_facts(join_code=code)
            change.log(self.who, "Made a new join code.")
        return code

    def end_joining(self) -> str:
        with self.ledger.changing() as change:
            change.set_facts(join_code=None)
            return change.log(self.who, "Nobody can join by a code now.")

    def publish(self, is_published: bool) -> str:
        """Show a panel's entrants to everyone, or hide them. Raises InputError in other formats."""
        if not self.tournament.traits.has_house_bots:
            raise InputError(
                f"Only a panel's results are private. In a {self.tournament.format} entrants meet "
                "each other, so anyone who can reach the site sees the standings."
            )
        with self.ledger.changing() as change:
            change.set_facts(is_published=is_published)
            return change.log(
                self.who,
                "Anyone can now see every contestant's name and score."
                if is_published
                else "Each contestant now sees only their own results.",
            )

    def allow_practice(self, is_allowed: bool) -> str:
        with self.ledger.changing() as change:
            change.set_facts(allows_practice=is_allowed)
            return change.log(self.who, f"Practice games are {'on' if is_allowed else 'off'}.")

    def remove(self, name: str, how: Literal["withdrawn", "disqualified"], reason: str = "") -> str:
        reason = shorten(one_line(reason.strip()), _MAX_REASON_CHARACTERS)
        with self.ledger.changing() as change:
            contents = change.contents
            name = self.named(name, contents, or_house=True)
            is_over = bool(contents.facts.final and contents.facts.final.is_finished)
            if how == "withdrawn" and is_over:
                raise InputError(
                    "The final is over, so its results stand. You can still disqualify."
                )
            if how == "withdrawn" and is_barred(contents, name):
                raise InputError(f"{name} is disqualified. Reinstate them first.")
            last = contents.latest[name].id if name in contents.latest else 0
            change.set_facts(removals=contents.facts.removals | {name: Removal(how, reason, last)})
            sentence = f"{name} is {how}{f': {reason}' if reason else ''}".rstrip(".") + "."
            if is_over:
                sentence += " The final's games stand."
            return change.log(self.who, sentence)

    def reinstate(self, name: str) -> str:
        with self.ledger.changing() as change:
            contents = change.contents
            removals, final = dict(contents.facts.removals), contents.facts.final
            name = self.named(name, contents, or_house=True)
            if name not in removals:
                raise InputError(f"{name} is neither withdrawn nor disqualified.")
            del removals[name]
            change.set_facts(removals=removals)
            outcome = self._back_in_the_final(name, final, change) if final else ""
            return change.log(self.who, f"{name} is reinstated. {outcome}".rstrip())

    def _back_in_the_final(self, name: str, final: Final, change: Change) -> str:
        """Have the final play what a reinstated entrant lacks, or return why it can't."""
        if not (finalist := final.finalist(name)):
            if final.takes_late_work and name in change.contents.contestants:
                return "Their last good upload joins the final."
            return "The final began without them, so they have no games in it."
        if not final.is_finished:
            return ""
        with open_results(final_of(self.ledger.results)) as results:
            setup, layout = results.setup, results.terms.layout
        if any(entrant.name == name for entrant in setup.entrants):
            return ""
        if name in final.house or not format_of(setup, layout).fixed_pairings:
            return "The final ended without them, and their games would change who met whom."
        change.set_facts(final=final.with_finalist(finalist))
        return (
            "The site will give them back their games in the final, and play any that are missing."
        )

    def move_deadline(self, when: str, name: str | None = None) -> str:
        moment = datetime.now(UTC) if when.strip().lower() == "now" else as_moment(when)
        if not moment or not 2000 <= moment.year < 9000:
            raise InputError(
                f"`{shorten(when, 60)}` is not a date and a time. Write 2030-06-30T18:00Z, or now. "
                "With no Z or offset, it is this machine's local time."
            )
        if has_passed(moment) and when.strip().lower() != "now":
            raise InputError(
                f"{dated(moment)} has passed, so nothing was changed. Check the date. To close "
                "uploads at once, write `now`."
            )
        with self.ledger.changing() as change:
            contents = change.contents
            if contents.facts.final and (name is None or not contents.checks_uploads):
                one = (
                    " To give one contestant an extension, add --for NAME."
                    if contents.checks_uploads
                    else ""
                )
                raise InputError(f"The final has begun, so the deadline can't be moved.{one}")
            if name is None:
                change.set_facts(moved_to=moment, moved_from=self.tournament.closes)
                closed = " Uploads have closed." if has_passed(moment) else ""
                return change.log(self.who, f"The deadline is now {dated(moment)}.{closed}")
            name = self.named(name, contents)
            if not (closes := deadline(self.tournament, contents)):
                raise InputError("The contest has no deadline. Set one for everyone first.")
            change.set_deadline(name, moment)
            if moment <= closes:
                return change.log(self.who, f"{name}'s deadline is everyone's, {dated(closes)}.")
            is_panel = self.tournament.traits.has_house_bots
            then = "Their bot is marked after that." if is_panel else "The final waits for that."
            return change.log(self.who, f"{name} may upload until {dated(moment)}. {then}")

    def enter(self, name: str, filename: str, content: IO[bytes]) -> str:
        """Queue a file as a contestant's upload, whatever the deadline. It is checked as usual."""
        name = self.named(name, self.ledger.read())
        with tempfile.TemporaryDirectory(prefix=".entering-", dir=self.ledger.folder) as scratch:
            file = Path(scratch, safe_name(filename))
            with writing_to(self.ledger.folder), file.open("wb") as stored:
                shutil.copyfileobj(content, stored)
            try:
                inspect(file, self.tournament.added_files)
            except Refusal as refusal:
                raise InputError(str(refusal)) from None
            with self.ledger.changing() as change:
                _refuse_in_the_final(change.contents, "no bot can be entered")
                if is_barred(change.contents, name):
                    raise InputError(f"{name} is disqualified. Reinstate them first.")
                upload = change.add_upload(name, file)
                return change.log(
                    self.who,
                    f"Entered {upload.file} for {name}. It is queued as upload {upload.id}.",
                )

    def reject(self, upload_id: int, reason: str = "") -> str:
        """Fail an upload that can't be checked, so that the final does not wait for it."""
        reason = shorten(reason.strip(), _MAX_REASON_CHARACTERS)
        with self.ledger.changing() as change:
            upload = _upload(change.contents, upload_id)
            if not upload.is_waiting:
                raise InputError(f"Upload {upload.id} has {upload.state} its check already.")
            detail = f"The organiser has rejected it. {reason}".strip()
            change.end_check(upload, [Step("is checked", "failed", detail)])
            return change.log(
                self.who, f"Rejected upload {upload.id}, from {upload.name}. {reason}".strip()
            )

    def check_again(self, upload_id: int) -> str:
        with self.ledger.changing() as change:
            upload = _upload(change.contents, upload_id)
            _refuse_in_the_final(change.contents, "no upload is checked")
            if upload.state != "failed":
                raise InputError(f"Upload {upload.id} has not failed. It is {upload.state}.")
            if not self.ledger.path_of(upload).exists():
                raise InputError(f"The file of upload {upload.id} has been pruned.")
            change.queue_again(upload)
            return change.log(self.who, f"Queued upload {upload.id}, from {upload.name}, again.")

    def note(self, what: str) -> str:
        """Log something that has been done outside the ledger.

        The deed stands even if the disk is too full to log it, and the sentence that is returned
        then says so.
        """
        try:
            with self.ledger.changing() as change:
                return change.log(self.who, what)
        except HostError as error:
            return f"{what} That is done, but it is not in the log. {error}"

    def named(self, spelling: str, contents: Contents, or_house: bool = False) -> str:
        """Return the contestant that has this name, or has a member who does.

        With `or_house`, a house bot may be named too. Raises InputError unless just one is meant.
        """
        finalists = contents.facts.final.finalists if contents.facts.final else ()
        others = [*self.tournament.lineups, *(f.name for f in finalists), *contents.facts.removals]
        names = dict.fromkeys([*contents.members, *(others if or_house else ())])
        meant = names_meant(spelling.strip(), names) or [
            person.entrant for person in people_called(spelling, contents)
        ]
        if len(meant) != 1:
            hint = suggest(spelling, names) or "Nobody has been invited."
            raise InputError(f"There is no contestant {shorten(spelling, 100)}. {hint}")
        return meant[0]


def _upload(contents: Contents, upload_id: int) -> Upload:
    for upload in contents.uploads:
        if upload.id == upload_id:
            return upload
    raise InputError(f"There is no upload {upload_id}.")


def _refuse_in_the_final(contents: Contents, consequence: str) -> None:
    if not contents.checks_uploads:
        raise InputError(f"The final has begun, so {consequence}.")
