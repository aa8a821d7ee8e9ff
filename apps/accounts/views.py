"""The view in which a user replaces a temporary password."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from apps.accounts.temporary_passwords import LIFETIME, NewPasswordForm, get_pending_password, is_expired
from apps.core import audit


@sensitive_post_parameters()
@never_cache
def choose_password(request: HttpRequest) -> HttpResponse:
    """Replace the temporary password that this session has entered, and sign the user in."""
    next_url = request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(next_url, request.get_host(), request.is_secure()):
        next_url = settings.LOGIN_REDIRECT_URL
    if not (pending := get_pending_password(request)):
        return redirect(next_url if request.user.is_authenticated else settings.LOGIN_URL)
    user: User = pending.user
    form = NewPasswordForm(user, request.POST if request.method == "POST" else None)
    if not is_expired(pending) and form.is_valid():
        with transaction.atomic():
            form.save()
            audit.record_action(
                user, user, "Replaced their temporary password.", action="user.choose_password"
            )
        request.session.flush()
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect(next_url)
    context = {
        "form": form,
        "username": user.username,
        "is_expired": is_expired(pending),
        "lifetime_days": LIFETIME.days,
    }
    return render(request, "registration/choose_password.html", context)
