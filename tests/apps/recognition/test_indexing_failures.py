"""Retrying clips whose pose could not be detected."""

from importlib import import_module

from django.apps import apps
from django.db.models import F

from apps.dictionary.models import Recording, Signer
from apps.recognition import indexing
from apps.recognition.models import ClipPose, IndexingFailure
from apps.studio.search.closest import describe_index_gap
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.synthetic_poses import generate_sign


def test_an_unreadable_clip_is_logged_and_tried_again(add_signs, settings, caplog, monkeypatch):
    add_signs("Asha", "WATER")
    Signer.objects.update(is_practice=False)  # its prepared file has another key, so the original is read
    clip, path = indexing.get_unindexed_clips().get(), Recording.objects.get().path
    original = path.read_bytes()
    path.unlink()
    path.write_bytes(b"not a video")
    indexing.index_clips(ignore_progress)
    assert f"Clip {clip.pk} cannot be read" in caplog.text
    assert clip in indexing.get_unindexed_clips() and not ClipPose.objects.exists()
    assert "The video of 1 cannot be read" in describe_index_gap()
    assert not indexing.get_due_clips().exists()

    IndexingFailure.objects.update(failed_at=F("failed_at") - 2 * indexing.RETRY_DELAY)
    assert clip in indexing.get_due_clips()
    path.write_bytes(original)
    monkeypatch.setattr(
        indexing, "find_prepared_clip_landmarks", lambda path: generate_sign(1)
    )  # the drawn figure has no pose
    indexing.index_clips(ignore_progress)
    assert ClipPose.objects.filter_usable().get().clip == clip and not IndexingFailure.objects.exists()


def test_the_upgrade_indexes_clips_with_empty_poses_again(practice_signs):
    Signer.objects.update(is_practice=False)
    empty, complete = indexing.get_unindexed_clips()[:2]
    indexing.save_pose(empty, None)
    indexing.save_pose(complete, generate_sign(1))
    import_module("apps.recognition.migrations.0003_indexing_failures").delete_empty_poses(apps, None)
    assert empty in indexing.get_unindexed_clips() and complete not in indexing.get_unindexed_clips()
