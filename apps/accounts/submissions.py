"""Makes form submissions idempotent under a double click or a reload."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.accounts.models import FormSubmission

RETENTION = timedelta(days=30)


def submit_once(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorate a view so that a repeat of a successful POST redirects to the first one's result.

    A POST succeeded if its response is a redirect, or has a `Content-Location` header that names the
    result. Any other response, such as a form with errors, leaves the submission free to run again.
    The view runs in one transaction with the record of its submission. A request without the
    `csrfmiddlewaretoken` field did not come from a rendered form, and always runs.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *args, **kwargs)
        key = _compute_submission_key(request)
        FormSubmission.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()
        with transaction.atomic():
            # A concurrent repeat blocks on the primary key until this transaction ends.
            submission, is_new = FormSubmission.objects.get_or_create(key=key)
            if not is_new:
                messages.info(request, "This form was sent twice. It was carried out once.")
                return HttpResponseRedirect(submission.result_url)
            response = view(request, *args, **kwargs)
            if result_url := response.get("Location") or response.get("Content-Location"):
                submission.result_url = result_url
                submission.save(update_fields=["result_url"])
            else:
                submission.delete()
            return response

    return wrapper


def _compute_submission_key(request: HttpRequest) -> str:
    """Hash the user, URL, fields and files of `request`.

    Django masks the `csrfmiddlewaretoken` field afresh each time it renders a form. A form that is opened
    again therefore has a new key even with the same values, and templates need no field of their own.
    """
    file_digests = []
    for field_name, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            file_digests.append((field_name, upload.name, digest.hexdigest()))
    content = [request.user.pk, request.get_full_path(), list(request.POST.lists()), file_digests]
    return salted_hmac("form submission", json.dumps(content), algorithm="sha256").hexdigest()
