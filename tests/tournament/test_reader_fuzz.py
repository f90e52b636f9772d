"""Whatever is in a file, reading it gives a result or an `InputError`."""

import copy
import io
import json
import os
import stat
import tarfile
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import msgspec
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.bots.languages.project import Project
from arena.bots.languages.recognise import recognise
from arena.bots.source.archives import unpack
from arena.errors import InputError
from arena.records.terms import Clock, Terms
from arena.results.exports.writer import exported_game
from arena.results.sources import Sources
from arena.results.verify import Verification
from arena.spades.layout import LAYOUTS
from arena.spades.rules import CLASSIC, OPTIONS
from arena.tournament.config.deals_file import read_deals
from arena.tournament.config.file import read_tournament
from arena.views.tables.summary import summary
from tests.games import record_of

ODD = [True, False, 0, -1, 7, 2**63, 1.5, "", " ", "x" * 300, "*", "a\0b", "é\n", "'", "~nobody/x",
       [], [[]], [1, "a"], ["a", "b"], {}, {"a": 1}]  # fmt: skip

TOURNAMENT = {
    "name": "n", "format": "swiss", "games": 2, "rounds": 1, "seed": "s", "anchor": "a",
    "closes": "2030-01-01T00:00",
    "bots": [{"path": "greedy", "args": ["x"], "dir": "."},
             {"name": "b", "command": "cat x", "env": {"A": "1"}}],
    "teams": {"a": ["greedy", "b"]},
    "rules": {"preset": "classic"} | dict.fromkeys(OPTIONS, 2)
    | {"players": 4, "mercy": -5, "failed_nil_tricks": "bags", "jokers": True, "deuces": "both",
       "bidding": "free", "ten_for_200": True, "break_spades": False, "allow_nil": True},
    "clock": {"move_ms": 1}, "limits": {"read": ["."], "sandbox": "off", "cores": 1},
}  # fmt: skip
TERMS = Terms(CLASSIC.replace(max_hands=1), Clock(), "test")
GAME = json.loads(msgspec.json.encode(exported_game(TERMS, record_of(TERMS), str, reveal=True)))
GAME["faults"] = [{"seat": 0, "bot": "a", "kind": "crash", "request": {}, "detail": "d"}]


def spoilt(value):
    """`value` with each of its parts in turn replaced by each odd one."""
    yield from ODD
    keys = (
        value
        if isinstance(value, dict)
        else range(min(2, len(value)))
        if isinstance(value, list)
        else []
    )
    for key in keys:
        for part in spoilt(value[key]):
            changed = copy.copy(value)
            changed[key] = part
            yield changed


def refusals(documents, path, *readers):
    count = 0
    for document in documents:
        path.write_text(document)
        for read in readers:
            try:
                read(path)
            except InputError:
                count += 1
    return count


def as_toml(values):
    return (tomlkit.dumps(value) for value in values if isinstance(value, dict))


@pytest.mark.slow
def test_tournament_files(tmp_path):
    assert refusals(as_toml([TOURNAMENT]), tmp_path / "t.toml", read_tournament) == 0
    assert refusals(as_toml(spoilt(TOURNAMENT)), tmp_path / "t.toml", read_tournament) > 100


def test_bot_toml(tmp_path):
    def read_bot_toml(path):
        return recognise(Project(path.parent, [path.name], [])).recipe()

    documents = as_toml(spoilt({"command": ["a", "b"], "build": "c d"}))
    assert refusals(documents, tmp_path / "bot.toml", read_bot_toml) > 10


def test_deals(tmp_path):
    lines = map(json.dumps, spoilt(GAME["hands"][0]))
    assert refusals(lines, tmp_path / "d.jsonl", lambda path: read_deals(path, LAYOUTS[4])) > 10


@pytest.mark.slow
def test_exports(tmp_path):
    readers = (
        lambda path: summary(Sources([path]), "table", ["stats", "faults"]),
        lambda path: list(Verification(path).problems()),
    )
    assert refusals([json.dumps(GAME)], tmp_path / "g.jsonl", *readers) == 0
    assert refusals(map(json.dumps, spoilt(GAME)), tmp_path / "g.jsonl", *readers) > 100


def damaged(data):
    def apply(edits):
        changed = bytearray(data)
        for position, replacement, length in edits:
            changed[position : position + length] = replacement
        return bytes(changed)

    edit = st.tuples(st.integers(0, len(data)), st.binary(max_size=2), st.integers(0, 2))
    return st.lists(edit, min_size=1, max_size=4).map(apply)


@settings(max_examples=300)
@given(damaged(tomlkit.dumps(TOURNAMENT).encode("utf-8")) | damaged("bots = []".encode("utf-16")))
def test_damaged_text(tmp_path, data):
    (tmp_path / "t.toml").write_bytes(data)
    try:
        assert read_tournament(tmp_path / "t.toml").games >= 1
    except InputError as error:
        assert str(error)


def archive_of(names, is_zip):
    """A name with an arrow in it is a link."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") if is_zip else tarfile.open(fileobj=data, mode="w") as archive:
        for name, _, target in (each.partition("->") for each in names):
            if is_zip:
                info = zipfile.ZipInfo(name)
                info.external_attr = (stat.S_IFLNK if target else stat.S_IFREG | 0o644) << 16
                archive.writestr(info, target or "print(1)\n" * 9, zipfile.ZIP_DEFLATED)
            else:
                info = tarfile.TarInfo(name)
                info.type, info.linkname = tarfile.SYMTYPE if target else tarfile.REGTYPE, target
                archive.addfile(info)
    return data.getvalue()


paths = st.builds(
    str.join,
    st.sampled_from(["/", "\\"]),
    st.lists(st.sampled_from(["mine", "é", "..", ".", "", "a"]), min_size=1, max_size=4),
).map(lambda path: path.lstrip("/\\") or "a")
members = st.lists(paths | st.builds("{}->{}".format, paths, paths), min_size=1, max_size=4)
archives = st.builds(archive_of, members, st.booleans())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_no_archive_whole_or_damaged_writes_or_links_outside_its_folder():
    outcomes = Counter()

    @settings(max_examples=600)
    @given(archives | archives.flatmap(damaged))
    def try_one(data):
        with tempfile.TemporaryDirectory() as name:
            # Deep enough that no `..` leaves what is searched.
            (out := Path(name, *"12345678", "out")).parent.mkdir(parents=True)
            (archive := Path(name, "bot.zip")).write_bytes(data)
            try:
                unpack(archive, out)
                outcomes["unpacked"] += 1
            except InputError as error:
                outcomes["escape" if "leads outside" in str(error) else "refused"] += 1
            for path in set(Path(name).rglob("*")) - {archive, *out.parents}:
                assert Path(os.path.realpath(path)).is_relative_to(os.path.realpath(out))

    try_one()
    assert min(outcomes[each] for each in ("unpacked", "escape", "refused")) > 20
