"""URLs of the signing, review and wanted-signs screens."""

from django.urls import path

from apps.pages.admin_views import lists, review, signing

app_name = "pages"
urlpatterns = [
    path("signing/<int:pk>/", signing.show_signing_screen, name="signing"),
    path("review/", lists.list_pages_to_review, name="to_review"),
    path("review/<int:pk>/", review.show_review_screen, name="review"),
    path("review/lines/<int:pk>", review.review_line, name="line"),
    path("review/videos/<int:pk>.mp4", review.serve_video, name="video"),
    path("review/takes", review.search_takes, name="takes"),
    path("review/sentences", review.search_sentences, name="sentences"),
    path("wanted/", lists.list_wanted_signs, name="wanted"),
]
