"""Keeps a record of the frames that existing videos show when a clip's times change.

A recall finds videos by the times of their clips, so each such video is also linked to a retired copy of the
clip that has the earlier times.
"""

from apps.dictionary.models import Clip
from apps.signing.models import ClipUse, SentenceVideo, TypedText
from apps.studies.models import Item, Use


def retain_earlier_range(clip_id: int, start: float, end: float) -> None:
    """Link the clip's videos to a copy of it, if its stored range is not within `start` to `end` seconds.

    Call it before the new times are saved. A video that is linked to an older copy shows that copy's frames.
    """
    earlier = Clip.objects.filter(pk=clip_id).exclude(start__gte=start, end__lte=end).first()
    if not earlier:
        return
    videos = list(SentenceVideo.objects.filter(clips=clip_id).exclude(clips__moved_clip=clip_id).only("pk"))
    texts = list(TypedText.objects.filter(clips=clip_id).exclude(clips__moved_clip=clip_id).only("pk"))
    items = list(Item.objects.filter(uses__clip=clip_id).exclude(uses__clip__moved_clip=clip_id).only("pk"))
    if not (videos or texts or items):
        return
    earlier.pk, earlier.moved_clip_id, earlier.status = None, clip_id, Clip.Status.RETIRED
    earlier.sentence = earlier.previous = None
    earlier.preferred, earlier.is_public, earlier.imported_as = False, False, ""
    earlier.save(force_insert=True)
    ClipUse.objects.bulk_create(ClipUse(video=video, clip=earlier) for video in videos)
    earlier.typed_texts.add(*texts)
    Use.objects.bulk_create(Use(item=item, clip=earlier) for item in items)
