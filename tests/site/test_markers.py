"""A marker in each private thing, and a search of all that each kind of reader can get."""

import gzip
import json
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

import pytest

from arena.contest.ledger import Ledger
from arena.results.store.reader import open_results
from arena.views.html.addresses import slug
from tests.play.tables import Sitter
from tests.site.hosting import BOT, Site, bot_zip, store, zipped
from tests.support import ROOT

# It bids with a note and values, and its first three cards are three kinds of fault.
TELLTALE = """\
import json, sys
print("WHO-log", file=sys.stderr, flush=True)
for asked in map(json.loads, sys.stdin):
    if "legal" not in asked:
        continue
    reply = {"id": asked["id"], "move": asked["legal"][-1]}
    if asked["type"] == "bid":
        reply |= {"move": 3, "note": "WHO-note", "values": {"3": VALUE}}
    elif asked["type"] == "play" and len(asked["hand"]) == 13:
        reply["move"] = "WHO-move"
    elif asked["type"] == "play" and len(asked["hand"]) == 12:
        print('{"move": WHO-reply}', flush=True)
        continue
    elif asked["type"] == "play" and len(asked["hand"]) == 11:
        1 / 0  # WHO-source
    print(json.dumps(reply), flush=True)
"""
UNBUILDABLE = 'command = "./bot"\nbuild = "sh -c \'cat code.txt; false\'"'
NAMES = {"ada": "Ada Lovelace", "bo": "Bo Diddley", "cy": "Cy Twombly"}
VALUES = {"ada": 987651, "bo": 987652}
ROUTES = {
    path
    for file in (ROOT / "arena/web/routes").glob("*.py")
    for path in re.findall(r'(?:Route|_fixed)\("([^"]+)"', file.read_text())
}


def printed(who):
    """The markers in what that contestant's bot printed in its games."""
    return {f"{who}-{each}" for each in ("log", "note", "value", "move", "reply", "source")}


def telltale(who):
    return TELLTALE.replace("WHO", who).replace("VALUE", str(VALUES[who]))


def addresses():
    """Every route, with every value that its parameters could usefully have."""
    games = [f"{stage}{number}" for stage in ("", "final-") for number in range(1, 10)]
    values = {
        "{id}": games,
        "{entrant}": ["greedy", "fitzgerald", *map(slug, NAMES.values())],
        "{file}": ["marks.csv", "backup.tar.gz"],
        "{practice}": ["1", "2"],
        "{replay}": ["1-1", "2-1"],
        "{action}": ["save"],
        "{name}": ["python"],
    }
    for route in ROUTES:
        parameter = re.search("{.*}", route)
        yield from (
            [route.replace(parameter[0], v) for v in values[parameter[0]]] if parameter else [route]
        )
    for name in NAMES.values():
        yield from (f"/api/history?name={quote(name)}", f"/play.html?against={quote(name)}")


class Planted:
    """A site where ada and bo play, cy is disqualified, and di's listed bot is broken."""

    def __init__(self, arena, format):
        arena.write("entries/fitzgerald/bot.toml", UNBUILDABLE)
        arena.write("entries/fitzgerald/code.txt", "di-build")
        self.site = site = Site(
            arena,
            ["greedy", "entries/*"],
            ["--visitors", 1],
            format=format,
            closes=datetime.now(UTC) + timedelta(days=1),
            limits={"faults_allowed": 9},
        )
        organiser = site.start().organiser()
        for who in VALUES:  # no check would pass them
            store(organiser, NAMES[who], bot_zip(telltale(who)))
        self.tokens = {who: site.invite(name) for who, name in NAMES.items()}
        self.tokens["organiser"] = organiser.new_token()
        organiser.remove(NAMES["cy"], "disqualified", "cy-reason")
        self.markers = {
            **{each: each for who in VALUES for each in printed(who)},
            **{f"{who}-value": str(value) for who, value in VALUES.items()},
            **{f"{who}-name": name.split()[1].lower() for who, name in NAMES.items()},
            **{f"{who}-token": token for who, token in self.tokens.items()},
            **{each: each for each in ("ada-build", "di-build", "cy-reason")},
            "di-name": "fitzgerald",
            "code": organiser.new_join_code(),
            "path": arena.folder.name.lower(),
        }
        site.upload(self.tokens["ada"], zipped({"bot.toml": UNBUILDABLE, "code.txt": "ada-build"}))
        assert site.verdict(self.tokens["ada"])["state"] == "failed"
        self.markers |= {each: each for each in ("ada-draft", "ada-practice")}
        site.bench(self.tokens["ada"], "start", kit="python")
        site.bench(self.tokens["ada"], "save", version=1, files={"strategy.py": "ada-draft"})
        # Outside a panel, it meets a bot whose own output is not for ada.
        against = quote(NAMES["bo"]) if format != "panel" else "greedy"
        practising = bot_zip(BOT.replace("a note", "ada-practice"))
        site.practise(self.tokens["ada"], f"against={against}&games=1", practising)
        with open_results(Ledger(site.results).folder / "practice/1/games.db") as results:
            self.markers["practice-seed"] = results.terms.seed
        sealed = Ledger(site.results).folder / "final.db"
        for key, path in (("seed", site.results), ("final-seed", sealed)):
            with open_results(path) as results:
                self.markers[key] = results.terms.seed

    def found_in(self, *texts):
        text = "".join(texts).lower()
        return {key for key, marker in self.markers.items() if marker in text}

    def found_by(self, who=None):
        """On the site, by cookie and by bearer token."""
        token, texts = self.tokens.get(who), []
        ways = [{"token": token}, {"cookie": token}] if token else [{}]
        for address in addresses():
            for way in ways[:1] if who == "organiser" else ways:
                _, headers, body = self.site.ask(address, **way)
                body = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
                texts += [str(headers), body.decode(errors="replace")]
        return self.found_in(*texts)

    def found_in_report(self, *flags):
        arena = self.site.arena
        arena("report", "results/t.final.db", "--out", "out/public", *flags)
        files = [path for path in (arena.folder / "out").rglob("*") if path.is_file()]
        return self.found_in(*(path.name + path.read_text() for path in files))

    def finish(self):
        self.site.organiser().move_deadline("now")
        self.site.reach("finished")


PLAYERS = {"ada-name", "bo-name"}
NAMED = PLAYERS | {"di-name"}
EVERYONE = NAMED | {"cy-name"}
ALL_PRINTED = printed("ada") | printed("bo")
ADAS_OWN = {"ada-build", "ada-draft", "ada-practice"}


@pytest.mark.slow
def test_a_round_robin_shows_who_played_and_nothing_that_a_rival_printed(arena):
    planted = Planted(arena, "round-robin")
    site = planted.site
    site.after_games(6)
    assert planted.found_by() == EVERYONE
    assert planted.found_by("ada") == EVERYONE | printed("ada") | ADAS_OWN

    visitor = Sitter(site.port)
    assert visitor.ask("/play.html", urlencode({"against": NAMES["ada"]}))[0] == 303
    visitor.next_turn()
    visitor.play_out()
    status, replay = visitor.ask("/play/replay.html")
    assert (status, planted.found_in(replay, json.dumps(visitor.state))) == (200, {"ada-name"})

    assert "can't be revealed" in arena.refuses("report", "results/t.db", "--reveal")
    planted.finish()
    assert planted.found_by("bo") == EVERYONE | printed("bo")
    site.stop()

    assert planted.found_in_report("--logs") == NAMED | ALL_PRINTED | {"di-build"}
    assert planted.found_in_report("--reveal") == NAMED | {"final-seed"}
    assert "Verified 6 games" in arena("verify", "out/public/games.jsonl").stdout
    assert "crash" in arena("standings", "out/public/games.jsonl", "--faults").stdout
    assert planted.found_in_report() == NAMED

    def found_in_exports(*flags):
        exports = (arena("export", "t.final", *flags, *more) for more in ([], ["--decisions"]))
        return planted.found_in(*(each.stdout for each in exports))

    assert found_in_exports() == PLAYERS
    assert found_in_exports("--logs") == PLAYERS | ALL_PRINTED


@pytest.mark.slow
def test_a_panel_shows_each_student_only_their_own_until_it_is_published(arena):
    planted = Planted(arena, "panel")
    site, tokens = planted.site, planted.tokens
    site.after_games(4, tokens["organiser"])
    assert planted.found_by() == set()
    assert planted.found_by("ada") == {"ada-name"} | printed("ada") | ADAS_OWN
    assert planted.found_by("cy") == {"cy-name", "cy-reason"}
    assert site.ask("/play.html", urlencode({"against": NAMES["ada"]})).status == 400

    planted.finish()
    assert planted.found_by() == set()
    assert planted.found_by("bo") == {"bo-name"} | printed("bo")
    everything = planted.found_by("organiser")
    assert everything >= EVERYONE | ALL_PRINTED | {"ada-build", "seed", "final-seed", "code"}
    assert not any(each.endswith("-token") or "practice" in each for each in everything)

    # The house's record, less their own, would give the others' scores away.
    rows = {row["name"]: row for row in site.standings(tokens["bo"])["standings"]}
    assert {name: row["games"] for name, row in rows.items()} == {"greedy": 2, NAMES["bo"]: 2}
    assert (site.standings()["games"], site.standings()["standings"]) == (0, [])
    hidden, absent = (site.ask(f"/entrants/{each}.html") for each in (slug(NAMES["bo"]), "nobody"))
    assert (hidden.status, hidden.text) == (404, absent.text)

    arena("contest", "publish", "t.toml")
    site.after_games(4)
    assert planted.found_by() == EVERYONE
    site.organiser().publish(False)
    site.after_games(0)
    assert planted.found_by() == set()
    site.stop()

    assert planted.found_in_report("--reveal", "--names") == NAMED | {"final-seed"}
    named = arena.json("standings", "out/public/games.jsonl")["standings"]
    assert planted.found_in_report("--reveal") == {"final-seed"}
    assert "Verified 4 games" in arena("verify", "out/public/games.jsonl").stdout
    numbered = arena.json("standings", "out/public/games.jsonl")["standings"]
    assert [row | {"name": ""} for row in numbered] == [row | {"name": ""} for row in named]
    assert planted.found_in(arena("export", "t.final", "--reveal").stdout) == {"final-seed"}


@pytest.mark.parametrize(
    ("listed", "is_shown"),
    [
        (["entries/ada.py", "greedy"], True),
        (["entries/*"], False),
        (["entries/ada.py", "entries/bo.py"], False),  # as a shell expands the pattern
    ],
)
def test_only_the_notes_of_a_bot_that_was_named_one_by_one_are_in_a_report(arena, listed, is_shown):
    for who in VALUES:
        arena.write(f"entries/{who}.py", telltale(who))
    arena("run", arena.tournament(listed, limits={"faults_allowed": 9}), "--jobs", 1)
    arena("report")
    replay = (arena.folder / "report/games/1.html").read_text()
    assert ("ada-note" in replay, "ada-log" in replay) == (is_shown, False)
    exported = arena("export")
    assert ("ada-source" in exported.stdout, "--logs" not in exported.stderr) == (is_shown,) * 2
