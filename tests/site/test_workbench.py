"""The workbench, in a real browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from arena import shipped
from arena.bots.field import ready_field
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.web import editor
from tests.site.browsing import PHONE, barriers, fits_its_window, watched_page
from tests.site.hosting import Site
from tests.support import missing, needs

CHROMEBOOK = {"width": 1366, "height": 650}
EDITOR = "document.querySelector('#editor .CodeMirror').CodeMirror"


@pytest.fixture(autouse=True)
def has_editor():
    if editor.trouble():
        missing("CodeMirror, which `make test` fetches with npm")


def arrive(page, site, token, kit=None):
    page.set_viewport_size(CHROMEBOOK)
    page.goto(f"{site.url}sign-in.html#{token}")
    page.get_by_role("button", name="Sign in").click()
    if kit:
        page.get_by_role("button", name=kit, exact=True).click()
    expect(page.locator("#saved")).to_have_text("Saved")


def retype(page, old, new):
    """Select some text, and type over it."""
    page.evaluate(
        f"""(old) => {{
          const editor = {EDITOR}, found = editor.getSearchCursor(old);
          found.findNext();
          editor.setSelection(found.from(), found.to());
          editor.focus();
        }}""",
        old,
    )
    page.keyboard.insert_text(new)


def line_at_cursor(page):
    return page.evaluate(f"{EDITOR}.getLine({EDITOR}.getCursor().line)")


def test_a_student_changes_the_starter_sees_why_it_lost_and_enters_it(site, token, browser):
    needs("cc")
    # The judge's build is the one slow step, and no wait of the browser's should have to cover it.
    ready_field([Entry("search", shipped.SAMPLES / "search")], Limits(), [], print)
    with watched_page(browser, site.url) as page:
        arrive(page, site, token, "Python")
        entry, replay = page.locator("#entry"), page.frame_locator("iframe")
        expect(entry).to_contain_text("Nothing is entered yet")
        expect(page.locator("#reference")).to_contain_text("class Request")
        expect(page.locator("#editor .cm-keyword").first).to_have_text("from")

        retype(page, "max(1, aces)", "acse")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".complaint")).to_contain_text("NameError: name 'acse'")
        assert "nearest_bid(acse)" in line_at_cursor(page)

        retype(page, "acse", "print('too bold') or 13")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator("#why")).to_contain_text("gave up most on contracts lost")
        expect(page.locator("#score")).to_contain_text("Won 0 of 4 against greedy likely 0% to 49%")
        expect(replay.locator(".seat")).to_have_count(4)
        page.get_by_role("tab", name="Log").click()
        expect(page.locator("#log")).to_contain_text("too bold")
        expect(page.locator("#problems")).to_be_empty()

        page.get_by_role("button", name="See why").click()
        expect(page.locator("#review")).to_contain_text("Where the points went")
        expect(page.locator("#review")).to_contain_text("The habits that cost it most")
        page.locator("#decisions li", has_text="chose 13").get_by_role("button").first.click()
        expect(replay.locator("#notes")).to_contain_text("13 cost")
        expect(replay.locator("#notes")).to_contain_text("aces:")
        expect(page.locator("#answer")).to_contain_text("bids 13")
        retype(page, "print('too bold') or 13", "3")
        page.get_by_role("button", name="Ask my draft").click()
        expect(page.locator("#answer")).to_contain_text("Your draft now chooses 3")
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        # The keyboard scrolls the editor through its text field, which axe can't tell.
        assert [each for each in barriers(page) if "CodeMirror-scroll" not in each[1]] == []

        page.get_by_role("button", name="Enter", exact=True).click()
        expect(entry).to_contain_text("Your draft is the same")
        (upload,) = site.uploads(token)
        assert upload["playing"] and f"Upload {upload['id']} is entered" in entry.inner_text()
        retype(page, "nearest_bid(3)", "nearest_bid(4)")
        expect(entry).to_contain_text("Your draft differs")

        page.get_by_role("button", name="Versions").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the draft").click()
        with zipfile.ZipFile(download.value.path()) as project:
            assert b"nearest_bid(4)" in project.read("strategy.py")
        page.once("dialog", lambda question: question.accept())
        page.get_by_role("button", name=f"Open upload {upload['id']}").click()
        expect(entry).to_contain_text("Your draft is the same")
        expect(page.locator("#editor")).to_contain_text("nearest_bid(3)")

        page.keyboard.press("Tab")
        assert page.evaluate(f"{EDITOR}.hasFocus()")
        for key in ("Control+z", "Escape", "Tab"):
            page.keyboard.press(key)
        expect(page.locator("#editor textarea")).not_to_be_focused()
        expect(page.locator("#saved")).to_have_text("Saved")
        page.set_viewport_size(PHONE)
        assert fits_its_window(page)


@pytest.mark.slow
def test_two_tabs_never_overwrite_each_other_in_silence(site, token, browser):
    with watched_page(browser, site.url) as first:
        arrive(first, site, token, "C")
        second = first.context.new_page()
        # As in the moment before it looks again.
        stale = first.request.get(f"{site.url}api/workbench").text()
        second.route("**/api/workbench?*", lambda route: route.fulfill(body=stale))
        second.goto(first.url)
        expect(second.locator("#saved")).to_have_text("Saved")
        second.route("**/draft?*", lambda route: route.abort())

        def save(page, old, new):
            retype(page, old, new)
            with page.expect_response("**/save?*"):
                page.keyboard.press("Control+s")

        save(first, "#include", "#first")
        save(second, "#include", "#second")
        second.unroute_all()
        expect(second.locator("#clash")).to_contain_text("strategy.c has been changed elsewhere")
        expect(second.locator("#saved")).to_contain_text("Not saved")
        assert "#first" in site.ask("/api/workbench/draft", token=token).text
        second.get_by_role("button", name="Keep mine").click()
        expect(first.locator("#remark")).to_contain_text("has changed strategy.c")
        expect(first.locator("#editor")).to_contain_text("#second")

        first.get_by_role("button", name="main.c").click()
        first.get_by_role("button", name="Play", exact=True).click()
        expect(first.locator(".complaint")).to_contain_text("#second")
        assert line_at_cursor(first).startswith("#second")


@pytest.mark.slow
def test_a_courses_kit_is_offered_with_its_files_locked(arena, browser):
    arena.write("starter/mine.py", "from course import run\nrun()\n")
    arena.write("given/course.py", "def run():\n    raise ValueError('<b>not yet</b>')\n")
    site = Site(arena, ["greedy"], kit=["starter"], add_files=["given"]).start()
    with watched_page(browser, site.url) as page:
        arrive(page, site, site.invite("<i>ada</i>"), "starter")
        page.get_by_role("button", name="Files").click()
        for name in ("../up.py", "extra.py"):
            page.get_by_label("A new file's name").fill(name)
            page.get_by_role("button", name="Add").click()
            if name != "extra.py":
                expect(page.locator("#filing-problem")).to_contain_text("can't be a file's name")
        expect(page.locator("#files button")).to_have_text(["extra.py", "mine.py", "course.py"])
        page.get_by_role("button", name="course.py").click()
        page.keyboard.type("xyz")
        expect(page.locator("#editor")).not_to_contain_text("xyz")

        page.get_by_role("button", name="mine.py").click()
        retype(page, "run()", "import json, sys  # legal\nrun()")
        page.get_by_role("button", name="Enter", exact=True).click()
        expect(page.locator("#entry")).to_contain_text("failed its check")
        expect(page.locator(".complaint")).to_have_text("ValueError: <b>not yet</b>")
        assert line_at_cursor(page) == "run()"
    site.stop()
