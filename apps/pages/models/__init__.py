"""Models of the pages app."""

from apps.pages.models.content import AllowedHost, Page, Picture, Revision, Section
from apps.pages.models.imports import PageImport
from apps.pages.models.notices import Notice
from apps.pages.models.signing import LearnedExample, Line, Report, Request, SpelledWord

__all__ = [
    "AllowedHost",
    "LearnedExample",
    "Line",
    "Notice",
    "Page",
    "PageImport",
    "Picture",
    "Report",
    "Request",
    "Revision",
    "Section",
    "SpelledWord",
]
