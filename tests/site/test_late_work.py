"""A panel's site: feedback, extensions, late entries, appeals, and the organiser's page."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from arena.contest.organiser import people
from arena.contest.organiser.marks import class_of_site, rejudge
from arena.course.gradebook import filled_in
from arena.course.marks import marks_of
from arena.course.roster import read_roster
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.views.html.addresses import FINAL_GAMES
from tests.site.browsing import barriers, chromium, watched_page
from tests.site.hosting import BOT, Site, bot_zip, contest_file, organiser_in
from tests.support import needs_sandbox, wait_until

TOMORROW = datetime.now(UTC) + timedelta(days=1)
MARKS = {"full_at": 0.3, "none_at": 0, "late": 0.25, "max_games": 4}
GRADEBOOK = "Student,ID,Spades (1)\nPoints Possible,,10\nada,1,\nbo,2,\ncy,3,7\n"


def marks(site):
    return {row.line.entrant: row for row in marks_of(class_of_site(site.organiser())).rows}


def settled(site, name):
    return wait_until(lambda: not (row := marks(site)[name]).line.not_final and row)


def feedback(site, token):
    return site.ask("/feedback.html", cookie=token).text


def deals_of(site, name):
    with open_results(site.results.with_name("t.final.db")) as results:
        games = results.of_entrant(name).listings()
        return {
            results.terms.deals_of(each.key).deal(results.terms.layout, 1).cards for each in games
        }


def gradebook(site):
    roster = read_roster(GRADEBOOK.encode(), "r.csv")
    text = filled_in(roster, "Spades", marks_of(class_of_site(site.organiser(), roster))).text
    return [row[2] for row in csv.reader(io.StringIO(text))][2:]


@pytest.mark.slow
def test_nobody_waits_for_late_work_and_it_gets_deals_that_nobody_has_seen(arena):
    site = Site(arena, ["random"], format="panel", closes=TOMORROW, games=4, marks=MARKS).start()
    ada, bo, cy = (site.invite(name) for name in ("ada", "bo", "cy"))
    organiser = site.organiser()
    site.enter(ada)
    wait_until(lambda: "Its best win" in site.ask("/feedback.html", cookie=ada).text)
    assert "Provisional mark" in site.ask("/feedback.html", cookie=ada).text
    assert "a private log line" in site.ask("/games/1.html", cookie=ada).text
    assert site.ask("/games/1.html", cookie=bo).status == 404
    assert "ada" not in site.ask("/feedback.html?name=ada", cookie=bo).text
    with pytest.raises(InputError, match="the final has not begun"):
        gradebook(site)

    organiser.move_deadline(TOMORROW.isoformat(), "bo")
    organiser.move_deadline("now")
    first = settled(site, "ada")
    assert gradebook(site) == [f"{first.mark.value / 10:.2f}", "", "7"]
    assert site.upload(ada, bot_zip()).status == 403

    # One with an extension goes on practising, and is marked when it ends.
    site.enter(bo)
    wait_until(lambda: "Its best win" in site.ask("/feedback.html", cookie=bo).text)
    assert not deals_of(site, "bo")
    organiser.move_deadline("now", "bo")
    assert settled(site, "bo").line.days_late == 0
    # One with no bot in may still send one, at a price.
    site.enter(cy)
    late = settled(site, "cy")
    scheme = organiser.tournament.scheme
    assert (late.line.days_late, late.mark) == (1, scheme.mark(late.against).times(0.75))
    assert site.upload(cy, bot_zip()).status == 403
    deals = {name: deals_of(site, name) for name in ("ada", "bo", "cy")}
    assert len(set().union(*deals.values())) == 6

    people.rename(organiser, "ada", "Ada Ñ")
    settings = (arena.folder / "t.toml").read_text()
    arena.write("t.toml", settings.replace("[limits]", "[limits]\nmemory_mb = 2000"))
    with pytest.raises(InputError, match="Restart it, and then rejudge"):
        rejudge(organiser, "ada ñ")
    arena.write("t.toml", settings.replace("[clock]", "[clock]\nbank_ms = 9000"))
    assert "put t.toml back as it was" in arena.refuses("contest", "rejudge", "t.toml", "ada ñ")
    arena.write("t.toml", settings)
    assert "Before: Of 4 games it won" in rejudge(organiser, "ada ñ")
    assert marks(site)["Ada Ñ"].line.not_final
    again = settled(site, "Ada Ñ")
    assert (again.mark, deals_of(site, "Ada Ñ")) == (first.mark, deals["ada"])
    with open_results(site.results.with_name("t.final.db")) as results:
        assert (results.count(), len(list(results.ids(counted_only=False)))) == (12, 16)
    sent = site.ask("/organiser/feedback.zip", token=organiser.new_token()).body
    assert zipfile.ZipFile(io.BytesIO(sent)).namelist() == ["Ada Ñ.html", "bo.html", "cy.html"]
    site.stop()
    arena("verify", "results/t.final.db")


@pytest.mark.slow
def test_a_new_upload_in_an_extension_is_not_shown_with_the_old_ones_games(arena):
    site = Site(arena, ["random"], format="panel", closes=TOMORROW, games=4, marks=MARKS).start()
    organiser, ada = site.organiser(), site.invite("ada")
    site.enter(ada)
    organiser.move_deadline("now")
    first = settled(site, "ada")

    organiser.move_deadline(TOMORROW.isoformat(), "ada")
    site.enter(ada, f"{BOT}\n# improved\n")
    waiting = marks(site)["ada"]
    assert (waiting.line.status, waiting.mark, waiting.line.is_open) == ("no games", None, True)
    page = wait_until(lambda: "Its best win" in (text := feedback(site, ada)) and text)
    assert f"upload {waiting.line.upload}," in page and FINAL_GAMES not in page

    organiser.move_deadline("now", "ada")
    assert settled(site, "ada").line.upload == waiting.line.upload != first.line.upload
    site.stop()


@pytest.mark.slow
def test_a_renamed_or_reinstated_entrant_has_all_its_games(arena):
    slow = BOT.replace("for line", "import time; time.sleep(1)\nfor line")
    site = Site(arena, ["random", "greedy"], closes=TOMORROW).start()
    organiser, token = site.organiser(), site.invite("ada")
    site.enter(token, slow)
    site.after_games(6)
    people.rename(organiser, "ada", "eve")
    wait_until(lambda: site.games_of("eve") == 4)
    site.stop()
    with open_results(site.results) as results:
        assert len(list(results.ids(counted_only=False))) == 6

    organiser.move_deadline("now")
    site.start()
    wait_until(lambda: organiser.ledger.read().facts.final)
    organiser.remove("eve", "disqualified")
    site.reach("finished")
    assert "eve" not in site.names() or site.games_of("eve") == 4  # if it was too late to stop it
    organiser.reinstate("eve")
    assert settled(site, "eve").standing.games == 4
    site.stop()


def test_a_deadline_in_the_past_is_refused(arena):
    needs_sandbox()
    with pytest.raises(InputError, match="has passed, so nothing was changed"):
        organiser_in(arena).move_deadline("2020-06-30T18:00Z")
    file = contest_file(arena, closes=datetime(2020, 6, 30, tzinfo=UTC))
    assert "Set a later time" in arena.refuses("serve", file, "--port", 0)


@pytest.mark.slow
def test_a_link_signs_in_and_the_organisers_forms_are_forgiving(site):
    with chromium() as browser, watched_page(browser, site.url) as page:
        page.goto(f"{site.url}organiser.html")
        page.fill("#token", site.organiser().new_token())
        page.keyboard.press("Enter")
        page.click("#tool-invite summary")
        page.fill("#invite-name", "linked")
        page.get_by_role("button", name="Make a token").click()
        link = page.locator("#secret").inner_text().split()[-1]

        page.click("#tool-remove summary")
        page.fill("#remove-name", "linked")
        page.keyboard.press("Enter")
        page.fill("#remove-name", "linkde")
        page.fill("#remove-reason", 'It is "late".')
        page.get_by_role("button", name="Withdraw").click()
        expect(page.get_by_role("alert")).to_contain_text("Did you mean linked")
        expect(page.locator("#remove-reason")).to_be_visible()
        expect(page.locator("#remove-reason")).to_have_value('It is "late".')
        assert "linked" not in site.organiser().ledger.read().facts.removals
        assert barriers(page) == []

        page.goto(link)
        page.get_by_label("Stay signed in").check()
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", name="Welcome, linked")).to_be_visible()
        (cookie,) = (each for each in page.context.cookies() if "_token_" in each["name"])
        assert cookie["expires"] > TOMORROW.timestamp() and "arena_" not in page.url
