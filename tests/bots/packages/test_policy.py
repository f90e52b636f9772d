"""`packages` and `packages_mb`."""

import json

import pytest


def test_none_names_what_was_asked_for_and_asks_no_index(projects, index, arena):
    projects.python("snake", "cards", "cards\nesbuild")  # which only npm may always fetch
    projects.javascript("script", "ranks", {"ranks": "1"})
    file = arena.tournament(["snake", "script"], limits={"packages": "none"})
    refusal = " ".join(arena.refuses("run", file).split())
    assert "cards and esbuild, which are not allowed" in refusal
    assert "ranks, which is not allowed" in refusal
    assert index.requests == []


@pytest.mark.slow
def test_list_allows_its_packages_with_what_they_need_and_no_others(projects, index):
    index.wheel("card-deck", requires=["suits"]), index.wheel("solver")
    index.wheel("suits"), index.wheel("suits", "2.0")
    frozen = projects.python("frozen", "card_deck suits", "card-deck==1.0\nsuits==1.0")
    assert projects.seen(frozen, packages=("Card_Deck",)) == ["card_deck==1.0 suits==1.0"]
    greedy = projects.python("greedy", "solver", "card-deck\nsolver")
    refusal = projects.refusal(greedy, packages=("Card_Deck",))
    assert "asks for solver, which is not allowed" in refusal and "only Card_Deck" in refusal
    assert not any("/files/solver" in path for path in index.requests)


@pytest.mark.slow
def test_npm_alias_override_or_lock_does_not_get_round_the_list(projects, index):
    index.npm("cards", dependencies={"suits": "1"}), index.npm("suits"), index.npm("solver")
    wanted = {"cards": "1"}
    alias = projects.javascript("alias", "cards", {"cards": "npm:solver@1"})
    override = projects.javascript("override", "cards", wanted, overrides={"suits": "npm:solver@1"})
    entries = {
        "node_modules/cards": {"version": "1.0.0", "dependencies": {"solver": "1"}},
        "node_modules/solver": {"version": "1.0.0"},
    }
    lock = {"package-lock.json": json.dumps({"packages": entries})}
    locked = projects.javascript("locked", "solver", wanted, lock)
    for bot in (alias, override, locked):
        assert "asks for solver, which is not" in projects.refusal(bot, packages=("cards",))


@pytest.mark.slow
def test_size_cap_counts_unpacked_bytes_and_holds_for_what_is_already_kept(projects, index):
    index.wheel("cards", files={"cards/table.txt": "x" * 3_000_000})
    bot = projects.python("bot", "cards", "cards")
    refusal = projects.refusal(bot, packages_mb=2)
    assert "(cards, and what they need) come to over 2 MB" in refusal
    asked = len(index.requests)
    assert projects.refusal(bot, packages_mb=2) == refusal
    assert len(index.requests) == asked
    assert projects.seen(bot, packages_mb=4) == ["cards==1.0"]
    assert projects.refusal(bot, packages_mb=2) == refusal


def test_size_cap_holds_for_npm(projects, index):
    index.npm("cards", files={"table.txt": "x" * 3_000_000})
    bot = projects.javascript("bot", "cards", {"cards": "1"})
    assert "over 2 MB" in projects.refusal(bot, packages_mb=2)
