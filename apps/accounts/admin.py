"""The admin screens for users, roles, failed sign-ins and the audit trail."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from axes.models import AccessAttempt
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.decorators import method_decorator
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from apps.accounts import lockout, privilege_checks
from apps.accounts.administrators import LastAdministratorError, protect_last_administrator
from apps.accounts.submissions import submit_once

admin.site.unregister([User, Group])


class ReadOnlyAdmin(ModelAdmin):
    """A ModelAdmin in which nobody may add, change or delete rows."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _refuse_removing_last_administrator(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Wrap a ModelAdmin's view so that a POST which leaves no administrator is rolled back."""

    @wraps(view)
    def guarded_view(model_admin: Any, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(model_admin, request, *args, **kwargs)
        try:
            with protect_last_administrator():
                return view(model_admin, request, *args, **kwargs)
        except LastAdministratorError as error:
            list(messages.get_messages(request))  # discards the view's message of success
            messages.error(request, f"Nothing was saved. {error}")
            return HttpResponseRedirect(request.get_full_path())

    return guarded_view


class PasswordResetForm(AdminPasswordChangeForm):
    """The admin's password form, which refuses to disable the last administrator's password."""

    def save(self, commit: bool = True) -> User:
        # Checked here, as the view goes on to replace the session, which a rollback would leave invalid.
        with protect_last_administrator():
            return super().save(commit)


class AccountModelAdmin(ModelAdmin):
    """A ModelAdmin whose views roll back any change that leaves no administrator."""

    changeform_view = _refuse_removing_last_administrator(ModelAdmin.changeform_view)
    changelist_view = _refuse_removing_last_administrator(ModelAdmin.changelist_view)
    delete_view = _refuse_removing_last_administrator(ModelAdmin.delete_view)


@admin.register(User)
@method_decorator(submit_once, name="add_view")
class UserAdmin(auth_admin.UserAdmin, AccountModelAdmin):
    form, add_form, change_password_form = UserChangeForm, UserCreationForm, PasswordResetForm
    list_display = ["username", "email", "roles", "is_active", "last_login"]
    list_filter = ["groups", "is_active"]
    filter_horizontal = []
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]
    fieldsets = [
        (
            None,
            {
                "fields": ["username", "password", "groups", "is_active"],
                "description": "Deactivating a user or changing their password ends their sessions and "
                "revokes their API tokens.",
            },
        ),
        ("Contact", {"fields": ["first_name", "last_name", "email"]}),
    ]

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        view = _refuse_removing_last_administrator(auth_admin.UserAdmin.user_change_password)
        return view(self, request, id, form_url)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def formfield_for_manytomany(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        roles = privilege_checks.get_manageable_roles(request.user)
        return db_field.formfield(queryset=roles, widget=CheckboxSelectMultiple, label="Roles", help_text="")

    def has_change_permission(self, request: Any, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and (
            not obj or privilege_checks.get_manageable_users(request.user).contains(obj)
        )

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Forbid deletion, which would cascade to the user's audit entries. Users are deactivated instead."""
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser or bool(form.cleaned_data["groups"])
        super().save_model(request, obj, form, change)

    def roles(self, user: User) -> str:
        """Return the names of the user's roles, for the list's column."""
        return "Administrator" if user.is_superuser else ", ".join(group.name for group in user.groups.all())


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, AccountModelAdmin):
    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **kwargs: Any) -> Any:
        permissions = privilege_checks.get_held_permissions(request.user)
        return super().formfield_for_manytomany(db_field, request, queryset=permissions, **kwargs)

    def has_change_permission(self, request: Any, obj: Group | None = None) -> bool:
        return super().has_change_permission(request, obj) and self._can_manage_role(request, obj)

    def has_delete_permission(self, request: Any, obj: Group | None = None) -> bool:
        return super().has_delete_permission(request, obj) and self._can_manage_role(request, obj)

    def _can_manage_role(self, request: Any, role: Group | None) -> bool:
        """Return whether the request's user has every permission of `role`. True if `role` is None."""
        return not role or privilege_checks.get_manageable_roles(request.user).contains(role)


@admin.register(AccessAttempt)
class FailedSignInAdmin(ReadOnlyAdmin):
    list_display = fields = ("username", "ip_address", "failures_since_start", "attempt_time")
    search_fields = ["username", "ip_address"]
    actions = ["lift"]

    def has_lift_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("axes.delete_accessattempt")

    @admin.action(description="Lift the lock-out of selected rows", permissions=["lift"])
    def lift(self, request: Any, attempts: QuerySet[AccessAttempt]) -> None:
        """Delete the selected failed sign-ins, which lifts their lock-outs."""
        lockout.lift_lockouts(request.user, attempts)
        self.message_user(request, "Those failures no longer count.")


@admin.register(LogEntry)
class AuditAdmin(ReadOnlyAdmin):
    list_display = fields = ("action_time", "user", "content_type", "object_repr", "action_code", "decision")
    list_filter = ["action__code", "user", "content_type"]
    list_select_related = ["action", "user", "content_type"]
    search_fields = ["object_repr", "change_message"]

    @admin.display(description="action", ordering="action__code")
    def action_code(self, entry: LogEntry) -> str:
        return str(getattr(entry, "action", ""))

    def decision(self, entry: LogEntry) -> str:
        """Return the entry's message, for the list's column."""
        return "Deleted." if entry.is_deletion() else entry.get_change_message()
