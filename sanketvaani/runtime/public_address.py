"""Parses the site's public URL, which an HTTPS proxy serves."""

import os
import re

from sanketvaani.errors import InputError

_URL_PATTERN = re.compile(r"https://([a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(:\d{1,5})?/?")


def get_public_host() -> tuple[str, str] | None:
    """Return the host name in SANKETVAANI_URL and its Host header, or None if the variable is unset.

    The header includes the port unless that is 443.
    """
    if not (url := os.environ.get("SANKETVAANI_URL", "").strip()):
        return None
    if not (match := _URL_PATTERN.fullmatch(url.lower())):
        raise InputError(f"SANKETVAANI_URL must look like https://signs.example.org, not {url!r}.")
    name, port = match.groups("")
    return name, name if port == ":443" else name + port
