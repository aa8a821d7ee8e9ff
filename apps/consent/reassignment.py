"""Handles a recording's change of signer, when the first signer's videos start and end on a frame of it.

A video does not list the clip that gave its rest pose, because that is normally by a signer whom it lists.
"""

from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Recording
from apps.dictionary.preparation import build_rest_recipe, is_prepared
from apps.signing.models import ClipUse, SentenceVideo, TypedText
from apps.signing.pinned import hash_piece
from apps.studies.models import Use
from sanketvaani.engine.video.clip_file import ClipFile


def link_rest_pose_uses(recording: Recording) -> None:
    """Link each video that shows a rest pose from `recording` to that clip, so that a withdrawal reaches
    it.

    Call it before the new signer is saved, as the pose's key depends on the signer.
    """
    rendition = settings.PROFILE.full
    clips = Clip.objects.filter(recording=recording.pk, rests_before=True)
    for clip in clips.select_related("recording__signer", "type", "sentence").defer("recording__track"):
        if not is_prepared(recipe := build_rest_recipe(clip)):
            continue  # it has never been the rest pose
        piece = hash_piece(ClipFile(get_derived_store(), recipe.key).read_body(rendition))
        videos = SentenceVideo.objects.filter(pieces__contains={rendition.name: [piece]})
        uses = [ClipUse(video_id=pk, clip=clip) for pk in videos.values_list("pk", flat=True)]
        ClipUse.objects.bulk_create(uses, ignore_conflicts=True)
        # Typed texts and study items list no pieces, so any that shows the first signer may show the pose.
        signer = clip.recording.signer
        clip.typed_texts.add(*TypedText.objects.filter(clips__recording__signer=signer))
        for item_id in set(Use.objects.filter(clip__recording__signer=signer).values_list("item", flat=True)):
            Use.objects.get_or_create(item_id=item_id, clip=clip)
