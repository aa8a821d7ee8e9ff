"""The admin screens for API tokens, webhooks and webhook deliveries."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html_join
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminURLInputWidget

from apps.accounts.admin import ReadOnlyAdmin
from apps.accounts.privilege_checks import get_manageable_users
from apps.accounts.submissions import submit_once
from apps.api.models import Delivery, Token, Webhook
from apps.api.tokens import issue_token, revoke_token
from apps.api.webhooks.queueing import resend_delivery, send_ping
from apps.pages.events import Event


@admin.register(Token)
@method_decorator(submit_once, name="add_view")
class TokenAdmin(ReadOnlyAdmin):
    list_display = ["name", "user", "start", "created_at", "used_at", "revoked_at"]
    list_select_related = ["user"]
    fieldsets = [
        (
            None,
            {
                "fields": ["name", "user"],
                "description": "A token's text is shown only once. If you did not copy it, "
                "revoke the token in the list and make another.",
            },
        )
    ]
    actions = ["revoke"]

    class Media:
        js = [forms.Script("js/submit_once.js", type="module")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("api.add_token")

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("api.change_token")

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        return super().formfield_for_foreignkey(
            db_field, request, queryset=get_manageable_users(request.user)
        )

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        token, obj.text = issue_token(request.user, obj.user, obj.name)
        obj.pk = token.pk

    def log_addition(self, request: HttpRequest, obj: Token, message: Any) -> Any:
        """Write nothing, as `issue_token` has written the audit entry."""

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        # A page of its own: a message would pass through a cookie or the session's table.
        context = {**self.admin_site.each_context(request), "title": "New API token", "token": obj}
        headers = {"Content-Location": reverse("admin:api_token_change", args=[obj.pk])}
        return TemplateResponse(request, "admin/api/token_made.html", context, headers=headers)

    @admin.action(description="Revoke selected tokens", permissions=["revoke"])
    def revoke(self, request: Any, tokens: QuerySet[Token]) -> None:
        self.message_user(request, f"Revoked {sum(revoke_token(request.user, token) for token in tokens)}.")


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(
        choices=[(event.value, event.value) for event in Event],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


@admin.register(Webhook)
@method_decorator(submit_once, name="add_view")
@method_decorator(submit_once, name="changelist_view")
class WebhookAdmin(ModelAdmin):
    form = WebhookForm
    list_display = ["url", "events", "is_active"]
    formfield_overrides = {models.URLField: {"assume_scheme": "https", "widget": UnfoldAdminURLInputWidget}}
    readonly_fields = ["secret"]
    actions = ["ping"]

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> Any:
        return ["url", "events", "is_active", *(["secret"] if obj else [])]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        """Let deletion cascade to the webhook's deliveries, although nobody may delete one directly."""
        deleted_objects, counts, _, protected = super().get_deleted_objects(objs, request)
        return deleted_objects, counts, set(), protected

    @admin.action(description="Send a ping to selected webhooks", permissions=["change"])
    def ping(self, request: Any, webhooks: QuerySet[Webhook]) -> None:
        for webhook in webhooks:
            send_ping(request.user, webhook)
        self.message_user(request, "Queued. The outcome will be under Webhook deliveries.")


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "event", "webhook", "status", "last_outcome", "due_at"]
    list_filter = ["state", "event", "webhook"]
    list_select_related = ["webhook"]
    fields = ["id", "webhook", "event", "status", "history", "due_at", "body"]
    actions = ["resend_deliveries"]

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("api.change_webhook")

    @display(description="State", label={"Pending": "info", "Delivered": "success", "Failed": "danger"})
    def status(self, delivery: Delivery) -> str:
        return delivery.get_state_display()

    def last_outcome(self, delivery: Delivery) -> str:
        return delivery.attempts[-1]["outcome"] if delivery.attempts else "-"

    @admin.display(description="Attempts")
    def history(self, delivery: Delivery) -> str:
        """Return the time and outcome of each attempt as HTML."""
        return format_html_join("", "<div>{at}: {outcome}</div>", delivery.attempts)

    @admin.action(description="Resend selected failed deliveries", permissions=["resend"])
    def resend_deliveries(self, request: Any, deliveries: QuerySet[Delivery]) -> None:
        self.message_user(
            request, f"Queued {sum(resend_delivery(request.user, each) for each in deliveries)}."
        )
