"""Skips the sample pages, whose jobs would delay the tests' own."""

from sanketvaani.runtime.startup_hooks import register_setup_hook

register_setup_hook("content", lambda signs: "The tests import their own signs.")
