"""Playing games between running programs.

    table -> seat (requests, clock, faults) -> pipes (and replies) -> bots.sandbox.Child

A bot's failing is a `BotFault`. The machine's is a `HostError`. They never share a type.
"""
