"""Registers the creation of a new site's first signs and sample pages."""

from apps.pages.samples import create_initial_content
from sanketvaani.runtime.startup_hooks import register_setup_hook

register_setup_hook("content", create_initial_content)
