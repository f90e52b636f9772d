"""A person's table, in a real Chromium and a real Firefox."""

import pytest
from playwright.sync_api import expect

from tests.play.tables import HURRY, OPTIONS, PLAY_ON, OwnTable, Sitter, click_through
from tests.site.browsing import PHONE, barriers, fits_its_window, watched_page
from tests.site.firefox import firefox
from tests.site.hosting import Site
from tests.support import needs, wait_until


def own_cards(page):
    return page.locator("#hand [data-card]").evaluate_all("all => all.map(c => c.dataset.card)")


def test_a_game_by_keyboard_with_a_hint_a_reload_and_a_review(arena, browser):
    needs("cc")
    table = OwnTable(arena, "greedy", rules={"max_hands": 2})
    with watched_page(browser, table.url) as page:
        page.add_init_script(HURRY)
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
        expect(page.locator("#costliest")).to_contain_text("(bids): 9 cost")
        expect(page.locator("#table [data-card]")).to_have_count(52)
        assert barriers(page) == []
        page.get_by_role("link", name="back to the table").click()
        page.get_by_role("button", name="Play again").click()
        expect(page.locator("#prompt")).to_contain_text("Your bid")
    assert table.stop() == 130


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
        page.add_init_script(HURRY)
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
        shown = page.locator("#scores b").all_inner_texts()
    table.stop()
    (game,) = arena.export("mine.db")
    assert shown == list(map(str, game["scores"])) and not game["faults"]


def test_a_visitor_plays_a_sites_entrants_and_the_contest_is_untouched(arena, browser):
    flags = ["--visitors", 1, "--idle-minutes", 1]
    site = Site(arena, ["greedy", "random"], flags).start()
    before = site.after_games(2)
    with watched_page(browser, site.url) as page:
        page.add_init_script(HURRY)
        page.goto(f"{site.url}entrants/random.html")
        page.get_by_role("link", name="play against it").click()
        page.get_by_label("Your partner").select_option("greedy")
        assert barriers(page) == []
        page.get_by_role("button", name="Sit down").click()
        expect(page.locator(".who b")).to_have_text(["you", "random", "greedy", "random"])
        expect(page.locator("#prompt")).to_contain_text("Your bid")
        expect(page.get_by_role("button", name="Take back")).to_have_count(0)
        dealt = sorted(own_cards(page))

        late = Sitter(site.port)
        status, text = late.ask("/play.html", "against=greedy")
        assert status == 503 and "All the tables are taken" in text
        assert "All the tables are taken" in late.ask("/play.html")[1]
        assert late.ask("/api/table")[0] == 404
        assert late.ask("/play.html", "against=nobody")[0] == 400

        for name in ("3", "Give up", "Yes, give up"):
            page.get_by_role("button", name=name, exact=True).click()
        page.get_by_role("link", name="Replay it").click()
        expect(page.locator("#table [data-card]")).to_have_count(52)
        page.goto(f"{site.url}play.html?against=greedy")
        expect(page.get_by_label("Against")).to_have_value("greedy")
    assert late.ask("/play.html", "against=greedy")[0] == 303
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

        page.add_init_script(HURRY)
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
