"""The protocol as JSON Schema, made from the types that the referee writes with."""

from typing import Any

import msgspec

from protocol import VERSION
from protocol.messages import Message, Reply


def json_schema() -> dict[str, Any]:
    """Return a schema that fits any one line of the protocol.

    In `$defs`, `Message` covers what a bot is sent, and `Reply` what it answers.
    """
    (message, reply), definitions = msgspec.json.schema_components([Message, Reply])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Spades Arena bot protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/Message"}, reply],
        "$defs": {"Message": {"anyOf": message["anyOf"]}, **definitions},
    }
