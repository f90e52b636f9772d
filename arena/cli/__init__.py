"""One thin module per command. Each is imported only when its command runs."""
