"""A bot's files: finding them in what was handed in, and fixing them in a snapshot."""
