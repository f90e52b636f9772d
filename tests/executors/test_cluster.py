import datetime
import ipaddress
import shutil
import socket
import subprocess
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.executors.dask_cluster import Cluster
from tests.support import BOTS, PATIENCE_S, ROOT, needs, wait_until, wayward


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path / "cluster") as started:
        started.first_scheduler = started.scheduler()
        yield started


def same_as_local(arena, file):
    arena("run", file, "--out", "local.db")
    games = arena.export("results/t.db")
    assert games and games == arena.export("local.db")


@pytest.mark.slow
def test_a_cluster_plays_the_same_games_as_this_machine(arena, cluster):
    needs("cc")
    cluster.worker(), cluster.worker()
    shutil.copy(BOTS / "wayward.py", arena.folder)
    in_place = {"name": "in-place", "command": [sys.executable, "wayward.py", "none"]}
    bots = ["random", str(ROOT / "tests/benchmarks/instant.c"), in_place]
    file = arena.tournament(bots, games=12, limits={"sandbox": "auto"})
    arena("run", file, "--cluster", cluster.address)
    same_as_local(arena, file)
    assert list(cluster.folder.glob("*/spades-arena/*/*/arena-bot"))

    verdict = arena.json("compare", "heuristic", "random", "--cluster", cluster.address,
                         "--target", 50, "--elo1", 200)  # fmt: skip
    assert verdict["verdict"] == "stronger"


@pytest.mark.slow
def test_a_cluster_tunes_by_hands_under_house_rules_as_this_machine_does(arena, cluster):
    cluster.worker()
    arena.tournament([], rules={"preset": "street", "max_hands": 2})
    asked = ["tune", "greedy", "--env", "UNUSED=0.0:1.0", "--against", "random", "--games", 80]
    asked += ["--for", "t.toml", "--seed", "x"]
    there = arena.json(*asked, "--out", "there.db", "--cluster", cluster.address)
    here = arena.json(*asked, "--out", "here.db")
    assert there["trials"] and there == here

    # A notebook gives its own client, and keeps its logs.
    script = f"""
import logging, arena, distributed
with distributed.Client({cluster.address!r}) as client:
    arena.run(["greedy", "random"], games=2, max_hands=1, sandbox="off", cluster=client)
assert logging.getLogger("distributed").isEnabledFor(logging.ERROR)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=PATIENCE_S)


@pytest.mark.slow
def test_killing_a_worker_and_then_the_scheduler_loses_no_game_and_stores_none_twice(
    arena, cluster
):
    doomed = cluster.worker()
    gate = arena.folder / "gate"
    file = arena.tournament([wayward("waits_for_file", gate), "greedy", "random"], games=8)
    run = arena.start("run", file, "--cluster", cluster.address)
    wait_until((arena.folder / "gate.thinking").exists)
    doomed.kill()
    assert "played again" in run.stderr.readline()

    (arena.folder / "gate.thinking").unlink()
    cluster.worker()
    wait_until((arena.folder / "gate.thinking").exists)
    cluster.first_scheduler.kill()
    assert "scheduler" in run.communicate()[1]
    assert run.returncode == 1
    before = arena.export()
    assert before

    gate.touch()
    cluster.scheduler()
    cluster.worker()
    arena("run", file, "--cluster", cluster.address)
    assert arena.export()[: len(before)] == before
    same_as_local(arena, file)


@pytest.mark.slow
def test_workers_that_lack_something_are_left_out_and_no_bot_loses(arena, cluster, tmp_path):
    needs("cc")
    edited = tmp_path / "edited"
    shutil.copytree(ROOT / "arena", edited / "arena")
    with (edited / "arena/spades/decisions/bid.py").open("a") as file:
        file.write("# edited\n")
    cluster.worker(PYTHONPATH=str(edited))
    cluster.worker(PATH=str(tmp_path))
    cluster.worker(BROKEN_HERE="1")
    picky = 'import os\nassert "BROKEN_HERE" not in os.environ\n'
    arena.write("picky.py", picky + (ROOT / "sample_bots/random/bot.py").read_text())
    file = arena.tournament(["picky.py", str(ROOT / "tests/benchmarks/instant.c")])

    stderr = arena("run", file, "--cluster", cluster.address, status=1).stderr
    for cause in ("It has version", "`cc` is not on PATH", "picky starts here, but", "No worker"):
        assert cause in stderr, stderr
    assert arena.export() == []

    if sys.platform == "linux" and shutil.which("bwrap"):
        flags = ["--cluster", cluster.address, "--sandbox", "required", "--games", 2]
        assert "The sandbox is required" in arena("run", "random", "greedy", *flags).stderr


def certificate(folder, name):
    """Self-signed, so that it is its own authority."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signed = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(loopback, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / f"{name}.pem").write_bytes(signed.public_bytes(pem) + secret)
    return str(folder / f"{name}.pem")


@pytest.mark.smoke
@pytest.mark.slow
def test_mutual_tls_admits_only_a_known_certificate(arena, tmp_path):
    ours, strangers = certificate(tmp_path, "ours"), certificate(tmp_path, "strangers")

    def flags(own):
        return ["--tls-ca-file", ours, "--tls-cert", own, "--tls-key", own]

    with Cluster(tmp_path / "cluster", flags(ours)) as cluster:
        cluster.scheduler()
        cluster.worker()
        run = ["run", arena.tournament(["random", "greedy"]), "--cluster", cluster.address]
        assert "--tls-cert" in arena.refuses(*run)
        assert "certificates" in arena(*run, *flags(strangers), status=1).stderr
        assert arena.json(*run, *flags(ours))["games"] == 2


@pytest.mark.slow
def test_an_unreachable_scheduler_gets_a_clear_message(arena):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = arena("run", "random", "greedy", "--cluster", address, status=1)
    assert f"Can't reach a Dask scheduler at {address}" in done.stderr


def test_a_missing_extra_says_what_to_install(arena):
    hide = "import sys; sys.modules['distributed'] = None; from arena.cli.main import main; main()"
    arena.command = [sys.executable, "-c", hide]
    assert ".[cluster]" in arena.refuses("run", "random", "greedy", "--cluster", "127.0.0.1:1")
