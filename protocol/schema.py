"""The protocol as JSON Schema, made from the types that the referee writes with."""

from typing import Any

import msgspec

from protocol import VERSION
from protocol.messages import Message, Reply


def json_schema() -> dict[str, Any]:
    """A schema for any one line. `$defs` has `Message` and `Reply` for either direction."""
    (message, reply), definitions = msgspec.json.schema_components([Message, Reply])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Spades Arena bot protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/Message"}, reply],
        "$defs": {"Message": {"anyOf": message["anyOf"]}, **definitions},
    }
