"""A contestant's program, from what was handed in to a running, confined process.

    Entry --admit--> Bot --prepare--> Launch --start--> Child

`admit` fixes its files (source/) and reads them (languages/). `prepare` fetches (packages/),
builds, and asks a sandbox for the launch. A `Bot` means the same on every machine. A `Launch` holds
one machine's paths.
"""
