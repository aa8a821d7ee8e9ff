"""The URLs of the dashboard and of the rename and merge screens."""

from django.urls import path

from apps.studio.curation import dashboard, merge_views

app_name = "curating"
urlpatterns = [
    path("", dashboard.show_dashboard, name="dashboard"),
    path("glosses/<int:pk>/rename", merge_views.rename_gloss, name="rename"),
    path("glosses/merge", merge_views.merge_glosses, name="merge_glosses"),
    path("senses/merge", merge_views.merge_senses, name="merge_senses"),
]
