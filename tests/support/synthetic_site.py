"""A site of made-up rows, to which published pages are added cheaply."""

import random

import numpy as np
import pytest
from django.conf import settings

from apps.dictionary.models import Clip, Recording, Sentence, Signer, WordVector
from apps.pages.models import Page, Section
from apps.signing.models import SentenceVideo
from apps.signing.pinned import pin_piece
from benchmarks.synthetic_data import pages
from benchmarks.synthetic_data.clips import add_clips
from sanketvaani.engine.video.packets import encode_frames

TOKENS = [
    {
        "gloss": gloss,
        "source": source,
        "start": start,
        "end": 0.1,
        "word": {"kind": "word", "critical": False},
    }
    for gloss, source, start in (("TAKE", "sign", 0), ("RICE", "spelled", 0.04))
]


class SyntheticSite:
    def __init__(self, user):
        self.user, self.chance, self.made = user, random.Random(0), 0
        self.texts = pages.generate_sentences(self.chance)
        low = settings.PROFILE.renditions[-1]
        piece = encode_frames(
            [np.zeros((low.height * 3 // 2, low.width), np.uint8)] * 3, low, settings.PROFILE.fps
        )
        plan = {"glosses": ["TAKE", "RICE"], "tokens": TOKENS, "problems": []}
        self.model = SentenceVideo(plan=plan, pieces={low.name: [pin_piece(piece)]}, frames=3, practice=False)

    def add_page(self, words=40):
        """Add a page, a sign that it spells, a sign similar to another of its words, and their related
        rows.
        """
        self.made += 1
        gained, near, wanted = (f"{stem}{'S' * self.made}" for stem in ("GAIN", "NOSE", "WANT"))
        add_clips([gained, near], 4, self.chance)
        Signer.objects.update(permission=Signer.Permission.CONSENT, terms="On file")
        Clip.objects.update(is_public=True)
        Sentence.objects.create(recording=Recording.objects.first(), text="Hello.", start=0, end=1)
        vector = np.eye(WordVector.WIDTH)[self.made]
        for word in (gained, near, wanted):
            own = None if word == gained else vector
            WordVector.objects.create(word=word, model=settings.EMBEDDING_MODEL, vector=own)
        text = pages.build_markdown(self.texts, words)
        page = pages.add_page(self.user, f"page-{self.made}", text, Section.objects.first())
        lines = pages.add_videos(page, [self.model], Clip.objects.values_list("pk", flat=True))
        pages.approve_and_publish(page, lines, unapproved_count=1)
        for word in (gained, wanted):
            pages.add_spelled_words(lines, [word], self.chance)
        return Page.objects.get(pk=page.pk)


@pytest.fixture
def synthetic_site(db, admin_user):
    return SyntheticSite(admin_user)
