import json
import re

import jsonschema
import pytest

from protocol.schema import json_schema
from tests.support import ROOT, wayward

pytestmark = pytest.mark.quick

TYPES = {"hello", "game_start", "draw", "blind", "bid", "pass", "play", "hand_end", "game_end"}


def validator(definition):
    schema = {"$defs": json_schema()["$defs"], "$ref": f"#/$defs/{definition}"}
    return jsonschema.Draft202012Validator(schema)


def test_arena_schema_prints_a_valid_schema(arena):
    schema = json.loads(arena("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema == json_schema()


def test_the_examples_in_the_docs_fit_the_schema():
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs/protocol.md").read_text(), re.S)
    examples = [json.loads(line) for block in blocks for line in block.splitlines()]
    for example in examples:
        validator("Message" if "type" in example else "Reply").validate(example)
    assert {example.get("type") for example in examples} == TYPES | {"review", None}


@pytest.mark.parametrize(
    "wrong",
    [
        {"type": "hello", "id": 0},
        {"type": "game_end", "scores": [1, 2], "places": [1, 2], "end": "boredom"},
    ],
)
def test_the_schema_rejects_a_wrong_message(wrong):
    assert not validator("Message").is_valid(wrong)


def test_a_reply_in_pieces_is_traced_as_one_line(arena):
    trace = arena(
        "run", arena.tournament([wayward("replies_oddly", "pieces"), "greedy"]), "--trace"
    )
    replies = re.findall(r"(?m)^wayward .* << (.*)$", trace.stderr)
    assert len([json.loads(reply) for reply in replies]) == 4 * 15


@pytest.mark.slow
def test_the_traffic_of_real_games_fits_the_schema(arena):
    seen = set()
    checks = {">>": validator("Message"), "<<": validator("Reply")}
    for number, table in enumerate([{"players": 2}, {}, {"nil_pass": 2, "jokers": True}]):
        rules = table | {"blind_nil": 200, "blind_nil_behind": 0}
        file = arena.tournament(["random", "heuristic"], f"{number}.toml", rules=rules)
        trace = arena("run", file, "--trace", "--jobs", 1).stderr
        for arrow, line in re.findall(r"(?m)^\w+ \(seat \d\) (>>|<<) (.*)$", trace):
            checks[arrow].validate(message := json.loads(line))
            seen.add(message.get("type"))
            if arrow == ">>":
                assert line == json.dumps(message, separators=(",", ":"))
                assert line.startswith('{"type":')
    assert seen == TYPES | {None}
