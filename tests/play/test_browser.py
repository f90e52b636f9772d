"""A person's table, in a real Chromium and a real Firefox."""

import re

import pytest
from playwright.sync_api import expect

from arena.spades.deck import SUIT_NAMES
from tests.play.tables import (
    HURRY,
    OPTIONS,
    PLAY_ON,
    UNHURRIED_TAPS,
    OwnTable,
    Sitter,
    click_through,
)
from tests.site.browsing import (
    PHONE,
    SIDEWAYS,
    barriers,
    fits_its_window,
    out_of_sight,
    watched_page,
)
from tests.site.firefox import firefox
from tests.site.hosting import Site
from tests.support import needs, wait_until

pytestmark = pytest.mark.slow


def own_cards(page):
    return page.locator("#hand [data-card]").evaluate_all("all => all.map(c => c.dataset.card)")


def test_a_game_by_keyboard_with_a_hint_a_reload_and_a_review(arena, browser):
    needs("cc")
    table = OwnTable(arena, "greedy", rules={"max_hands": 2})
    with watched_page(browser, table.url) as page:
        page.add_init_script(HURRY + UNHURRIED_TAPS)
        page.goto(table.url)
        expect(page.locator("#prompt")).to_contain_text("Your bid")
        page.keyboard.press("h")
        expect(page.locator("#prompt")).to_contain_text("search would bid")
        expect(page.locator("#choices .hinted")).to_have_count(1)
        assert barriers(page) == []
        for key in ("9", "Enter"):
            page.keyboard.press(key)
        expect(page.locator('[data-seat="0"] .bid')).to_have_text("bid 9 · took 0")

        legal = page.locator("#hand button:enabled")
        expect(legal.first).to_be_visible()
        dealt, last = own_cards(page), legal.last.get_attribute("data-move")
        assert legal.count() == len(table.next_turn()["legal"]) and len(dealt) == 13
        for key in ("ArrowLeft", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#hand [data-card]")).to_have_count(12)
        page.reload()
        expect(legal.first).to_be_visible()
        assert {*dealt} - {*own_cards(page)} == {last}
        assert barriers(page) == []
        page.keyboard.press("u")
        expect(page.locator("#hand [data-card]")).to_have_count(13)

        click_through(page, "Next hand")
        assert min(page.evaluate("trickPauses")) >= 1000
        expect(page.locator("#prompt")).to_contain_text("bid 9 + ")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Give up").click()
        page.get_by_role("button", name="Yes, give up").click()
        expect(page.locator("#prompt")).to_contain_text("Won by greedy, by forfeit.")
        page.get_by_role("button", name="Review my play").click()
        expect(page.locator("#costliest")).to_contain_text("You: Mistake (bidding too high): 9")
        expect(page.locator("#table [data-card]")).to_have_count(52)
        assert barriers(page) == []
        page.get_by_role("link", name="back to the table").click()
        page.get_by_role("button", name="Play again").click()
        expect(page.locator("#prompt")).to_contain_text("Your bid")
    assert table.stop() == 130


def tapper(page, target):
    """Return a function that taps where `target` is now, at a given second. The browser is told
    the time, so a busy machine can't draw a double tap out."""
    box, start = target.bounding_box(), page.evaluate("performance.timeOrigin") / 1000 + 1
    place = {"x": box["x"] + box["width"] / 4, "y": box["y"] + box["height"] / 2}
    session = page.context.new_cdp_session(page)

    def tap(second):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": start + second}
            session.send("Input.dispatchMouseEvent", event | place)

    return tap


def test_only_the_move_that_was_chosen_is_made_and_the_table_explains_itself(arena, browser):
    rules = {"preset": "standard", "max_hands": 2, "nil_pass": 2, "deuces": "both", "bag_limit": 2}
    table = OwnTable(arena, "greedy", rules=rules)
    with watched_page(browser, table.url) as page:
        prompt, chosen = page.locator("#prompt"), page.locator("#dock [data-move]:focus")
        page.add_init_script(HURRY)
        page.set_viewport_size(SIDEWAYS)
        page.goto(table.url)
        expect(prompt).to_contain_text("Your bid")
        assert out_of_sight(page, "#table, #choices button, #hand .slot, #resign") == []
        page.keyboard.type("314")
        expect(prompt).to_have_text("You can't bid 14.")
        assert chosen.count() == 0
        page.keyboard.type("10\n")
        expect(page.locator('[data-seat="0"] .bid')).to_have_text("bid 10 · took 0")

        legal = page.locator("#hand button:enabled")
        expect(legal.first).to_be_visible()
        assert out_of_sight(page, ".trick .card, #hand .slot, #prompt") == []
        page.locator("#hand .slot:has(:disabled)").last.click()
        led = SUIT_NAMES[table.next_turn()["legal"][0][1]]
        expect(prompt).to_contain_text(f": you must follow {led}.")
        for card in table.turn["legal"]:
            page.keyboard.type(card[0].replace("T", "10").lower())
            assert chosen.get_attribute("data-move") == card
        faces = "all => all.map((each) => getComputedStyle(each).backgroundColor)"
        colours = page.locator("#hand .card").evaluate_all(faces)
        assert colours.count(*chosen.locator(".card").evaluate_all(faces)) == 1
        assert barriers(page) == []

        page.set_viewport_size(PHONE)
        page.keyboard.press("u")
        expect(prompt).to_contain_text("Your bid")
        page.keyboard.type("n\n")
        expect(prompt).to_contain_text("1 of 2")
        tap = tapper(page, legal.nth(1))
        tap(0)
        expect(prompt).to_contain_text("2 of 2")
        tap(0.2)
        assert "2 of 2" in prompt.inner_text()
        tap(1)
        expect(prompt).not_to_contain_text("Pass a card")

        page.evaluate(f"({PLAY_ON})('Next hand')")
        hand = table.until(lambda: len(table.state["game"]["hands"]) == 2)["game"]["hands"][0]
        reasons = prompt.locator("small").all_inner_texts()
        assert "nil failed (-100)" in reasons[0] and "penalty for" in str(reasons)
        sums = [sum(map(int, re.findall(r"\((.\d+)\)", each))) for each in reasons]
        assert sums == hand["points"] and "ends at 500 points" in prompt.inner_text()
        tap = tapper(page, page.get_by_role("button", name="Next hand"))
        tap(2)
        expect(prompt).to_contain_text("Your bid")
        # What is under the finger now depends on the fonts, so any click that gets through counts.
        page.evaluate("window.heard = 0; addEventListener('click', () => heard++)")
        tap(2.2)
        assert page.evaluate("heard") == 0
        tap(3)
        assert page.evaluate("heard") == 1
    table.stop()


@pytest.mark.parametrize(
    "rules",
    [
        {
            "players": 2,
            "preset": "street",
            "min_team_bid": False,
            "blind_nil": 200,
            "blind_nil_behind": 0,
        },
        {"players": 6, "bidding": "suicide", "nil_pass": 2},
    ],
    ids=["a blind nil and a draw, with jokers", "passing, with two decks"],
)
def test_other_tables_and_rules_are_played_to_the_end_on_a_phone(arena, browser, rules):
    table = OwnTable(arena, "greedy", "--out", "mine.db", rules=rules)
    with watched_page(browser, table.url) as page:
        page.add_init_script(HURRY + UNHURRIED_TAPS)
        page.set_viewport_size(PHONE)
        page.goto(table.url)
        expect(page.locator(OPTIONS).first).to_be_in_viewport(ratio=1)
        assert fits_its_window(page)
        assert all(
            min(each.bounding_box()["width"], each.bounding_box()["height"]) >= 34
            for each in page.locator("#hand button, #choices button").all()
        )
        prompts = click_through(page, "Play again")
        assert ("Your bid: the house rules" in str(prompts)) == ("bidding" in rules)
        assert ("you bid blind nil" in page.inner_text("#prompt")) == ("blind_nil" in rules)
        page.set_viewport_size(SIDEWAYS)
        page.evaluate("scrollTo(0, 0)")
        assert out_of_sight(page, ".trick .card, #prompt") == []
        shown = page.locator("#scores b").all_inner_texts()
    table.stop()
    (game,) = arena.export("mine.db")
    assert shown == list(map(str, game["scores"])) and not game["faults"]


def test_a_visitor_plays_a_sites_entrants_and_the_contest_is_untouched(arena, browser):
    flags = ["--visitors", 1, "--idle-minutes", 1]
    site = Site(arena, ["greedy", "random"], flags).start()
    before = site.after_games(2)
    with watched_page(browser, site.url) as page:
        page.add_init_script(HURRY + UNHURRIED_TAPS)
        page.goto(f"{site.url}entrants/random.html")
        page.get_by_role("link", name="play against it").click()
        old_tab = page.context.new_page()
        old_tab.goto(page.url)
        page.get_by_label("Your partner").select_option("greedy")
        assert barriers(page) == []
        page.get_by_role("button", name="Sit down").click()
        expect(page.locator(".who b")).to_have_text(["you", "random", "greedy", "random"])
        expect(page.locator("#prompt")).to_contain_text("Your bid")
        expect(page.get_by_role("button", name="Take back")).to_have_count(0)
        dealt = sorted(own_cards(page))

        old_tab.get_by_role("button", name="Sit down").click()
        expect(old_tab.get_by_role("alert")).to_contain_text("a game under way")
        again = "fetch('api/table', {method: 'POST', body: '{\"do\": \"again\"}'})"
        assert old_tab.evaluate(f"async () => (await {again}).status") == 409
        old_tab.get_by_role("link", name="Back to your table").click()
        expect(old_tab.locator("#prompt")).to_contain_text("Your bid")
        assert sorted(own_cards(old_tab)) == dealt
        old_tab.goto("about:blank")

        late = Sitter(site.port)
        status, text = late.ask("/play.html", "against=greedy")
        assert status == 503 and "All the tables are taken" in text
        assert "All the tables are taken" in late.ask("/play.html")[1]
        assert late.ask("/api/table")[0] == 404
        assert late.ask("/play.html", "against=nobody")[0] == 400

        for name in ("3", "Give up", "Yes, give up"):
            page.get_by_role("button", name=name, exact=True).click()
        page.get_by_role("link", name="Choose new opponents").click()
        expect(page.get_by_label("Against")).to_have_value("random")
        assert late.ask("/play.html", "against=greedy")[0] == 303
        old_tab.goto(f"{site.url}play.html?against=greedy")
        with old_tab.expect_response("**/play.html") as refusal:
            old_tab.get_by_role("button", name="Sit down").click()
        assert refusal.value.status == 503
        page.get_by_role("link", name="replay of your last game").click()
        expect(page.locator("#table [data-card]")).to_have_count(52)
    assert site.standings() == before and site.stop() == 130
    assert dealt not in [sorted(each) for g in arena.export() for each in g["hands"][0]["deal"]]


def test_the_main_path_works_in_firefox(arena):
    arena.play(["greedy", "random"], games=4)
    arena("report")
    table = OwnTable(arena, "greedy")
    with firefox(arena.folder / "profile") as page:
        page.goto((arena.folder / "report/index.html").as_uri())
        assert page.all(".standings a") == ["greedy", "random"]
        page.goto(page.all(".standings a", "href")[1])
        page.evaluate("document.getElementById('order').focus()")
        page.press("w")
        leads = list(map(int, page.all("#games tbody tr", "dataset.lead")))
        assert page.all("#order", "value") == ["worst"] and leads == sorted(leads)
        page.goto(page.all("#worst", "href")[0])
        page.press("ArrowDown", "ArrowDown")
        assert len(page.all(".trick .card")) == 4
        page.press("End")
        assert "Won by greedy" in page.all("#caption")[0]

        page.add_init_script(HURRY + UNHURRIED_TAPS)
        page.goto(table.url)
        page.click('#choices [data-move="3"]')
        for left in (13, 12):
            wait_until(lambda: page.all("#hand button:enabled"))
            assert len(page.all("#hand button")) == left
            page.click("#hand button:enabled") if left % 2 else page.press("ArrowRight", "Enter")
        wait_until(lambda: len(page.all("#hand button")) == 11)
        page.evaluate(f"await ({PLAY_ON})('Replay it')")
        assert page.all("#choices a") == ["Replay it"]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    table.stop()
