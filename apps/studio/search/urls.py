"""The URLs of the search and look-alike screens."""

from django.urls import path

from apps.studio.search import views

app_name = "searching"
urlpatterns = [
    path("", views.show_search_screen, name="search"),
    path("upload", views.start_video_search, name="upload"),
    path("look-alikes/", views.show_look_alikes, name="alike"),
]
