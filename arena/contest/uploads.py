"""Taking an upload in. A refused upload leaves nothing behind, and no upload is run here."""

import asyncio
import filecmp
import math
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path, PureWindowsPath
from typing import Literal

from arena.bots.bot import refuse_if_no_bot
from arena.bots.languages import SOURCE_ENDINGS
from arena.bots.source.archive_formats import looks_like_archive
from arena.bots.source.entry import Entry
from arena.bots.source.names import ARCHIVE_ENDINGS, is_archive, stem_of
from arena.contest.contest import Contest
from arena.contest.deadlines import is_barred, may_upload
from arena.contest.ledger.contents import Contents, Upload
from arena.contest.ledger.ledger import flush
from arena.errors import HostError, InputError
from arena.userfiles.writing import writing_to

# Enough to mend a slip or two at once. Each upload costs a build, and replays its pairings.
UPLOADS_PER_WINDOW = 5
WINDOW = timedelta(minutes=5)
# A zip may unpack to 500 MB.
_UNPACKING_AT_ONCE = 2
_MAX_STEM_CHARACTERS = 50
SOON_S = 10
_DOUBLE_CLICK = timedelta(seconds=5)
_HOW_TO_SEND = "Zip the bot's files, and send the zip. With curl, use --data-binary @mine.zip."


class Refusal(Exception):
    """The refusal of an upload, a draft or a practice, with a sentence for its sender."""

    def __init__(
        self, why: Literal["not_a_bot", "wrong", "closed", "stale", "too_large", "too_often"],
        sentence: str, wait_s: int = 0,
    ) -> None:  # fmt: skip
        super().__init__(sentence)
        self.why, self.wait_s = why, wait_s


class Intake:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._senders: set[str] = set()
        self.unpacking = asyncio.Semaphore(_UNPACKING_AT_ONCE)
        self._incoming = contest.ledger.folder / "incoming"
        shutil.rmtree(self._incoming, ignore_errors=True)  # what a kill cut short
        self._incoming.mkdir(exist_ok=True)

    @contextmanager
    def turn_of(self, name: str) -> Iterator[None]:
        """Hold a contestant's turn while their upload is read.

        Raises Refusal for an upload that should not be read at all.
        """
        self._refuse_if_closed(name, self._contest.ledger.read())
        if name in self._senders:
            raise too_often("Another upload of yours is still arriving.", SOON_S)
        self._refuse_if_frequent(name)
        self._senders.add(name)
        try:
            yield
        finally:
            self._senders.remove(name)

    async def take(
        self, name: str, filename: str, chunks: AsyncIterator[bytes], once: bool = False
    ) -> Upload:
        """Store a file, inspect it, and queue it as an upload. Raises Refusal if it is not taken.

        With `once`, the same file sent again within a few seconds is not a second upload.
        """
        ledger = self._contest.ledger
        with self.scratch() as scratch:
            file = await self.store(Path(scratch), filename, chunks)
            began = datetime.now(UTC)
            self._contest.arriving += 1
            try:
                await self.inspect(file)
            finally:
                self._contest.arriving -= 1
            with ledger.changing() as change:  # so the final can't begin without this upload
                if name not in change.contents.members:
                    raise Refusal("closed", "You have just been renamed or removed. Try again.")
                last = change.contents.latest.get(name)
                is_recent = once and last and datetime.now(UTC) < last.received + _DOUBLE_CLICK
                if last and is_recent and filecmp.cmp(ledger.path_of(last), file, shallow=False):
                    return last
                self._refuse_if_closed(name, change.contents, began)
                return change.add_upload(name, file, began)

    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        """Return a temporary folder, from which a file can be moved to anywhere in the site's."""
        return tempfile.TemporaryDirectory(dir=self._incoming)

    async def store(self, scratch: Path, filename: str, chunks: AsyncIterator[bytes]) -> Path:
        file = scratch / "sent" / safe_name(filename)
        file.parent.mkdir()
        with writing_to(self._incoming), file.open("wb") as stored:
            async for chunk in chunks:
                stored.write(chunk)
        if file.stat().st_size > self._contest.max_bytes:
            raise too_large(self._contest.max_bytes)
        return file

    async def inspect(self, file: Path) -> None:
        async with self.unpacking:
            await asyncio.to_thread(inspect, file, self._contest.tournament.added_files)

    def _refuse_if_closed(self, name: str, contents: Contents, at: datetime | None = None) -> None:
        """Raise Refusal if this contestant may not upload, now or `at` that time.

        An upload that had arrived by the deadline is on time, however long it waited to be opened.
        """
        if is_barred(contents, name):
            raise Refusal("closed", "You have been disqualified. Ask the organiser.")
        if not may_upload(self._contest.tournament, contents, name, at):
            raise Refusal("closed", "The contest has closed, and takes no more uploads.")

    def _refuse_if_frequent(self, name: str) -> None:
        latest = self._contest.ledger.uploads_of(name, UPLOADS_PER_WINDOW)
        if len(latest) < UPLOADS_PER_WINDOW:
            return
        if (wait := (latest[-1].received + WINDOW - datetime.now(UTC)).total_seconds()) > 0:
            limit = f"{UPLOADS_PER_WINDOW} uploads in {WINDOW.seconds // 60} minutes"
            raise too_often(f"You have made {limit}, which is the limit.", wait)
        if latest[-1].place and not latest[-1].held:
            raise too_often(f"Your last {UPLOADS_PER_WINDOW} uploads are still queued.", SOON_S)


def too_large(max_bytes: int) -> Refusal:
    return Refusal("too_large", f"The upload is over {max_bytes // 10**6} MB, which is the limit.")


def too_often(why: str, wait_s: float) -> Refusal:
    seconds = math.ceil(wait_s)
    return Refusal("too_often", f"{why} Try again in {seconds} s.", seconds)


def safe_name(filename: str) -> str:
    """Return a name under which it is safe to store a sent file.

    The stem is kept, since it may mark the main file. Any file that is not source code is taken for
    an archive, whose kind its content tells.
    """
    name = PureWindowsPath(filename).name  # which splits at either kind of slash
    stem, ending = stem_of(name), name[len(stem_of(name)) :]
    stem = re.sub(r"[^\w .+-]", "_", stem).lstrip(" .-")[:_MAX_STEM_CHARACTERS] or "bot"
    return stem + (ending if ending.lower() in (*SOURCE_ENDINGS, *ARCHIVE_ENDINGS) else ".zip")


def inspect(file: Path, added_files: Mapping[str, Path]) -> None:
    """Raise Refusal for a file that is plainly no bot.

    Whether it works is for the check to find.
    """
    try:
        if not file.stat().st_size:
            advice = f" {_HOW_TO_SEND}" if file.suffix == ".zip" else ""
            raise InputError(f"it is empty.{advice}")
        if is_archive(file.name) and not looks_like_archive(file):
            raise InputError(f"it is not a zip or a tar. {_HOW_TO_SEND}")
        # If the host is in no state to look inside, the check will do so later.
        with suppress(HostError, OSError):
            refuse_if_no_bot(Entry("upload", file, added_files=dict(added_files)))
    except InputError as error:
        raise Refusal("not_a_bot", f"That is not a bot: {error}") from None
    flush(file)
