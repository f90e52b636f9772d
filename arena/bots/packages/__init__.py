"""The packages that a bot depends on.

    a manifest --> Needs --fetch--> Environment

Fetching runs outside the sandbox, so an installer is never given a bot's own files: only the
names, versions and hashes that were read from them. It runs no package's code.

A failure is the bot's only if it is of a kind that is known to be. Any other is a `HostError`.
"""
