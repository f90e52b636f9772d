"""A full disk can be freed and backed up, and a backup is whole or is not there."""

import os
import subprocess
import sys
import tarfile

import pytest

from tests.site.hosting import contest_file
from tests.site.test_losses import TOMORROW, reopen
from tests.support import ARENA, missing, needs

ON_A_FULL_DISK = """
mv results kept && mkdir results && mount -t tmpfs -o size=4m none results || exit 9
cp -a kept/. results && ! cat /dev/zero > results/filler
"$0" contest backup t.toml elsewhere.tar.gz || exit
"$0" contest backup t.toml results/here.tar.gz
"$0" rules > results/rules.txt
"$0" contest prune t.toml --older-than 0 && ls -A results results/t.db.site/uploads/*
"""
KILLED_IN_A_BACKUP = """
import os, tarfile
from arena.cli.main import main
tarfile.TarFile.close = lambda _: os.kill(os.getpid(), 9)
main()
"""


def site_with_a_replaced_upload(arena):
    contest_file(arena, ["greedy"], closes=TOMORROW)
    with (ledger := reopen(arena.folder).ledger).changing() as change:
        change.add_person("ada", "ada", {})
        for name in ("old.zip", "new.zip"):
            change.add_upload("ada", arena.write(name, os.urandom(500_000)))
    with ledger.changing() as change:
        for upload in change.contents.uploads:
            change.end_check(upload, [])


@pytest.mark.slow
def test_a_full_disk_is_backed_up_and_pruned_and_errors_name_the_place(arena):
    needs("unshare")
    site_with_a_replaced_upload(arena)
    own_mounts = ["unshare", "-m", *["-c", "--keep-caps"] * bool(os.geteuid())]
    if subprocess.run([*own_mounts, "true"], capture_output=True).returncode:
        missing("a mount namespace")
    arena.command = [*own_mounts, "sh", "-c", ON_A_FULL_DISK, ARENA]
    arena.env["XDG_CACHE_HOME"] = str(arena.folder / "cache")
    done = arena()
    with tarfile.open(arena.folder / "elsewhere.tar.gz") as backup:
        held = {os.path.basename(name) for name in backup.getnames()}
    assert held >= {"t.toml", "t.db", "final.db", "ledger.db", "old.zip", "new.zip"}
    assert f"to {arena.folder}/results: database or disk is full" in done.stderr
    assert "standard output: No space left" in done.stderr
    assert "Pruned 1 upload" in done.stdout and "here.tar.gz" not in done.stdout


def test_a_killed_backup_leaves_nothing(arena):
    if sys.platform != "linux":
        pytest.skip("needs O_TMPFILE")
    site_with_a_replaced_upload(arena)
    before = set(arena.folder.rglob("*"))
    arena.command = [sys.executable, "-c", KILLED_IN_A_BACKUP]
    arena("contest", "backup", "t.toml", "b.tar.gz", status=-9)
    assert set(arena.folder.rglob("*")) == before
