"""The review of a bot: where its points went, and which of its decisions cost it."""
