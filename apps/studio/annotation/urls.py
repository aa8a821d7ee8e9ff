"""The URLs of the annotation editor."""

from django.urls import path

from apps.studio.annotation import views

app_name = "annotating"
urlpatterns = [
    path("<int:pk>/", views.show_editor, name="editor"),
    path("<int:pk>.mp4", views.serve_video, name="video"),
    path("<int:pk>/marks", views.save_posted_marks, name="marks"),
    path("<int:pk>/propose", views.request_proposal, name="propose"),
    path("<int:pk>/closest", views.request_closest_signs, name="closest"),
    path("senses", views.list_senses, name="senses"),
]
