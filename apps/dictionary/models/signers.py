"""Signers, with their consent or licence."""

import hashlib
from collections.abc import Collection
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Lower

from sanketvaani.errors import InputError


class SignerQuerySet(models.QuerySet["Signer"]):
    def filter_selectable(self, selected_ids: Collection[int | None] = ()) -> SignerQuerySet:
        """Keep the named signers and those in `selected_ids`. There can be as many unnamed signers as
        clips.
        """
        return self.filter(~Q(name="") | Q(pk__in=selected_ids))

    def filter_lacking_permission(self) -> SignerQuerySet:
        """Return the signers whose consent or licence can still be recorded, so none who has withdrawn."""
        return self.filter(permission=Signer.Permission.NONE, withdrawn_at=None)


class Signer(models.Model):
    class Permission(models.TextChoices):
        NONE = "none", "None on record"
        CONSENT = "consent", "The signer's consent"
        LICENCE = "licence", "A licence"

    name = models.CharField(max_length=200, blank=True, help_text="Blank if nobody has said who this is.")
    permission = models.CharField(
        max_length=10,
        choices=Permission,
        default=Permission.NONE,
        help_text="What allows us to publish them.",
    )
    terms = models.TextField(
        blank=True,
        help_text="The licence's name, or what was consented to and where the signed form is kept.",
    )
    given_on = models.DateField(null=True, blank=True)
    credit = models.CharField(
        max_length=300, blank=True, help_text="Shown with every video that they are in."
    )
    rest_clip = models.ForeignKey(
        "Clip",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"rests_before": True},
        help_text="Their sentences start and end on this clip's first picture.",
    )
    withdrawn_at = models.DateTimeField("withdrew", null=True, editable=False)
    erasure_requested_at = models.DateTimeField(null=True, editable=False)
    look = models.JSONField(null=True, editable=False)  # the colours to which their recordings are matched
    is_practice = models.BooleanField("practice figure", default=False, editable=False)

    objects = SignerQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                condition=~Q(name=""),
                name="one_signer_a_name",
                violation_error_message="Another signer has this name.",
            ),
            models.CheckConstraint(
                condition=Q(permission="none") | ~Q(terms=""),
                name="permission_has_terms",
                violation_error_message="Give the terms of the consent or licence.",
            ),
        ]

    def __str__(self) -> str:
        return self.name or f"Unnamed signer {self.pk}"

    def save(self, **options: Any) -> None:
        """Refuse to give permission to a signer who has withdrawn, even since this instance was loaded."""
        fields = options.get("update_fields")
        with transaction.atomic():
            if self.pk and self.permission != self.Permission.NONE and (not fields or "permission" in fields):
                stored = Signer.objects.filter(pk=self.pk).select_for_update(no_key=True)
                if stored.values_list("withdrawn_at", flat=True).first():
                    raise InputError(f"{self} has withdrawn, so no consent or licence can be recorded.")
            super().save(**options)

    @property
    def name_hash(self) -> str:
        """Identify the signer in files outside the database. It is blank for an unnamed signer."""
        return self.name and hashlib.sha256(self.name.lower().encode()).hexdigest()

    @property
    def public_credit(self) -> str:
        """The credit line, with the licence's name if there is one. The terms of a consent are private."""
        if self.permission != self.Permission.LICENCE:
            return self.credit
        return f"{self.credit} ({self.terms})" if self.credit else self.terms
