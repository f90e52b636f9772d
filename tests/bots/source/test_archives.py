"""A zip, a tar and the folder that they came from are one bot."""

import io
import os
import stat
import subprocess
import sys
import tarfile
import zipfile
from random import Random

import pytest

from arena.bots.source.archives import Unpacked, unpack
from arena.bots.source.snapshot import MAX_ARCHIVE_DEPTH, source_folder
from arena.errors import InputError
from tests.bots.source.packing import PYTHON, admitted, files_of, zipped
from tests.support import needs, needs_sandbox

PACKERS = {
    "ana.zip": "zip -qry ana.zip mine",
    "bare.zip": "cd mine && zip -qry ../bare.zip .",
    "ana.tar": "tar cf ana.tar mine",
    "ana.tar.gz": "tar czf ana.tar.gz -C mine .",
    "ana.tgz": "tar czf ana.tgz ./mine",
    "tar-in-zip.zip": "zip -q tar-in-zip.zip ana.tar.gz",
    "misnamed.zip": "cp ana.tgz misnamed.zip",
}


def tarred(*members, mode="w"):
    """Each member is its name, and then its content or the fields of its header."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members:
            info = tarfile.TarInfo(name)
            for key, value in content.items() if isinstance(content, dict) else ():
                setattr(info, key, value)
            body = content.encode() if isinstance(content, str) else b""
            info.size = len(body)
            archive.addfile(info, io.BytesIO(body))
    return data.getvalue()


def link_to(target, kind=tarfile.SYMTYPE):
    return {"type": kind, "linkname": target}


def test_a_project_is_the_same_bot_however_it_is_packed(arena):
    needs("zip", "tar")
    mine = arena.write("mine/main.py", PYTHON).parent
    arena.write("mine/data/é weights.txt", "1"), arena.write("mine/.idea/mine.iml", "")
    arena.write("mine/tools/helper", "#!/bin/sh\n", executable=True)
    (mine / "logs").mkdir()
    (mine / "latest").symlink_to("data/é weights.txt")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", mine / "env"], check=True)

    folder = admitted(mine)
    assert files_of(folder) == ["data/é weights.txt", "latest", "main.py", "tools/helper"]
    assert (source_folder(folder.snapshot) / "latest").is_symlink()
    for name, command in PACKERS.items():
        subprocess.run(command, shell=True, cwd=arena.folder, check=True)
        bot = admitted(arena.folder / name)
        assert (bot.snapshot, bot.fingerprint) == (folder.snapshot, folder.fingerprint), name
        assert bot.notes == folder.notes == ("env is left out, as a virtual environment.",), name


@pytest.mark.parametrize(
    ("name", "mode"), [("ana.tar.bz2", "w:bz2"), ("ana.tar.xz", "w:xz"), ("ANA.TGZ", "w:gz")]
)
def test_a_compressed_tar_is_named_without_either_ending(arena, name, mode):
    pytest.importorskip({"w:bz2": "bz2", "w:xz": "lzma", "w:gz": "gzip"}[mode])
    bot = admitted(arena.write(name, tarred(("x/bot.py", PYTHON), mode=mode)))
    assert (bot.name.lower(), files_of(bot)) == ("ana", ["bot.py"])


def test_a_python_without_lzma_plays_and_says_why_it_cannot_read_an_xz(arena):
    arena.write("stubs/_lzma.py", "raise ImportError('built without it')")
    arena.write("stubs/lzma.py", "import _lzma")
    arena.env["PYTHONPATH"] = f"{arena.folder / 'stubs'}:{os.environ['PYTHONPATH']}"
    arena.write("ana.zip", zipped({"bot.py": PYTHON}))
    arena.write("bo.tar.xz", b"\xfd7zXZ\0 and so on")
    standings = arena.json(
        "run", arena.tournament(["ana.zip", "bo.tar.xz", "greedy"]), "--skip-broken"
    )
    assert standings["games"] == 2 and "built without lzma" in standings["unranked"][0]["reason"]


@pytest.mark.parametrize("path", ["weights.txt", "../weights.txt"])
def test_a_file_beside_the_bots_folder_is_not_lost(arena, path):
    needs_sandbox()
    reader = f"assert open('{path}').read() == 'heavy'\n{PYTHON}"
    arena.write("ana.zip", zipped({"agent/bot.py": reader, "weights.txt": "heavy"}))
    games = arena.play(["ana.zip", "greedy"], limits={"sandbox": "required"})
    assert [game["faults"] for game in games] == [[], []]


def test_an_archive_among_code_is_data_and_stays_shut(arena):
    book = zipped({"openings.txt": "AS"})
    bot = admitted(arena.write("ana.zip", zipped({"bot.py": PYTHON, "book.zip": book})))
    assert files_of(bot) == ["book.zip", "bot.py"]


def test_an_archive_beside_a_report_is_opened_and_the_report_is_kept(arena):
    inner = zipped({"mine/bot.py": PYTHON})
    bot = admitted(arena.write("ana.zip", zipped({"code.zip": inner, "report.pdf": "%PDF"})))
    assert (bot.main, files_of(bot)) == ("code/mine/bot.py", ["code/mine/bot.py", "report.pdf"])


def test_two_archives_and_no_code_are_both_named(arena):
    inner = zipped({"bot.py": PYTHON})
    with pytest.raises(InputError, match=r"new\.zip and old\.zip"):
        admitted(arena.write("ana.zip", zipped({"new.zip": inner, "old.zip": inner})))


def test_archives_nest_to_the_stated_depth_and_no_further(arena):
    data = zipped({"bot.py": PYTHON})
    for _ in range(MAX_ARCHIVE_DEPTH - 1):
        data = zipped({"again.zip": data})
    assert admitted(arena.write("deep.zip", data)).main == "bot.py"
    with pytest.raises(InputError, match=f"nested over {MAX_ARCHIVE_DEPTH} deep"):
        admitted(arena.write("deeper.zip", zipped({"again.zip": data})))


@pytest.mark.slow
def test_nested_archives_share_the_limits(arena):
    many = {f"{number}.txt": "" for number in range(5001)}
    inner = zipped(many | {"bot.py": PYTHON})
    with pytest.raises(InputError, match="10,000 files"):
        admitted(arena.write("ana.zip", zipped(many | {"code.zip": inner})))


@pytest.mark.parametrize("folder", ["./mine/.git", "mine//.cache", "__MACOSX/mine"])
def test_clutter_does_not_count_towards_the_limits(arena, folder):
    files = {f"{folder}/deep/{number}": "" for number in range(10_001)} | {"mine/bot.py": PYTHON}
    assert files_of(admitted(arena.write("ana.zip", zipped(files)))) == ["bot.py"]


def test_a_virtual_environment_does_not_count_towards_the_limits(arena):
    venv = {f"mine/.venv/lib/{number}.py": "" for number in range(10_001)}
    files = venv | {"mine/.venv/pyvenv.cfg": "", "mine/bot.py": PYTHON}
    assert files_of(admitted(arena.write("ana.zip", zipped(files)))) == ["bot.py"]


def test_a_hard_link_is_a_copy_and_a_device_is_left_out_with_a_note(arena):
    members = [("bot.py", PYTHON), ("same.txt", link_to("bot.py", tarfile.LNKTYPE))]
    bot = admitted(arena.write("ana.tar", tarred(*members, ("pipe", {"type": tarfile.FIFOTYPE}))))
    assert files_of(bot) == ["bot.py", "same.txt"] and "pipe is left out" in bot.notes[0]


def test_a_link_out_of_a_bots_folder_is_refused(arena):
    arena.write("mine/bot.py", PYTHON)
    (arena.folder / "mine/loot").symlink_to(arena.write("diary.txt", "private"))
    with pytest.raises(InputError, match="loot is a link"):
        admitted(arena.folder / "mine")


def bomb():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("zeros", "")
        archive.filelist[0].file_size = 500_000_001
    return data.getvalue()


BOT = ("bot.py", "pass")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"bot.py": "", "../escape": ""}), "outside"),
        (lambda: zipped({"bot.py": "", "a\\..\\..\\escape": ""}), "outside"),
        (lambda: zipped({"bot.py": "", "/escape": ""}), "outside"),
        (lambda: zipped({"bot.py": "", "C:\\escape": ""}), "outside"),
        (lambda: zipped({"link": ".."}, external_attr=(stat.S_IFLNK | 0o777) << 16), "link"),
        (lambda: zipped({"a": "", "a/b": ""}), "both a file and a folder"),
        (lambda: zipped({"a/" * 300 + "b": "", "c": ""}), "too deep"),
        (lambda: zipped({}), "no files"),
        (bomb, "500 MB"),
        (lambda: zipped({str(n): "" for n in range(10_001)}), "10,000 files"),
        (lambda: tarred(BOT, ("../escape", "")), "outside"),
        (lambda: tarred(BOT, ("/escape", "")), "outside"),
        (lambda: tarred(BOT, ("up", link_to("../.."))), "up is a link"),
        (lambda: tarred(BOT, ("etc", link_to("/etc"))), "etc is a link"),
        (lambda: tarred(BOT, ("here", link_to(".")), ("here/x", "")), "both a file and a folder"),
        (lambda: tarred(BOT, BOT), "twice"),
        (lambda: tarred(BOT, mode="w:gz")[:-12], "can be read"),
        (lambda: tarred(BOT, ("b.py", "")).replace(b"b.py", b"c.py"), "can be read"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(arena, make, cause):
    path = arena.write("bot.zip", make())
    with pytest.raises(InputError, match=cause):
        unpack(path, arena.folder / "deep/out")
    assert list(arena.folder.iterdir()) == [path]


def test_links_that_lead_out_only_by_way_of_each_other_stay_inside(arena):
    members = [BOT, ("a/b/up", link_to("../..")), ("a/b/out", link_to("up/../.."))]
    unpack(arena.write("ana.tar", tarred(*members)), out := arena.folder / "out")
    assert (out / "a/b/out").resolve().is_relative_to(out)


@pytest.mark.parametrize(("name", "size"), [("big.zip", "100"), ("big.py", "500")])
def test_a_huge_bot_is_refused_with_the_limit(arena, name, size):
    os.truncate(arena.write(name, ""), int(size) * 10**6 + 1)
    with pytest.raises(InputError, match=f"{size} MB"):
        admitted(arena.folder / name)


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("folder", "advice"),
    [("node_modules", "node_modules, which a build or an installer"), ("data", "data/a. Remove")],
)
def test_a_bot_with_too_many_files_is_refused_with_the_folder_that_has_them(
    arena, monkeypatch, is_zipped, folder, advice
):
    files = {"mine/bot.py": PYTHON} | {f"mine/{folder}/a/{n}.txt": "" for n in range(20)}
    for name, content in ({"mine.zip": zipped(files)} if is_zipped else files).items():
        arena.write(name, content)
    path = arena.folder / ("mine.zip" if is_zipped else "mine")
    assert len(files_of(admitted(path))) == 21
    monkeypatch.setattr("arena.bots.source.files.MAX_FILES", 20)
    with pytest.raises(InputError, match=f"over 20 files.* Most of that is in (mine/)?{advice}"):
        admitted(path)


def test_a_model_in_build_is_not_dropped_to_make_a_bot_fit(arena):
    arena.write("mine/bot.py", PYTHON)
    os.truncate(arena.write("mine/build/weights.bin", ""), 500 * 10**6 + 1)
    with pytest.raises(InputError, match=r"500 MB.* Most of that is in build, "):
        admitted(arena.folder / "mine")


def test_a_zip_that_is_too_large_is_refused_with_the_file_that_makes_it_so(arena):
    weights = Random(1).randbytes(5000).hex()
    archive = arena.write("ana.zip", zipped({"bot.py": PYTHON, "net/weights.txt": weights}))
    with pytest.raises(InputError, match=r"the zip is over .* is in net/weights\.txt\. Remove"):
        unpack(archive, arena.folder / "out", Unpacked(most_packed=4000))
