"""One browser, with several tabs, contestants and sites."""

import pytest
from playwright.sync_api import expect

from tests.site.browsing import watched_page
from tests.site.hosting import BOT, Site, bot_zip, form
from tests.site.test_pages import as_file


def sign_in(page, site, token):
    page.goto(f"{site.url}bot.html")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Only sign in").click()
    expect(page.get_by_text("signed in as")).to_be_visible()


@pytest.mark.slow
def test_a_tab_never_acts_for_someone_who_has_signed_in_since(site, browser):
    first, second = site.invite("first"), site.invite("second")
    with watched_page(browser, site.url) as watchful:
        sign_in(watchful, site, first)
        uploading, leaving, other = (watchful.context.new_page() for _ in range(3))
        for stale in (uploading, leaving):  # as in the moment before a page looks again
            stale.route("**/live.js", lambda route: route.abort())
            stale.goto(f"{site.url}bot.html")
        watchful.locator("#bot").set_input_files(as_file(BOT))
        other.goto(f"{site.url}bot.html")
        other.get_by_role("button", name="Sign out").click()
        sign_in(other, site, second)

        uploading.locator("#bot").set_input_files(as_file(BOT))
        for stale, button in ((uploading, "Upload"), (leaving, "Sign out")):
            stale.get_by_role("button", name=button).click()
            expect(stale.get_by_role("alert")).to_contain_text("second has signed in since")
            expect(stale.get_by_text("signed in as")).to_contain_text("second")
        assert site.uploads(first) == site.uploads(second) == []

        expect(watchful.get_by_text("signed in as")).to_contain_text("second")
        expect(watchful.locator("#bot")).to_have_value("")


def test_a_form_that_names_nobody_is_refused_and_an_upload_signs_nobody_back_in(site):
    token = site.invite("third")
    assert site.ask("/upload", cookie=token, **form("", bot_zip())).status == 409
    answer = site.ask("/upload", cookie=token, **form("third", bot_zip(), field="for"))
    assert (answer.status, answer.headers["Set-Cookie"]) == (303, None)
    assert len(site.uploads(token)) == 1


@pytest.mark.slow
def test_two_sites_on_one_host_keep_their_own_sign_ins(site, arena, browser):
    neighbour = Site(arena).start()
    with watched_page(browser, "http://127.0.0.1:") as page:
        for each, name in ((site, "here"), (neighbour, "there")):
            sign_in(page, each, each.invite(name))
            page.goto(f"{each.url}organiser.html")
            page.get_by_label("token").fill(each.organiser().new_token())
            page.keyboard.press("Enter")
            expect(page.locator("#contestants")).to_contain_text(name)
        page.goto(f"{neighbour.url}bot.html")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto(f"{site.url}bot.html")
        expect(page.get_by_text("signed in as")).to_contain_text("here")
        assert page.goto(f"{site.url}organiser.html").status == 200
    neighbour.stop()
