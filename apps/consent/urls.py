"""The URL of the withdrawal screen."""

from django.urls import path

from apps.consent.views import show_withdrawal

urlpatterns = [path("withdrawal/<int:pk>/", show_withdrawal, name="withdrawal")]
