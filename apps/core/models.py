"""The table that adds action codes to the admin's log."""

from django.contrib.admin.models import LogEntry
from django.db import models


class AuditAction(models.Model):
    """The action code of an audit entry. Entries that Django's own admin views write have none."""

    entry = models.OneToOneField(LogEntry, models.CASCADE, primary_key=True, related_name="action")
    code = models.CharField("action", max_length=100, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code
