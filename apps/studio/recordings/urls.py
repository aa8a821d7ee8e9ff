"""The URLs for uploading recordings and editing their sentences."""

from django.urls import path

from apps.studio.recordings import sentence_views, upload_views

app_name = "recording"
urlpatterns = [
    path("", upload_views.show_upload_screen, name="add"),
    path("prompts/", upload_views.show_prompt_sheet, name="prompts"),
    path("webcam/", upload_views.show_webcam_screen, name="webcam"),
    path("uploads", upload_views.start_upload, name="begin"),
    path("uploads/<int:pk>", upload_views.upload_part, name="part"),
    path("uploads/<int:pk>/discard", upload_views.cancel_upload, name="discard"),
    path("<int:pk>/", sentence_views.edit_sentences, name="sentences"),
]
