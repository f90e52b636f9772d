import pytest
from playwright.sync_api import expect

from tests.site.browsing import barriers, chromium, fits_its_window, watched_page
from tests.support import wait_until

NAME = "<b>Ann</b> & co"


@pytest.mark.slow
def test_a_kit_is_uploaded_in_a_browser_and_seen_to_enter_the_standings(site):
    token = site.invite(NAME)
    with (
        chromium() as browser,
        watched_page(browser, site.url) as projector,
        watched_page(browser, site.url) as phone,
    ):
        projector.goto(site.url)
        phone.set_viewport_size({"width": 360, "height": 700})
        phone.goto(site.url)
        phone.get_by_role("link", name="Your bot").click()
        with phone.expect_download() as download:
            phone.get_by_role("link", name="Python").click()

        def upload(typed):
            phone.get_by_label("Token").fill(typed)
            phone.locator("#bot").set_input_files(download.value.path())
            phone.get_by_role("button", name="Upload").click()

        upload("wrong")
        expect(phone.get_by_role("alert")).to_contain_text("token is wrong")
        upload(token)
        expect(phone.get_by_text("signed in as")).to_contain_text(NAME)

        # Both pages catch up by themselves.
        expect(phone.locator(".upload .tag")).to_have_text("playing")
        assert fits_its_window(phone)
        projector.locator(".standings").get_by_role("link", name=NAME).click()
        expect(projector.get_by_role("heading", level=1)).to_have_text(NAME)

        for page in ("Standings", "Rules", "Protocol", "Your bot"):
            phone.get_by_role("navigation").get_by_role("link", name=page).click()
            phone.wait_for_load_state()
            assert fits_its_window(phone), page
            assert barriers(phone) == [], page
            assert not {"True", "False", "None"} & {*phone.locator("aside td").all_inner_texts()}
        phone.get_by_role("button", name="Sign out").click()
        expect(phone.locator("#uploads")).to_contain_text("Sign in to see")
        phone.get_by_label("Token").fill(token)
        phone.get_by_role("button", name="Only sign in").click()
        expect(phone.locator(".upload")).to_have_count(1)

        wait_until(lambda: site.ask("/games/1.html").status == 200)
        phone.goto(f"{site.url}games/1.html")
        expect(phone.locator(".seat")).to_have_count(4)

        wait_until(lambda: site.games_of(NAME) == 2)
        projector.reload()
        expect(projector.locator("#games tbody tr")).to_have_count(2)
        projector.get_by_label("Order").select_option("worst")
        projector.get_by_role("button", name="Show").click()
        projector.wait_for_url("**?order=worst*")
        rows = projector.locator("#games tbody tr")
        leads = rows.evaluate_all("all => all.map((row) => Number(row.dataset.lead))")
        assert len(leads) == 2 and leads == sorted(leads)
        projector.goto(projector.url.replace("against=", "against=nobody"))
        expect(projector.get_by_text("No game matches")).to_be_visible()

        for address in ("organiser.html", "nowhere"):
            phone.goto(site.url + address)
            assert barriers(phone) == [], address
