"""The commands, with a thin module for each. A module is imported only when its command runs."""
