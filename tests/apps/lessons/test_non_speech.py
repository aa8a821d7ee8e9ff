"""Sound descriptions and speaker labels in subtitles."""

import pytest
from django.urls import reverse

from apps.lessons.models import Lesson
from sanketvaani.engine.formats.subtitles import build_paragraphs
from tests.support.lesson_factories import encode_lesson_video, post_lesson


def _read_speech(*texts):
    return " ".join(build_paragraphs([(index, index + 1, text) for index, text in enumerate(texts)]))


@pytest.mark.parametrize(
    "text",
    [
        "[Music] Drink water.",
        "[MUSIC PLAYING] Drink water. [Applause]",
        "[tyres screeching] Drink water.",
        "[no audio] Drink water.",
        "(upbeat music) Drink water.",
        "(door closes) Drink water. (coughs)",
        "Drink (laughs) water.",
        "Drink water [coughs].",
        "♪ soft music ♪ Drink water.",
        "♪ [Music] ♪ Drink water.",
        "♪ Drink water. ♪",
        "*sighs* Drink water.",
        "TEACHER: Drink water.",
        "Dr. Rao: Drink water.",
        "SPEAKER 1: Drink water.",
        "RAVI (whispering): Drink water.",
        "[Asha] Drink water.",
        "[Narrator]: Drink water.",
    ],
)
def test_sounds_and_speaker_labels_are_not_speech(text):
    assert _read_speech("[Music]", text, "(applause)") == "Drink water."


@pytest.mark.parametrize(
    "text",
    [
        "Take one tablet [500 mg].",
        "[2 tablets]",
        "(two tablets)",
        "[Do not swallow]",
        "[with food]",
        "(before meals)",
        "[Shake well]",
        "[Paracetamol]",
        "Take it [the syrup] now.",
        "Watch for signs (cough, fever).",
        "Tuberculosis (TB) spreads.",
        "WARNING: Keep it dry.",
        "ASPIRIN: Keep it dry.",
        "Children: 5 ml.",
        "CHILD: Give half a tablet.",
        "Step 1: Boil water.",
        "Photosynthesis: Plants make food.",
        "Come at 10:30.",
    ],
)
def test_real_words_in_brackets_or_before_a_colon_are_speech(text):
    assert _read_speech(text) == text


def test_a_name_that_labels_several_cues_is_a_speaker():
    assert _read_speech("Asha: Drink water.", "Asha: Rest.") == "Drink water. Rest."


def test_a_lesson_captions_its_sounds_and_signs_only_its_speech(staff):
    editor, video = staff.get_client(staff.editor), encode_lesson_video()
    music = "00:00,000 --> 00:00,500\n[Music]\n\n"
    assert "no speech to sign" in post_lesson(editor, video, music).text
    post_lesson(editor, video, music + "00:00,500 --> 00:01,000\nTEACHER: Drink (laughs) water.")
    lesson = Lesson.objects.get()
    assert lesson.sentences == [{"text": "Drink water.", "cue": 1}]
    assert lesson.cues[0][2] == "[Music]"
    assert "<q>[Music]</q>" in editor.get(reverse("admin:lessons_lesson_change", args=[lesson.pk])).text
