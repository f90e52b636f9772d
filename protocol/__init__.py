"""The wire between the referee and a bot: messages, framing limits and their JSON Schema."""

VERSION = 1
