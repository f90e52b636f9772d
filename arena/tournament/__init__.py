"""A tournament: its file, its format, and the runner that plays what is missing."""
