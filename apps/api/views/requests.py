"""The API's endpoints for requests to sign a page."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers.jobs import NewRequestSerializer, RequestFilterSerializer, SigningRequestSerializer
from apps.api.views.base import ApiViewSet
from apps.pages import models
from apps.pages.actions.request_signing import (
    cancel_request,
    request_gpu_version,
    request_signing,
    retry_request,
)
from sanketvaani.errors import InputError


@extend_schema_view(
    list=extend_schema(summary="List requests for signing", parameters=[RequestFilterSerializer]),
    retrieve=extend_schema(summary="A request's state and progress"),
)
class SigningRequestViewSet(ListModelMixin, RetrieveModelMixin, ApiViewSet):
    queryset = models.Request.objects.select_related("job", "revision__page").defer(
        "revision__body", "revision__passages", "revision__text", "revision__search"
    )
    serializer_class = SigningRequestSerializer
    lookup_value_regex = r"\d{1,18}"
    # Interpreters may ask for signing too, so `request_signing` decides who else is refused.
    rules = dict.fromkeys(["list", "retrieve", "create"], "pages.view_request")
    rules |= dict.fromkeys(["cancel", "retry"], "pages.sign_page")
    work_actions = ("create", "retry")

    def filter_queryset(self, queryset: QuerySet[models.Request]) -> QuerySet[models.Request]:
        filters = self.validate_data(RequestFilterSerializer, self.request.query_params)
        return queryset.filter(revision__page__slug=filters["slug"]) if filters else queryset

    @extend_schema(
        summary="Request the signed version of a page's draft, or its GPU version",
        request=NewRequestSerializer,
        responses={202: SigningRequestSerializer},
    )
    def create(self, request: Request) -> Response:
        fields = self.validate_data(NewRequestSerializer, request.data)
        create_request = request_gpu_version if fields["gpu"] else request_signing
        data = self.get_serializer(create_request(request.user, fields["page"])).data
        return Response(data, 202, headers={"Location": data["url"]})

    @extend_schema(summary="Cancel a request, keeping the sentences that it has made", request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel the signing request, and return it."""
        if not cancel_request(request.user, self.get_object()):
            raise InputError("This request has ended already.")
        return self.retrieve(request)

    @extend_schema(summary="Retry a failed or cancelled request", request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        """Queue a failed or cancelled signing request again, and return it."""
        if not retry_request(request.user, self.get_object()):
            raise InputError("Only a failed or cancelled request can be retried.")
        return self.retrieve(request)
