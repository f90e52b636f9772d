"""The contestant's and the organiser's pages, in a browser."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.site.browsing import PHONE, barriers, fits_its_window, out_of_sight, watched_page
from tests.site.hosting import BOT, BROKEN_BOT, Site

pytestmark = pytest.mark.slow


def as_file(source, name="bot.py"):
    return {"name": name, "mimeType": "text/plain", "buffer": source.encode()}


def test_the_upload_form_forgives_and_signing_out_hides_the_logs(site, token, browser):
    with watched_page(browser, site.url) as page:
        page.set_viewport_size(PHONE)
        page.goto(f"{site.url}bot.html")
        page.get_by_label("Token").fill(token)
        page.locator("#bot").set_input_files(as_file("some words", "essay.zip"))
        page.get_by_label("Token").press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not a bot")
        expect(page).to_have_url(f"{site.url}bot.html")

        page.locator("#bot").set_input_files(as_file(BROKEN_BOT))  # the token is not asked again
        page.get_by_role("button", name="Upload").dblclick()
        expect(page.locator("#uploads")).to_contain_text("a private complaint")
        assert len(site.uploads(token)) == 1
        assert out_of_sight(page, ".upload .tag, .failure > p") == []
        said = page.locator(".failure pre").inner_text()
        assert said.index("Likely fix") < said.index("a private complaint") < said.index(">> {")
        tops = "[...document.querySelectorAll('main :is(a, button, input, summary)')]"
        tops += ".filter((each) => each.checkVisibility())"
        tops = page.evaluate(f"{tops}.map((each) => each.getBoundingClientRect().top)")
        assert tops == sorted(tops) and fits_its_window(page)

        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("#uploads")).to_contain_text("Sign in to see")
        page.go_back()
        expect(page.locator("#uploads")).to_contain_text("Sign in to see")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#uploads")).to_contain_text("a private complaint")


def test_open_pages_follow_the_contest_from_the_first_game_to_the_final(arena, browser):
    site = Site(
        arena,
        ["greedy", "random"],
        closes=datetime.now(UTC) + timedelta(days=1),
        description="Win **a mug**. <script>alert(1)</script>",
        rules={"preset": "standard"},
    ).start()
    site.after_games(2)
    with (
        watched_page(browser, site.url) as front,
        watched_page(browser, site.url) as mine,
        watched_page(browser, site.url) as desk,
    ):
        front.goto(f"{site.url}rules.html")
        expect(front.locator("main")).to_contain_text("bags")
        expect(front.locator("main")).not_to_contain_text("classic")
        front.goto(site.url)
        expect(front.locator(".description strong")).to_have_text("a mug")
        expect(front.locator("#about")).to_contain_text("<script>")
        front.locator(".standings").get_by_role("link", name="random").focus()
        link = site.ask("/games/1.html").text

        desk.set_viewport_size(PHONE)
        desk.goto(f"{site.url}organiser")
        desk.get_by_label("token").fill(site.organiser().new_token())
        desk.keyboard.press("Enter")
        desk.locator("#tool-invite summary").click()
        desk.get_by_role("button", name="New join code").click()
        code = desk.locator("#secret").inner_text()

        mine.goto(site.url)
        mine.get_by_role("link", name="Enter a bot").click()
        mine.get_by_label("Name").fill("ada")
        mine.get_by_label("Join code").fill(code)
        mine.keyboard.press("Enter")
        expect(mine.locator("#new-token")).to_be_visible()
        mine.locator("#bot").set_input_files(as_file(BOT))
        mine.get_by_role("button", name="Upload").click()
        expect(front.locator(".standings")).to_contain_text("ada")
        expect(front.locator(":focus")).to_have_text("random")

        desk.locator("#tool-deadline summary").click()
        desk.get_by_label("New deadline").fill("now")
        desk.keyboard.press("Enter")
        expect(desk.locator(".deeds")).to_contain_text("The deadline is now")
        assert fits_its_window(desk) and barriers(desk) == []
        expect(mine.locator("#entry")).to_contain_text("Uploads have closed")
        expect(front.get_by_role("heading", level=1)).to_have_text("Final standings")
        expect(front.locator("#about")).not_to_contain_text("Enter a bot")

    def game_in(page):
        return page.partition('type="application/json">')[2]

    assert game_in(link) == game_in(site.ask("/games/1.html").text)
    assert game_in(link) != game_in(site.ask("/games/final-1.html").text)
    site.stop()
