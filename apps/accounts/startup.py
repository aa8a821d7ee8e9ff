"""Registers the creation of a new site's first administrator."""

from apps.accounts.administrators import ensure_administrator
from sanketvaani.runtime.startup_hooks import register_setup_hook

register_setup_hook("administrator", lambda signs: ensure_administrator())
