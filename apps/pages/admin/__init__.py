"""Register the admin classes of the pages app."""

from apps.pages.admin import hosts, pages, sections

__all__ = ["hosts", "pages", "sections"]
