"""The API's endpoints for sections and pages."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.editing import apply_edits, save_edit
from apps.api.permissions import ANYONE
from apps.api.serializers.edits import (
    EditSerializer,
    NewPageSerializer,
    PageFilterSerializer,
    PublishSerializer,
)
from apps.api.serializers.jobs import PendingSerializer
from apps.api.serializers.pages import (
    EstimateSerializer,
    PageBriefSerializer,
    PageSerializer,
    SavedPageSerializer,
    SectionSerializer,
)
from apps.api.views.base import ApiViewSet
from apps.api.views.pending import build_job_response, wait_for_quick_result
from apps.pages.actions import publish as publishing
from apps.pages.actions.request_signing import request_estimate
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Page, Revision, Section
from apps.pages.public.cards import search_pages
from apps.pages.public.playback import can_view_drafts
from sanketvaani.errors import InputError

_DEFERRED_LIST_FIELDS = [
    f"{revision}__{field}"
    for revision in ("live", "draft")
    for field in ("body", "passages", "text", "search", "estimate")
]


@extend_schema_view(list=extend_schema(summary="List the sections"))
class SectionViewSet(ListModelMixin, ApiViewSet):
    queryset = Section.objects.all()
    serializer_class = SectionSerializer
    rules = {"list": ANYONE}


@extend_schema_view(
    list=extend_schema(summary="List or search pages", parameters=[PageFilterSerializer]),
    retrieve=extend_schema(summary="Read a page, with its public video"),
)
class PageViewSet(ListModelMixin, RetrieveModelMixin, ApiViewSet):
    lookup_field = "slug"
    lookup_value_regex = r"[-\w]+"
    rules = {
        "list": ANYONE,
        "retrieve": ANYONE,
        "create": "pages.add_page",
        "partial_update": "pages.change_page",
        "estimate": "pages.view_page",
        "publish": "pages.publish_page",
        "publish_when_approved": "pages.publish_page",
        "unpublish": "pages.publish_page",
    }
    work_actions = ("create", "partial_update", "estimate")

    def get_serializer_class(self) -> type:
        return PageBriefSerializer if self.action == "list" else PageSerializer

    def get_queryset(self) -> QuerySet[Page]:
        pages = Page.objects.all() if can_view_drafts(self.request.user) else Page.objects.filter_live()
        return pages.select_related("section", "live", "draft").order_by("-pk")

    def filter_queryset(self, queryset: QuerySet[Page]) -> QuerySet[Page]:
        if self.action != "list":
            return queryset
        filters = self.validate_data(PageFilterSerializer, self.request.query_params)
        if "q" in filters:
            queryset = search_pages(filters["q"]).select_related("draft")
        if "section" in filters:
            queryset = queryset.filter(section__slug=filters["section"])
        return queryset.defer(*_DEFERRED_LIST_FIELDS)

    @extend_schema(summary="Create a draft", request=NewPageSerializer, responses={201: SavedPageSerializer})
    def create(self, request: Request) -> Response:
        fields = self.validate_data(NewPageSerializer, request.data)
        content, notes = apply_edits(request.user, Content(""), fields)
        return self._build_saved_response(
            create_page(request.user, fields["section"], content, fields.get("slug", "")), notes, 201
        )

    @extend_schema(summary="Save a new draft", request=EditSerializer, responses=SavedPageSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        page, fields = self.get_object(), self.validate_data(EditSerializer, request.data)
        content, notes = apply_edits(
            request.user, Content.from_revision(_get_revision(page, fields["base"])), fields
        )
        cancelled_id = save_edit(request.user, page, content, fields["base"])
        return self._build_saved_response(page, notes, 200, cancelled_id)

    @extend_schema(
        summary="Estimate the draft's length and fingerspelling",
        responses={200: EstimateSerializer, 202: PendingSerializer},
    )
    @action(detail=True)
    def estimate(self, request: Request, slug: str) -> Response:
        """Return the draft's estimate, or 202 while a worker computes it."""
        draft = self.get_object().draft
        job = wait_for_quick_result(request_estimate(request.user, draft))
        draft.refresh_from_db(fields=["estimate"])
        return build_job_response(request, job, request.path, draft.estimate)

    @extend_schema(
        summary="Publish now, with gaps where video is not approved, and request signing for them",
        request=PublishSerializer,
    )
    @action(["post"], detail=True)
    def publish(self, request: Request, slug: str) -> Response:
        """Publish the named revision now, and return the page."""
        return self._publish_revision(request, publishing.publish_revision)

    @extend_schema(summary="Publish once every sentence is approved", request=PublishSerializer)
    @action(["post"], detail=True, url_path="publish-when-approved")
    def publish_when_approved(self, request: Request, slug: str) -> Response:
        return self._publish_revision(request, publishing.publish_when_approved)

    @extend_schema(summary="Take a page and its video down", request=None)
    @action(["post"], detail=True)
    def unpublish(self, request: Request, slug: str) -> Response:
        """Unpublish the page, and return it."""
        publishing.unpublish_page(request.user, self.get_object())
        return self.retrieve(request)

    def _publish_revision(self, request: Request, publish: Callable[[User, Revision], None]) -> Response:
        """Call `publish` with the revision that the request names, and return the page."""
        page, fields = self.get_object(), self.validate_data(PublishSerializer, request.data)
        publish(request.user, _get_revision(page, fields["revision"]))
        return self.retrieve(request)

    def _build_saved_response(
        self, page: Page, notes: list[str], status: int, cancelled_id: int | None = None
    ) -> Response:
        """Return the saved `page`, with `notes` and the id of a revision whose publication was cancelled."""
        context: dict[str, Any] = self.get_serializer_context() | {
            "notes": notes,
            "cancelled_publication": cancelled_id,
        }
        return Response(SavedPageSerializer(page, context=context).data, status)


def _get_revision(page: Page, pk: int) -> Revision:
    """Return revision `pk` of `page`. Raise InputError if the page has no such revision."""
    if not (revision := page.revisions.filter(pk=pk).first()):
        raise InputError(f"This page has no revision {pk}.")
    return revision
