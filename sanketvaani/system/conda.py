"""Download conda-forge packages. Run as `python -m ... install|extract DIRECTORY PREFIX SPEC...`."""

import asyncio
import os
import sys
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

CHANNELS = ["conda-forge"]


async def install_packages(directory: Path, prefix: Path, specs: list[str]) -> None:
    """Install `specs` and their dependencies in `directory`, to be run after it is renamed to `prefix`."""
    records = await rattler.solve(
        CHANNELS,
        specs,
        gateway=rattler.Gateway(cache_dir=directory.with_name("index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        directory,
        alternative_target_prefix=prefix,
        cache_dir=directory.with_name("packages"),
        show_progress=False,
    )


async def extract_package(directory: Path, specs: list[str]) -> None:
    """Unpack the newest matching data package, without its dependencies."""
    gateway = rattler.Gateway(cache_dir=directory.with_name("index"))
    result = await gateway.query(CHANNELS, ["noarch"], specs, recursive=False)
    newest = max((record for records in result for record in records), key=lambda record: record.version)
    await download_and_extract(rattler.Client(), newest.url, directory, newest.sha256)


if __name__ == "__main__":
    action, directory, prefix, *specs = sys.argv[1:]
    try:
        asyncio.run(
            install_packages(Path(directory), Path(prefix), specs)
            if action == "install"
            else extract_package(Path(directory), specs)
        )
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
        os._exit(1)
    # rattler's threads outlive the event loop, and can crash an interpreter that is shutting down.
    os._exit(0)
