"""The API's endpoints for glossing text."""

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.glossing import get_gloss_jobs, request_glosses
from apps.api.permissions import ANY_TOKEN
from apps.api.serializers.jobs import GlossesSerializer, PendingSerializer, TextSerializer
from apps.api.views.base import ApiViewSet
from apps.api.views.pending import build_job_response, wait_for_quick_result
from apps.jobs.models import Job

_RESPONSES = {200: GlossesSerializer, 202: PendingSerializer}


class GlossViewSet(ApiViewSet):
    lookup_value_regex = r"\d{1,18}"
    rules = {"create": ANY_TOKEN, "retrieve": ANY_TOKEN}
    work_actions = ("create",)

    def get_queryset(self) -> QuerySet[Job]:
        return get_gloss_jobs(self.request.user)

    @extend_schema(summary="Gloss English text", request=TextSerializer, responses=_RESPONSES)
    def create(self, request: Request) -> Response:
        text = self.validate_data(TextSerializer, request.data)["text"]
        return self._build_response(wait_for_quick_result(request_glosses(request.user, text)))

    @extend_schema(
        summary="Collect glosses that were not ready at once",
        parameters=[OpenApiParameter("id", OpenApiTypes.INT, "path")],
        responses=_RESPONSES,
    )
    def retrieve(self, request: Request, pk: str) -> Response:
        return self._build_response(self.get_object())

    def _build_response(self, job: Job) -> Response:
        """Return the glosses that `job` produced, or 202 while it is active."""
        return build_job_response(self.request, job, reverse("api:gloss-detail", args=[job.pk]), job.result)
