"""The report of a real class: many bots, awkward names, and a phone."""

import re
from itertools import pairwise
from statistics import mean

import pytest
from playwright.sync_api import expect

from arena.views.html.names import prose, short_names
from arena.views.html.report import write_report
from tests.site.browsing import PHONE, barriers, clipped, fits_its_window, watched_page
from tests.support import Arena, wayward

HEBREW, JAPANESE = "שלום", "切り札の達人"
ALIKE = [f"cs101-autumn-2026-section-b-student-{number:02}" for number in range(9)]
BIDDER = """\
import json, sys
for asked in map(json.loads, sys.stdin):
    if "legal" in asked:
        move = int(sys.argv[1]) if asked["type"] == "bid" else asked["legal"][-1]
        print(json.dumps({"id": asked["id"], "move": move}), flush=True)
"""
CRASHER = (
    'import sys\ninput(); print(\'{"id":0,"move":"ready"}\', flush=True); input(); input(); 1 / 0'
)


@pytest.fixture
def page(browser):
    with watched_page(browser, "file://") as opened:
        opened.set_viewport_size(PHONE)
        yield opened


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A knockout, whose report has room for hardly any replays."""
    with Arena(tmp_path_factory.mktemp("course")) as arena:
        # The more that one bids, the more it loses, so no tie needs a play-off.
        bids = zip([JAPANESE, *ALIKE, HEBREW], [*range(1, 3), *range(5, 14)], strict=True)
        bots = [{"name": name, "path": "bidder.py", "args": [bid]} for name, bid in bids]
        arena.write("bidder.py", BIDDER)
        arena.write("crasher.py", CRASHER)
        arena.games = arena.play([*bots, "crasher.py"], format="knockout")
        arena("report", "--replays", 2, "--logs")
        arena.front = (arena.folder / "report/index.html").as_uri()
        yield arena


def visit(page, course, name):
    page.goto(course.front)
    page.locator(".standings").get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def left_of(page, selector, character):
    return page.locator(selector).first.evaluate(
        """(element, character) => {
          const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
          const range = new Range();
          while (texts.nextNode() && !texts.currentNode.data.includes(character));
          range.setStart(texts.currentNode, texts.currentNode.data.indexOf(character));
          range.setEnd(texts.currentNode, range.startOffset + 1);
          return range.getBoundingClientRect().left;
        }""",
        character,
    )


@pytest.mark.slow
def test_the_front_page_can_be_read_on_a_phone(page, course):
    page.goto(course.front)
    assert fits_its_window(page) and barriers(page) == []
    assert re.search(r"\d+ to \d+|over \d+", page.locator("td.elo").first.inner_text())
    assert "Margin" not in page.locator("main").inner_text()
    assert clipped(page, "td, tbody th") == []
    labels = [each.bounding_box() for each in page.locator(".chart div span:visible").all()]
    assert labels and all(a["x"] + a["width"] < b["x"] for a, b in pairwise(labels))
    assert all(w.bounding_box()["x"] < PHONE["width"] for w in page.locator(".winner").all())

    sign = "each => getComputedStyle(each, '::before').content"
    assert "Scroll sideways" in page.locator("#crosstable").evaluate(sign)
    assert page.locator(".panel:has(.standings)").evaluate(sign) == "none"

    headings = page.locator(".cross thead th")
    assert len(set(headings.all_inner_texts())) == 12
    assert headings.locator("bdi").first.evaluate("e => getComputedStyle(e).rotate") == "none"
    page.set_viewport_size({"width": 360, "height": 400})
    frame = page.locator("#crosstable")
    frame.evaluate("e => e.scrollTo(100, 999)")
    assert frame.evaluate("e => e.scrollTop > 0 && e.scrollLeft > 0")
    assert headings.last.bounding_box()["y"] >= frame.bounding_box()["y"]
    names, whole = page.locator(".cross tbody th").first.bounding_box(), frame.bounding_box()
    for cell in (each.bounding_box() for each in headings.all()):
        for edge in (names["x"] + names["width"], whole["x"] + whole["width"]):
            assert not cell["x"] + 3 < edge < cell["x"] + cell["width"] - 3


def test_the_legend_says_which_ratings_average_1500(page, course):
    rows = course.json("standings")["standings"]
    assert mean(row["elo"] for row in rows if not row["record"]) == pytest.approx(1500, abs=0.1)
    assert mean(row["elo"] for row in rows) != pytest.approx(1500, abs=1)
    page.goto(course.front)
    words = "1500 is the average without the winless,"
    expect(page.locator("main")).to_contain_text(words)


def test_a_knockout_is_shown_by_finishing_places_and_its_json_keeps_ranks(page, course):
    data = course.json("standings")
    assert sorted(data["places"].values()) == [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9]
    assert [row["rank"] for row in data["standings"]] == sorted(
        r["rank"] for r in data["standings"]
    )
    final = data["bracket"][-1]
    finalists = [data["champion"], *{final["first"], final["second"]} - {data["champion"]}]
    page.goto(course.front)
    assert page.locator(".standings a").all_inner_texts()[:2] == finalists
    rows = [line.split()[:2] for line in course("standings").stdout.splitlines()[4:16]]
    assert [name for _, name in rows[:2]] == finalists
    assert all(data["places"][name] == int(place) for place, name in rows)


def test_each_bots_worst_loss_has_a_replay_however_few_there_is_room_for(page, course):
    for name in (HEBREW, ALIKE[8]):
        visit(page, course, name)
        lost = [
            g
            for g in course.games
            if name in g["teams"] and g["places"][g["teams"].index(name)] > 1
        ]
        worst = max(lost, key=lambda game: max(game["scores"]) - min(game["scores"]))
        assert fits_its_window(page) and clipped(page, "td, dd") == []
        page.locator("#worst").click()
        assert page.url.partition("#")[0].endswith(f"/{worst['id']}.html")


@pytest.mark.slow
def test_a_right_to_left_name_leaves_the_score_beside_it_alone(page, course):
    visit(page, course, HEBREW)
    page.locator("#worst").click()
    own = f".match > span:has-text('{HEBREW}')"
    expect(page.locator(f"{own} .score")).to_contain_text("-")
    assert left_of(page, own, HEBREW[0]) < left_of(page, own, "-") < left_of(page, own, "0")
    page.keyboard.press("End")
    assert clipped(page, "#sheet :is(td, th), .who b") == [] and barriers(page) == []
    assert prose(f"{HEBREW} -10") == f"<bdi>{HEBREW}</bdi> -10"


@pytest.mark.slow
def test_a_fault_says_whose_it_was_and_a_forfeit_who_won(page, course):
    game = next(game for game in course.games if game["faults"])
    winner = next(name for name in game["teams"] if name != "crasher")
    visit(page, course, winner)
    expect(page.locator("#games")).to_contain_text("fault by crasher")
    expect(page.locator("#games .bad")).to_have_count(0)
    visit(page, course, "crasher")
    expect(page.locator("#games .bad").first).to_have_text("its fault")
    log = page.locator(".notice samp", has_text="ZeroDivisionError")
    assert "mono" in log.evaluate("e => getComputedStyle(e).fontFamily") and barriers(page) == []
    page.get_by_role("link", name="See it in game").click()
    expect(page.locator(".match > span", has_text=winner)).to_contain_text("won")
    expect(page.locator(".match .score")).to_have_count(0)
    expect(page.locator("#caption")).to_contain_text(f"Won by {winner}, by forfeit.")
    expect(page.locator("#notes samp")).to_contain_text("ZeroDivisionError")


@pytest.mark.slow
def test_games_are_sorted_and_filtered_and_the_keys_go_where_they_say(page, arena):
    bots = ["greedy", "random", "heuristic", wayward("notes", "a long note " * 15)]
    arena.play(bots, games=12, rules={"players": 8})
    arena("report")
    home = (arena.folder / "report").as_uri()
    page.goto(f"{home}/entrants/greedy.html")
    rows = page.locator("#games tbody tr")
    assert rows.count() == 12 and clipped(page, "#games td") == []
    page.get_by_label("Result").select_option("lost")
    page.get_by_label("Order").select_option("worst")
    lost = arena.json("games", "--bot", "greedy", "--lost")["games"]
    lost.sort(key=lambda g: g["scores"][g["teams"].index("greedy")] - max(g["scores"]))
    assert rows.locator("a").all_inner_texts() == [f"#{game['id']}" for game in lost]

    page.goto(f"{home}/games/9.html#hand=1&step=16")
    for game in (10, 11, 12, 9):
        page.keyboard.press("o")
        page.wait_for_url(f"**/{game}.html#hand=1&step=0")
    page.goto(f"{home}/games/9.html#hand=1&step=16")
    moment = page.locator("#moment").inner_text()
    page.get_by_role("link", name="Skip").press("Enter")
    assert page.url.endswith("#hand=1&step=16")
    assert clipped(page, "#sheet :is(td, th)") == []
    for key in ("n", "ArrowDown"):
        page.keyboard.press(key)
    page.wait_for_function("document.querySelector('.commentary').scrollTop > 0")
    expect(page.locator("#moment")).to_have_text(moment)


def test_a_panels_crosstable_has_a_column_for_each_house_bot_and_no_other(arena):
    arena.write("bidder.py", BIDDER)
    bots = [{"name": f"bids-{bid}", "path": "bidder.py", "args": [bid]} for bid in (2, 3, 9)]
    arena("run", arena.tournament(bots, format="panel", house=["bids-9"]), "--jobs", 1)
    arena("report", "--replays", 0)
    front = (arena.folder / "report/index.html").read_text()
    assert re.findall('<th scope="col" title="(.*?)"', front) == ["bids-9"]
    assert front.count('class="heat') == 2


def test_a_benched_bot_that_exited_at_once_is_not_said_to_have_hung(page, arena):
    arena.write("quitter/bot.toml", 'command = "false"')
    last = arena.play(["greedy", "quitter"], games=8)[-1]
    write_report(arena.folder / "results/t.db", arena.folder / "report", 8, False, False)
    page.goto((arena.folder / f"report/games/{last['id']}.html").as_uri())
    expect(page.locator(".notice")).to_contain_text("benched, since it failed to start or ran out")


def test_a_forfeit_on_the_lead_shows_an_empty_table(page, arena):
    leaves = "    if asked.get('tricks') and not asked['trick']['cards']:\n        break\n"
    arena.write("shy.py", BIDDER.replace("    if ", leaves + "    if ", 1))
    (fault,) = arena.play(["random", {"path": "shy.py", "args": [3]}])[0]["faults"]
    arena("report")
    page.goto((arena.folder / "report/games/1.html").as_uri() + "#fault")
    expect(page.locator("#moment")).to_contain_text(f"Trick {fault['trick']}")
    expect(page.locator(".trick .card")).to_have_count(0)


@pytest.mark.parametrize(
    "names",
    [
        ALIKE,
        [f"{'x' * 20}{a}{'y' * 20}{b}" for a in "12" for b in "12"],
        ["a" * n for n in (12, 15, 30)],
    ],
)
def test_short_names_tell_long_ones_apart(names):
    short = short_names(names, 14)
    assert len(set(short)) == len(names) and sum(map(len, short)) < sum(map(len, names))
