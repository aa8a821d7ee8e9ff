"""URLs of the "Sign a text" page and its video."""

from django.urls import path

from apps.signing import views

app_name = "signing"
urlpatterns = [
    path("sign/", views.compose_text, name="compose"),
    path("sign/<uuid:pk>/", views.show_result, name="result"),
    path("sign/<uuid:pk>/video.mp4", views.serve_video, name="video"),
    path("sign/<uuid:pk>/captions.vtt", views.serve_captions, name="captions"),
]
