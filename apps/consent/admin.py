"""Adds the link to the withdrawal screen to the dictionary's signer admin."""

from typing import Any

from django.contrib import admin

from apps.dictionary.admin.signers import SignerAdmin
from apps.dictionary.models import Signer

admin.site.unregister(Signer)


@admin.register(Signer)
class ConsentSignerAdmin(SignerAdmin):
    change_form_before_template: Any = "consent/signer_links.html"
