"""Adds each action's access rule to the OpenAPI schema."""

from typing import Any

from drf_spectacular import openapi

from apps.api.permissions import ANYONE


class AutoSchema(openapi.AutoSchema):
    def get_auth(self) -> list[Any]:
        return [*super().get_auth(), *([{}] if self._get_access_rule() == ANYONE else [])]

    def get_description(self) -> str:
        return f"Allowed to: {self._get_access_rule()}."

    def _get_access_rule(self) -> str:
        return self.view.rules[self.view.action]
