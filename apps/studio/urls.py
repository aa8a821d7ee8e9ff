"""The URLs of the studio's screens."""

from django.urls import include, path

urlpatterns = [
    path("", include("apps.consent.urls")),
    path("record/", include("apps.studio.recordings.urls")),
    path("annotate/", include("apps.studio.annotation.urls")),
    path("exchange/", include("apps.studio.exchange.urls")),
    path("curate/", include("apps.studio.curation.urls")),
    path("search/", include("apps.studio.search.urls")),
]
