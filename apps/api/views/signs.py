"""The API's endpoint for searching the dictionary."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.mixins import ListModelMixin

from apps.api.permissions import ANYONE
from apps.api.serializers.signs import SignSearchSerializer, SignSerializer
from apps.api.sign_search import find_signs
from apps.api.views.base import ApiViewSet


@extend_schema_view(list=extend_schema(summary="Search the dictionary", parameters=[SignSearchSerializer]))
class SignViewSet(ListModelMixin, ApiViewSet):
    serializer_class = SignSerializer
    rules = {"list": ANYONE}

    def get_queryset(self) -> QuerySet[Any]:
        return find_signs(
            self.request.user, self.validate_data(SignSearchSerializer, self.request.query_params)["q"]
        )
