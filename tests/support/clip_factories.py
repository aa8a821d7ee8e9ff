"""Look up clips, and approve videos that show them."""

from apps.dictionary.models import Clip
from apps.signing.models import Approval, ClipUse, SentenceVideo


def get_clip(gloss):
    return Clip.objects.get(sense__gloss__name=gloss)


def create_approval(user, clip, digest=None):
    video = SentenceVideo.objects.create(
        digest=digest or str(clip.pk),
        plan={"tokens": [], "problems": []},
        pieces={},
        frames=1,
        practice=False,
    )
    ClipUse.objects.create(video=video, clip=clip)
    return Approval.objects.create(key=str(clip.pk), text="Go to the library.", video=video, reviewer=user)
