"""URLs of the raters' screens and videos."""

from django.urls import path

from apps.studies import views

app_name = "studies"
urlpatterns = [
    path("<slug:key>/", views.rate_study, name="rate"),
    path("<slug:key>/<slug:rater>/<int:item>/<slug:letter>.mp4", views.serve_video, name="video"),
]
