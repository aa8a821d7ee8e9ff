"""Connects the receivers that detect a recording's change of signer, and a clip's change of times."""

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import pre_save


class ConsentConfig(AppConfig):
    name = "apps.consent"

    def ready(self) -> None:
        pre_save.connect(_handle_recording_save, "dictionary.Recording")
        pre_save.connect(_handle_clip_save, "dictionary.Clip")


def _handle_recording_save(sender: Any, instance: Any, **signal: Any) -> None:
    """Link the videos that use the recording's rest poses, if this save changes its signer."""
    if instance.pk and sender.objects.filter(pk=instance.pk).exclude(signer=instance.signer_id).exists():
        from apps.consent.reassignment import link_rest_pose_uses  # loads the video libraries

        link_rest_pose_uses(instance)


def _handle_clip_save(instance: Any, **signal: Any) -> None:
    """Retain the range that the clip's videos show, if this save changes its times."""
    if instance.pk:
        from apps.consent.moved_clips import retain_earlier_range

        retain_earlier_range(instance.pk, instance.start, instance.end)
