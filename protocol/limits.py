"""Framing limits. Together they bound the memory and time that one bot can cost the referee."""

# A reply is about 30 bytes, so this leaves room for any honest debugging line.
MAX_LINE_BYTES = 64 * 1024

# A bot could write short lines for ever, and never reach the limit on one line.
MAX_OUTPUT_BYTES = 1024 * 1024

# Notes are stored with every game, so they are kept short.
MAX_NOTE_CHARACTERS = 200

# Seeds fit a signed 32-bit integer, so every language can hold one.
MAX_SEED = 2**31 - 1
