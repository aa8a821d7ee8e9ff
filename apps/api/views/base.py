"""The base class of the API's view sets."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.viewsets import GenericViewSet

from apps.api.permissions import ActionRulePermission


class ApiViewSet(GenericViewSet):
    rules: dict[str, str] = {}  # for each action: ANYONE, ANY_TOKEN or a permission
    work_actions: tuple[str, ...] = ()  # actions that also count against the `work` rate limit

    permission_classes = [ActionRulePermission]
    http_method_names = ["get", "head", "post", "patch"]

    def validate_data(self, serializer_class: type[Serializer], data: Any) -> dict[str, Any]:
        """Return `data` as validated by `serializer_class`. Invalid data raises ValidationError (400)."""
        serializer = serializer_class(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response["Cache-Control"] = "no-store"  # video can be pulled at any moment
        response["Access-Control-Allow-Origin"] = "*"  # safe, as no cookie is ever read
        return super().finalize_response(request, response, *args, **kwargs)
