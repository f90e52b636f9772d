"""The compose file. `make test-container` runs this, in a network with nothing else on it."""

import http.client
import json
import shutil
import ssl
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.container.podman import attempts_that, documented, shell
from tests.site.hosting import zipped
from tests.support import BOTS, ROOT

TOURNAMENT = """\
format = "round-robin"
games = 4
bots = ["greedy", "./house.py"]
rules = { max_hands = 1 }
clock = { move_ms = 30_000, startup_ms = 60_000 }
"""
ATTEMPTS = {
    "read the results": "/work/results/site.db",
    "read the tokens": "/work/results/site.db.site/ledger.db",
    "read a house bot": "/site/house.py",
    "write the volume": "/work/scrawl",
    "connect": 8000,
}


def eventually(look, seconds=300):
    """As `wait_until`, but each look is costly, and fails while the containers are starting."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            found = look()
            assert found
            return found
        except (AssertionError, OSError, http.client.HTTPException):
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._trust = None

    def run(self, command, status=0):
        return shell(command, self.folder, status=status).stdout

    def volume(self, name):
        return Path(self.run(f"podman volume inspect -f '{{{{.Mountpoint}}}}' {name}").strip())

    def up(self):
        """Only the first start's certificate authority is ever trusted."""
        self.run(documented("podman-compose up"))
        root = self.volume("spades-certificates") / "caddy/pki/authorities/local/root.crt"
        self._trust = self._trust or eventually(lambda: ssl.create_default_context(cafile=root))
        eventually(lambda: self.ask("/health")["ok"])

    def ask(self, path, token=None, body=None):
        link = http.client.HTTPSConnection("localhost", context=self._trust, timeout=60)
        with closing(link):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            link.request("POST" if body else "GET", path, body, headers)
            response = link.getresponse()
            assert response.status < 300, response.read()
            return json.load(response)

    def state(self, token):
        rows = self.ask("/api/standings")["standings"]
        uploads = [each["state"] for each in self.ask("/api/bots", token)["uploads"]]
        return {row["name"]: (row["games"], row["elo"]) for row in rows}, uploads


@pytest.fixture
def server(tmp_path):
    folder = tmp_path / "container"
    shutil.copytree(ROOT / "container", folder, ignore=shutil.ignore_patterns("site", ".env"))
    (folder / "site").mkdir()
    (folder / "site/site.toml").write_text(TOURNAMENT)
    shutil.copy(ROOT / "sample_bots/random/bot.py", folder / "site/house.py")
    (folder / ".env").write_text("DOMAIN=localhost\nSERVE_OPTIONS=--visitors 1\n")
    yield (server := Server(folder))
    print(server.run("for each in site proxy backup; do podman logs spades-$each; done 2>&1", None))
    server.run("podman-compose down; podman volume prune --force; podman network prune --force")


def test_a_site_is_served_over_tls_and_survives_its_containers_and_its_volume(server):
    server.up()
    server.run("podman healthcheck run spades-site")
    with closing(http.client.HTTPConnection("localhost", timeout=60)) as plain:
        plain.request("GET", "/health")
        assert plain.getresponse().headers["Location"] == "https://localhost/health"
    assert "arena_" in server.run(documented("arena contest token"))

    invited = server.run("podman exec spades-site arena invite /site/site.toml ada")
    token = next(word for word in invited.split() if word.startswith("arena_"))
    command = ["python3", "intruder.py", json.dumps(ATTEMPTS)]
    source = (BOTS / "intruder.py").read_text()
    bot = {"intruder.py": source, "bot.toml": f"command = {json.dumps(command)}"}
    server.ask("/api/bots", token, zipped(bot))
    eventually(lambda: server.ask("/api/standings")["games"] == 12)
    before = server.state(token)
    assert before[0]["ada"][0] == 8 and before[1] == ["passed"]

    results = server.volume("spades-results") / "results/site.db"
    assert attempts_that("failed", results) == set(ATTEMPTS)
    assert not attempts_that("succeeded", results)
    (server.folder / "site/intruder.py").write_text(source)
    unconfined = server.run(
        """echo '{"type": "bid"}' | podman exec -i spades-site """
        f"python3 /site/intruder.py '{command[2]}' 2>&1"
    )
    assert unconfined.count("succeeded:") == len(ATTEMPTS)

    # Ten nights have passed, and tonight's backup is due.
    server.run(documented("podman-compose down"))
    backups = server.volume("spades-backups")
    for path in backups.iterdir():
        path.unlink()
    old = [f"2020-01-{day}.tar.gz" for day in range(11, 21)]
    for name in (*old, "before-upgrade.tar.gz"):
        server.run(f"touch -d 2020-01-21 {backups / name}")
    server.up()
    assert server.state(token) == before
    eventually(lambda: len(list(backups.iterdir())) == 8)
    *kept, tonight, named = sorted(path.name for path in backups.iterdir())
    assert (kept, named) == (old[-6:], "before-upgrade.tar.gz")
    server.run("podman healthcheck run spades-backup")

    server.run(documented("podman cp").replace("~/", "."))
    server.run(f"touch -d '2 days ago' {backups / tonight}")
    server.run("podman healthcheck run spades-backup", status=1)
    results.unlink()
    server.run("podman healthcheck run spades-site", status=1)

    server.run("podman-compose down; podman volume rm spades-results spades-cache spades-backups")
    restore = documented("restore-backup").partition("<")[0]
    server.run(f"{restore} < backups/{tonight}")
    server.run(f"head -c 2000 backups/{tonight} | {restore}", status=2)
    assert "are now in /work/replaced-" in server.run(f"{restore} < backups/{tonight}")
    server.up()
    assert server.state(token) == before
    server.ask("/api/bots", token, zipped(bot | {"README": "a new version"}))
    eventually(lambda: server.state(token)[1] == ["passed", "passed"])
