import csv
import shlex
import signal

import pytest
from playwright.sync_api import expect

from arena.results.store.reader import open_results
from arena.review.games import games_of
from arena.views.html.report import write_report
from tests.site.browsing import (
    PHONE,
    SIDEWAYS,
    chromium,
    fits_its_window,
    out_of_sight,
    watched_page,
)
from tests.support import Arena, needs, wait_until

# `exact` takes a tenth off a spade that need not be played. `noisy` has no opinion but its dice.
JUDGE = """\
import json, random, sys, time
how = sys.argv[0]
for line in sys.stdin:
    asked = json.loads(line)
    if "legal" in asked:
        dice, legal = random.Random(asked.get("seed")), asked["legal"]
        values = [0.5 - 0.1 * str(move).endswith("S") for move in legal]
        if "noisy" in how:
            values = [dice.gauss(0.5, 0.03) for move in legal]
        if "points" in how:
            values = [100 * value for value in values]
        if "slow" in how:
            time.sleep(0.02)
        move = legal[values.index(max(values))] if "broken" not in how or not asked["id"] else "?"
        print(json.dumps({"id": asked["id"], "move": move, "values": values}), flush=True)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("reviewed")) as arena:
        for how in ("exact", "noisy", "points", "broken", "slow"):
            arena.write(f"{how}.py", JUDGE)
        rules = {"preset": "standard", "max_hands": 3, "bag_limit": 3}
        arena.games = arena.play(["heuristic", "random"], games=16, rules=rules)
        arena.before = (arena.folder / "results/t.db").read_bytes()
        yield arena


def review(arena, *flags, bot="heuristic", judge="exact.py"):
    return arena.json("review", "--bot", bot, "--judge", judge, *flags)


def test_the_parts_are_the_points_and_add_up_to_the_margin(played):
    found = review(played, "--games", 0)
    stats = {row["name"]: row for row in played.json("standings", "--stats")["stats"]}
    assert sum(found["points"].values()) == pytest.approx(found["margin"])
    assert found["margin"] == pytest.approx(stats["heuristic"]["margin_per_hand"], abs=1e-3)
    nils = made = 0
    for game in played.games:
        seats = [seat for seat, bot in enumerate(game["seats"]) if bot == "heuristic"]
        for hand in game["hands"]:
            bids, taken = ([hand[key][seat] for seat in seats] for key in ("bids", "taken"))
            pairs = list(zip(bids, taken, strict=True))
            nils += sum(-100 if won else 100 for bid, won in pairs if not bid)
            made += 10 * sum(bids) * (sum(won for bid, won in pairs if bid) >= sum(bids))
    assert nils and found["points"]["nils"] == pytest.approx(nils / found["hands"])
    assert found["points"]["contracts_made"] == pytest.approx(made / found["hands"])
    assert found["points"]["bags"] < 0 < found["points"]["opponent_contracts_lost"]


@pytest.mark.slow
def test_they_add_up_at_other_tables_where_search_judges_too(arena):
    needs("cc")
    arena.play(["greedy", "heuristic", "random"], games=3, rules={"players": 6})
    found = arena.json("review", "--bot", "greedy", "--games", 1)
    stats = {row["name"]: row for row in arena.json("standings", "--stats")["stats"]}
    margin = stats["greedy"]["margin_per_hand"]
    assert sum(found["points"].values()) == pytest.approx(margin, abs=1e-3)
    assert found["kinds"] and not any("no value" in note for note in found["notes"])


def test_an_exact_judges_mistakes_are_found_shown_and_kept(played):
    found = review(played, "--games", 4, "--limit", 3)
    assert found["kinds"][0]["kind"] == "trumping" and found["judged_games"] == 4
    assert [each["loss"] for each in found["decisions"]] == [0.1] * 3
    worst = found["decisions"][0]
    assert worst["move"][1] == "S" != worst["better"][1]
    shown = played.json(*shlex.split(worst["command"])[1:])
    assert (shown["played"]["move"], shown["review"]["better"]) == (worst["move"], worst["better"])
    replay = played("replay", worst["game"]).stdout
    assert "The chance of winning, for heuristic" in replay and "cost 10%" in replay

    kept = (played.folder / "results/t.db.reviews").read_bytes()
    assert review(played, "--games", 4, "--limit", 3) == found
    assert (played.folder / "results/t.db.reviews").read_bytes() == kept
    assert (played.folder / "results/t.db").read_bytes() == played.before
    asked = ("review", "--bot", "heuristic", "--judge", "exact.py", "--games", 4, "--format")
    rows = list(csv.DictReader(played(*asked, "csv").stdout.splitlines()))
    assert {row["part"] for row in rows} == {"points", "kinds", "situations", "decisions", "habits"}
    assert played(*asked, "markdown").stdout.count("\n## ") == 4


@pytest.mark.slow
def test_noise_is_not_reported_as_error(played):
    found = review(played, bot="random", judge="noisy.py")
    # Taking the best value less the one played would give some 60% a hand.
    assert found["loss_low"] == 0 and found["loss_high"] < 0.2
    decisions, mistakes = (sum(k[key] for k in found["kinds"]) for key in ("decisions", "mistakes"))
    assert mistakes < decisions / 100


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--judge", "greedy"], "no `values`"),
        (["--judge", "points.py"], "from 0 to 1"),
        (["--judge", "broken.py"], "The judge failed"),
        (["--game", 999], "no hand in game 999"),
    ],
)
def test_what_cannot_be_reviewed_is_explained(played, flags, words):
    assert words in played.refuses("review", "--bot", "heuristic", "--format", "json", *flags)


@pytest.mark.slow
def test_an_interrupted_review_gives_what_it_has_and_a_new_run_has_no_old_review(arena):
    arena.write("slow.py", JUDGE)
    arena.play(["heuristic", "greedy"], games=40)
    running = arena.start("review", "--bot", "greedy", "--judge", "slow.py", "--sandbox", "off")
    wait_until(lambda: "mistake" in arena("replay", first_judged(arena)).stdout)
    running.send_signal(signal.SIGINT)
    assert running.wait() == 130 and "Which decisions cost it" in running.stdout.read()
    wait_until(lambda: not arena.processes())
    arena.play(["heuristic", "greedy"], "--fresh", games=40, seed="another")
    assert "mistake" not in arena("replay", first_judged(arena)).stdout


def first_judged(arena):
    with open_results(arena.folder / "results/t.db") as results:
        return games_of(results, "greedy")[0].game


@pytest.mark.slow
def test_search_finds_little_in_its_own_play_and_much_in_greedys(arena):
    needs("cc")
    arena.play(["search", "greedy"], games=4, rules={"max_hands": 2})
    own, other = (arena.json("review", "--bot", bot, "--games", 4) for bot in ("search", "greedy"))
    assert other["loss"] > max(0.05, 3 * own["loss"]) and own["habits"] == []
    values = [each.get("values") for each in arena.export("--decisions") if each["bot"] == "search"]
    assert any(values) and "search (" in arena("replay", 1).stdout.partition(" values ")[0][-20:]


@pytest.mark.slow
def test_a_reviewed_games_page_has_a_graph_and_a_key_for_the_next_mistake(played, arena):
    # Other tests leave their reviews beside the results.
    arena.write("results/t.db", played.before)
    arena.write("exact.py", JUDGE)
    game = review(arena, "--game", 16)
    arena("report", "--replays", 16)
    page_file = arena.folder / "report/games/16.html"
    marks = sum(kind["mistakes"] for kind in game["kinds"])
    with chromium() as browser, watched_page(browser, "file://") as page:
        page.goto(page_file.as_uri())
        expect(page.locator("#chances .mistake")).to_have_count(marks)
        seen = []
        for _ in range(marks + 1):
            page.keyboard.press("m")
            expect(page.locator("#notes .mistake").first).to_contain_text("cost 10%")
            seen.append(page.locator("#moment").text_content() + page.input_value("#scrub"))
        assert marks > 1 and len(set(seen)) == marks and seen[0] == seen[-1]
        tallies = page.locator("#mistakes > span").all_inner_texts()
        assert sorted(tallies) == [f"heuristic: {marks} mistakes", "random: not reviewed"]
        expect(page.locator("#notes .mistake").first).to_contain_text("heuristic (seat ")

        for size in (PHONE, SIDEWAYS):
            page.set_viewport_size(size)
            for control in ("#costliest a", "#mistake-on"):
                page.locator(control).first.click()
                assert out_of_sight(page, ".mistaken, #notes .mistake:first-child, #card-on") == []
            assert fits_its_window(page)

        page.goto((arena.folder / "report/index.html").as_uri())
        page.locator("#reviewed").get_by_role("link", name="heuristic, in").click()
        page.get_by_label("Result").select_option("Reviewed")
        expect(page.get_by_role("link", name="Game 16", exact=True)).to_be_visible()
        rows = page.locator("#games tbody tr").all_inner_texts()
        assert all("reviewed" in row for row in rows)


def test_a_review_is_offered_only_on_the_page_of_the_bot_that_was_reviewed(arena):
    arena.write("exact.py", JUDGE)
    arena.play(["greedy", "heuristic"])
    review(arena, "--game", 2)
    report = write_report(arena.folder / "results/t.db", arena.folder / "report", 9, False, False)
    pages = {
        n: (report.front.parent / f"entrants/{n}.html").read_text() for n in ("greedy", "heuristic")
    }
    assert "reviewed" not in pages["greedy"].lower()
    assert pages["heuristic"].count("<small>reviewed</small>") == 1
    assert "heuristic</bdi>, in 1 game</a>." in report.front.read_text()
