"""Records of form submissions and temporary passwords."""

from django.conf import settings
from django.db import models


class FormSubmission(models.Model):
    """A form submission that succeeded. `apps.accounts.submissions` answers its repeats from this row."""

    key = models.CharField(max_length=64, primary_key=True)
    result_url = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class TemporaryPassword(models.Model):
    """Marks a user whose password was printed by a command, and so may be in a log."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Temporary password of {self.user}"
