"""Bots that look like copies of each other or of a sample, by their files or by their moves.

What a starter kit or the tutorial already has counts for nothing. This is a lead for a person to
follow, never a verdict: simple strategies are found independently.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import combinations, product
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from arena import shipped
from arena.bots import cache
from arena.bots.field import Field, ready_field
from arena.bots.source.entry import Entry
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import source_folder
from arena.check.positions import common_positions
from arena.course.tutorial import write_tutorial_bots, write_workbench_bot
from arena.records.messages import game_start
from arena.referee.ask import ask_each
from arena.results.paths import site_folder_of
from arena.spades.decisions import Move
from arena.text import count, listing, shorten
from arena.tournament.config.material import is_hand_in
from arena.tournament.config.settings import Tournament
from arena.views.tables.table import Cell, Table

CAUTION = (
    "These are leads, not verdicts. Simple strategies are found independently, and a copy can be "
    "disguised. Read the code, and ask."
)
# `random` is hardly more than the protocol, which every bot must have.
_SAMPLES = [name for name in shipped.SAMPLE_NAMES if name != "random"]
_SECONDS_EACH = 10
# These answer too few positions in that time for their moves to show anything.
_TOO_SLOW = ("search", "montecarlo")
# A lead needs this share, and this number, of the lines or moves that differ from the kits'.
_LINES_SHARE, _FEWEST_LINES = 0.8, 5
_MOVES_SHARE, _FEWEST_MOVES = 0.95, 20
# A line that more of the class has than this came from the teacher, or from a tool.
_COMMON_SHARE, _COMMON_AT_LEAST = 0.25, 10
_SHORTEST_LINE, _LONGEST_TEXT = 6, 2**20
_NOT_WRITTEN = ("node_modules", "package-lock.json", "Cargo.lock", "uv.lock", "poetry.lock",
                "yarn.lock", "pnpm-lock.yaml", "gradlew", "gradlew.bat", "gradle")  # fmt: skip


class Lead(Struct):
    """A group of bots that look alike. The fields are public JSON.

    Each of `names` is like at least one other, `by` its files or its moves. In the pair that is
    most alike, `shared` of `among` lines or moves are the same.
    """

    names: list[str]
    by: str
    shared: int
    among: int


class Copies(Struct):
    leads: list[Lead]
    compared: int
    not_compared: list[str]
    caution: str = CAUTION


def copies_among(
    tournament: Tournament, results: Path, uploads: Mapping[str, Path], warn: Callable[[str], None]
) -> Copies:
    """Compare the `uploads` and the tournament's hand-ins, with each other and with the samples."""
    entries = [
        tournament.as_hand_in(Entry(name, path, is_a_strangers=True))
        for name, path in uploads.items()
    ]
    listed = (entry for entry in tournament.entries if is_hand_in(entry, tournament))
    entries += [entry for entry in listed if entry.name not in uploads]
    taken = {entry.name for entry in entries}
    samples = {f"{name} (sample)": shipped.SAMPLES / name for name in _SAMPLES}
    samples = {name: path for name, path in samples.items() if name not in taken}
    quick = [Entry(name, path) for name, path in samples.items() if path.name not in _TOO_SLOW]
    secrets = [*tournament.secrets, site_folder_of(results).absolute(), results.absolute()]
    with cache.scratch_folder() as scratch:
        starts = _starting_points(tournament, Path(scratch))
        everyone = [*entries, *quick, *starts]
        field = ready_field(everyone, tournament.limits, secrets, warn, may_hold=True)
        given = _given_lines(tournament, starts)
    groups = {e.name: e.receipt.group for e in entries if e.receipt and e.receipt.group}

    def ready(some: Iterable[Entry]) -> list[str]:
        return [entry.name for entry in some if entry.name in field.bots]

    def across_groups(pairs: Iterable[Likeness]) -> Iterator[Likeness]:
        """Drop pairs from one group, since some sites give each member a copy of its hand-in."""
        return (p for p in pairs if p[0] not in groups or groups[p[0]] != groups.get(p[1]))

    names = ready(entries)
    by_files = _by_files(field, names, samples, given)
    by_moves = _by_moves(tournament, field, names, ready(quick), ready(starts))
    leads = _grouped("files", across_groups(by_files)) + _grouped("moves", across_groups(by_moves))
    return Copies(
        leads, len(names), [entry.name for entry in entries if entry.name in field.errors]
    )


def _starting_points(tournament: Tournament, scratch: Path) -> list[Entry]:
    """Return the bots that any student could have without work.

    Their names start with a space, as no entrant's does. The shipped kits all play alike, so one
    stands for them all.
    """
    paths = [shipped.KITS / "python", write_workbench_bot(scratch), *write_tutorial_bots(scratch)]
    starts = [Entry(f" start {number}", path) for number, path in enumerate(paths)]
    own = {name: path for name, path in tournament.kits.items() if path in tournament.material}
    return starts + [tournament.as_hand_in(Entry(f" kit {name}", own[name])) for name in own]


def _given_lines(tournament: Tournament, starts: Iterable[Entry]) -> set[bytes]:
    folders = [
        shipped.KITS,
        shipped.SAMPLES / "random",
        *(entry.path for entry in starts if entry.path),
    ]
    return _lines_of(tournament.added_files).union(*map(_lines_in, folders))


Likeness = tuple[str, str, int, int]


def _by_files(
    field: Field, names: Sequence[str], samples: Mapping[str, Path], given: set[bytes]
) -> Iterator[Likeness]:
    written = {n: _lines_in(source_folder(field.bots[n].snapshot or "")) - given for n in names}
    models = {name: _lines_in(path) - given for name, path in samples.items()}
    for name, sample in product(names, models):
        shared, among = len(written[name] & models[sample]), len(models[sample])
        if shared >= max(_FEWEST_LINES, _LINES_SHARE * among):
            yield name, sample, shared, among

    # Two who borrow from one sample have not copied each other.
    borrowed = set[bytes]().union(*models.values())
    own = {name: lines - borrowed for name, lines in written.items()}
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
    return _lines_of(bot_files(folder).paths)


def _lines_of(files: Mapping[str, Path]) -> set[bytes]:
    """Return the files' lines, without spaces. A file that is not text counts as one line."""
    lines = set()
    for name, path in files.items():
        if not any(part in _NOT_WRITTEN for part in PurePosixPath(name).parts):
            content = path.read_bytes()
            if len(content) > _LONGEST_TEXT or b"\0" in content:
                lines.add(sha256(content).digest())
            else:
                lines |= {b"".join(line.split()) for line in content.splitlines()}
    return {line for line in lines if len(line) >= _SHORTEST_LINE}


def _by_moves(
    tournament: Tournament,
    field: Field,
    names: Sequence[str],
    samples: Sequence[str],
    starts: Sequence[str],
) -> Iterator[Likeness]:
    opening, positions = game_start(tournament.rules, 0), common_positions(tournament.rules)

    def moves_of(name: str) -> list[Move]:
        launch = field.prepared[name].launch
        return ask_each(name, launch, tournament.clock, opening, positions, _SECONDS_EACH)

    given = {answer for name in starts for answer in enumerate(moves_of(name))}
    answers = {name: moves_of(name) for name in (*names, *samples)}
    own = {name: set(enumerate(moves)) - given for name, moves in answers.items()}
    for one, other in (*combinations(names, 2), *product(names, samples)):
        if (shared := len(own[one] & own[other])) >= _FEWEST_MOVES:
            both = min(len(answers[one]), len(answers[other]))
            among = len({n for n, _ in own[one] | own[other] if n < both})
            if shared >= _MOVES_SHARE * among:
                yield one, other, shared, among


def _grouped(by: str, pairs: Iterable[Likeness]) -> list[Lead]:
    """Merge the pairs that share a name into one lead, so that ten copies don't make 45 leads."""
    leads: dict[str, Lead] = {}
    for one, other, shared, among in pairs:
        lead = leads.setdefault(one, Lead([one], by, 0, 1))
        if (joined := leads.get(other, Lead([other], by, 0, 1))) is not lead:
            lead.names += joined.names
            leads |= dict.fromkeys(joined.names, lead)
        found = [(lead.shared, lead.among), (joined.shared, joined.among), (shared, among)]
        lead.shared, lead.among = max(found, key=lambda counts: (counts[0] / counts[1], counts[0]))
    distinct: Mapping[int, Lead] = {id(lead): lead for lead in leads.values()}
    ordered = sorted(distinct.values(), key=lambda lead: -lead.shared)
    return [replace(lead, names=sorted(lead.names)) for lead in ordered]


def evidence(lead: Lead) -> str:
    what = "lines" if lead.by == "files" else "moves"
    return f"{lead.shared:,} of {lead.among:,} {what} beyond the kits and the tutorial are the same"


def copies_table(copies: Copies) -> Table:
    rows: list[list[Cell]] = [
        [", ".join(lead.names), lead.by, evidence(lead)] for lead in copies.leads
    ]
    notes = [CAUTION if rows else "None is much like another."]
    if copies.not_compared:
        notes.append(f"These could not be built: {shorten(listing(copies.not_compared), 500)}.")
    title = f"Likely copies among {count(copies.compared, 'bot')}"
    return Table(["Bots", "By", "Evidence"], rows, (0, 1, 2), title, notes)
