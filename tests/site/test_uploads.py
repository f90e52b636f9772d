import hashlib
import io
import zipfile

import pytest

from arena import shipped
from arena.bots.kits import kit_files
from arena.results.store.reader import open_results
from tests.site.hosting import BOT, BROKEN_BOT, form, zipped
from tests.support import wait_until

pytestmark = pytest.mark.smoke


def revisions(site, name):
    with open_results(site.results) as results:
        entrants = [each for game in results.listings() for each in game.key.pairing.entrants]
    return [each.revision for each in entrants if each.name == name]


@pytest.mark.slow
def test_an_upload_plays_until_a_good_one_replaces_it(site):
    token = site.invite("ada")
    assert site.enter(token)["playing"]
    wait_until(lambda: site.games_of("ada") == 2)

    failed = site.enter(token, BROKEN_BOT)
    assert "a private complaint" in "".join(step["detail"] for step in failed["steps"])
    states = [(upload["state"], upload["playing"]) for upload in site.uploads(token)]
    assert states == [("failed", False), ("passed", True)]
    assert revisions(site, "ada") == [1, 1]

    assert "a private complaint" in site.ask("/bot.html", cookie=token).text
    rival = site.invite("rival")
    assert site.ask(f"/api/bots/{failed['id']}", token=rival).status == 404
    assert "a private complaint" not in site.ask("/bot.html", cookie=rival).text

    site.enter(token, f"# better\n{BOT}")
    wait_until(lambda: revisions(site, "ada") == [2, 2])
    assert site.standings()["sandbox"] == "on"


def test_the_check_shows_a_bot_none_of_the_sites_files(site, token):
    paths = [str(site.arena.folder / each) for each in ("t.toml", "results/t.db.site/ledger.db")]
    source = f"import os\nraise SystemExit(list(map(os.path.exists, {paths})))"
    assert site.ask("/upload", **form(token, source.encode(), "../../look.py")).status == 303
    upload = site.verdict(token)
    assert upload["file"] == "look.py"
    assert "[False, False]" in str(upload["steps"])


def test_a_failed_upload_is_told_of_its_git_lfs_pointer(site, token):
    files = {"bot.py": BROKEN_BOT, "net.pt": "version https://git-lfs.github.com/spec/v1\n"}
    assert site.ask("/upload", **form(token, zipped(files), "mine.zip")).status == 303
    assert site.verdict(token)["state"] == "failed"
    assert "Git LFS pointer in place of net.pt" in site.ask("/bot.html", cookie=token).text


def test_submit_sends_a_folder_and_waits_for_the_verdict(site, arena):
    # Only the folder's name says which of these is the main file.
    arena.write("mine/mine.py", BOT)
    arena.write("mine/other.py", "")
    done = arena("submit", "mine", "--to", f"{site.url}bot.html", "--token", site.invite("lin"))
    assert "plays as lin" in done.stderr


def test_submit_reports_a_failed_check(site, token, arena):
    arena.write("mine/bot.toml", 'command = "./mine"\nbuild = "false"')
    done = arena("submit", "mine", "--to", site.url, "--token", token, status=1)
    assert "its build, `false`, exited with status 1" in done.stdout
    assert "FAIL  builds\nskip  starts" in done.stdout


def test_the_seed_is_hidden_and_its_digest_is_shown(site):
    with open_results(site.results) as results:
        seed = results.terms.seed
    digest = hashlib.sha256(seed.encode()).hexdigest()
    assert site.ask("/api/contest").json["seed_sha256"] == digest
    assert digest in site.ask("/").text
    for path in ("/", "/api/standings", "/api/contest", "/bot.html", "/rules.html"):
        assert seed not in site.ask(path).text


def test_the_rules_and_protocol_come_with_the_contests_settings(site):
    rules, protocol = site.ask("/rules.html").text, site.ask("/protocol.html").text
    assert "<code>max_hands</code></th><td>1</td>" in rules
    assert "<code>move_ms</code></th><td>30000</td>" in protocol
    assert 'href="rules.html#options"' in protocol
    assert 'id="options"' in rules
    assert '.md"' not in rules + protocol


def test_each_kit_can_be_downloaded(site):
    for language in shipped.LANGUAGES:
        with zipfile.ZipFile(io.BytesIO(site.ask(f"/kits/{language}.zip").body)) as kit:
            for name, path in kit_files(language).items():
                assert kit.read(f"{language}-bot/{name}") == path.read_bytes()


def test_kits_are_offered_by_their_usual_names(site, token):
    page = site.ask("/bot.html", cookie=token).text
    for language, label in {"cpp": "C++", "typescript": "TypeScript", "csharp": "C#"}.items():
        assert f'kits/{language}.zip" download>{label}</a>' in page


def test_the_cookie_is_kept_from_scripts_and_from_plain_http(site, token):
    behind_a_proxy = {"Origin": "https://spades.invalid", "Sec-Fetch-Site": "same-origin"}
    answer = site.ask("/sign-in", f"token={token}", headers=behind_a_proxy)
    assert (answer.status, answer.headers["Location"]) == (303, "bot.html")
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(answer.headers["Set-Cookie"].split("; "))
