"""The URLs of the API and of its reference."""

from django.urls import path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from apps.api.views.glosses import GlossViewSet
from apps.api.views.pages import PageViewSet, SectionViewSet
from apps.api.views.requests import SigningRequestViewSet
from apps.api.views.signs import SignViewSet

router = SimpleRouter()
router.register("sections", SectionViewSet, "section")
router.register("pages", PageViewSet, "page")
router.register("requests", SigningRequestViewSet, "request")
router.register("glosses", GlossViewSet, "gloss")
router.register("signs", SignViewSet, "sign")

app_name = "api"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:docs", http_method_names=["get", "head"]), name="root"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    *router.urls,
]
