"""The URLs of the probes and the metrics."""

from django.urls import path

from apps.health import views
from sanketvaani.runtime.supervisor import LIVENESS_ROUTE

app_name = "health"
urlpatterns = [
    path(LIVENESS_ROUTE, views.get_liveness, name="live"),
    path("health/ready", views.get_readiness, name="ready"),
    path("metrics", views.get_metrics, name="metrics"),
]
