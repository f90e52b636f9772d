"""Installs conda-forge's .NET SDK in the folder that is named. Debian has no package of it."""

import asyncio
import sys

import rattler


async def fetch(folder: str) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["dotnet-sdk=10"], virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)


asyncio.run(fetch(sys.argv[1]))
