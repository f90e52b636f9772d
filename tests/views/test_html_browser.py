"""A report, opened from disk in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from arena.views.html.report import write_report
from tests.site.browsing import SIDEWAYS, fits_its_window, out_of_sight, watched_page
from tests.support import Arena, wayward

NAME = "<img src=x onerror=alert(1)>\"'"
NOTE = "</script><script>throw 1</script><!-- \x1b[2J"
SHOWN_NOTE = NOTE.replace("\x1b", "\\x1b")


@pytest.fixture
def page(browser):
    with watched_page(browser, "file://") as opened:
        yield opened


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Its address, and its first game."""
    with Arena(tmp_path_factory.mktemp("report")) as arena:
        bots = ["greedy", wayward("notes", NOTE, name=NAME)]
        games = arena.play(bots, name=NAME, rules={"max_hands": 3})
        arena("report", "--logs")
        return (arena.folder / "report").as_uri(), games[0]


def front_page(arena):
    results, out = arena.folder / "results" / "t.db", arena.folder / "report"
    return write_report(results, out, 100, reveal=False, logs=False).front


def cards(page, where):
    found = page.locator(f"{where} [data-card]:not(.played)")
    return found.evaluate_all("cards => cards.map(card => card.dataset.card)")


def held(page, seat):
    return sorted(cards(page, f'[data-seat="{seat}"]'))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.slow
def test_a_replay_is_reached_from_the_standings_and_stepped_through_by_keys(page, report):
    address, game = report
    first, second, _ = game["hands"]
    page.goto(f"{address}/index.html")
    page.locator(".standings").get_by_role("link", name="greedy").press("Enter")
    page.get_by_role("link", name="Game 1", exact=True).press("Enter")
    expect(page.locator("#moment")).to_have_text("Hand 1 of 3 · The deal")
    assert [held(page, seat) for seat in range(4)] == [sorted(each) for each in first["deal"]]

    press(page, "ArrowDown")
    bids = [f"{f'bid {bid}' if bid else 'nil'} · took 0" for bid in first["bids"]]
    expect(page.locator(".bid")).to_have_text(bids)
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert cards(page, ".trick") == first["plays"][:2]
    assert first["plays"][0] not in cards(page, ".seat")
    press(page, "ArrowDown", "ArrowDown")
    assert cards(page, ".trick") == first["plays"][4:8]
    expect(page.locator("#caption")).to_contain_text(f"(seat {first['winners'][1]}) takes the")
    press(page, "ArrowUp")
    assert cards(page, ".trick") == first["plays"][:4]

    press(page, "PageDown")
    assert held(page, 0) == sorted(second["deal"][0])
    expect(page.locator("#sheet .current td")).to_have_text(list(map(str, first["points"])))
    press(page, "End", "ArrowRight")
    totals = [text.split()[-1] for text in page.locator("#sheet .current td").all_inner_texts()]
    assert totals == list(map(str, game["scores"]))


@pytest.mark.slow
def test_the_buttons_step_and_the_address_keeps_the_place(page, report):
    address, game = report
    page.goto(f"{address}/games/1.html")
    for name in ("Next hand", "Next trick", "Next trick", "Next card", "Previous card"):
        page.get_by_role("button", name=name).click()
    page.wait_for_url("**#hand=2&step=8")
    page.reload()
    assert cards(page, ".trick") == game["hands"][1]["plays"][:4]
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#moment")).not_to_have_text("Hand 2 of 3 · Trick 1")


def test_one_seats_view_has_only_its_cards_and_notes_and_follows_the_deal(page, report):
    address, game = report
    seat = game["seats"].index("greedy")
    page.goto(f"{address}/games/1.html#hand=2&step=4")
    expect(page.locator("#notes")).to_contain_text(SHOWN_NOTE)
    page.get_by_label("Whose cards").select_option(str(seat))
    dealt = sorted(game["hands"][1]["deal"][seat])
    assert sorted(cards(page, "#table")) == dealt
    expect(page.locator(".card.back")).to_have_count(39)
    expect(page.locator("#notes")).not_to_contain_text(SHOWN_NOTE)

    press(page, "o")
    expect(page.locator(f'[data-seat="{seat}"] .who')).to_have_attribute("title", NAME)
    assert sorted(cards(page, "#table")) == dealt


def test_names_notes_and_logs_stay_text_and_every_page_fits_a_phone(page, report):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{report[0]}/index.html")
    for link in (page.locator(".standings a", has_text=NAME), page.get_by_text("#1"), None):
        expect(page.locator(".brand")).to_contain_text(NAME)
        expect(page.locator("main")).to_contain_text(NAME)
        assert page.locator("img").count() == 0
        assert fits_its_window(page)
        if link:
            link.click()
            page.wait_for_load_state()
    expect(page.locator("details pre").first).to_contain_text(SHOWN_NOTE)


def test_the_theme_follows_the_system_until_it_is_switched(page, report):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto(f"{report[0]}/index.html")
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.get_by_role("button", name="light and dark").click()
    assert background() == light


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 6])
def test_other_tables_are_replayed_to_their_last_card(page, arena, players):
    bots = [{"name": name, "path": "random"} for name in "abc"[: min(players, 3)]]
    rules = {"players": players, "blind_nil": 200, "blind_nil_behind": 0}
    (hand,) = arena.play(bots, rules=rules)[0]["hands"]
    page.goto(front_page(arena).parent.as_uri() + "/games/1.html#seat=0")
    assert held(page, 0) == []  # it has yet to draw, or to choose whether to look
    page.get_by_label("Whose cards").select_option("")
    if players == 2:
        press(page, "ArrowDown")
        expect(page.locator("#moment")).to_contain_text("Before the draw")
        press(page, "ArrowRight")
        expect(page.locator(".bid", has_text="blind nil")).to_have_count(len(hand["blind"]))
        press(page, "ArrowDown")
        expect(page.locator("#moment")).to_contain_text("The draw")
    page.evaluate("location.hash = 'trick=0'")
    nobody_bids = players == len(hand["blind"]) == 2
    expect(page.locator("#moment")).to_contain_text("The draw" if nobody_bids else "The bids")
    assert [held(page, seat) for seat in range(players)] == [sorted(each) for each in hand["deal"]]
    press(page, "End")
    assert cards(page, "#table") == hand["plays"][-players:]
    took = [int(text.split()[-1]) for text in page.locator(".bid").all_inner_texts()]
    assert took == hand["taken"]
    reasons = page.locator(".summary small").all_inner_texts()
    assert [sum(map(int, re.findall(r"\((.\d+)\)", each))) for each in reasons] == hand["points"]

    page.set_viewport_size(SIDEWAYS)
    assert out_of_sight(page, "#table, .trick .card, #caption, .controls button") == []
    page.get_by_role("link", name="Standings").click()
    words = "Games won, drawn" if players == 2 else "the row finished ahead of the column"
    expect(page.locator("main")).to_contain_text(words)
    assert words in arena("standings", "--crosstable").stdout


@pytest.mark.slow
def test_a_fault_links_to_its_moment_and_a_knockout_names_its_champion(page, arena):
    (fault,) = arena.play(["greedy", wayward("revokes")], format="knockout")[0]["faults"]
    page.goto(front_page(arena).as_uri())
    expect(page.locator(".notice")).to_have_text("Champion: greedy")
    page.locator(".standings").get_by_role("link", name="wayward").click()
    page.get_by_role("link", name="See it in game 1").click()
    expect(page.locator("#moment")).to_contain_text(f"Trick {fault['trick']}")
    expect(page.locator("#notes")).to_have_text(fault["detail"])
