"""Bots that look like copies of each other, by their files or by their moves.

What a starter kit or a sample already has counts for nothing. This is a lead for a person to
follow, never a verdict: simple strategies are found independently.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import combinations
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from arena import shipped
from arena.bots.field import Field, ready_field
from arena.bots.source.entry import Entry
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import source_folder
from arena.check.positions import common_positions
from arena.contest.organiser.actions import Organiser
from arena.records.messages import game_start
from arena.referee.ask import ask_each
from arena.results.paths import site_folder_of
from arena.spades.decisions import Move
from arena.text import count, listing, shorten
from arena.tournament.config.settings import Tournament
from arena.views.tables.table import Cell, Table

CAUTION = (
    "These are leads, not verdicts. Simple strategies are found independently, and a copy can be "
    "disguised. Read the code, and ask."
)
_KIT = " kit"
_SECONDS_EACH = 10
# Of the lines, or the moves, that differ from the kits'.
_LINES_SHARE, _FEWEST_LINES = 0.8, 5
_MOVES_SHARE, _FEWEST_MOVES = 0.95, 20
# A line that more of the class has than this came from the teacher, or from a tool.
_COMMON_SHARE, _COMMON_AT_LEAST = 0.25, 10
_SHORTEST_LINE, _LONGEST_TEXT = 6, 2**20
_NOT_WRITTEN = ("node_modules", "package-lock.json", "Cargo.lock", "uv.lock", "poetry.lock",
                "yarn.lock", "pnpm-lock.yaml", "gradlew", "gradlew.bat", "gradle")  # fmt: skip


class Lead(Struct):
    """The fields are public JSON. Each of `names` is like at least one other, `by` its files or
    its moves. `shared` of `among` lines or moves are the same, in the pair that is most alike."""

    names: list[str]
    by: str
    shared: int
    among: int


class Copies(Struct):
    leads: list[Lead]
    compared: int
    not_compared: list[str]
    caution: str = CAUTION


def find_copies(organiser: Organiser, warn: Callable[[str], None] = lambda _: None) -> Copies:
    tournament, ledger = organiser.tournament, organiser.ledger
    uploads = {name: ledger.path_of(upload) for name, upload in ledger.read().last_good.items()}
    confined = replace(tournament, limits=replace(tournament.limits, sandbox="required"))
    copies = copies_among(confined, ledger.results, uploads, warn)
    organiser.note(f"Looked for copies among {count(copies.compared, 'bot')}.")
    return copies


def copies_among(
    tournament: Tournament, results: Path, uploads: Mapping[str, Path], warn: Callable[[str], None]
) -> Copies:
    """The `uploads`, and the bots that a pattern of the tournament has found."""
    entries = [Entry(name, path, is_a_strangers=True) for name, path in uploads.items()]
    entries += [each for each in tournament.entries if each.is_found and each.name not in uploads]
    secrets = [*tournament.secrets, site_folder_of(results).absolute(), results.absolute()]
    kit = Entry(_KIT, shipped.KITS / "python")
    field = ready_field([*entries, kit], tournament.limits, secrets, warn, may_hold=True)
    names = [entry.name for entry in entries if entry.name in field.bots]
    leads = [*_grouped("files", _by_files(field, names))]
    leads += _grouped("moves", _by_moves(tournament, field, names))
    return Copies(leads, len(names), [name for name in field.errors if name != _KIT])


Likeness = tuple[str, str, int, int]


def _by_files(field: Field, names: Sequence[str]) -> Iterator[Likeness]:
    given = _lines_in(shipped.SAMPLES)
    own = {n: _lines_in(source_folder(field.bots[n].snapshot or "")) - given for n in names}
    uses = Counter(line for lines in own.values() for line in lines)
    most = max(_COMMON_AT_LEAST, _COMMON_SHARE * len(names))
    rare = {name: {line for line in lines if uses[line] <= most} for name, lines in own.items()}
    for one, other in combinations(names, 2):
        shared, among = len(rare[one] & rare[other]), min(len(rare[one]), len(rare[other]))
        if own[one] and own[one] == own[other]:
            yield one, other, len(own[one]), len(own[one])
        elif shared >= max(_FEWEST_LINES, _LINES_SHARE * among):
            yield one, other, shared, among


def _lines_in(folder: Path) -> set[bytes]:
    """Less their spaces. A file that is not text counts as one line."""
    lines = set()
    for name, path in bot_files(folder).paths.items():
        if not any(part in _NOT_WRITTEN for part in PurePosixPath(name).parts):
            content = path.read_bytes()
            if len(content) > _LONGEST_TEXT or b"\0" in content:
                lines.add(sha256(content).digest())
            else:
                lines |= {b"".join(line.split()) for line in content.splitlines()}
    return {line for line in lines if len(line) >= _SHORTEST_LINE}


def _by_moves(tournament: Tournament, field: Field, names: Sequence[str]) -> Iterator[Likeness]:
    opening, positions = game_start(tournament.rules, 0), common_positions(tournament.rules)

    def moves_of(name: str) -> list[Move]:
        launch = field.prepared[name].launch
        return ask_each(name, launch, tournament.clock, opening, positions, _SECONDS_EACH)

    kit = moves_of(_KIT)
    answers = {name: moves_of(name) for name in names}
    own = {
        name: {
            (n, move)
            for n, (move, given) in enumerate(zip(moves, kit, strict=False))
            if move != given
        }
        for name, moves in answers.items()
    }
    for one, other in combinations(names, 2):
        if (shared := len(own[one] & own[other])) >= _FEWEST_MOVES:
            both = min(len(answers[one]), len(answers[other]))
            among = len({n for n, _ in own[one] | own[other] if n < both})
            if shared >= _MOVES_SHARE * among:
                yield one, other, shared, among


def _grouped(by: str, pairs: Iterable[Likeness]) -> list[Lead]:
    """Pairs that share a name are one lead, so that ten copies are not forty-five."""
    leads: dict[str, Lead] = {}
    for one, other, shared, among in pairs:
        lead = leads.setdefault(one, Lead([one], by, 0, 1))
        if (joined := leads.get(other, Lead([other], by, 0, 1))) is not lead:
            lead.names += joined.names
            leads |= dict.fromkeys(joined.names, lead)
        found = [(lead.shared, lead.among), (joined.shared, joined.among), (shared, among)]
        lead.shared, lead.among = max(found, key=lambda each: (each[0] / each[1], each[0]))
    distinct: Mapping[int, Lead] = {id(lead): lead for lead in leads.values()}
    ordered = sorted(distinct.values(), key=lambda lead: -lead.shared)
    return [replace(lead, names=sorted(lead.names)) for lead in ordered]


def evidence(lead: Lead) -> str:
    what = "lines that no kit has" if lead.by == "files" else "moves that differ from the kit's"
    return f"{lead.shared:,} of {lead.among:,} {what} are the same"


def copies_table(copies: Copies) -> Table:
    rows: list[list[Cell]] = [[", ".join(e.names), e.by, evidence(e)] for e in copies.leads]
    notes = [CAUTION if rows else "None is much like another."]
    if copies.not_compared:
        notes.append(f"These could not be built: {shorten(listing(copies.not_compared), 500)}.")
    title = f"Likely copies among {count(copies.compared, 'bot')}"
    return Table(["Bots", "By", "Evidence"], rows, (0, 1, 2), title, notes)
