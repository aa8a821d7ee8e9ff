"""The screen on which an administrator records a withdrawal and requests erasure."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from apps.consent.actions.erase_signer import request_erasure
from apps.consent.actions.recall_clip import find_pages_showing
from apps.consent.actions.withdraw_signer import get_signer_clips, withdraw_signer
from apps.consent.forms import WithdrawalForm
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.storage import get_media_store
from apps.dictionary.models import Signer
from apps.dictionary.originals import find_erasable_orphans


@admin_permission_required("dictionary.change_signer")
def show_withdrawal(request: Any, pk: int) -> HttpResponse:
    """Show the withdrawal screen. A confirmed POST withdraws the signer or, after that, requests erasure."""
    signer = get_object_or_404(Signer, pk=pk)
    if request.method == "POST":
        form = WithdrawalForm(signer, request.POST)
        if not form.is_valid():
            messages.error(request, "That is not this signer's name. Nothing was done.")
        elif signer.withdrawn_at and form.cleaned_data["step"] == "withdraw":
            messages.info(request, f"The withdrawal of {signer} is recorded already.")
        elif signer.withdrawn_at:
            return redirect("admin:jobs_job_change", request_erasure(request.user, signer).pk)
        else:
            pages = "; ".join(map(str, withdraw_signer(request.user, signer))) or "none"
            messages.success(request, f"{signer} is off the site. Pages that lost video: {pages}.")
        return redirect("withdrawal", pk)
    affected_pages = find_pages_showing(get_signer_clips(signer))
    orphan_count = len(find_erasable_orphans(get_media_store(), [signer])) if signer.withdrawn_at else 0
    title = f"Withdrawal: {signer}"
    return render_admin_screen(
        request,
        "consent/withdrawal.html",
        title,
        signer=signer,
        pages=affected_pages,
        orphan_count=orphan_count,
    )
