"""The record of a page's import."""

from django.db import models

from apps.pages.models.content import Page, Revision


class PageImport(models.Model):
    """The document that a page was last imported from, so that importing it again makes no second page."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="source_import")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")  # the one that the import saved
    source = models.TextField()  # an absolute path, a URL, or an upload's file name
    page_ranges = models.TextField(blank=True)  # the chosen pages of a PDF
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of the document's bytes
    notes = models.JSONField(default=list)
    imported_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Import of {self.page}"
