"""The organiser's tools. The commands and the organiser's page both call these."""
