"""The studio's app configuration."""

from django.apps import AppConfig


class StudioConfig(AppConfig):
    name = "apps.studio"

    def ready(self) -> None:
        from apps.pages.screen_links import ScreenLink, register_screen_link

        register_screen_link(ScreenLink.PROMPT_SHEET, "recording:prompts")
        register_screen_link(ScreenLink.WEBCAM, "recording:webcam")
        register_screen_link(ScreenLink.RECALL_CLIP, "admin:dictionary_clip_recall")
