"""The contest site. It never runs a bot: builds, checks and games are jobs in other processes."""
