"""A real `arena serve` on loopback, and what a contestant would send it."""

import http.client
import io
import json
import signal
import zipfile
from contextlib import closing
from typing import NamedTuple

from arena.contest.ledger import Ledger
from arena.contest.organiser import invitations
from arena.contest.organiser.actions import Organiser
from arena.tournament.config.file import read_tournament
from arena.tournament.config.settings import Tournament
from arena.web.sign_in import cookie_name
from tests.support import PATIENCE_S, needs_sandbox, wait_until

BOT = """\
import json, sys
print("a private log line", file=sys.stderr)
for line in sys.stdin:
    message = json.loads(line)
    if "legal" in message:
        move = 3 if message["type"] == "bid" else message["legal"][-1]
        print(json.dumps({"id": message["id"], "move": move, "note": "a note"}), flush=True)
"""
BROKEN_BOT = 'raise SystemExit("a private complaint")\n'


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def bot_zip(source=BOT):
    return zipped({"bot.py": source})


def form(token, content, filename="mine.zip", field="token"):
    """The body and headers that a browser would send."""
    part = '--cut\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n'
    head = part.format(field, "") + f"{token}\r\n" + part.format("bot", f'; filename="{filename}"')
    body = head.encode() + content + b"\r\n--cut--\r\n"
    return {"body": body, "headers": {"Content-Type": "multipart/form-data; boundary=cut"}}


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def contest_file(arena, bots=(), limits=None, **keys):
    """As `arena.tournament`, but with the sandbox and no seed."""
    arena.tournament(list(bots), limits={"sandbox": "auto"} | (limits or {}), **keys)
    text = (arena.folder / "t.toml").read_text()
    return arena.write("t.toml", text.replace('seed = "test"\n', "")).name


def organiser_in(arena, bots=(), **keys):
    """The tools that `arena contest` calls, without the cost of starting it."""
    tournament = read_tournament(arena.folder / contest_file(arena, bots, **keys))
    return Organiser(tournament, Ledger(arena.folder / "results" / "t.db"))


def invite(ledger, name):
    """A token, as `arena invite` gives it."""
    tournament = Tournament("t", "t.toml")
    invitations.revoke_older(ledger, [token := invitations.invite(tournament, ledger, name, str)])
    return token


def store(organiser, name, content, state="passed"):
    """An upload, as the site leaves it."""
    file = organiser.ledger.folder / "bot.zip"
    file.write_bytes(content)
    with organiser.ledger.changing() as change:
        if name not in change.contents.contestants:
            change.add_person(name, name, {})
        upload = change.add_upload(name, file)
        if state == "passed":
            change.end_check(upload, [])
    if state == "failed":
        organiser.reject(upload.id)
    return organiser.ledger.path_of(upload)


class Site:
    def __init__(self, arena, bots=(), flags=(), **keys):
        needs_sandbox()
        self.arena = arena
        self.results = arena.folder / "results" / "t.db"
        self.port = 0
        self._flags = flags
        contest_file(arena, bots, **keys)

    def start(self):
        with (self.arena.folder / "serve.log").open("a") as log:
            self.process = self.arena.start(
                "serve", "t.toml", "--port", 0, *self._flags, stderr=log
            )
        line = self.process.stdout.readline()
        assert line, self.log
        self.url = line.split()[-1]
        self.port = int(self.url.rstrip("/").rpartition(":")[2])
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE_S)
        wait_until(lambda: not self.arena.processes())
        assert "Traceback" not in self.log
        return status

    @property
    def log(self):
        return (self.arena.folder / "serve.log").read_text()

    def invite(self, name):
        return invite(Ledger(self.results), name)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)

    def ask(self, path, body=None, token=None, cookie=None, headers=None):
        headers = dict(headers or {})
        if token:
            headers["Authorization"] = f"Bearer {token}"
        if cookie:
            headers["Cookie"] = f"{cookie_name(Ledger(self.results), 'token')}={cookie}"
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def upload(self, token, body):
        return self.ask("/api/bots", body, token)

    def uploads(self, token):
        return self.ask("/api/bots", token=token).json["uploads"]

    def verdict(self, token):
        """The latest upload, once it has been checked."""
        wait_until(lambda: self.uploads(token)[0]["state"] in ("passed", "failed"))
        return self.uploads(token)[0]

    def enter(self, token, source=BOT):
        assert self.upload(token, bot_zip(source)).status == 202
        return self.verdict(token)

    def practise(self, token, query, body=b""):
        """A practice, once it is over."""
        asked = self.ask(f"/api/practice?{query}", body, token)
        assert asked.status == 202, asked.text

        def ending():
            now = self.ask(f"/api/practice/{asked.json['id']}", token=token).json
            return now["state"] in ("done", "failed") and now

        return wait_until(ending)

    def bench(self, token, action, **order):
        """What the workbench's page would post."""
        return self.ask(f"/api/workbench/{action}", json.dumps(order), token)

    def standings(self, token=None):
        return self.ask("/api/standings", token=token).json

    def after_games(self, games, token=None):
        return wait_until(lambda: (now := self.standings(token))["games"] == games and now)

    def reach(self, phase):
        wait_until(lambda: self.ask("/api/contest").json["phase"] == phase)

    def names(self, token=None):
        return {row["name"] for row in self.standings(token)["standings"]}

    def organiser(self):
        return Organiser(read_tournament(self.arena.folder / "t.toml"), Ledger(self.results))

    def games_of(self, name):
        rows = self.standings()["standings"]
        return next((row["games"] for row in rows if row["name"] == name), 0)

    def begin_upload(self, token, body):
        """Sends half, and returns the connection once the site is storing it."""
        before = self.stored()
        connection = self.connect()
        headers = {"Authorization": f"Bearer {token}", "Content-Length": len(body)}
        connection.request("POST", "/api/bots", body[: len(body) // 2], headers)
        wait_until(lambda: self.stored() != before)
        return connection

    def stored(self):
        """The uploads' files, accepted or in transit."""
        folder = self.results.with_name("t.db.site")
        return sorted(path for each in ("uploads", "incoming") for path in folder.glob(f"{each}/*"))
