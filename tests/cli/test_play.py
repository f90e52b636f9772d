import os
import pty
import re
import select
import time

import pytest

from arena.errors import InputError
from arena.play.seats import seat_bots
from arena.spades.dealing import Deals
from arena.spades.errors import IllegalMove
from arena.spades.game import Game
from arena.spades.layout import LAYOUTS
from arena.spades.rules import CLASSIC
from arena.userfiles.moves import read_move
from tests.support import BOTS, PATIENCE_S, cards

PROMPT = re.compile(r"(?m)^(Your bid|Your card|Keep it|Look at).*(\? |\) )\Z")
STYLE = re.compile(r"\x1b\[\d+m")
CARD = re.compile(r"(10|[2-9JQKA])([♣♦♥♠])")
LETTERS = dict(zip("♣♦♥♠", "cdhs", strict=True))


def cards_in(text):
    return [rank.lower() + LETTERS[suit] for rank, suit in CARD.findall(text)]


def held(screen):
    suits = re.findall(r"([♣♦♥♠]) ([^♣♦♥♠]+)", re.findall(r"Hand {2,}(.*)", screen)[-1])
    return [r.lower() + LETTERS[suit] for suit, ranks in suits for r in ranks.split() if r != "-"]


class Terminal:
    """`arena play` on a real pseudo-terminal, which is its controlling one."""

    def __init__(self, arena, *arguments, **settings):
        self._ours, theirs = pty.openpty()
        self.raw = b""
        self.process = arena.start(
            *("play", "--seed", "test", "--for", arena.tournament([], **settings), *arguments),
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            preexec_fn=lambda: os.login_tty(0),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self._ours)

    @property
    def screen(self):
        return STYLE.sub("", self.raw.decode(errors="replace")).replace("\r\n", "\n")

    def read(self):
        """What it prints up to its next prompt, or else to its end."""
        start = len(self.screen)
        while not PROMPT.search(self.screen[start:]):
            assert select.select([self._ours], [], [], PATIENCE_S)[0], self.screen
            try:
                data = os.read(self._ours, 4096)
            except OSError:  # how Linux says that the other end has closed
                data = b""
            if not data:
                break
            self.raw += data
        return self.screen[start:]

    def type(self, keys):
        os.write(self._ours, keys.encode())
        return self.read()

    def play_out(self, shown, blind="look"):
        """Answers every prompt with a legal move."""
        while prompt := PROMPT.search(shown):
            answers = {"Your bid": "3", "Keep it": "k", "Look at": blind}
            move = answers.get(prompt[1]) or (cards_in(prompt[0]) or held(shown))[0]
            shown = self.type(f"{move}\n")
        return self.process.wait(PATIENCE_S)


def test_whole_game_to_the_target_in_a_terminal(arena):
    with Terminal(arena, rules={"max_hands": 100, "target": 150}) as terminal:
        assert terminal.play_out(terminal.read()) == 0
    screen = terminal.screen
    hands = screen.count("Your bid")
    assert hands > 1
    assert screen.count("Your card") == len(re.findall(r"(?m)^Trick \d+:", screen)) == 13 * hands
    assert re.search(r"Won by .*, at the target", screen.splitlines()[-1])
    assert b"\x1b[31m" in terminal.raw
    assert arena.processes() == {}


@pytest.mark.parametrize("players", [2, 3, 8])
def test_blind_nil_at_other_tables_and_with_no_color(arena, players):
    arena.env["NO_COLOR"] = "1"
    rules = {"players": players, "blind_nil": 200, "blind_nil_behind": 0}
    with Terminal(arena, "greedy", rules=rules) as terminal:
        assert terminal.play_out(terminal.read(), blind="b") == 0
    before, _, after = terminal.screen.partition("Look at your cards")
    assert "you 0/blind nil" in after and re.search(r"(?m)^you.* bid blind nil", after)
    assert "Your bid" not in after
    assert b"\x1b" not in terminal.raw
    if players == 2:
        assert terminal.screen.count("You kept") == 13
        assert "you blind nil" in after.partition("Keep it")[0]
    assert not re.search("[♣♦♥♠]", before)


def test_wrong_card_is_explained_and_asked_again(arena):
    with Terminal(arena) as terminal:
        terminal.read()
        assert "from 1 to 13" in terminal.type("14\n")
        shown = terminal.type("3\n")
        legal = cards_in(PROMPT.search(shown)[0])
        wrong = next(card for card in held(shown) if card not in legal)
        assert "were led and you hold" in terminal.type(f"{wrong}\n")
        assert "such as qs" in terminal.type("\xe9?!\n")
        assert "Spades are trumps" in terminal.type("help\n")
        assert "Trick 1:" in terminal.type(f" {legal[0].upper()} \n")


def test_person_sees_no_hidden_card_and_no_note_or_log(arena):
    arena.write("teller/bot.toml", 'command = "{python} wayward.py notes SECRET"')
    arena.write("teller/wayward.py", (BOTS / "wayward.py").read_text())
    with Terminal(arena, "teller") as terminal:
        assert terminal.play_out(terminal.read()) == 0
    screen = terminal.screen
    assert "SECRET" not in screen
    own = set(held(screen.partition("Your bid")[0]))
    assert len(own) == 13
    for line in screen.splitlines():
        if line.startswith("  Hand"):
            assert set(held(line)) <= own
        elif not line.startswith(("Trick", "  Table")):
            assert set(cards_in(line)) <= own


def test_nobodys_clock_runs_while_the_person_thinks(arena):
    settings = {"clock": {"move_ms": 1500, "bank_ms": 0}, "rules": {"max_hands": 2}}
    settings["rules"]["time_limit_s"] = 1.5
    with Terminal(arena, "greedy", **settings) as terminal:
        shown = terminal.read()
        time.sleep(1.6)
        assert terminal.play_out(shown) == 0
    assert "at the limit of hands" in terminal.screen


@pytest.mark.parametrize(("keys", "status"), [("quit\n", 0), ("\x04", 0), ("\x03", 130)])
def test_leaving_in_mid_game_ends_every_bot_quietly(arena, keys, status):
    with Terminal(arena) as terminal:
        terminal.read()
        terminal.type("nil\n")
        terminal.type(keys)
        assert terminal.process.wait(PATIENCE_S) == status
    assert "Traceback" not in terminal.screen
    assert arena.processes() == {}


def test_moves_may_come_from_a_file(arena):
    with arena.write("moves", "3\nscore\n").open() as moves:
        done = arena("play", "--sandbox", "off", stdin=moves)
    assert "Score: you & heuristic (2) 0" in done.stdout
    assert "\x1b" not in done.stdout


def test_bots_fault_ends_the_game_and_is_explained(arena):
    arena.write("quitter.py", 'input(); print(\'{"id":0,"move":"ready"}\', flush=True); input()')
    done = arena("play", "quitter.py", "--partner", "greedy", "--sandbox", "off")
    assert "Won by you & greedy (2), by forfeit" in done.stdout
    assert "quitter (seat 1) " in done.stderr


def test_bot_that_cannot_start_is_reported_before_the_deal(arena):
    arena.write("broken.py", "import nowhere")
    assert "nowhere" in arena.refuses("play", "broken.py", "--sandbox", "off")


@pytest.mark.parametrize(
    ("players", "bots", "partner", "seated"),
    [
        (4, "a", None, "aaa"),
        (4, "abc", None, "abc"),
        (4, "ab", "p", "apb"),
        (6, "ab", "p", "abpab"),
    ],
)
def test_bots_fill_the_seats_from_the_left(players, bots, partner, seated):
    assert "".join(seat_bots(bots, partner, LAYOUTS[players])) == seated


@pytest.mark.parametrize(("players", "bots", "partner"), [(4, "abc", "p"), (3, "a", "p")])
def test_bots_that_do_not_fit_the_table_are_refused(players, bots, partner):
    with pytest.raises(InputError):
        seat_bots(bots, partner, LAYOUTS[players])


def lead_from(hand, legal):
    game = Game(CLASSIC, Deals("test", "typing", 0))
    for _ in range(4):
        game.apply(3)
    return game.state.request() | {"hand": cards(hand), "legal": cards(legal)}


@pytest.mark.parametrize(
    ("typed", "card"), [("10h", "TH"), ("th", "TH"), ("h10", "TH"), ("q ♦", "QD"), ("10", "TH")]
)
def test_typing_a_card_is_forgiving(typed, card):
    assert read_move(lead_from("QC QD TH QS", "QC QD TH"), typed) == card


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("qs", "no spade has been played"), ("2c", "no such card"), ("q", "Add the suit"), ("", "qs")],
)
def test_card_that_is_wrong_or_unclear_is_never_guessed(typed, reason):
    with pytest.raises(IllegalMove, match=reason):
        read_move(lead_from("QC QD TH QS", "QC QD TH"), typed)


def test_enter_plays_a_forced_card():
    assert read_move(lead_from("TH QS", "TH"), "") == "TH"
