"""The site's root URL configuration."""

from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpResponseNotFound
from django.urls import include, path

from apps.accounts.views import choose_password

admin.autodiscover()

urlpatterns = [
    path("admin/", include("apps.pages.admin_views.urls")),
    path("admin/studio/", include("apps.studio.urls")),
    # The admin's "view on site" would tell any member of staff any object's address, a draft's included.
    path("admin/r/<path:rest>", lambda request, rest: HttpResponseNotFound()),
    path("admin/", admin.site.urls),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/choose-password/", choose_password, name="choose_password"),
    path("api/v1/", include("apps.api.urls")),
    path("jobs/", include("apps.jobs.urls")),
    path("studies/", include("apps.studies.urls")),
    path("", include("apps.health.urls")),
    path("", include("apps.signing.urls")),
    path("", include("apps.pages.public.urls")),
]
