"""Tournament files and deals, in the forms that they really come in."""

import json
import re

import pytest

from arena.errors import InputError
from arena.spades.rules import STANDARD
from arena.tournament.config.file import read_tournament
from arena.tournament.config.settings import Overrides
from arena.tournament.formats import check_field
from tests.support import VECTORS

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

CLEAN = """name = "Zoë's night"
format = "round-robin"
games = 6
anchor = "greedy"
bots = ["greedy", "random"]

[rules]
preset = "standard"
bag_limit = false

[clock]
move_ms = 250
"""
TWO = 'bots = ["greedy", "random"]\n'
HAND = json.loads((VECTORS / "hands.jsonl").read_text().splitlines()[0])


def read(arena, content, **flags):
    tournament = read_tournament(arena.write("t.toml", content), Overrides(**flags))
    check_field(tournament, list(tournament.lineups))
    return tournament


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.replace("round-robin", " Round Robin").replace("standard", "STANDARD"),
        CLEAN.replace("games", "Games").replace("[clock]", "[Clock]").replace("move_ms", "move-ms"),
        CLEAN.replace("6", '"6"').replace("250", "250.0").replace("false", '"False"'),
        CLEAN.replace('"greedy"', '" Greedy "'),
        CLEAN.replace("ë", "e\u0308"),
        ("# Für Zoë\n" + CLEAN).encode("cp1252"),
        CLEAN.replace("ë", "\\u00eb").replace("250", "250 # 表示").encode("shift_jis"),
    ],
    ids=range(14),
)
def test_another_form_gives_the_clean_result(arena, content):
    assert read(arena, content) == read(arena, CLEAN)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (TWO + "gmaes = 4", "`gmaes`. Did you mean `games`"),
        (TWO + "[rules]\ntraget = 4", "[rules]: unknown key `traget`. Did you mean `target`"),
        (TWO + 'format = "swis"', "Did you mean `swiss`"),
        (TWO + 'games = "many"', "`games` must be a whole number"),
        (TWO + "games = 0", "`games` must be a whole number from 1"),
        (TWO + "games = true", "not true"),
        (TWO + 'games = "1,000"', "`games` must be"),
        (TWO + "games = 2\nGames = 4", "twice"),
        (TWO + "target = 300", "`target` belongs under [rules]"),
        (TWO + "[rules]\ngames = 4", "belongs at the top"),
        (TWO + "[rules]\nplayers = 5", "Did you mean 4 or 6"),
        (TWO + "[rules]\nplayers = 7", "Did you mean 6 or 8"),
        (TWO + "[rules]\nplayers = 6", "needs at least 3"),
        (TWO + "[rules]\nmax_hands = false", "every game has a cap"),
        (TWO + "[rules]\nblind_nil = true", "`blind_nil` must be a whole number"),
        (TWO + "[clock]\nmove_ms = -1", "`move_ms`"),
        (TWO + '[limits]\nread = ["absent"]', "does not exist"),
        (TWO + 'anchor = "gredy"', "Did you mean `greedy`"),
        (TWO + "closes = 2030-01-01", "a date and a time"),
        (TWO + "rounds = 1", "only for"),
        (TWO + 'format = "swiss"\nrounds = 2', "without a rematch"),
        (TWO + 'format = "mixed"', "needs at least 4"),
        (TWO + 'format = "mixed"\n[rules]\nplayers = 2', "each plays alone"),
        (TWO + 'format = "knockout"\n[rules]\nplayers = 3', "two teams"),
        (TWO + '[teams]\na = ["greedy"]\nb = ["greedy", "random"]', "a team has two bots"),
        (TWO + '[teams]\na = ["greedy", "randon"]', "Did you mean `random`"),
        (TWO + "name = “club”", "curly quotes"),
        (TWO + "format = swiss", "line 2"),
        ((TWO + "name = “club”").encode("cp1252"), "curly quotes"),
        ((TWO + "format = swiss # é").encode("cp1252"), "Text goes in quotes"),
        ("games = 2", "`bots` is missing"),
        ('bots = ["greedy"]', "1 entrant"),
        ('bots = ["a/mine.py", "b/mine.js"]', "two bots are named mine"),
        ('bots = [{ name = "x" }]', "either `path` or `command`"),
        ('bots = [{ command = "a | b" }]', "no shell runs it"),
        (f"bots = {[f'b{n}' for n in range(1001)]}", "1,000 entrants"),
        (f"bots = {[f'b{n}' for n in range(900)]}\n[rules]\nplayers = 8", "over the limit"),
        (TWO + "#" * 1_000_001, "1 MB"),
        (TWO + "games = 0x" + "f" * 5000, "1,000 digits"),
        ("bots = " + "[" * 100_000, "nested too deeply"),
        ("a" + ".a" * 400_000 + " = 1", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(arena, content, words):
    with pytest.raises(InputError, match=rf"(?s)t\.toml.*{re.escape(words)}"):
        read(arena, content)


def test_the_command_gives_one_message_and_writes_nothing(arena):
    arena.write("t.toml", TWO + "games = 0")
    assert arena.refuses("run", "t.toml").count("\n") == 1
    assert "Did you mean `demo`" in arena.refuses("run", "deno")
    assert "at least two" in arena.refuses("run", "greedy")
    assert not (arena.folder / "results").exists()


def test_a_flag_overrides_the_file(arena):
    tournament = read(arena, TWO + "games = 9", games=3, preset="standard", move_ms=5)
    assert (tournament.sets, tournament.rules, tournament.clock.move_ms) == (2, STANDARD, 5)


def test_a_pattern_passes_over_clutter_and_what_is_listed_by_itself(arena):
    for name in ("a.py", "b.py", "README.md", ".hidden", "a.py~", "__MACOSX/x"):
        arena.write(f"entries/{name}", "")
    tournament = read(arena, 'bots = ["entries/*", { name = "bee", path = "entries/b.py" }]')
    assert list(tournament.lineups) == ["a", "bee"]


def deals(arena, *lines, keys="games = 2"):
    arena.write("deals.jsonl", "\r\n\r\n".join(map(json.dumps, lines)).encode("utf-16"))
    return read(arena, f'{TWO}deals = "deals.jsonl"\n{keys}').deals


def test_deals_may_be_typed_as_people_write_cards(arena):
    typed = [" ".join(reversed(hand)).lower().replace("t", "10") for hand in HAND["deal"]]
    assert deals(arena, {"Dealer": "2", "deal": typed}) == deals(arena, HAND)


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        ({"dealer": 4}, "games = 2", "line 3: `dealer`"),
        ({"deal": [HAND["deal"][0]] * 4}, "games = 2", "line 3: this doesn't fit"),
        ({"deal": [["ZZ"]] * 4}, "games = 2", "line 3: `ZZ` is not a card"),
        ({"deal": [["AS"]] * 4}, "games = 2", "line 3: seat 0 has 1 cards"),
        ({}, "[rules]\nplayers = 3", "line 1: `deal` has 4 hands"),
        ({}, "games = 5", "lines for only 2"),
    ],
)
def test_deals_that_do_not_fit_are_refused(arena, change, keys, words):
    with pytest.raises(InputError, match=re.escape(words)):
        deals(arena, HAND, HAND | change, keys=keys)
