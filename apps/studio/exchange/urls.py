"""The URLs of the import and export screens."""

from django.urls import path

from apps.studio.exchange import export_views, import_views

app_name = "exchange"
urlpatterns = [
    path("import/", import_views.show_import_screen, name="import"),
    path("import/preview/", import_views.show_preview, name="preview"),
    path("export/", export_views.show_export_screen, name="export"),
    path("export/annotations", export_views.download_annotations, name="annotations"),
    path("export/signs.csv", export_views.download_sign_list, name="sign-list"),
    path("jobs/<int:pk>/", export_views.show_job, name="job"),
    path("jobs/<int:pk>/download", export_views.download_archive, name="download"),
]
