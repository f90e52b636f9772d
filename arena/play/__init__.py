"""A person's games with bots: the seats, the hint, saving them, and a table for a browser."""
