"""Configuration of the recognition app."""

from django.apps import AppConfig


class RecognitionConfig(AppConfig):
    name = "apps.recognition"
    label = "reading"  # stored in table names, migration records and permissions
