"""Authorises each API action by the rule that its view set declares."""

from typing import Any

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

ANYONE, ANY_TOKEN = "anyone", "any token"


class ActionRulePermission(BasePermission):
    """Applies the view's entry in `rules` for the action. An action with none is refused to everyone."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if view.action is None:
            return True  # the path has no such method, which DRF answers with 405
        rule = view.rules.get(view.action)
        if rule in (ANYONE, ANY_TOKEN):
            return rule == ANYONE or request.user.is_authenticated
        return bool(rule) and request.user.has_perm(rule)
