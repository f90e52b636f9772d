"""A folder with a page of feedback for each entrant, to be sent to each in private."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from arena.course.feedback import feedback_page
from arena.course.lines import Class
from arena.course.marks import Marked, marks_of
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.text import count
from arena.tournament.config.settings import Tournament
from arena.tournament.shown_deals import note_deals_shown
from arena.userfiles.writing import file_name_for, new_private_file, starts_with, writing_to
from arena.views.html.pages import Pages
from arena.views.privacy import feedback_reader

# Reviews the games of these entrants, in this results file.
JudgeClass = Callable[[Path, list[str]], None]

_MARK = "<!-- `arena contest feedback` wrote this, and may replace it. -->\n"


def nameable_in(tournament: Tournament) -> list[str]:
    """Return the entrants that are no student's."""
    samples = [entry.name for entry in tournament.entries if entry.is_sample]
    return list(dict.fromkeys([*tournament.house, *samples]))


def feedback_pages(
    made: Class, shows_games: bool = True, judge: JudgeClass | None = None
) -> Iterator[tuple[str, str]]:
    """Yield the file name and the page of each entrant.

    Without a `judge`, a page names only the habits that an earlier review found. Raises InputError
    if the members of a team would get different marks.
    """
    tournament, marks = made.tournament, marks_of(made)
    rows: dict[str, Marked] = {}
    for row in marks.rows:
        first = rows.setdefault(row.line.entrant, row)
        if first.mark != row.mark:
            raise InputError(
                f"The members of {first.line.entrant} have different `days_late`, and they share "
                "one page. Give them the same, or leave the roster out."
            )
    rows.pop("", None)
    if made.results and shows_games:
        if judge:
            judge(made.results, [name for name, row in rows.items() if row.standing])
        note_deals_shown(made.results)
    samples = [entry.name for entry in tournament.entries if entry.is_sample]
    pages = Pages(tournament.name, feedback_reader((), samples), stands_alone=True)
    taken: set[str] = set()
    with open_results(made.results) if made.results else nullcontext() as results:
        for name, row in rows.items():
            own = replace(
                pages, reader=feedback_reader(tournament.lineups.get(name, (name,)), samples)
            )
            games = results.of_entrant(name) if results and shows_games else None
            page = feedback_page(own, marks, row, games, nameable_in(tournament))
            yield f"{file_name_for(name, taken)}.html", page


def write_feedback(
    made: Class, target: Path, shows_games: bool = True, judge: JudgeClass | None = None
) -> str:
    """Write the pages to a folder or a new zip, and return what was done."""
    write = _write_zip if target.suffix.lower() == ".zip" else _write_folder
    pages = write(feedback_pages(made, shows_games, judge), target)
    return f"Wrote {count(pages, 'page')} of feedback. Send each only to its own entrant."


def _write_zip(pages: Iterable[tuple[str, str]], target: Path) -> int:
    if os.path.lexists(target):
        raise InputError(f"{target} is there already. Choose another name.")
    with new_private_file(target) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, page in pages:
            archive.writestr(name, page)
        return len(archive.namelist())


def _write_folder(pages: Iterable[tuple[str, str]], folder: Path) -> int:
    """Write the pages in place of any feedback that is in the folder, and return their number."""
    with writing_to(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    earlier = {path for path in folder.glob("*.html") if _is_ours(path)}
    written = set()
    for name, page in pages:
        path = folder / name
        if path.exists() and not _is_ours(path):
            raise InputError(f"{path} is in the way, and is not feedback. Choose another folder.")
        with writing_to(path):
            path.write_text(_MARK + page, encoding="utf-8")
        written.add(path)
    for path in earlier - written:
        if not any(map(path.samefile, written)):  # a file system may ignore letter case
            path.unlink()
    return len(written)


def _is_ours(path: Path) -> bool:
    return starts_with(path, _MARK.strip().encode())
