"""Games as JSON lines: writing them, reading them back, and refereeing them again."""
