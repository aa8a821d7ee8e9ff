"""Skip a new site's first signs and sample pages."""

from sanketvaani.runtime.startup_hooks import register_setup_hook

register_setup_hook("content", lambda signs: "The fault run imports its own signs.")
