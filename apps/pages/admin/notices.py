"""The view that dismisses a stored notice."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from apps.core.forms import get_valid_fields
from apps.pages.admin.forms import DismissNoticeForm
from apps.pages.models import Notice


@require_POST
def dismiss_notice(request: HttpRequest) -> HttpResponse:
    """Delete the user's own notice whose id is in `notice`, and redirect to the local path in `next`."""
    fields = get_valid_fields(DismissNoticeForm(request.POST))
    if fields["notice"]:
        Notice.objects.filter(recipient_id=request.user.pk, pk=fields["notice"]).delete()
    return redirect(fields["next"] or "admin:index")
