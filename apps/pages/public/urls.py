"""URLs of the public site."""

from django.urls import path

from apps.pages.public.views import browsing, dictionary, embedding, media, reporting, watching

app_name = "public"
urlpatterns = [
    path("", browsing.show_home, name="home"),
    path("sections/<slug:slug>/", browsing.show_section, name="section"),
    path("search/", browsing.show_search_results, name="search"),
    path("pages/<slug:slug>/", watching.show_page, name="page"),
    path("pages/<slug:slug>/report/", reporting.handle_report_form, name="report"),
    path("pages/<slug:slug>/embed/", embedding.show_embedded_player, name="embed"),
    path("pages/<slug:slug>/<slug:version>/<slug:rendition>.mp4", media.serve_video, name="video"),
    path("pages/<slug:slug>/<slug:version>/<slug:kind>.vtt", media.serve_captions, name="captions"),
    path("pages/<slug:slug>/<slug:digest>/<slug:rendition>.webp", media.serve_poster, name="poster"),
    path("preview/<int:revision>/", watching.show_preview, name="preview"),
    path(
        "preview/<int:revision>/<slug:version>/<slug:rendition>.mp4", media.serve_video, name="preview-video"
    ),
    path(
        "preview/<int:revision>/<slug:version>/<slug:kind>.vtt", media.serve_captions, name="preview-captions"
    ),
    path(
        "preview/<int:revision>/<slug:digest>/<slug:rendition>.webp",
        media.serve_poster,
        name="preview-poster",
    ),
    path("pictures/<slug:digest>.webp", media.serve_picture, name="picture"),
    path("pictures/small/<slug:digest>.webp", media.serve_picture, {"small": True}, name="small-picture"),
    path("dictionary/", dictionary.list_glosses, name="dictionary"),
    path("dictionary/<int:pk>/", dictionary.show_gloss, name="gloss"),
    path("dictionary/clips/<int:pk>.mp4", dictionary.serve_clip_video, name="clip-video"),
    path("dictionary/clips/<int:pk>.jpg", dictionary.serve_clip_poster, name="clip-poster"),
    path("oembed/", embedding.serve_oembed, name="oembed"),
]
